package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// seen is an observation's findings, each with its fingerprint.
type seen struct {
	byCheck map[string][]string
	details map[string]rules.Details
}

func (s seen) has(fingerprint string) bool {
	_, ok := s.details[fingerprint]
	return ok
}

func identify(ctx context.Context, scope *audit.Scope, o *Observation) seen {
	var sightings []track.Sighting
	for _, name := range Distinct(scope.Checks) {
		if result := o.result(name); result.Ran() {
			sightings = append(sightings, result.Sightings...)
		}
	}
	earlier := known(scope, scope.Findings())
	fingerprints := track.Match(scope.ID, earlier, sightings, o.Repo.Differ(context.WithoutCancel(ctx), o.Version))

	s := seen{map[string][]string{}, make(map[string]rules.Details, len(sightings))}
	namer := track.NewNamer(scope.ID, earlier)
	for i, sighting := range sightings {
		fingerprint := fingerprints[i]
		if fingerprint == "" {
			fingerprint = namer.Fingerprint(sighting)
		}
		sighting.Title = phrase.Clip(sighting.Title, longestReason)
		s.byCheck[sighting.Check] = append(s.byCheck[sighting.Check], fingerprint)
		s.details[fingerprint] = sighting.Details
	}
	return s
}

// known returns some of a scope's findings as they were last seen.
func known(scope *audit.Scope, findings []*audit.Finding) []track.Known {
	all, trees := make([]track.Known, len(findings)), map[*audit.Review]string{}
	for i, f := range findings {
		last := f.Last()
		all[i] = track.Known{Fingerprint: f.Fingerprint, Details: *last.Details, Absent: lastMissed(f)}
		// Whichever check reports its rule takes over from one that the scope has lost.
		if slices.Contains(scope.Checks, last.Check) {
			all[i].Check = last.Check
		}
		if step := f.LastSeen(); step != nil {
			if _, parsed := trees[step.Review]; !parsed {
				trees[step.Review] = revision.Version(step.Review.TargetVersion).Tree()
			}
			all[i].Version = trees[step.Review]
		}
	}
	return all
}

// lastMissed reports whether the last run to look for a finding missed it.
func lastMissed(f *audit.Finding) bool {
	for _, step := range slices.Backward(f.Steps) {
		if step.Class != rules.NotChecked {
			return !step.Class.Present() && step.Class != rules.DecidedSeen
		}
	}
	return false
}

// reporter returns the check that has to miss a finding for it to be gone. Of
// several that reported it, one that did not run goes first.
func reporter(f *audit.Finding, ran func(check string) bool) string {
	checks := f.Checks()
	if len(checks) == 0 {
		return cmp.Or(f.Last().Check, unknownCheck)
	}
	missed := slices.IndexFunc(checks, func(check string) bool { return !ran(check) })
	return checks[max(missed, 0)]
}

// unknownCheck is named for a finding whose evidence is not on file. No scope has
// it, so the finding stays not checked until it is seen, or a person closes it.
const unknownCheck = "unknown"
