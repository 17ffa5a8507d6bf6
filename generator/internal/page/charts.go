package page

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func (t tag) chartKey() chart.Key { return chart.Key{Class: t.Key, Name: t.Text} }

func chartKeys(tags ...tag) []chart.Key { return mapped(tags, tag.chartKey) }

// A moment is the log as it was at one time.
type moment struct {
	at      time.Time
	catalog *rules.Catalog
	latest  map[string]*audit.Review // by scope id
}

// stepFor returns the days between the points of a chart of so many days.
func stepFor(span int) int {
	if span <= 60 {
		return 1
	}
	return 7 * (span/(7*chart.MaxPoints) + 1)
}

// sampled is [site.sampleEvery] with a step that suits a chart.
func (s *site) sampled(reviews []*audit.Review, each func(moment)) (step int) {
	if len(reviews) == 0 {
		return 1
	}
	step = stepFor(rules.Days(reviews[0].ReviewedAt.UTC(), s.h.AsOf()))
	s.sampleEvery(step, reviews, each)
	return step
}

// sampleEvery goes through one or more runs at even steps, of so many days, back from the history's time. An
// earlier moment has the catalog that its runs pinned, so that adding a scope today does not rewrite the past.
func (s *site) sampleEvery(step int, reviews []*audit.Review, each func(moment)) {
	h := s.h
	span := rules.Days(reviews[0].ReviewedAt.UTC(), h.AsOf())
	m := moment{catalog: h.Catalog(), latest: map[string]*audit.Review{}}
	for back := span / step * step; back >= 0; back -= step {
		m.at = h.AsOf()
		if back > 0 {
			m.at = rules.LastDays(1, m.at.AddDate(0, 0, -back)).To.End()
		}
		for ; len(reviews) > 0 && !reviews[0].ReviewedAt.UTC().After(m.at); reviews = reviews[1:] {
			m.latest[reviews[0].ScopeID] = reviews[0]
			if run := reviews[0].Run; run != nil {
				m.catalog = cmp.Or(h.Pinned(run.Catalog), m.catalog)
			}
		}
		if back == 0 {
			m.catalog = h.Catalog()
		}
		each(m)
	}
}

// What [scopeStates] and [openFindings] count.
var (
	scopeTags = []tag{
		valueTag(rules.Fresh), freshButPartialTag, valueTag(rules.Overdue), valueTag(rules.Urgent), valueTag(rules.NeverReviewed),
	}
	openTags = []tag{presentTag, goneTag, notCheckedTag}
)

func newCoverageSeries() chart.TimeSeries {
	return chart.TimeSeries{ID: "coverage-over-time", Title: "Review coverage over time", Axis: "Date", Keys: chartKeys(scopeTags...)}
}

func newFindingsSeries() chart.TimeSeries {
	return chart.TimeSeries{ID: "findings-over-time", Title: "Open findings over time", Axis: "Date", Keys: chartKeys(openTags...)}
}

func scopeStates(m moment) []int {
	counts := make([]int, len(scopeTags))
	for _, scope := range m.catalog.Scopes {
		state := valueTag(rules.NeverReviewed)
		if last := m.latest[scope.ID]; last != nil {
			state = stateTag(scope.State(last.Entry, m.at), last.Partial())
		}
		counts[slices.Index(scopeTags, state)]++
	}
	return counts
}

func openFindings(m moment) []int {
	var open rules.Open
	for _, scope := range m.catalog.Scopes {
		if last := m.latest[scope.ID]; last != nil {
			open = open.Plus(last.OpenAt(m.at))
		}
	}
	return []int{open.Present, open.GoneUnconfirmed, open.NotChecked}
}

// coverageOverTime starts with the first review. A replayed run is none.
func (s *site) coverageOverTime() *chart.Figure {
	series := newCoverageSeries()
	step := s.sampled(s.ordinary(), func(m moment) {
		series.Points = append(series.Points, chart.Point{Label: words.Date(m.at), Values: scopeStates(m)})
	})
	if s.h.Replay().Runs > 0 && len(series.Points) == 1 { // One day would only repeat the home page's answer.
		return nil
	}
	series.Note = "Scopes by state, sampled " + words.Every(step) + "." + s.replayLeftOut()
	return series.Figure()
}

