package review

import (
	"context"
	"slices"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// pairSuppressed returns the fingerprint of each suppressed sighting among some missed findings, or "". It goes on from
// what the last run knew. Comparing each finding with the code in which it was last seen would cost more every week.
func (id identifier) pairSuppressed(ctx context.Context, missed []*audit.Finding, suppressed []track.Sighting) []string {
	differ, fingerprints := id.Repo.Differ(ctx, id.Version), make([]string, len(suppressed))
	if last := id.scope.Last(); last != nil && len(last.SuppressionsKnown) > 0 {
		if diff := differ(revision.Version(last.TargetVersion).Key(), nil); diff != nil {
			missed = slices.DeleteFunc(id.followInPlace(diff, missed, suppressed, fingerprints), id.stillFixed(diff, suppressed))
		}
	}
	var left []track.Sighting
	var indexes []int
	for i, x := range suppressed {
		if fingerprints[i] == "" {
			left, indexes = append(left, x), append(indexes, i)
		}
	}
	for i, fingerprint := range track.Match(id.scope.ID, id.known(missed), left, differ) {
		fingerprints[indexes[i]] = fingerprint
	}
	return fingerprints
}

// askedAlike reports whether the last run had a complete answer on what is suppressed, from a finding's check as it is now.
func (id identifier) askedAlike(f *audit.Finding) bool {
	name := f.Last().Check
	asked := id.scope.Last().SuppressionsKnown[name]
	return asked != "" && asked == id.Suppressions[name].Digest && !id.checkChanged(f)
}

// followInPlace fills in the fingerprints of the findings that were suppressed in the last run, on a line that
// the diff since then keeps. It returns the other findings.
func (id identifier) followInPlace(
	diff *track.Diff, missed []*audit.Finding, suppressed []track.Sighting, fingerprints []string,
) (others []*audit.Finding) {
	type key struct {
		track.Place
		check, rule, title string
	}
	free := map[key][]int{}
	for i, x := range suppressed {
		k := key{track.Place{Path: x.Path, Line: x.Line}, x.Check, x.Rule, x.Title}
		free[k] = append(free[k], i)
	}
	for _, f := range missed {
		step := f.Last()
		if settle.SaidByCheck(step.Unsettled) && step.Review == id.scope.Last() && id.askedAlike(f) {
			then := track.Place{Path: step.Unsettled.Basis.Path, Line: step.Unsettled.Basis.Line}
			now := diff.Follow(then.Path, then.Line)
			k := key{track.Place{Path: now.Path, Line: now.Line}, step.Check, step.Details.Rule, step.Details.Title}
			if then.Line > 0 && len(free[k]) > 0 && diff.Keeps(then) {
				fingerprints[free[k][0]], free[k] = f.Fingerprint, free[k][1:]
				continue
			}
		}
		others = append(others, f)
	}
	return others
}

// stillFixed returns a test of whether a finding is fixed, and the last run has looked for it among the same suppressed sightings.
func (id identifier) stillFixed(diff *track.Diff, suppressed []track.Sighting) func(*audit.Finding) bool {
	type line struct{ rule, text string }
	added, inEditedFile := map[string]bool{}, map[line]bool{}
	for _, x := range suppressed {
		if x.Path == "" || x.Marks.Text == "" || diff.Adds(x.Path, x.Line) {
			added[x.Rule] = true
		} else if diff.Adds(x.Path, 0) { // An edit can bring a problem back on a line that it leaves alone.
			inEditedFile[line{x.Rule, x.Marks.Text}] = true
		}
	}
	return func(f *audit.Finding) bool {
		was := f.Last().Details
		return f.Last().Class == rules.Fixed && id.askedAlike(f) && !added[was.Rule] && !inEditedFile[line{was.Rule, was.Marks.Text}]
	}
}
