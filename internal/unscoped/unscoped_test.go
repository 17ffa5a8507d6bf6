package unscoped

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAShortListNamesEveryFile(t *testing.T) {
	want := List{Folders: []Folder{{"a/b", 2, []string{"a/b/x", "a/b/y"}, 0}, {".", 1, []string{"README"}, 0}}}
	if diff := cmp.Diff(want, ListOf([]string{"README", "a/b/y", "a/b/x"})); diff != "" {
		t.Error(diff)
	}
}

func TestALongListIsCutButAddsUp(t *testing.T) {
	for pattern, cutsFolders := range map[string]bool{"vendor/m%d/pkg/f%d.go": false, "top%d/f%d.go": true} {
		files := []string{"plugins/p.py"}
		for i := range 20_000 {
			files = append(files, fmt.Sprintf(pattern, i%900, i))
		}
		list := ListOf(files)
		named, counted := 0, list.MoreFiles
		for _, folder := range list.Folders {
			named += len(folder.Files)
			counted += len(folder.Files) + folder.More
		}
		if len(list.Folders) > maxFolders || named > maxFiles || counted != len(files) || (list.LeftOut() != "") != cutsFolders {
			t.Errorf("%s: %d folders name %d files and count %d. %s", pattern, len(list.Folders), named, counted, list.LeftOut())
		}
		if !cutsFolders && !slices.ContainsFunc(list.Folders, func(f Folder) bool { return slices.Contains(f.Files, "plugins/p.py") }) {
			t.Errorf("%s hides a small folder", pattern)
		}
	}
}
