package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// recentDays is the window of the home page's activity and of the checks page.
const recentDays = 90

type homePage struct {
	AsOf              string
	Target            string // if the site has another title
	Headline, Because string
	Advice            string // if the schedule cannot keep up
	Start             []task // if there is no run yet

	Coverage rules.Coverage
	States   []tagCount
	Open     openParts
	Recent   activity
	Serious  serious

	LastRun, Checks, Approval healthLine

	Attention    []concern
	Next         nextSummary
	CoverageOver *chart.Figure
	FindingsOver *chart.Figure
	Runs         table
}

type activity struct {
	Days       int
	New, Fixed int
	Figures    []tagCount
}

func (p *page) addHome() {
	p.charts = true
	h, reviews := p.h, p.h.Reviews()
	latest := p.runListing("Latest runs", reviews[max(len(reviews)-8, 0):])
	latest.fixed = true
	runs := paginate(p, latest)
	serious := p.serious()
	coverage := h.Coverage()
	partial := count(h.CatalogScopes(), (*audit.Scope).Partial)
	_, advice := p.capacity()
	headline, because := p.keepingUp(coverage, partial)
	p.preview = func() string { return headline + ". " + because }
	p.add("home", func() any {
		states, findings := p.overTime()
		home := homePage{
			AsOf: words.Minute(h.AsOf()), Headline: headline, Because: because, Advice: advice, Start: p.firstTasks(),
			Coverage: coverage,
			States: []tagCount{
				{valueTag(rules.Overdue), number{N: len(coverage.Overdue)}},
				{valueTag(rules.NeverReviewed), number{N: len(coverage.NeverReviewed)}},
				{partialTag, number{N: partial}},
			},
			Open:    p.openParts(h.Open(), nil),
			Recent:  p.recentActivity(),
			Serious: serious,
			LastRun: p.lastRunHealth(), Checks: p.checksHealth(), Approval: p.approvalHealth(),
			Attention:    p.concerns(),
			Next:         p.nextSummary(),
			CoverageOver: states.Figure(), FindingsOver: findings.Figure(),
			Runs: runs,
		}
		if p.siteTitle != h.Catalog().Target {
			home.Target = h.Catalog().Target
		}
		return home
	})
}

func (s *site) keepingUp(coverage rules.Coverage, partial int) (headline, because string) {
	scopes := phrase.Count(coverage.Total, "scope")
	if len(s.h.Reviews()) == 0 {
		return "Nothing has been reviewed yet", "The catalog has " + scopes + ", and the log has no run."
	}
	capacity, advice := s.capacity()
	because = fmt.Sprintf("%d of %s %s fresh. %s", coverage.Fresh, scopes, phrase.Either(coverage.Fresh, "is", "are"), capacity)
	switch {
	case coverage.Fresh < coverage.Total:
		return "Reviews are behind", because
	case slices.ContainsFunc(s.h.CatalogScopes(), s.h.Quarantined):
		return "Reviews are on time, but a scope is quarantined", because
	case advice != "":
		return "Reviews are on time, but will fall behind", because
	case partial > 0:
		return "Reviews are on time, but not complete", because
	}
	return "Reviews are keeping up", because
}

// firstTasks tells a new user what to do while the log is empty.
func (s *site) firstTasks() []task {
	if len(s.h.Reviews()) > 0 {
		return nil
	}
	tasks := []task{{"Review the first scopes. The findings of a scope's first run are its baseline.", "rota run --next"}}
	if s.h.Schedule() != nil && s.nextBlocked != "" {
		tasks = append(tasks, task{"Have a person approve the schedule, so that reviews may run unattended.", approveCommand})
	}
	return append(tasks, task{"Commit the records, and build this site again.", "rota build"})
}

