package track

import (
	"sort"

	"github.com/rota/rota/internal/git"
)

// Edits are how files changed between two versions, by old path. A file that is
// not listed did not change.
type Edits map[string]*git.FileDiff

// EditsOf indexes a diff by old path.
func EditsOf(diffs []git.FileDiff) Edits {
	edits := make(Edits, len(diffs))
	for i, diff := range diffs {
		if diff.Old != "" {
			edits[diff.Old] = &diffs[i]
		}
	}
	return edits
}

// A Destination is where a line is after a diff.
type Destination struct {
	Path        string    // "" if its file was deleted
	Line        int       // its new number if the line is unchanged, and otherwise 0
	Hunk        *git.Hunk // the hunk that replaced or removed it, or nil
	Replacement int       // the line in its position, if the hunk adds as many lines as it removes; otherwise 0
}

// Follow returns where a line of a file is after the edits. Line 0 follows only the file.
func (e Edits) Follow(path string, line int) Destination {
	diff := e[path]
	switch {
	case diff == nil:
		return Destination{Path: path, Line: line}
	case line == 0 || diff.Binary:
		return Destination{Path: diff.New}
	}
	i := sort.Search(len(diff.Hunks), func(i int) bool { return diff.Hunks[i].OldLine > line })
	if i == 0 {
		return Destination{Path: diff.New, Line: line}
	}
	h := &diff.Hunks[i-1]
	switch offset := line - h.OldLine; {
	case offset >= len(h.Removed):
		return Destination{Path: diff.New, Line: h.NewLine + len(h.Added) + offset - len(h.Removed)}
	case len(h.Added) == len(h.Removed):
		return Destination{Path: diff.New, Hunk: h, Replacement: h.NewLine + offset}
	}
	return Destination{Path: diff.New, Hunk: h}
}
