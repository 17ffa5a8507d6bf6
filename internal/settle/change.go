package settle

import (
	"context"
	"path"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
)

// A change is the diff of two commits over the whole repository, since code can
// be moved out of the folder too.
type change struct {
	track.Edits
	files        []git.FileDiff
	gained       map[string][]*git.FileDiff // by a line's code, and by its marks
	suppressions map[*git.FileDiff]string   // once asked
}

func (in *inquiry) change(ctx context.Context, from, to string) (*change, error) {
	if c := in.changes[[2]string{from, to}]; c != nil {
		return c, nil
	}
	files, err := in.diff(ctx, from, to)
	if err != nil {
		return nil, err
	}
	c := &change{track.EditsOf(files), files, map[string][]*git.FileDiff{}, map[*git.FileDiff]string{}}
	for f := range files {
		for _, hunk := range files[f].Hunks {
			for i, marks := range track.MarksOf(hunk.Added) {
				for _, key := range []string{codeOf(hunk.Added[i]), marks.Text + marks.Around} {
					c.gained[key] = append(c.gained[key], &files[f])
				}
				if in.Check.Preset() != "" {
					hunk.Added[i] = forOtherTools.ReplaceAllString(hunk.Added[i], "")
				}
			}
		}
	}
	in.changes[[2]string{from, to}] = c
	return c, nil
}

// diff leaves out the workspace, and reads as text what .gitattributes calls binary
// but is of the kind that has the findings.
func (in *inquiry) diff(ctx context.Context, from, to string) ([]git.FileDiff, error) {
	files, err := in.past.Repo.Diff(ctx, from, to)
	var opaque []string
	files = slices.DeleteFunc(files, func(f git.FileDiff) bool {
		alike := func(k track.Known) bool { return k.Line > 0 && path.Ext(k.Path) == path.Ext(f.Path()) }
		if f.Binary && slices.ContainsFunc(in.Known, alike) {
			opaque = append(opaque, f.Old, f.New)
			return true
		}
		return in.past.InWorkspace(f.Path())
	})
	if err != nil || opaque == nil {
		return files, err
	}
	more, err := in.past.Repo.Diff(ctx, from, to, slices.DeleteFunc(opaque, func(path string) bool { return path == "" })...)
	return append(files, more...), err
}

// suppression returns one that the change adds anywhere to a file, which may be nil, or "".
func (c *change) suppression(file *git.FileDiff) string {
	found, asked := c.suppressions[file]
	if !asked && file != nil && file.New != "" {
		found = firstIn(file, suppressionIn)
		c.suppressions[file] = found
	}
	return found
}

func firstIn(file *git.FileDiff, find func(*git.Hunk) string) (found string) {
	for i := 0; file != nil && i < len(file.Hunks) && found == ""; i++ {
		found = find(&file.Hunks[i])
	}
	return found
}
