//go:build unix

package export

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func TestALinkIsReplacedByWhatItLeadsToInsideTheWorkspace(t *testing.T) {
	t.Parallel()
	files := withEverythingThatIsRewritten().Files()
	files["docs/about.md"], files[".git/config"] = []byte("About."), []byte("Private.")
	dir, outside := testenv.Dir(t, files), testenv.Dir(t, map[string]string{"private": "Private."})
	up, _ := filepath.Rel(dir, outside)
	for name, target := range map[string]string{
		"content": "docs", "README.md": "docs/about.md", "latest.json": "evidence/RR-6.json", "config": ".git/config",
		"absolute": filepath.Join(outside, "private"), "relative": up, "dangling": "nothing", "self": "self", "docs/top": "..",
	} {
		link(t, target, filepath.Join(dir, name))
	}
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o666); err != nil {
		t.Fatal(err)
	}

	result, out := exported(t, dir)
	want := map[string]show.Omission{
		"absolute": show.BadLink, "relative": show.BadLink, "dangling": show.BadLink, "self": show.BadLink,
		"docs/top": show.BadLink, "content/top": show.BadLink,
		".git": show.Leftover, "config": show.Leftover, "latest.json": show.OtherName, "pipe": show.SpecialFile,
	}
	if diff := cmp.Diff(want, result.LeftOut); diff != "" {
		t.Errorf("left out (-want +got):\n%s", diff)
	}
	if got := testenv.Files(t, out); got["content/about.md"] != "About." || got["README.md"] != "About." {
		t.Error("the links inside the workspace did not become files")
	}
}

func TestALinkedEvidenceFolderDoesNotGiveAwayItsTitles(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t, leaky().Files())
	if err := os.Rename(filepath.Join(dir, "evidence"), filepath.Join(dir, "data")); err != nil {
		t.Fatal(err)
	}
	link(t, "data", filepath.Join(dir, "evidence"))
	_, out := exported(t, dir)
	expectNoSecret(t, out)
	historyOf(t, out)
}

func TestAScriptStaysExecutable(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t, sample.Story().Files())
	if err := os.WriteFile(filepath.Join(dir, "lint.sh"), nil, 0o700); err != nil {
		t.Fatal(err)
	}
	_, out := exported(t, dir)
	if info, err := os.Stat(filepath.Join(out, "lint.sh")); err != nil || info.Mode().Perm() != 0o700 {
		t.Error(info, err)
	}
}

func TestALinkCannotLeadTheExportIntoTheWorkspace(t *testing.T) {
	t.Parallel()
	dir, door := testenv.Dir(t, sample.Story().Files()), filepath.Join(t.TempDir(), "door")
	link(t, dir, door)
	if _, err := Write(t.Context(), dir, filepath.Join(door, "a", "out")); err == nil || !strings.Contains(err.Error(), "inside the workspace") {
		t.Errorf("the error is %v", err)
	}
}

func TestNoWriterGetsInDuringAnExport(t *testing.T) {
	dir := testenv.Dir(t, sample.Story().Files())
	writer := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	defer func(fault func() error) { disk.Fault = fault }(disk.Fault)
	disk.Fault = func() error {
		if locked, err := writer.TryLock(); locked || err != nil {
			return errors.Join(errors.New("a writer has the lock"), err, writer.Unlock())
		}
		return nil
	}
	exported(t, dir)
}
