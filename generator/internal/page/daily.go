package page

import (
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules/audit"
)

// A daily series has a project's counts at the end of each day, so that those of several projects can be added up.
type daily struct {
	first  day
	counts [][]int
}

func (s *site) daily(reviews []*audit.Review, counts func(moment) []int) (d daily) {
	if len(reviews) > 0 {
		d.first = dayOf(reviews[0].ReviewedAt.UTC())
		s.sampleEvery(1, reviews, func(m moment) { d.counts = append(d.counts, counts(m)) })
	}
	return d
}

// on returns nil for a day before the series, and the last counts for one after it.
func (d daily) on(date day) []int {
	if len(d.counts) == 0 || date < d.first {
		return nil
	}
	return d.counts[min(int(date-d.first), len(d.counts)-1)]
}

// sumOver gives a time series the sums of some daily ones, at even steps back from a time. It returns the days of a step.
func sumOver(series *chart.TimeSeries, all []daily, end time.Time) (step int) {
	span := -1
	for _, d := range all {
		if len(d.counts) > 0 {
			span = max(span, int(dayOf(end)-d.first))
		}
	}
	step = stepFor(span)
	if span < 0 {
		return step
	}
	for back := span / step * step; back >= 0; back -= step {
		at, sums := end.AddDate(0, 0, -back), make([]int, len(series.Keys))
		for _, d := range all {
			for i, n := range d.on(dayOf(at)) {
				sums[i] += n
			}
		}
		series.Points = append(series.Points, chart.Point{Label: words.Date(at), Values: sums})
	}
	return step
}
