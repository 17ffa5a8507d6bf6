package track_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/similar"
	"github.com/rota/rota/internal/track"
)

func TestSuccessorsAreSoughtByCommonWordsOnlyIfRareOnesFindNothing(t *testing.T) {
	const line = "total = parse(invoice, ledger)\n"
	for rare, wantCommon := range map[string]bool{line: false, "print(invoice)\n": true} {
		added := map[string]string{"rare.py": rare, "common.py": strings.Repeat("total = parse(order)\n", 300)}
		files := []git.FileDiff{{Old: "old.py", Hunks: []git.Hunk{{OldLine: 1, NewLine: 1, Removed: []string{line}}}}}
		for path, text := range added {
			files = append(files, git.FileDiff{New: path, Hunks: []git.Hunk{{OldLine: 1, NewLine: 1, Added: slices.Collect(strings.Lines(text))}}})
		}
		read := map[string]*similar.File{}
		newFile := func(path string) *similar.File {
			if read[path] == nil {
				read[path] = similar.NewFile(added[path])
			}
			return read[path]
		}
		oldFile := func(path string) *similar.File { return similar.NewFile(map[string]string{"old.py": line}[path]) }

		found := track.NewDiff(files, oldFile, newFile).Successors(track.Place{Path: "old.py", Line: 1})
		if readCommon := read["common.py"] != nil; readCommon != wantCommon {
			t.Errorf("with %q, reading the common lines is %t", rare, readCommon)
		}
		if !wantCommon && (len(found) != 1 || found[0].Path != "rare.py" || !found[0].Alike()) {
			t.Errorf("the successors are %+v", found)
		}
	}
}
