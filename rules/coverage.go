package rules

import "time"

// State says whether a scope was reviewed within its interval.
type State string

// The states of a scope.
const (
	NeverReviewed State = "never_reviewed"
	Fresh         State = "fresh"
	Overdue       State = "overdue" // past its interval
	Urgent        State = "urgent"  // past twice its interval, and so overdue too
)

// State returns the state at t of a scope with this last entry, which may be nil.
func (s Scope) State(last *Entry, t time.Time) State {
	if last == nil {
		return NeverReviewed
	}
	return s.stateAfter(Days(last.ReviewedAt.UTC(), t))
}

func (s Scope) stateAfter(days int) State {
	switch {
	case days > 2*s.Interval:
		return Urgent
	case days > s.Interval:
		return Overdue
	}
	return Fresh
}

// Coverage says which scopes are within their intervals. Its lists are in
// catalog order, and Overdue includes the urgent.
type Coverage struct {
	Total         int      `json:"scopes_total"`
	Fresh         int      `json:"reviewed_within_interval"`
	NeverReviewed []string `json:"never_reviewed"`
	Overdue       []string `json:"overdue"`
}

// Coverage returns the coverage of the catalog at t.
func (c *Catalog) Coverage(latest Latest, t time.Time) Coverage {
	coverage := Coverage{Total: len(c.Scopes)}
	for _, scope := range c.Scopes {
		switch scope.State(latest[scope.ID], t) {
		case Fresh:
			coverage.Fresh++
		case NeverReviewed:
			coverage.NeverReviewed = append(coverage.NeverReviewed, scope.ID)
		case Overdue, Urgent:
			coverage.Overdue = append(coverage.Overdue, scope.ID)
		}
	}
	return coverage
}

// Open sums what the last entry of each of the catalog's scopes left open.
func (c *Catalog) Open(latest Latest) Open {
	var open Open
	for _, scope := range c.Scopes {
		if last := latest[scope.ID]; last != nil {
			open = open.Plus(last.Counts.Open())
		}
	}
	return open
}
