package settle

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A diff compares two versions of the whole repository, because code can also be
// moved out of the folder that is under review.
type diff struct {
	edits        track.Edits
	files        []git.FileDiff
	addedTo      map[string][]*git.FileDiff // the files to which a line was added, by its code and by its marks
	suppressions map[*git.FileDiff]string   // the cache of [diff.addedSuppression]
}

func (s *settler) diffOf(ctx context.Context, from, to string) (*diff, error) {
	if d := s.diffs[[2]string{from, to}]; d != nil {
		return d, nil
	}
	files, err := s.changedFiles(ctx, from, to)
	if err != nil {
		return nil, err
	}
	d := &diff{track.EditsOf(files), files, map[string][]*git.FileDiff{}, map[*git.FileDiff]string{}}
	for f := range files {
		for _, hunk := range files[f].Hunks {
			for i, marks := range track.MarksOf(hunk.Added) {
				for _, key := range []string{codeOf(hunk.Added[i]), marks.Text + marks.Around} {
					d.addedTo[key] = append(d.addedTo[key], &files[f])
				}
				if s.Check.Preset() != "" {
					hunk.Added[i] = patterns().ignoredByPresets.ReplaceAllString(hunk.Added[i], "")
				}
			}
		}
	}
	s.diffs[[2]string{from, to}] = d
	return d, nil
}

// changedFiles leaves out the workspace. If .gitattributes calls a file binary, but
// a file with the same extension has a finding on a line, it is compared as text.
func (s *settler) changedFiles(ctx context.Context, from, to string) ([]git.FileDiff, error) {
	files, err := s.past.Git.Diff(ctx, from, to)
	var asText []string
	files = slices.DeleteFunc(files, func(f git.FileDiff) bool {
		sameKind := func(k track.Known) bool { return k.Line > 0 && path.Ext(k.Path) == path.Ext(f.Path()) }
		if f.Binary && slices.ContainsFunc(s.Known, sameKind) {
			asText = append(asText, f.Old, f.New)
			return true
		}
		return s.past.InWorkspace(f.Path())
	})
	if err != nil || asText == nil {
		return files, err
	}
	asText = slices.DeleteFunc(asText, func(path string) bool { return path == "" })
	more, err := s.past.Git.Diff(ctx, from, to, asText...)
	return append(files, more...), err
}

// addedSuppression returns a suppression that the diff adds anywhere in a file, or "". The file may be nil.
func (d *diff) addedSuppression(file *git.FileDiff) string {
	if file == nil || file.New == "" {
		return ""
	}
	return cached(d.suppressions, file, func() string { return firstInHunks(file, suppressionIn) })
}

func firstInHunks(file *git.FileDiff, find func(*git.Hunk) string) (found string) {
	for i := 0; file != nil && i < len(file.Hunks) && found == ""; i++ {
		found = find(&file.Hunks[i])
	}
	return found
}

// A lineChange is what a diff did to a finding's line.
type lineChange struct {
	*diff
	finding rules.Details
	oldLine string        // "" if the finding has no line
	file    *git.FileDiff // nil if the finding's file did not change
	dest    track.Destination
}

func (s *settler) followLine(ctx context.Context, finding rules.Details, from, to string) (lineChange, error) {
	d, err := s.diffOf(ctx, from, to)
	if err != nil {
		return lineChange{}, err
	}
	c := lineChange{diff: d, finding: finding, file: d.edits[finding.Path], dest: d.edits.Follow(finding.Path, finding.Line)}
	if finding.Line > 0 {
		if lines := s.lines(ctx, from, finding.Path); finding.Line <= len(lines) {
			c.oldLine = lines[finding.Line-1]
		}
	}
	return c, nil
}

func (c lineChange) fileDeleted() bool { return c.file != nil && c.file.New == "" }
func (c lineChange) fileRenamed() bool {
	return c.file != nil && !c.fileDeleted() && c.file.New != c.file.Old
}

// lineDeleted reports whether the line was removed, with nothing in its place.
func (c lineChange) lineDeleted() bool {
	return c.fileDeleted() || c.dest.Hunk != nil && c.dest.Hunk.Added == nil
}

// withOtherComment returns the line that replaces the finding's if only its comment differs, or "".
func (c lineChange) withOtherComment() string {
	if code := codeOf(c.oldLine); c.dest.Hunk != nil && code != "" {
		for _, line := range c.dest.Hunk.Added {
			if codeOf(line) == code && track.StripSpace(line) != track.StripSpace(c.oldLine) {
				return line
			}
		}
	}
	return ""
}

// sameCode reports whether the line is unchanged, apart from its comment.
func (c lineChange) sameCode() bool { return c.dest.Line > 0 || c.withOtherComment() != "" }

// addedComment returns a comment that was added to the line while its code stayed the same.
// An edit of an old comment does not count: it can be the fix of a finding such as a TODO.
func (c lineChange) addedComment() string {
	if comment.MatchString(c.oldLine) {
		return ""
	}
	return strings.TrimSpace(comment.FindString(c.withOtherComment()))
}

// suppressionOnLine returns a suppression in the lines that replace the finding's line,
// or "". One that is added to a neighbouring line belongs to that line.
func (c lineChange) suppressionOnLine() string {
	if c.dest.Hunk == nil {
		return ""
	}
	own := *c.dest.Hunk
	neighbours := map[string]bool{}
	for _, line := range own.Removed {
		neighbours[codeOf(line)] = codeOf(line) != codeOf(c.oldLine)
	}
	own.Added = slices.DeleteFunc(slices.Clone(own.Added), func(line string) bool { return neighbours[codeOf(line)] })
	return suppressionIn(&own)
}
