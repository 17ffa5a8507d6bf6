package page

import (
	"cmp"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const (
	minComebacks = 2   // One is only a regression.
	flakyDays    = 365 // A closed finding is listed for this long after a run last saw it.
)

// A flakyFinding is one that comes and goes.
type flakyFinding struct {
	*audit.Finding
	comebacks int              // how often a run saw it after one that looked and did not
	doubt     *rules.Unsettled // the last in which settling called it flaky or intermittent, or nil
	lastSeen  *audit.Review
}

func (s *site) flakinessOf(f *audit.Finding) flakyFinding {
	flaky, gone := flakyFinding{Finding: f}, false
	note := func(u *rules.Unsettled) {
		if u != nil && (u.Doubt == rules.FlakyTest || u.Doubt == rules.Intermittent) {
			flaky.doubt = u
		}
	}
	for _, span := range f.Spans {
		switch class := span.Class; {
		case class.Gone() || class == rules.Fixed:
			gone = true
		case class.Present() || class == rules.DecidedSeen:
			// Being missed by one scope and then found by another is a move.
			if gone && span.MovedFrom() == nil {
				flaky.comebacks++
			}
			gone, flaky.lastSeen = false, span.End()
		}
		note(span.Unsettled)
	}
	latest, _ := s.h.Unsettled(f)
	note(latest)
	return flaky
}

func (f flakyFinding) lastSeenAt() time.Time { return f.lastSeen.ReviewedAt.UTC() }

// flakyFindings returns the failures of tests that came back repeatedly, and all that settling found flaky or intermittent.
func (s *site) flakyFindings() (all []flakyFinding) {
	for _, f := range s.h.Findings() {
		flaky := s.flakinessOf(f)
		repeats := flaky.comebacks >= minComebacks && f.Last().Details.Marks.Test != ""
		if flaky.lastSeen == nil || !repeats && flaky.doubt == nil {
			continue
		}
		if status.Of(s.h, f).Open() || rules.Days(flaky.lastSeenAt(), s.h.AsOf()) <= flakyDays {
			all = append(all, flaky)
		}
	}
	return all
}

type flakyRow struct {
	Finding, Scope, Run link
	Now                 tag
	Comebacks, Date     string
	Settling            []tag
	Detail              string
}

// flakyTests plans the table of the tests that keep failing and passing, for the template "flaky-section".
func (p *page) flakyTests() table {
	return paginate(p, listing[flakyFinding]{
		name: "flaky", title: "Tests that keep failing and passing", size: fewRows, items: p.flakyFindings(), row: p.flakyRow,
		empty: "No test's failure has come back twice, and settling has found none flaky.",
		compare: func(a, b flakyFinding) int {
			return cmp.Or(b.comebacks-a.comebacks, b.lastSeenAt().Compare(a.lastSeenAt()))
		},
		facets: func(f flakyFinding) facets { return facets{scope: f.Scope.ID, check: f.Last().Check} },
	})
}

func (p *page) flakyRow(f flakyFinding) any {
	row := flakyRow{
		Finding: p.findingLink(f.Last()), Scope: p.scopeLink(f.Scope.ID), Now: lastingTag(status.Of(p.h, f.Finding)),
		Comebacks: phrase.Count(f.comebacks, "time"), Run: p.runLink(f.lastSeen), Date: words.Date(f.lastSeenAt()),
	}
	if f.doubt != nil {
		row.Settling, row.Detail = []tag{{"warn", words.Name(f.doubt.Doubt)}}, f.doubt.Detail
	}
	return row
}
