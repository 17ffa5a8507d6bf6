package page

import (
	"errors"
	"fmt"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
)

// recentDays is the window of the home page's activity and of the checks page.
const recentDays = 90

type homePage struct {
	AsOf              string
	Target            string // if the site has another title
	Headline, Because string

	Coverage rules.Coverage
	States   []figure
	Open     openParts
	Recent   activity

	Attention    []concern
	Next         nextSummary
	CoverageOver *chart.Figure
	FindingsOver *chart.Figure
	Runs         table
}

type activity struct {
	Days, Runs int
	Figures    []figure
}

func (s *site) addHome() {
	p := s.page(permalink.Home, permalink.Home, "Overview")
	p.charts = true
	h, reviews := s.h, s.h.Reviews()
	runs := p.runsTable("Latest runs", reviews[max(len(reviews)-8, 0):])
	p.add("home", func() (any, error) {
		coverage, partial := h.Coverage(), s.partialScopes()
		home := homePage{
			AsOf:     words.Minute(h.AsOf()),
			Coverage: coverage,
			States: []figure{
				{valueTag(rules.Overdue), len(coverage.Overdue)}, {valueTag(rules.NeverReviewed), len(coverage.NeverReviewed)}, {partialTag, partial},
			},
			Open:      partsOf(h.Open()),
			Recent:    s.recentActivity(),
			Attention: p.concerns(),
			Next:      p.nextSummary(),
			Runs:      runs,
		}
		if s.title != h.Catalog().Target {
			home.Target = h.Catalog().Target
		}
		home.Headline, home.Because = s.keepingUp(coverage, partial)
		states, findings := s.overTime()
		var err1, err2 error
		home.CoverageOver, err1 = states.Figure()
		home.FindingsOver, err2 = findings.Figure()
		return home, errors.Join(err1, err2)
	})
}

func (s *site) keepingUp(coverage rules.Coverage, partial int) (headline, because string) {
	if len(s.h.Reviews()) == 0 {
		return "Nothing has been reviewed yet", fmt.Sprintf("The catalog has %s, and the log has no run. The next pick says where to start.", words.Count(coverage.Total, "scope"))
	}
	because = fmt.Sprintf("%d of %s %s fresh. ", coverage.Fresh, words.Count(coverage.Total, "scope"), words.Either(coverage.Fresh, "is", "are"))
	roomy := true
	if schedule := s.h.Schedule(); schedule == nil {
		because += "There is no schedule."
	} else {
		capacity := schedule.Capacity(s.h.Catalog().Scopes)
		because, roomy = because+capacitySentence(capacity), capacity.KeepsUp()
	}
	switch {
	case coverage.Fresh < coverage.Total:
		return "Reviews are behind", because
	case !roomy:
		return "Reviews are on time, but will fall behind", because
	case partial > 0:
		return "Reviews are on time, but not complete", because
	}
	return "Reviews are keeping up", because
}

func capacitySentence(c rules.Capacity) string {
	return fmt.Sprintf("The intervals need %.1f scopes a window, and the schedule gives %d.", c.Needed, c.PerWindow)
}

func (s *site) partialScopes() (n int) {
	for _, scope := range s.h.CatalogScopes() {
		if scope.Partial() {
			n++
		}
	}
	return n
}

// recentActivity does not count a baseline as new: those findings were there
// before anyone looked.
func (s *site) recentActivity() activity {
	reviews := s.h.Within(rules.LastDays(recentDays, s.h.AsOf()))
	var added, reopened, fixed, unproven, baseline int
	for _, r := range reviews {
		reopened += r.Counts.Reopened
		if r.Baseline() {
			baseline += r.Counts.New
		} else {
			added += r.Counts.New
		}
		if r.Proven() {
			fixed += r.Counts.Fixed
		} else {
			unproven += r.Counts.Fixed
		}
	}
	figures := []figure{{classTag(rules.New), added}, {classTag(rules.Reopened), reopened}, {classTag(rules.Fixed), fixed}}
	for _, extra := range []figure{{unprovenFixTag, unproven}, {baselineTag, baseline}} {
		if extra.N > 0 {
			figures = append(figures, extra)
		}
	}
	return activity{recentDays, len(reviews), figures}
}
