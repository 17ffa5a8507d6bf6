package review

import (
	"context"
	"slices"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules/audit"
)

// matchSuppressed finds the missing findings among the suppressed sightings. One that was
// called fixed, or whose fix someone has verified, counts as seen, and so is reopened. It returns the other sightings.
func (id identifier) matchSuppressed(ctx context.Context, s seen, suppressed []track.Sighting) (others []track.Sighting) {
	if len(suppressed) == 0 {
		return nil
	}
	missed := slices.DeleteFunc(slices.Clone(id.scope.Findings()), func(f *audit.Finding) bool { return s.has(f.Fingerprint) })
	byFingerprint := map[string]*audit.Finding{}
	for _, f := range missed {
		byFingerprint[f.Fingerprint] = f
	}
	for i, fingerprint := range id.pairSuppressed(ctx, missed, suppressed) {
		if fingerprint == "" {
			others = append(others, suppressed[i])
			continue
		}
		current := status.Of(id.history, byFingerprint[fingerprint])
		switch _, verification := current.Fix(); {
		case current.Decision() != nil:
		case current.Fixed(), verification != nil && verification.By != settle.Verifier:
			s.add(fingerprint, suppressed[i])
		default:
			s.suppressed[fingerprint] = settle.Suppressed(suppressed[i])
		}
	}
	return others
}

// reopenMoved finds the fixed findings, of any scope, that are back in another file under a new
// suppression. They count as seen. It returns the hand-overs of those that are from other scopes.
func (id identifier) reopenMoved(ctx context.Context, s seen, suppressed []track.Sighting) (taken []handover) {
	fixed := id.fixedOfRules(s, suppressed)
	if len(fixed) == 0 {
		return nil
	}
	differ, suppressed := id.Repo.Differ(ctx, id.Version), id.addedSinceLastRun(ctx, suppressed)
	known, stillChecks := id.known(fixed), id.stillChecks()
	for i, f := range fixed {
		known[i].Absent = false // So that its code is compared, however long ago it went.
		if f.Scope != id.scope {
			known[i].OwnScopeHas = func(path string) bool { return stillChecks(f, path) }
		}
	}
	for i, fingerprint := range track.Match(id.scope.ID, known, suppressed, differ) {
		n := slices.IndexFunc(fixed, func(f *audit.Finding) bool { return f.Fingerprint == fingerprint })
		if n < 0 {
			continue
		}
		s.add(fingerprint, suppressed[i])
		if fixed[n].Scope != id.scope {
			taken = append(taken, handover{fixed[n], suppressed[i].Check})
		}
	}
	return taken
}

// fixedOfRules returns the fixed findings that have the rule of some sighting, and that the run may take as its own.
func (id identifier) fixedOfRules(s seen, sightings []track.Sighting) (fixed []*audit.Finding) {
	if len(sightings) == 0 {
		return nil
	}
	reported, own := map[string]bool{}, map[string]bool{}
	for _, x := range sightings {
		reported[x.Rule] = true
	}
	for _, f := range id.scope.Findings() {
		own[f.Fingerprint] = true
	}
	for _, f := range id.history.Findings() {
		free := !s.has(f.Fingerprint) && (f.Scope == id.scope || !own[f.Fingerprint] && f.Scope.Last().Run != nil)
		if current := status.Of(id.history, f); free && reported[f.Last().Details.Rule] && current.Fixed() && current.Decision() == nil {
			fixed = append(fixed, f)
		}
	}
	return fixed
}

// addedSinceLastRun returns the sightings on lines that the scope did not have at its last run.
func (id identifier) addedSinceLastRun(ctx context.Context, sightings []track.Sighting) []track.Sighting {
	if id.scope.Last() == nil {
		return nil
	}
	diff := id.Repo.Differ(ctx, id.Version)(revision.Version(id.scope.Last().TargetVersion).Key(), nil)
	return slices.DeleteFunc(slices.Clone(sightings), func(x track.Sighting) bool { return diff == nil || !diff.Adds(x.Path, x.Line) })
}
