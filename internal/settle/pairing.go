package settle

import (
	"context"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/track"
)

// A sighting is one that a check reports, or says is suppressed.
type sighting struct {
	track.Sighting
	suppressed bool
	twins      int // how many before it in its report have the same rule, line and message
}

// numbered returns some sightings, each with the count of its twins.
func numbered(list []track.Sighting, suppressed bool) []sighting {
	all, counts := make([]sighting, len(list)), map[identity]int{}
	for i, s := range list {
		all[i] = sighting{Sighting: s, suppressed: suppressed}
		first := all[i].identity()
		all[i].twins = counts[first]
		counts[first]++
	}
	return all
}

// sightingsOf returns those of a rule.
func sightingsOf(rule string, results ...*check.Result) (all []sighting) {
	for _, r := range results {
		all = slices.Concat(all, numbered(ofRule(rule, r.Sightings), false), numbered(ofRule(rule, r.Suppressed), true))
	}
	return all
}

func ofRule(rule string, sightings []track.Sighting) (found []track.Sighting) {
	for _, s := range sightings {
		if s.Rule == rule {
			found = append(found, s)
		}
	}
	return found
}

// A pairing matches all the findings of a rule on one side of a diff with all those on
// the other, as runs would. So no finding is mistaken for another that looks like it.
type pairing struct {
	next  map[identity]*sighting
	added []*sighting // those with nothing before them
}

// An identity tells apart the findings of one version.
type identity struct {
	track.Place
	rule, title string
	twins       int
}

func (s *sighting) identity() identity { return identity{placeAt(s.Details), s.Rule, s.Title, s.twins} }

type pairingKey struct {
	diff        *diff
	before, now *check.Result
	rule, files string
}

// reports returns those on each side of a diff, for the scope and for some other files.
func (s search) reports(ctx context.Context, d *diff, others []string) (before, now []*check.Result) {
	before, now = []*check.Result{&s.resultAt(ctx, d.from).Result}, []*check.Result{&s.resultAt(ctx, d.to).Result}
	if len(others) > 0 {
		before = append(before, s.try(ctx, d.from, others...))
		now = append(now, s.try(ctx, d.to, others...))
	}
	return before, now
}

// pairReports pairs the findings of the scope, and of some other files.
func (s search) pairReports(ctx context.Context, d *diff, others []string) *pairing {
	before, now := s.reports(ctx, d, others)
	return cached(s.pairings, pairingKey{diff: d, rule: s.at.Rule, files: strings.Join(others, "\x00")}, func() *pairing {
		return pair(d, sightingsOf(s.at.Rule, before...), sightingsOf(s.at.Rule, now...))
	})
}

// pairTrials pairs what two trials found in the finding's file, and in one that may have its code. The
// scope's other findings take part, because one of them may be what has come to that file.
func (s search) pairTrials(ctx context.Context, file string, before, now *check.Result) *pairing {
	return cached(s.pairings, pairingKey{s.diff, before, now, s.at.Rule, file + "\x00" + s.at.Path}, func() *pairing {
		earlier, later := sightingsOf(s.at.Rule, before), sightingsOf(s.at.Rule, now)
		listed := map[identity]bool{}
		for _, x := range earlier {
			listed[x.identity()] = true
		}
		for _, x := range sightingsOf(s.at.Rule, &s.resultAt(ctx, s.from).Result) {
			if !listed[x.identity()] {
				earlier = append(earlier, x)
			}
		}
		for _, x := range sightingsOf(s.at.Rule, &s.resultAt(ctx, s.to).Result) {
			if x.Path != file {
				later = append(later, x)
			}
		}
		return pair(s.diff, earlier, later)
	})
}

func pair(d *diff, before, now []sighting) *pairing {
	plain := func(list []sighting) (sightings []track.Sighting) {
		for _, x := range list {
			sightings = append(sightings, x.Sighting)
		}
		return sightings
	}
	known := track.Baseline("", plain(before), d.from.Key())
	earlier := map[string]identity{}
	for i, k := range known {
		earlier[k.Fingerprint] = before[i].identity()
	}
	p := &pairing{next: map[identity]*sighting{}}
	for i, fingerprint := range track.Match("", known, plain(now), func(string, []string) *track.Diff { return d.Diff }) {
		if fingerprint == "" {
			p.added = append(p.added, &now[i])
		} else {
			p.next[earlier[fingerprint]] = &now[i]
		}
	}
	return p
}

// successor returns what has become of a finding, or nil. A problem that is out of sight will never be
// a finding of its own, so for that it is enough to have the same rule on a line that repeats the old one.
func (p *pairing) successor(at trace, c lineChange, outOfSight func(*sighting) bool) *sighting {
	if next := p.next[at.identity()]; next != nil {
		return next
	}
	i := slices.IndexFunc(p.added, func(x *sighting) bool {
		return x.Line > 0 && c.repeatedAt(placeAt(x.Details)) && outOfSight(x)
	})
	if i < 0 {
		return nil
	}
	return p.added[i]
}
