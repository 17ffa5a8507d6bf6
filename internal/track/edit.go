package track

import (
	"sort"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/similar"
)

// A Diff is how the files changed from one version to another, with their text on each side.
type Diff struct {
	Edits
	Files    []git.FileDiff
	Old, New func(path string) *similar.File // an empty file if there is none

	byNewPath map[string]*git.FileDiff
}

// NewDiff indexes a diff.
func NewDiff(files []git.FileDiff, oldFile, newFile func(path string) *similar.File) *Diff {
	d := &Diff{Edits{}, files, oldFile, newFile, map[string]*git.FileDiff{}}
	for i, file := range files {
		if file.Old != "" {
			d.Edits[file.Old] = &files[i]
		}
		if file.New != "" {
			d.byNewPath[file.New] = &files[i]
		}
	}
	return d
}

// Adds reports whether a line of the new version was added or changed. For line 0, it is whether any was.
func (d *Diff) Adds(path string, line int) bool {
	file := d.byNewPath[path]
	if file == nil {
		return false
	} else if line == 0 || file.Binary {
		return file.Binary || len(file.Hunks) > 0 || file.Old == ""
	}
	i := sort.Search(len(file.Hunks), func(i int) bool { return file.Hunks[i].NewLine > line })
	return i > 0 && file.Hunks[i-1].Adds(line)
}

// Edits are how files changed between two versions, by old path. A file that is
// not listed did not change.
type Edits map[string]*git.FileDiff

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
