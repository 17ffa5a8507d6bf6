package settle

import (
	"context"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A fate is what a change did to a finding's line.
type fate struct {
	*change
	found rules.Details
	line  string        // as it was; "" if the finding has none
	file  *git.FileDiff // nil if it is untouched
	went  track.Place
}

func (in *inquiry) fate(ctx context.Context, found rules.Details, from, to string) (fate, error) {
	c, err := in.change(ctx, from, to)
	if err != nil {
		return fate{}, err
	}
	f := fate{change: c, found: found, file: c.Edits[found.Path], went: c.Follow(found.Path, found.Line)}
	if found.Line > 0 {
		if lines := in.lines(ctx, from, found.Path); found.Line <= len(lines) {
			f.line = lines[found.Line-1]
		}
	}
	return f, nil
}

func (f fate) deleted() bool { return f.file != nil && f.file.New == "" }
func (f fate) renamed() bool { return f.file != nil && f.file.New != "" && f.file.New != f.file.Old }

// removed reports whether the line is gone, with nothing in its place.
func (f fate) removed() bool { return f.deleted() || f.went.Hunk != nil && f.went.Hunk.Added == nil }

// commented returns the line that replaces the finding's if only its comment differs, or "".
func (f fate) commented() string {
	if code := codeOf(f.line); f.went.Hunk != nil && code != "" {
		for _, line := range f.went.Hunk.Added {
			if codeOf(line) == code && track.Squeeze(line) != track.Squeeze(f.line) {
				return line
			}
		}
	}
	return ""
}

// sameCode reports whether the line's code is as it was.
func (f fate) sameCode() bool { return f.went.Line > 0 || f.commented() != "" }

// newComment returns the comment that the line gained, with no change to its code.
// To a finding that is about a comment, as a TODO is, that would be a fix.
func (f fate) newComment() string {
	if comment.MatchString(f.line) {
		return ""
	}
	return strings.TrimSpace(comment.FindString(f.commented()))
}

// ownSuppression returns one that the change adds in place of the line, or "". One
// that it adds to a neighbouring line belongs to that line.
func (f fate) ownSuppression() string {
	if f.went.Hunk == nil {
		return ""
	}
	own, neighbours := *f.went.Hunk, map[string]bool{}
	for _, line := range own.Removed {
		neighbours[codeOf(line)] = codeOf(line) != codeOf(f.line)
	}
	own.Added = slices.DeleteFunc(slices.Clone(own.Added), func(line string) bool { return neighbours[codeOf(line)] })
	return suppressionIn(&own)
}
