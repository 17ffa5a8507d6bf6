package serve

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/testenv"
)

func TestTheWatchSeesWhatABuildReads(t *testing.T) {
	top := testenv.Dir(t, map[string]string{
		"app/.review/catalog.yaml": "", "app/.review/standards/fixtures/bad.py": "", "app/.review/kept/page.md": "",
		"app/a b.go": "", ".gitignore": "*.log\n",
	})
	git := func(args ...string) {
		args = append([]string{"-C", top, "-c", "user.name=test", "-c", "user.email=test@example.org"}, args...)
		if out, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil { //nolint:gosec // The test makes the arguments.
			t.Fatal(err, string(out))
		}
	}
	if err := os.Symlink("kept", filepath.Join(top, "app/.review/content")); err != nil {
		t.Fatal(err)
	}
	git("init", "-q")
	git("add", "-A")
	git("commit", "-qm", "first")
	w := NewWatch(t.Context(), filepath.Join(top, "app", ".review"), "", func() time.Time { return time.Time{} })
	changed := func() bool {
		before := w.lastDigest
		w.lastDigest = w.digest(t.Context())
		return w.lastDigest != before
	}
	for i, c := range []struct {
		file string
		want bool
	}{
		{"app/.review/standards/fixtures/bad.py", true}, {"app/.review/standards/fixtures/.env", true}, {"app/.review/kept/page.md", true},
		{"app/.review/rota.yaml", true}, {"app/.review/site/status.json", false},
		{".github/CODEOWNERS", true}, {".github/CODEOWNERS", true}, {"docs/CODEOWNERS", true}, {".mailmap", true},
		{"app/new.go", true}, {"app/debug.log", false}, {"elsewhere.go", false},
		{"app/a b.go", true}, {"app/a b.go", false}, {"app/.review/signoffs/SO-1.json", true}, {"app/a b.go", true},
	} {
		testenv.Write(t, filepath.Join(top, c.file), strings.Repeat("x", i+1))
		if changed() != c.want {
			t.Errorf("step %d: an edit of %s is seen: %t", i, c.file, !c.want)
		}
	}
	for _, args := range [][]string{{"commit", "-qm", "second", "--allow-empty"}, {"fetch", "-q", "."}} {
		git(args...)
		if !changed() {
			t.Errorf("git %s is not seen", args[0])
		}
	}
}
