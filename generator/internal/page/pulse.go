package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A pulse says whether the job that runs reviews is alive, and may go on.
type pulse struct{ LastRun, Checks, Approval sign }

// A sign is one line of the pulse. Its text says all that its colour does.
type sign struct {
	Key, Text string
	Links     links
}

func (p *page) pulse() pulse { return pulse{p.lastRunSign(), p.checksSign(), p.approvalSign()} }

func (p *page) lastRunSign() sign {
	reviews := p.h.Reviews()
	if len(reviews) == 0 {
		return sign{Key: "none", Text: "None yet"}
	}
	last := reviews[len(reviews)-1]
	days := rules.Days(last.ReviewedAt.UTC(), p.h.AsOf())
	// The date comes first, for "today" is only true on the day of the build.
	s := sign{"pass", words.Date(last.ReviewedAt.UTC()) + ", " + words.Ago(days) + ":", seeAlso(p.runLink(last))}
	if days > 2*p.windowDays() {
		s.Key, s.Text = "fail", words.Date(last.ReviewedAt.UTC())+", over two windows ago:"
	}
	return s
}

// checksSign names the checks that failed to run in full in a scope's last run.
// Each leads to a scope where it did.
func (p *page) checksSign() sign {
	broken, unknown := map[string]*audit.Scope{}, 0
	for _, scope := range p.h.CatalogScopes() {
		last := scope.Last()
		if last == nil {
			continue
		}
		if last.Run == nil {
			unknown++
		}
		for _, check := range brokenChecks(last) {
			broken[check] = cmp.Or(broken[check], scope)
		}
	}
	switch {
	case len(broken) > 0:
		return sign{"fail", phrase.Count(len(broken), "check") + ":", firstLinks(linksPerConcern, slices.Sorted(maps.Keys(broken)), func(check string) link {
			return link{p.scopeLink(broken[check].ID).Href + "#checks", check}
		})}
	case unknown > 0:
		return sign{Key: "unproven", Text: "Unknown for " + phrase.Count(unknown, "scope")}
	}
	return sign{Key: "pass", Text: "None"}
}

func (p *page) approvalSign() sign {
	a, now, standing := rules.InForce(p.h.Approvals(), p.h.AsOf()), p.h.AsOf(), p.approvalStanding()
	switch {
	case a == nil && p.h.Schedule() == nil:
		return sign{Key: "none", Text: "No schedule to approve"}
	case a == nil:
		return sign{Key: "fail", Text: "None yet"}
	case a.Decision == rules.Declined:
		return sign{Key: "fail", Text: "Declined"}
	case a.Refuses(now) == rules.ApprovalExpired:
		return sign{Key: "fail", Text: "Ended " + words.Date(a.Expires.End())}
	}
	text := "Ends " + words.Date(a.Expires.End()) + ", " + words.In(rules.Days(now, a.Expires.End()))
	if standing.Tag.Key != string(rules.Approved) {
		text += ". " + standing.Tag.Text + "."
	}
	return sign{Key: standing.Tag.Key, Text: text}
}
