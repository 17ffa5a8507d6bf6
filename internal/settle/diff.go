package settle

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/marks"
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

	changedOutside []string        // the cache of [search.outside]
	suppressionIn  map[string]bool // the cache of [settler.addsSuppression]
	triedAhead     bool            // see [search.tryAhead]
}

func (s *settler) diffOf(ctx context.Context, from, to revision.Version) (*diff, error) {
	key := [2]revision.Version{from, to}
	if s.diffs[key] == nil {
		files, err := s.changedFiles(ctx, from.Tree(), to.Tree())
		if err != nil {
			s.metFault = true
			return nil, err
		}
		s.diffs[key] = &diff{Diff: s.past.Diff(ctx, from.Tree(), to.Tree(), files), from: from, to: to, suppressionIn: map[string]bool{}}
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

// A lineChange is what a diff did to a finding's line.
type lineChange struct {
	*diff
	finding rules.Details
	dest    track.Destination
	leaves  bool               // the line does not stay as it was, where it was
	copies  map[string]float64 // the files to which code like the finding's was added, with how alike it is at best
}

func (d *diff) follow(finding rules.Details) lineChange {
	c := lineChange{diff: d, finding: finding, dest: d.Follow(finding.Path, finding.Line), copies: map[string]float64{}}
	c.leaves = finding.Line > 0 && !d.Keeps(placeAt(finding))
	if finding.Line > 0 && d.Changes(finding.Path) {
		for _, next := range d.Successors(placeAt(finding)) {
			if _, found := c.copies[next.Path]; !found && c.mayBeAt(next) { // The most alike come first.
				c.copies[next.Path] = next.Score
			}
		}
	}
	if finding.Line <= 1 && d.Changes(finding.Path) && track.NamesPackage(finding.Title, finding.Rule) {
		c.findManifests()
	}
	return c
}

// mayBeAt reports whether the finding's code may have gone to a new line.
func (c lineChange) mayBeAt(next track.Successor) bool {
	if !c.leaves {
		return c.LeftBehind(placeAt(c.finding), next.Place)
	}
	return next.Alike() || c.repeatedAt(next.Place) || track.Extracted(c.old(), c.New(next.Path).At(next.Line), c.dest.Hunk)
}

func placeAt(d rules.Details) track.Place { return track.Place{Path: d.Path, Line: d.Line} }

func (c lineChange) old() *similar.Piece { return c.Old(c.finding.Path).At(c.finding.Line) }

// repeatedAt reports whether a new line has all of the finding's line, and little else.
// It does not count if the finding went with all its function, and this is another.
func (c lineChange) repeatedAt(at track.Place) bool {
	old, now := c.old(), c.New(at.Path).At(at.Line)
	if similar.LinesOf(old, now) < similar.Alike || !c.leaves || !c.Brings(at) {
		return false
	}
	otherFunction := old.Function != "" && now.Function != "" && old.Function != now.Function && c.dest.Hunk != nil && !c.replaced()
	return !otherFunction && similar.Within(old.Text, now.Text) == 1
}

// embeddedIn reports whether the finding's code is now in the strings of another kind of file, such as a notebook.
func (c lineChange) embeddedIn(file string) bool {
	if path.Ext(file) == path.Ext(c.finding.Path) || c.copies[file] < similar.Alike || c.lineIsIn(file) {
		return false
	}
	quotes := func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), `"`) && similar.Within(c.old().Text, line) == 1
	}
	return slices.ContainsFunc(c.New(file).Lines(), quotes)
}

// lineIsIn reports whether the finding's line is in a file, unchanged.
func (c lineChange) lineIsIn(file string) bool {
	code := marks.StripSpace(similar.WithoutComment(c.old().Text))
	same := func(line string) bool { return marks.StripSpace(similar.WithoutComment(line)) == code }
	return slices.ContainsFunc(c.New(file).Lines(), same)
}

// findManifests looks for files of the same kind to which a name from the finding's message was added.
func (c lineChange) findManifests() {
	for _, word := range similar.Words(c.finding.Title) {
		for _, at := range c.AddedWith(word) {
			if len(word) > 2 && path.Ext(at.Path) == path.Ext(c.finding.Path) {
				c.copies[at.Path] = max(c.copies[at.Path], 0)
			}
		}
	}
}

// mostFiles is on how many files that may have a finding's code the check is run.
const mostFiles = 8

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