func (s *site) findingsOverTime() *chart.Figure {
	series := newFindingsSeries()
	step := s.sampled(s.h.Reviews(), func(m moment) {
		series.Points = append(series.Points, chart.Point{Label: words.Date(m.at), Values: openFindings(m)})
		if s.beforeReviews(m.at) {
			series.Band = replayedBand(len(series.Points))
		}
	})
	series.Note = "What each scope's last run left open, sampled " + words.Every(step) + "."
	return series.Figure()
}

// stacked orders the open classes from the bottom of a column up. Those that change least are lowest.
var stacked = []rules.Class{rules.StillOpen, rules.New, rules.Reopened, rules.GoneUnverified, rules.GoneUnexplained, rules.NotChecked}

// scopeHistory has a column of what each run left open. What it fixed is not open, and so stands beside that.
func (p *page) scopeHistory(scope *audit.Scope) *chart.Figure {
	series := chart.TimeSeries{
		ID: "history", Title: "Findings, run by run", Axis: "Run", Beside: 1,
		Note: "Each column is what a run left open, and leads to that run. Beside it is what the run fixed.",
	}
	reviews := scope.Reviews
	if len(reviews) > chart.MaxPoints {
		series.Note += fmt.Sprintf(" It shows the latest %d of %d runs.", chart.MaxPoints, len(reviews))
		reviews = reviews[len(reviews)-chart.MaxPoints:]
	}
	series.Band = replayedBand(len(reviews) - len(audit.Ordinary(reviews)))
	classes := append(slices.Clip(stacked), rules.Fixed)
	series.Keys = chartKeys(mapped(classes, classTag)...)
	anyNewlyReported := slices.ContainsFunc(reviews, func(r *audit.Review) bool { return r.NewlyReported > 0 })
	if anyNewlyReported {
		series.Keys = slices.Insert(series.Keys, 1, newlyReportedTag.chartKey())
	}
	series.Points = mapped(reviews, func(r *audit.Review) chart.Point {
		o, point := p.outlines[r], chart.Point{Label: words.Date(r.ReviewedAt.UTC()) + " " + r.RunID, Href: p.runLink(r).Href}
		add := func(n number) { point.Values, point.Rows = append(point.Values, n.N), append(point.Rows, n.Href) }
		for _, class := range classes {
			if class == rules.New && anyNewlyReported {
				add(o.changesAt(point.Href, kindNewlyReported))
			}
			if kind, ok := kindOfClass[class]; ok {
				add(o.changesAt(point.Href, kind))
			} else {
				add(number{N: r.Counted().Of(class)})
			}
		}
		return point
	})
	return series.Figure()
}

func (s *site) heatMap() *chart.Figure {
	const maxWeeks = 52
	reviews := s.ordinary()
	if len(reviews) == 0 {
		return nil
	}
	monday := func(t time.Time) time.Time { return t.AddDate(0, 0, -(int(t.Weekday())+6)%7) }
	weeks := min(rules.Days(monday(reviews[0].ReviewedAt.UTC()), s.h.AsOf())/7+1, maxWeeks)
	start := monday(s.h.AsOf()).AddDate(0, 0, -7*(weeks-1))

	heat := chart.HeatMap{
		ID: "weeks", Title: "Reviews by week", Unit: "open",
		Note: "Each block is a week, from Monday, in which the scope was reviewed. Its shade shows how many findings were left open.",
	}
	heat.Note += s.replayLeftOut()
	for week := range weeks {
		heat.Weeks = append(heat.Weeks, words.Date(start.AddDate(0, 0, 7*week)))
	}
	scopes := s.h.CatalogScopes()
	if len(scopes) > chart.MaxScopes {
		heat.Note += fmt.Sprintf(" It shows %d of %d scopes: those with the most open findings.", chart.MaxScopes, len(scopes))
		mostOpenFirst := func(a, b *audit.Scope) int { return b.Open().Total() - a.Open().Total() }
		scopes = slices.SortedStableFunc(slices.Values(scopes), mostOpenFirst)[:chart.MaxScopes]
	}
	for _, scope := range scopes {
		row := chart.HeatRow{Label: scope.ID, Counts: map[int]int{}}
		for _, r := range audit.Ordinary(scope.Reviews) {
			if days := rules.Days(start, r.ReviewedAt.UTC()); days >= 0 {
				row.Counts[days/7] = r.Counted().Open().Total()
			}
		}
		heat.Rows = append(heat.Rows, row)
	}
	return heat.Figure()
}
