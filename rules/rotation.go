package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Pick records one window's ranking and the scopes taken from it.
type Pick struct {
	ID              string      `json:"pick_id"`
	Catalog         Pin         `json:"catalog_ref"`
	Log             Pin         `json:"log_ref"`
	AsOf            Time        `json:"as_of"`
	ScopesPerWindow int         `json:"scopes_per_window"`
	Candidates      []Candidate `json:"candidates"`
	Picked          []string    `json:"picked"`
}

// A Candidate is a scope's place in a ranking. Its pointers are nil for a scope
// that was never reviewed.
type Candidate struct {
	ScopeID      string   `json:"scope_id"`
	LastReviewed *Time    `json:"last_reviewed"`
	DaysSince    *int     `json:"days_since"`
	Churn        float64  `json:"churn"`
	OpenHigh     int      `json:"open_high"`
	Overdue      bool     `json:"overdue"`
	Urgent       bool     `json:"urgent"`
	Score        *float64 `json:"score"`
	Rank         int      `json:"rank"`
}

// Pressure returns the churn and the open findings that the candidate was ranked with.
func (c Candidate) Pressure() Pressure { return Pressure{Churn: c.Churn, OpenHigh: c.OpenHigh} }

// Rank orders the catalog's scopes for review at t: those never reviewed, in
// catalog order; then the urgent, by days ÷ interval; then the rest, by score.
// Ties go to the bytewise lower id. A scope absent from pressure has none.
func (c *Catalog) Rank(latest Latest, pressure map[string]Pressure, t time.Time) []Candidate {
	type weighted struct {
		Candidate
		weight float64 // what orders it within its tier
	}
	var unreviewed, urgent []weighted
	rest := make([]weighted, 0, len(c.Scopes))
	for _, scope := range c.Scopes {
		p, last := pressure[scope.ID], latest[scope.ID]
		candidate := Candidate{ScopeID: scope.ID, Churn: p.Churn, OpenHigh: p.OpenHigh}
		if last == nil {
			unreviewed = append(unreviewed, weighted{Candidate: candidate})
			continue
		}
		days := Days(last.ReviewedAt.UTC(), t)
		state := scope.stateAfter(days)
		candidate.LastReviewed, candidate.DaysSince = new(last.ReviewedAt), &days
		candidate.Score = new(scope.Score(days, p))
		candidate.Overdue, candidate.Urgent = state != Fresh, state == Urgent
		if candidate.Urgent {
			// Division is correctly rounded, so equal ratios give equal weights.
			urgent = append(urgent, weighted{candidate, scope.Terms(days, p).Age})
		} else {
			rest = append(rest, weighted{candidate, *candidate.Score})
		}
	}
	byWeight := func(a, b weighted) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.ScopeID, b.ScopeID))
	}
	slices.SortFunc(urgent, byWeight)
	slices.SortFunc(rest, byWeight)

	ranking := make([]Candidate, 0, len(c.Scopes))
	for _, tier := range [][]weighted{unreviewed, urgent, rest} {
		for _, e := range tier {
			e.Rank = len(ranking) + 1
			ranking = append(ranking, e.Candidate)
		}
	}
	return ranking
}

// Choose takes the first n scopes of a ranking that the approval in force, which
// may be nil, allows at t. If it allows no review at all, Choose returns the
// top of the ranking and the reason.
func Choose(ranking []Candidate, n int, inForce *Approval, t time.Time) (picked []string, blocked Refusal) {
	blocked = inForce.Refuses(t)
	for _, candidate := range ranking {
		if len(picked) < n && (blocked != "" || inForce.Covers(candidate.ScopeID, t)) {
			picked = append(picked, candidate.ScopeID)
		}
	}
	return picked, blocked
}
