package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// twoCommits returns the folder sub of a repository whose last commit changes two files, and a count of git's processes.
func twoCommits(t *testing.T) (r Repo, started func(command string) int) {
	t.Helper()
	testenv.Program(t, "git")
	dir := testenv.Dir(t, map[string]string{"top.txt": "one\n", "sub/a b.txt": "x missing\n", "sub/empty.txt": "", "sub/dir/c.txt": "c"})
	top := In(dir).with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	git := func(args string) {
		t.Helper()
		if _, err := top.output(t.Context(), strings.Fields("-c user.name=a -c user.email=a@example.org "+args)...); err != nil {
			t.Fatal(err)
		}
	}
	git("init -q")
	git("add -A")
	git("commit -qm first")
	testenv.Write(t, filepath.Join(dir, "top.txt"), "two\n")
	testenv.Write(t, filepath.Join(dir, "sub", "a b.txt"), "x missing\nend\n")
	git("commit -qam second")

	trace := filepath.Join(t.TempDir(), "trace")
	r = In(filepath.Join(dir, "sub")).with("GIT_TRACE=" + trace).KeepOpen()
	t.Cleanup(r.Close)
	return r, func(command string) int {
		return strings.Count(string(testenv.Read(t, trace)), "built-in: git "+command)
	}
}

func TestOneProcessAnswersAllQuestionsOfAKind(t *testing.T) {
	r, started := twoCommits(t)
	for range 2 {
		for file, want := range map[string]string{"a b.txt": "x missing\nend\n", "empty.txt": "", "dir/c.txt": "c", "../top.txt": "two\n"} {
			if got, err := r.File(t.Context(), "HEAD", file); got != want || err != nil {
				t.Errorf("%s is %q, %v", file, got, err)
			}
		}
		for _, file := range []string{"dir", "none blob 3"} {
			if _, err := r.File(t.Context(), "HEAD", file); !errors.Is(err, errNoObject) {
				t.Errorf("%s gives %v", file, err)
			}
		}
		edits, err := r.Edits(t.Context(), "HEAD~", "HEAD")
		if err != nil || len(edits) != 2 || edits[0].Path != "a b.txt" || edits[1].Path != "../top.txt" {
			t.Errorf("the edits are %+v, %v", edits, err)
		}
		diff, err := r.Diff(t.Context(), "HEAD~", "HEAD", "skipped")
		if err != nil || len(diff) != 2 || !slices.Equal(diff[0].Hunks[0].Added, []string{"end\n"}) {
			t.Errorf("the diff is %+v, %v", diff, err)
		}
		if _, err := r.Diff(t.Context(), strings.Repeat("1", 40), "HEAD", "skipped"); err == nil {
			t.Error("a commit that is not there has a diff")
		}
	}
	if files, diffs := started("cat-file"), started("diff-tree"); files != 1 || diffs != 2 {
		t.Errorf("cat-file was started %d times, and diff-tree %d times", files, diffs)
	}
}

func TestAProcessThatHasEndedIsStartedAgain(t *testing.T) {
	r, _ := twoCommits(t)
	read := func() {
		t.Helper()
		if got, err := r.File(t.Context(), "HEAD", "dir/c.txt"); got != "c" || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	}
	read()
	for _, s := range r.sessions.open {
		s.kill()
	}
	read()
	if _, err := r.File(t.Context(), "HEAD", "../../above"); err == nil || !strings.Contains(err.Error(), "outside") {
		t.Errorf("a path outside the repository gives %v", err)
	}
	read()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.File(ended, "HEAD", "dir/c.txt"); !errors.Is(err, context.Canceled) {
		t.Errorf("after its context ended, a question gives %v", err)
	}
}

func TestAnOpenProcessSeesNewObjects(t *testing.T) {
	r, _ := twoCommits(t)
	if r.Has(t.Context(), "0123456789abcdef") {
		t.Error("it has an object that nobody made")
	}
	for _, content := range []string{"new", "newer"} {
		testenv.Write(t, filepath.Join(r.dir, "empty.txt"), content)
		tree, err := r.Snapshot(t.Context(), "HEAD", []string{"empty.txt"})
		if err != nil {
			t.Fatal(err)
		}
		edits, err := r.Edits(t.Context(), "HEAD", tree[:16])
		if got, _ := r.File(t.Context(), tree[:16], "empty.txt"); got != content || len(edits) != 1 || err != nil {
			t.Errorf("got %q, and the edits %+v, %v", got, edits, err)
		}
	}
}
