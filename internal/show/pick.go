package show

import (
	"encoding/json"
	"io"
	"slices"
	"strconv"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Pick is the ranking, and the scopes that the next window would take.
type Pick struct {
	AsOf       rules.Time        `json:"as_of"`
	Candidates []rules.Candidate `json:"candidates"`
	Picked     []string          `json:"picked"`
	Blocked    *rules.Refusal    `json:"blocked"`

	history *audit.History
	next    audit.NextPick
}

// PickOf returns the next pick.
func PickOf(h *audit.History, next audit.NextPick) Pick {
	pick := Pick{AsOf: rules.At(h.AsOf()), Candidates: next.Candidates, Picked: next.Picked, history: h, next: next}
	if next.Blocked != "" {
		pick.Blocked = &next.Blocked
	}
	return pick
}

// Print implements [View].
func (pick Pick) Print(p *Printer) {
	p.Heading("The ranking at %s", pick.AsOf)
	p.Row("#", "", "scope", "score", "why")
	for _, c := range pick.Candidates {
		var mark, score Safe = " ", "-"
		if slices.Contains(pick.Picked, c.ScopeID) {
			mark = "picked"
		}
		if c.Score != nil {
			score = p.Sprintf("%.3f", *c.Score)
		}
		p.Row(Safe(strconv.Itoa(c.Rank)), mark, p.Text(c.ScopeID), score, pick.why(p, c))
	}
}

func (pick Pick) why(p *Printer, c rules.Candidate) Safe {
	if c.DaysSince == nil {
		return "never reviewed"
	}
	scope := pick.history.Scope(c.ScopeID)
	age := p.Sprintf("%d of %s", *c.DaysSince, Count(scope.Interval, "day"))
	if c.Urgent {
		return "urgent: " + age
	}
	terms := scope.Terms(*c.DaysSince, c.Pressure())
	churn := p.Sprintf("%g of %g %s", c.Churn, scope.Churn.Cap, scope.Churn.Measure)
	if pick.next.ChurnUnknown[c.ScopeID] {
		churn = "churn not measured"
	}
	high := p.Sprintf("%d open P0 or P1", c.OpenHigh)
	if pick.next.OpenHighUnknown[c.ScopeID] {
		high = "severities not measured"
	}
	return p.Sprintf("%.2f (%s) + %.2f (%s) + %.1f (%s)", terms.Age, age, terms.Churn, churn, terms.Findings, high)
}

// Matrix writes scopes as the matrix of a GitHub Actions job, on one line.
func Matrix(w io.Writer, scopeIDs []string) error {
	jobs := []map[string]string{}
	for _, id := range scopeIDs {
		jobs = append(jobs, map[string]string{"scope": id})
	}
	return json.NewEncoder(w).Encode(map[string]any{"include": jobs})
}
