package settle

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/similar"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A diff compares two versions of the whole repository, because code can also be
// moved out of the folder that is under review.
type diff struct {
	*track.Diff
	from, to revision.Version
	added    map[string][]place // the added lines that have each word; made when first needed
}

// A place is a line of a file.
type place struct {
	path string
	line int
}

func (s *settler) diffOf(ctx context.Context, from, to revision.Version) (*diff, error) {
	key := [2]revision.Version{from, to}
	if s.diffs[key] == nil {
		files, err := s.changedFiles(ctx, from.Tree(), to.Tree())
		if err != nil {
			return nil, err
		}
		s.diffs[key] = &diff{Diff: s.past.Diff(ctx, from.Tree(), to.Tree(), files), from: from, to: to}
	}
	return s.diffs[key], nil
}

// changedFiles compares a file as text if it is of the same kind as a finding's, even if .gitattributes calls it binary.
func (s *settler) changedFiles(ctx context.Context, from, to string) ([]git.FileDiff, error) {
	files, err := s.past.Changes(ctx, from, to)
	var asText []string
	files = slices.DeleteFunc(files, func(f git.FileDiff) bool {
		isText := f.Binary && s.likeAFindingsFile(f.Path())
		if isText {
			asText = append(asText, cmp.Or(f.Old, f.New), f.Path())
		}
		return isText
	})
	if err != nil || asText == nil {
		return files, err
	}
	more, err := s.past.Changes(ctx, from, to, asText...)
	return append(files, more...), err
}

func (d *diff) addedWith(word string) []place {
	if d.added == nil {
		d.added = map[string][]place{}
		for _, file := range d.Files {
			for _, hunk := range file.Hunks {
				for i, line := range hunk.Added {
					for _, word := range slices.Compact(slices.Sorted(slices.Values(similar.Words(line)))) {
						d.added[word] = append(d.added[word], place{file.New, hunk.NewLine + i})
					}
				}
			}
		}
	}
	return d.added[word]
}

// A lineChange is what a diff did to a finding's line.
type lineChange struct {
	*diff
	finding rules.Details
	dest    track.Destination
	copies  map[string]float64 // the files to which code like the finding's was added, with how alike it is at best
}

func (d *diff) follow(finding rules.Details) lineChange {
	c := lineChange{diff: d, finding: finding, dest: d.Follow(finding.Path, finding.Line), copies: map[string]float64{}}
	if c.dest.Hunk != nil {
		c.findCopies()
	}
	if finding.Line <= 1 && d.Edits[finding.Path] != nil && track.NamesPackage(finding.Title, finding.Rule) {
		c.findManifests()
	}
	return c
}

func (c lineChange) old() *similar.Piece { return c.Old(c.finding.Path).At(c.finding.Line) }

// How much of a diff is compared with a finding's code: so many of the lines that share its rarest
// words, and those next to them. Then the check is run on so many of the files.
const mostLines, mostFiles = 400, 8

// findCopies looks among all the added lines for the finding's code.
func (c lineChange) findCopies() {
	old := c.old()
	words := append(similar.Words(similar.WithoutComment(old.Text)), old.Rarest(8)...)
	slices.SortStableFunc(words, func(a, b string) int { return len(c.addedWith(a)) - len(c.addedWith(b)) })
	compared, left := map[place]bool{}, mostLines
	for _, word := range words {
		lines := c.addedWith(word)
		lines = lines[:min(len(lines), left)]
		left -= len(lines)
		for _, at := range lines {
			for line := at.line - 3; line <= at.line+3; line++ {
				if near := (place{at.path, line}); line > 0 && !compared[near] && c.Adds(at.path, line) {
					compared[near] = true
					c.compare(near)
				}
			}
		}
	}
}

func (c lineChange) compare(at place) {
	old, now := c.old(), c.New(at.path).At(at.line)
	if score := similar.Code(old, now); score >= similar.Alike || c.repeatedAt(at) || track.Extracted(old, now, c.dest.Hunk) {
		c.copies[at.path] = max(c.copies[at.path], score)
	}
}

// repeatedAt reports whether an added line has all of the finding's line, whatever is around it.
func (c lineChange) repeatedAt(at place) bool {
	if c.dest.Hunk == nil || !c.Adds(at.path, at.line) {
		return false
	}
	old, now := c.old().Text, c.New(at.path).Line(at.line)
	return len(similar.Words(old)) > 0 && similar.Within(old, now) == 1 && similar.Lines(old, now) >= similar.Alike
}

// findManifests looks for files of the same kind to which a name from the finding's message was added.
func (c lineChange) findManifests() {
	for _, word := range similar.Words(c.finding.Title) {
		for _, at := range c.addedWith(word) {
			if len(word) > 2 && path.Ext(at.path) == path.Ext(c.finding.Path) {
				c.copies[at.path] = max(c.copies[at.path], 0)
			}
		}
	}
}

// filesToSearch returns the files in which the finding may be after the diff, the likeliest first.
func (c lineChange) filesToSearch() []string {
	files := slices.Sorted(maps.Keys(c.copies))
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(c.copies[b], c.copies[a]) })
	files = slices.DeleteFunc(files, func(file string) bool { return file == c.dest.Path })
	files = files[:min(len(files), mostFiles)]
	if c.dest.Path != "" {
		files = slices.Insert(files, 0, c.dest.Path)
	}
	return files
}

// code says whether a fix corrected the finding's code or deleted it.
func (c lineChange) code() rules.CodeChange {
	if c.finding.Path != "" && c.dest.Path == "" || c.dest.Hunk != nil && !c.replaced() {
		alike := func(score float64) bool { return score >= similar.Alike }
		if c.finding.Marks.Test == "" && !slices.ContainsFunc(slices.Collect(maps.Values(c.copies)), alike) {
			return rules.Deleted
		}
	}
	return rules.Corrected
}

// replaced reports whether the finding's line, which the diff removes, has a successor in its place.
func (c lineChange) replaced() bool {
	hunk := c.dest.Hunk
	for i, line := range hunk.Added {
		if len(similar.Words(line)) > 0 && similar.SamePlace(c.old(), c.New(c.dest.Path).At(hunk.NewLine+i)) {
			return true
		}
	}
	return false
}
