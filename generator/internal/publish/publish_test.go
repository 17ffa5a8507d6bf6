package publish_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/internal/testenv"
)

type tree = map[string]string

func plan(site tree) (files []publish.File) {
	for path, content := range site {
		files = append(files, publish.Static(path, []byte(content)))
	}
	return files
}

func write(t *testing.T, dir string, site tree) publish.Result {
	t.Helper()
	result, err := publish.Write(dir, plan(site))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func requireFiles(t *testing.T, dir string, want tree) {
	t.Helper()
	got := testenv.Files(t, dir)
	delete(got, ".rota-files")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyItsOwnFilesAreTouched(t *testing.T) {
	dir := testenv.Dir(t, tree{"CNAME": "c", ".git/HEAD": "h", "runs/mine.html": "m"})
	write(t, dir, tree{"index.html": "1", "same.html": "s", "runs/a.html": "a", "old/deep/b\n.html": "b"})
	before, _ := os.Stat(filepath.Join(dir, "same.html"))

	if got, want := write(t, dir, tree{"index.html": "2", "same.html": "s"}), (publish.Result{Written: 1, Removed: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	requireFiles(t, dir, tree{"CNAME": "c", ".git/HEAD": "h", "runs/mine.html": "m", "index.html": "2", "same.html": "s"})
	if after, _ := os.Stat(filepath.Join(dir, "same.html")); !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		t.Error("an unchanged file was written again")
	}
	if _, err := os.Stat(filepath.Join(dir, "old")); err == nil {
		t.Error("an emptied folder is left")
	}

	// Once rota has removed a file, anyone may use its path.
	testenv.Write(t, filepath.Join(dir, "runs/a.html"), "now mine")
	if result := write(t, dir, tree{"index.html": "2", "same.html": "s"}); result != (publish.Result{}) {
		t.Errorf("%+v", result)
	}
}

func TestSomeoneElsesFileIsRefusedBeforeAnyWrite(t *testing.T) {
	for _, theirs := range []tree{{"index.html": "x"}, {"runs": "a file"}, {"index.html/x": "a folder"}, {".rota-files": `"../x"`}} {
		dir := testenv.Dir(t, theirs)
		if _, err := publish.Write(dir, plan(tree{"index.html": "1", "runs/a.html": "a"})); err == nil || !strings.Contains(err.Error(), "another") {
			t.Errorf("%v: got %v", theirs, err)
		}
		if got := testenv.Files(t, dir); !maps.Equal(got, theirs) {
			t.Errorf("%v became %v", theirs, got)
		}
	}
}

func TestNoLinkIsFollowed(t *testing.T) {
	for link, target := range (tree{"index.html": "a.html", "runs": "."}) {
		for _, next := range []tree{{"index.html": "2", "runs/a.html": "2"}, {}} {
			dir, outside := t.TempDir(), testenv.Dir(t, tree{"a.html": "theirs"})
			write(t, dir, tree{"index.html": "1", "runs/a.html": "1"})
			if err := errors.Join(os.RemoveAll(filepath.Join(dir, link)), os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link))); err != nil {
				t.Skip(err)
			}
			if _, err := publish.Write(dir, plan(next)); (err != nil) != (len(next) > 0) {
				t.Errorf("%s, then %v: got %v", link, next, err)
			}
			requireFiles(t, outside, tree{"a.html": "theirs"})
		}
	}
}

func TestTheNextBuildCleansUpAfterOneThatStopped(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, tree{"index.html": "1", "old.html": "1"})
	stop := publish.File{Path: "z.html", Render: func(*bytes.Buffer) error { return errors.New("stopped") }}
	if _, err := publish.Write(dir, append(plan(tree{"index.html": "2", "runs/a.html": "2", "runs/b.html": "2"}), stop)); err == nil {
		t.Fatal("the build did not stop")
	}
	// What a kill in the middle of each kind of write leaves.
	for path, content := range (tree{"runs/a.html": "", "index.html.rota-tmp": "half", ".rota-files.rota-tmp": "half"}) {
		testenv.Write(t, filepath.Join(dir, path), content)
	}
	want := tree{"index.html": "3", "runs/a.html": "3"}
	write(t, dir, want)
	requireFiles(t, dir, want)
}

func TestEveryFileOfEveryBatchIsWrittenWhole(t *testing.T) {
	site, dir := tree{"empty": ""}, t.TempDir()
	for i := range 1001 {
		site[fmt.Sprint(i%3, "/", i)] = strings.Repeat(fmt.Sprint(i), 1+i%97/96*100_000)
	}
	if result := write(t, dir, site); result.Written != len(site) {
		t.Errorf("%+v", result)
	}
	// One is longer than what is on the disk, and one is shorter.
	site["1/10"], site["2/11"] = "100", "1"
	if result := write(t, dir, site); result.Written != 2 {
		t.Errorf("%+v", result)
	}
	requireFiles(t, dir, site)
}