// recentActivity counts neither a baseline nor newly reported findings as new: those
// problems were there before a check reported them.
func (s *site) recentActivity() activity {
	reviews := s.h.Within(rules.LastDays(recentDays, s.h.AsOf()))
	var added, reopened, fixed, unproven, baseline, newlyReported int
	for _, r := range reviews {
		arrivals, counts := status.ArrivalsOf(r), r.Counted()
		added += arrivals.New
		baseline += arrivals.Baseline
		newlyReported += arrivals.NewlyReported
		reopened += counts.Reopened
		if r.Proven() {
			fixed += counts.Fixed
		} else {
			unproven += counts.Fixed
		}
	}
	figures := []tagCount{{classTag(rules.New), number{N: added}}, {classTag(rules.Reopened), number{N: reopened}}, {classTag(rules.Fixed), number{N: fixed}}}
	for _, extra := range []tagCount{{unprovenFixTag, number{N: unproven}}, {baselineTag, number{N: baseline}}, {newlyReportedTag, number{N: newlyReported}}} {
		if extra.N > 0 {
			figures = append(figures, extra)
		}
	}
	return activity{recentDays, added, fixed, figures}
}

// serious is the P0 and P1 findings that are present: the most severe first, then the oldest.
type serious struct {
	Table      table // nil on a public site
	More       link
	NoSeverity string // how many present findings have no severity, and so may be serious too
}

type seriousRow struct {
	Finding    summary
	Scope      link
	Owner, Age string
}

func (p *page) serious() (s serious) {
	if p.public {
		return s
	}
	const limit = 5
	rated := filter(status.In(p.h, status.Present), func(f *audit.Finding) bool { return f.Last().Details.Severity != "" })
	high := filter(rated, func(f *audit.Finding) bool { return f.Last().Details.Severity.High() })
	slices.SortStableFunc(high, func(a, b *audit.Finding) int { return bySeverity(a.Last(), b.Last()) })
	if len(high) > limit {
		s.More = link{p.findingsWhere(query{"state": {presentTag.Text}}, len(high)).Href, "See all " + phrase.Count(len(high), "serious finding")}
	}
	empty := "None is present."
	if noSeverity := p.h.Open().Present - len(rated); noSeverity > 0 {
		empty = "None is known."
		s.NoSeverity = phrase.Count(noSeverity, "present finding")
	}
	s.Table = paginate(p, listing[*audit.Finding]{
		name: "serious", title: "P0 and P1 findings", empty: empty, items: high[:min(len(high), limit)], ordered: true, fixed: true,
		row: func(f *audit.Finding) any {
			age := phrase.Count(rules.Days(firstListed(f), p.h.AsOf()), "day")
			row := seriousRow{p.summaryOf(f.Last()), p.scopeLink(f.Scope.ID), p.owner(f.Scope), age}
			row.Finding.Location = p.lastSource(f)
			return row
		},
	})
	return s
}

// A healthLine says whether the job that runs reviews is working, or is still approved.
// It has a colour, but its text must be enough without it.
type healthLine struct {
	Key, Text string
	Links     links
}

func (p *page) lastRunHealth() healthLine {
	reviews := p.h.Reviews()
	if len(reviews) == 0 {
		return healthLine{Key: "none", Text: "None yet"}
	}
	last := reviews[len(reviews)-1]
	days := rules.Days(last.ReviewedAt.UTC(), p.h.AsOf())
	// The date comes first, because "today" is only true on the day of the build.
	s := healthLine{"pass", words.Date(last.ReviewedAt.UTC()) + ", " + words.Ago(days) + ":", seeAlso(p.runLink(last))}
	if days > 2*p.windowDays() {
		s.Key, s.Text = "fail", words.Date(last.ReviewedAt.UTC())+", over two windows ago:"
	}
	return s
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
		return healthLine{"fail", phrase.Count(len(broken), "check") + ":", to}
	case unknown > 0:
		return healthLine{Key: "unproven", Text: "Unknown for " + phrase.Count(unknown, "scope")}
	}
	return healthLine{Key: "pass", Text: "None"}
}

func (p *page) approvalHealth() healthLine {
	now := p.h.AsOf()
	a := rules.InForce(p.h.Approvals(), now)
	switch {
	case a == nil && p.h.Schedule() == nil:
		return healthLine{Key: "none", Text: "No schedule to approve"}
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
