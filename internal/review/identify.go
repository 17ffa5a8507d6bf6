package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// seen is an observation's findings, each with its fingerprint.
type seen struct {
	byCheck    map[string][]string
	details    map[string]rules.Details
	texts      map[string]rules.FindingTexts
	suppressed map[string]*rules.Unsettled // the open findings that are missing because they are suppressed
	handovers  []handover
	fresh      map[string]track.Sighting // those that no run has listed before
}

func (s seen) has(fingerprint string) bool {
	_, ok := s.details[fingerprint]
	return ok
}

func (s seen) add(fingerprint string, sighting track.Sighting) {
	s.byCheck[sighting.Check] = append(s.byCheck[sighting.Check], fingerprint)
	s.details[fingerprint] = sighting.Details
	if sighting.Texts != (rules.FindingTexts{}) {
		s.texts[fingerprint] = sighting.Texts
	}
}

// An identifier compares one observation with the history.
type identifier struct {
	*Observation
	history *audit.History
	scope   *audit.Scope
}

// identified is what an observation saw, for one state of a history.
type identified struct {
	history *audit.History
	runs    int
	seen    seen
}

// identify is [identifier.match]. Settling asks first, and the run gets the same answer unless something has changed since.
func (id identifier) identify(ctx context.Context) seen {
	runs := len(id.history.Reviews())
	stale := id.identified.history != id.history || id.identified.runs != runs
	for _, verdict := range id.Verdicts {
		stale = stale || verdict.Now != nil
	}
	if stale {
		id.identified = identified{id.history, runs, id.match(ctx)}
	}
	return id.identified.seen
}

// match matches what an observation saw with the scope's own findings, and the rest with those of other scopes.
func (id identifier) match(ctx context.Context) seen {
	ctx = context.WithoutCancel(ctx)
	sightings, suppressed := id.sightings()
	own := id.known(id.scope.Findings())
	fingerprints := track.Match(id.scope.ID, own, sightings, id.Repo.Differ(ctx, id.Version))
	id.followVerdicts(own, sightings, fingerprints)

	s := seen{
		byCheck: map[string][]string{}, details: make(map[string]rules.Details, len(sightings)),
		suppressed: map[string]*rules.Unsettled{}, fresh: map[string]track.Sighting{}, texts: map[string]rules.FindingTexts{},
	}
	s.handovers = id.fromOtherScopes(ctx, sightings, fingerprints)
	var namer *track.Namer
	for i, sighting := range sightings {
		fingerprint := fingerprints[i]
		if fingerprint == "" {
			if namer == nil {
				namer = newNamer(id.history, id.scope.ID)
			}
			fingerprint = namer.Fingerprint(sighting)
			s.fresh[fingerprint] = sighting
		}
		s.add(fingerprint, sighting)
	}
	id.stillSuppressed(s)
	s.handovers = append(s.handovers, id.reopenMoved(ctx, s, id.matchSuppressed(ctx, s, suppressed))...)
	s.handovers = append(s.handovers, id.leftBehind(ctx, s)...)
	return s
}

// followVerdicts gives a sighting that has no fingerprint that of a finding which settling followed to its place.
func (id identifier) followVerdicts(own []track.Known, sightings []track.Sighting, fingerprints []string) {
	for _, k := range own {
		now := id.Verdicts[k.Fingerprint].Now
		if now == nil || k.Closed || id.Version.Dirty() || slices.Contains(fingerprints, k.Fingerprint) {
			continue
		}
		for i, s := range sightings {
			if fingerprints[i] == "" && s.Check == k.Check && s.Rule == k.Rule && s.Path == now.Path && s.Line == now.Line {
				fingerprints[i] = k.Fingerprint
				break
			}
		}
	}
}

// newNamer returns a namer for a scope's new findings. It avoids the fingerprints that the
// scope has, and those that it gave to findings which have moved to other scopes.
func newNamer(h *audit.History, scopeID string) *track.Namer {
	var taken []track.Known
	for _, f := range h.Findings() {
		if f.Scope.ID == scopeID || f.First().Review.ScopeID == scopeID {
			taken = append(taken, track.Known{Fingerprint: f.Fingerprint})
		}
	}
	return track.NewNamer(scopeID, taken)
}

// sightings returns what the scope's checks report, and what they say is suppressed.
func (id identifier) sightings() (reported, suppressed []track.Sighting) {
	for _, name := range Distinct(id.scope.Checks) {
		if result := id.result(name); result.Ran() {
			reported, suppressed = append(reported, result.Sightings...), append(suppressed, result.Suppressed...)
		}
	}
	for _, list := range [][]track.Sighting{reported, suppressed} {
		for i := range list {
			list[i].Title = phrase.Clip(list[i].Title, track.TitleLength)
		}
	}
	return reported, suppressed
}

// known returns some findings, of any scope, as they were last seen.
func (id identifier) known(findings []*audit.Finding) []track.Known {
	all, versions := make([]track.Known, len(findings)), map[*audit.Review]string{}
	for i, f := range findings {
		last, current := f.Last(), status.Of(id.history, f)
		all[i] = track.Known{
			Fingerprint: f.Fingerprint, Details: *last.Details, Absent: lastMissed(f),
			Closed: current.Fixed() || current.Decision() != nil, Fixed: current.Fixed() && current.Decision() == nil,
			CheckChanged: id.checkChanged(f),
		}
		// Whichever check reports its rule takes over from one that the scope does not have.
		if slices.Contains(id.scope.Checks, last.Check) {
			all[i].Check = last.Check
		}
		if step := f.LastSeen(); step != nil {
			if _, parsed := versions[step.Review]; !parsed {
				versions[step.Review] = revision.Version(step.Review.TargetVersion).Key()
			}
			all[i].Version = versions[step.Review]
		}
	}
	for _, result := range id.Results {
		all = result.NoteTests(all)
	}
	return all
}

// checkChanged reports whether the check that last saw a finding is no longer the same.
func (id identifier) checkChanged(f *audit.Finding) bool {
	name := f.Last().Check
	if f.CheckChangedIn() != nil || !slices.Contains(id.scope.Checks, name) {
		return true
	}
	now := id.result(name).Version
	return now != "" && now != f.Scope.CheckVersion(name)
}

// lastMissed reports whether the last run to look for a finding missed it.
func lastMissed(f *audit.Finding) bool {
	for _, span := range slices.Backward(f.Spans) {
		if span.Class != rules.NotChecked {
			// Runs stop listing a decided finding when they no longer see it.
			return !span.Class.Present() && (span.Class != rules.DecidedSeen || looked(span.End().Next, span.Check))
		}
	}
	return false
}

// looked reports whether a run, which may be nil, or a later one had a complete report of a check.
func looked(r *audit.Review, check string) bool {
	isIt := func(c rules.CheckRun) bool { return c.Check == check }
	for ; r != nil; r = r.Next {
		if r.Run != nil && slices.ContainsFunc(r.Run.ChecksRun, isIt) && !slices.Contains(r.PartialChecks, check) {
			return true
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
