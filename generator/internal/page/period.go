package page

import (
	"math"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A day is a UTC date. It is a number because the counts compare millions of them.
type day int32

// never is the day of what has not happened.
const never day = math.MinInt32

func dayOf(t time.Time) day { return day(rules.Days(time.Unix(0, 0), t)) } //nolint:gosec // Years end at 9999.

// milestones are the days in a finding's life that a filter can ask for.
type milestones struct {
	listed, openSince, reopened, fixed day
	origin                             tag // why it was first listed
}

func milestonesOf(f *audit.Finding, now status.Status) milestones {
	m := milestones{listed: dayOf(firstListed(f)), openSince: dayOf(now.OpenSince()), reopened: never, fixed: never, origin: origin(f)}
	if r := lastReopenedBy(f); r != nil {
		m.reopened = dayOf(r.ReviewedAt.UTC())
	}
	if now.State == status.Fixed {
		m.fixed = dayOf(f.Last().Review.ReviewedAt.UTC())
	}
	return m
}

// lastReopenedBy returns the last run that reopened a finding, or nil.
func lastReopenedBy(f *audit.Finding) *audit.Review {
	for _, span := range slices.Backward(f.Spans) {
		if span.Class == rules.Reopened {
			return span.Review
		}
	}
	return nil
}

// A period is the UTC dates from one to another, both included. A zero time leaves that end open.
type period struct{ from, to time.Time }

func (s *site) lastDays(n int) period { return period{s.h.AsOf().AddDate(0, 0, 1-n), s.h.AsOf()} }

// dated is the criterion that a day of a finding is in the period.
func (d period) dated(key string, of func(*surveyed) day) criterion {
	end := func(t time.Time, open day) (day, string) {
		if t.IsZero() {
			return open, ""
		}
		return dayOf(t), words.Date(t)
	}
	first, from := end(d.from, never+1)
	last, to := end(d.to, math.MaxInt32)
	return criterion{key, []string{from + ".." + to}, func(f *surveyed) bool {
		on := of(f)
		return first <= on && on <= last
	}}
}

func (d period) openSince() criterion {
	return d.dated("since", func(f *surveyed) day { return f.openSince })
}

// firstListed chooses by the day on which a run first listed a finding, and by why it did.
func (d period) firstListed(key string, why tag) criterion {
	return d.dated(key, func(f *surveyed) day {
		if f.origin != why {
			return never
		}
		return f.listed
	})
}

func (d period) isNew() criterion { return d.firstListed("new", tag{}) }

func (d period) isReopened() criterion {
	return d.dated("reopened", func(f *surveyed) day { return f.reopened })
}

func (d period) isFixed() criterion {
	return d.dated("fixed", func(f *surveyed) day { return f.fixed })
}
