package track

import (
	"sort"

	"github.com/rota/rota/internal/git"
)

// Edits are how files changed between two versions, by old path. A file that is
// absent did not change.
type Edits map[string]*git.FileDiff

// EditsOf indexes a diff.
func EditsOf(diffs []git.FileDiff) Edits {
	edits := make(Edits, len(diffs))
	for i, diff := range diffs {
		if diff.Old != "" {
			edits[diff.Old] = &diffs[i]
		}
	}
	return edits
}

// A Place is where a line went.
type Place struct {
	Path  string    // "" if its file was deleted
	Line  int       // if the line is unchanged, and otherwise 0
	Hunk  *git.Hunk // that replaced or removed it, or nil
	Guess int       // its own line in a hunk that replaces line for line, and otherwise 0
}

// Follow returns where a line of a file went. Line 0 follows only the file.
func (e Edits) Follow(path string, line int) Place {
	diff := e[path]
	switch {
	case diff == nil:
		return Place{Path: path, Line: line}
	case line == 0 || diff.Binary:
		return Place{Path: diff.New}
	}
	i := sort.Search(len(diff.Hunks), func(i int) bool { return diff.Hunks[i].OldLine > line })
	if i == 0 {
		return Place{Path: diff.New, Line: line}
	}
	h := &diff.Hunks[i-1]
	switch into := line - h.OldLine; {
	case into >= len(h.Removed):
		return Place{Path: diff.New, Line: h.NewLine + len(h.Added) + into - len(h.Removed)}
	case len(h.Added) == len(h.Removed):
		return Place{Path: diff.New, Hunk: h, Guess: h.NewLine + into}
	}
	return Place{Path: diff.New, Hunk: h}
}

// holds reports whether a line is among those that replaced the place's own.
func (p Place) holds(line int) bool {
	return p.Hunk != nil && p.Hunk.NewLine <= line && line < p.Hunk.NewLine+len(p.Hunk.Added)
}
