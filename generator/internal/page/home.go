package page

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// recentDays is the window of the home page's activity and of the checks page.
const recentDays = 90

type homePage struct {
	AsOf              string
	Target            string // if the site has another title
	Headline, Because string
	Remedy            string // if a window is too small
	Start             []task // if there is no run yet

	Coverage rules.Coverage
	States   []figure
	Open     openParts
	Recent   activity
	Pulse    pulse
	Serious  serious

	Attention    []concern
	Next         nextSummary
	CoverageOver *chart.Figure
	FindingsOver *chart.Figure
	Runs         table
}

type activity struct {
	Days       int
	New, Fixed int
	Figures    []figure
}

func (s *site) addHome() {
	p := s.page(permalink.Home, permalink.Home, "Overview")
	p.charts = true
	h, reviews := s.h, s.h.Reviews()
	latest := p.runListing("Latest runs", reviews[max(len(reviews)-8, 0):])
	latest.fixed = true
	runs, serious := paginate(p, latest), p.serious()
	coverage, partial := h.Coverage(), s.partialScopes()
	headline, because := s.keepingUp(coverage, partial)
	p.preview = func() string { return headline + ". " + because }
	p.add("home", func() (any, error) {
		home := homePage{
			AsOf:     words.Minute(h.AsOf()),
			Headline: headline, Because: because, Start: s.firstTasks(),
			Coverage: coverage,
			States: []figure{
				{valueTag(rules.Overdue), len(coverage.Overdue)}, {valueTag(rules.NeverReviewed), len(coverage.NeverReviewed)}, {partialTag, partial},
			},
			Open:      partsOf(h.Open()),
			Recent:    s.recentActivity(),
			Pulse:     p.pulse(),
			Serious:   serious,
			Attention: p.concerns(),
			Next:      p.nextSummary(),
			Runs:      runs,
		}
		if s.title != h.Catalog().Target {
			home.Target = h.Catalog().Target
		}
		if schedule := h.Schedule(); schedule != nil {
			if capacity := schedule.Capacity(h.Catalog().Scopes); !capacity.KeepsUp() {
				home.Remedy = capacityRemedy(capacity)
			}
		}
		states, findings := s.overTime()
		var err1, err2 error
		home.CoverageOver, err1 = states.Figure()
		home.FindingsOver, err2 = findings.Figure()
		return home, errors.Join(err1, err2)
	})
}

func (s *site) keepingUp(coverage rules.Coverage, partial int) (headline, because string) {
	if len(s.h.Reviews()) == 0 {
		return "Nothing has been reviewed yet", fmt.Sprintf("The catalog has %s, and the log has no run.", phrase.Count(coverage.Total, "scope"))
	}
	because = fmt.Sprintf("%d of %s %s fresh. ", coverage.Fresh, phrase.Count(coverage.Total, "scope"), phrase.Either(coverage.Fresh, "is", "are"))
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
	case slices.ContainsFunc(s.h.CatalogScopes(), s.h.Quarantined):
		return "Reviews are on time, but a scope is quarantined", because
	case !roomy:
		return "Reviews are on time, but will fall behind", because
	case partial > 0:
		return "Reviews are on time, but not complete", because
	}
	return "Reviews are keeping up", because
}

// firstTasks lead from an empty log to a rotation that runs.
func (s *site) firstTasks() []task {
	if len(s.h.Reviews()) > 0 {
		return nil
	}
	tasks := []task{{"Review the top of the ranking. What a scope's first run finds is its baseline.", "rota run --next"}}
	if s.h.Schedule() != nil && s.nextBlocked != "" {
		tasks = append(tasks, task{"Have a person approve the schedule, so that reviews may run unattended.", approveCommand})
	}
	return append(tasks, task{"Commit the records, and build this site again.", "rota build"})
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
	return activity{recentDays, added, fixed, figures}
}
