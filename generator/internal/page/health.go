package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A healthLine says whether the job that runs reviews is working, or is still approved.
// It has a colour, but its text must be enough without it.
type healthLine struct {
	Key, Text string
	Links     links
}

func (p *page) lastRunHealth() healthLine {
	reviews := p.ordinary()
	if len(reviews) == 0 {
		return healthLine{Key: "none", Text: "None yet" + onlyIf(p.onlyReplayed(), ", except replayed ones")}
	}
	last := reviews[len(reviews)-1]
	days := rules.Days(last.ReviewedAt.UTC(), p.h.AsOf())
	// The date comes first, because "today" is only true on the day of the build.
	s := healthLine{"pass", words.Date(last.ReviewedAt.UTC()) + ", " + words.Ago(days) + ":", seeAlso(p.runLink(last))}
	if p.jobStopped() {
		s.Key, s.Text = "fail", words.Date(last.ReviewedAt.UTC())+", over two windows ago:"
	}
	return s
}

// jobStopped reports whether the last run is over two windows ago. The log must have a run.
func (s *site) jobStopped() bool {
	reviews := s.h.Reviews()
	return s.overTwoWindowsAgo(reviews[len(reviews)-1].ReviewedAt)
}

func (s *site) overTwoWindowsAgo(t rules.Time) bool {
	return rules.Days(t.UTC(), s.h.AsOf()) > 2*s.windowDays()
}

// scheduleIdle reports whether the schedule has been free to run for over two windows, and no run in them was a scheduled one.
func (s *site) scheduleIdle() bool {
	schedule, approval := s.h.Schedule(), rules.InForce(s.h.Approvals(), s.h.AsOf())
	if schedule == nil || approval == nil {
		return false
	}
	if !s.overTwoWindowsAgo(approval.DecidedAt) || schedule.Start != nil && !s.overTwoWindowsAgo(*schedule.Start) {
		return false
	}
	return !slices.ContainsFunc(s.h.Reviews(), func(r *audit.Review) bool {
		return r.Trigger == rules.Scheduled && !s.overTwoWindowsAgo(r.ReviewedAt)
	})
}

// checksHealth names the checks that did not run in full in a scope's last run.
// Each links to one such scope.
func (p *page) checksHealth() healthLine {
	broken := map[string]*audit.Scope{}
	unknown := 0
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
		toScope := func(check string) link { return link{p.scopeLink(broken[check].ID).Href + "#checks", check} }
		to := firstLinks(linksPerConcern, slices.Sorted(maps.Keys(broken)), toScope)
		return healthLine{Key: "fail", Links: to}
	case unknown > 0:
		return healthLine{Key: "unproven", Text: "Unknown, because a run has no file"}
	}
	return healthLine{Key: "pass", Text: "None"}
}

func (p *page) approvalHealth() healthLine {
	now := p.h.AsOf()
	a := rules.InForce(p.h.Approvals(), now)
	switch {
	case a == nil && p.h.Schedule() == nil:
		return healthLine{Key: "none", Text: "No schedule to approve"}
	case p.scheduleUnused():
		return healthLine{Key: "none", Text: "Only needed to schedule reviews"}
	case a == nil:
		return healthLine{Key: "fail", Text: "None yet"}
	case a.Decision == rules.Declined:
		return healthLine{Key: "fail", Text: "Declined"}
	case a.Refuses(now) == rules.ApprovalExpired:
		return healthLine{Key: "fail", Text: "Ended " + words.Date(a.Expires.End())}
	}
	text := "Ends " + words.Date(a.Expires.End()) + ", " + words.In(rules.Days(now, a.Expires.End()))
	t, _ := p.approvalStatus()
	if t != approvedTag {
		text += ". " + t.Text + "."
	}
	return healthLine{Key: t.Key, Text: text}
}
