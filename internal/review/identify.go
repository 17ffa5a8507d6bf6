package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// seen is an observation's sightings, each with its fingerprint.
type seen struct {
	byCheck map[string][]string
	details map[string]rules.Details
}

func (s seen) has(fingerprint string) bool {
	_, ok := s.details[fingerprint]
	return ok
}

func (l *Loop) identify(ctx context.Context, scope *audit.Scope, o *Observation) seen {
	var sightings []track.Sighting
	for _, name := range distinct(scope.Checks) {
		if look := o.look(name); look.Ran() {
			sightings = append(sightings, look.Sightings...)
		}
	}
	known := Known(scope, scope.Findings())
	fingerprints := track.Match(scope.ID, known, sightings, l.Differ(context.WithoutCancel(ctx), o.Version))

	s, mint := seen{map[string][]string{}, make(map[string]rules.Details, len(sightings))}, track.NewNamer(scope.ID, known)
	for i, sighting := range sightings {
		fingerprint := fingerprints[i]
		if fingerprint == "" {
			fingerprint = mint.Fingerprint(sighting)
		}
		s.byCheck[sighting.Check], s.details[fingerprint] = append(s.byCheck[sighting.Check], fingerprint), fit(sighting.Details)
	}
	return s
}

// Known returns some of a scope's findings as they were last seen.
func Known(scope *audit.Scope, findings []*audit.Finding) []track.Known {
	known, trees := make([]track.Known, len(findings)), map[*audit.Review]string{}
	for i, f := range findings {
		last := f.Last()
		known[i] = track.Known{Fingerprint: f.Fingerprint, Details: *last.Details, Absent: wentBy(f)}
		// Whichever check reports its rule takes over from one that the scope has lost.
		if slices.Contains(scope.Checks, last.Check) {
			known[i].Check = last.Check
		}
		if step := f.LastSeen(); step != nil {
			if _, parsed := trees[step.Review]; !parsed {
				trees[step.Review] = revision.Version(step.Review.TargetVersion).Tree()
			}
			known[i].Version = trees[step.Review]
		}
	}
	return known
}

// wentBy reports whether the last run to look for a finding missed it.
func wentBy(f *audit.Finding) bool {
	for _, step := range slices.Backward(f.Steps) {
		if step.Class != rules.NotChecked {
			return !step.Class.Present() && step.Class != rules.DecidedSeen
		}
	}
	return false
}

// reporter returns the check that has to miss a finding for it to be gone. Of
// several that reported it, one that could not look goes first.
func reporter(f *audit.Finding, looked func(check string) bool) string {
	if i := slices.IndexFunc(f.Checks(), func(check string) bool { return !looked(check) }); i >= 0 {
		return f.Checks()[i]
	}
	if len(f.Checks()) > 0 {
		return f.Checks()[0]
	}
	return cmp.Or(f.Last().Check, unknownCheck)
}

// unknownCheck is named for a finding whose evidence is not on file. No scope has
// it, so the finding stays not checked until it is seen, or a person closes it.
const unknownCheck = "unknown"
