package page

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A rankedScope is a candidate of a pick, with the data that explains its rank.
type rankedScope struct {
	*rules.Candidate
	scope                         *rules.Scope // nil without the catalog
	picked                        bool
	leftOutBy                     string // the approval that does not list it
	churnUnknown, openHighUnknown bool
}

// rankedScopes returns a pick's candidates in the order of their ranks. The
// catalog is nil if the version that the pick used is not on file.
func rankedScopes(pick audit.NextPick, catalog *rules.Catalog) []rankedScope {
	scopes, picked := make(map[string]*rules.Scope, len(pick.Candidates)), make(map[string]bool, len(pick.Picked))
	if catalog != nil {
		for i, scope := range catalog.Scopes {
			scopes[scope.ID] = &catalog.Scopes[i]
		}
	}
	for _, id := range pick.Picked {
		picked[id] = true
	}
	ranked := make([]rankedScope, len(pick.Candidates))
	for i, c := range pick.Candidates {
		id := c.ScopeID
		ranked[i] = rankedScope{&pick.Candidates[i], scopes[id], picked[id], "", pick.ChurnUnknown[id], pick.OpenHighUnknown[id]}
	}
	slices.SortStableFunc(ranked, func(a, b rankedScope) int { return a.Rank - b.Rank })
	return ranked
}

// withApproval returns a ranking that marks the scopes which the approval in force at a time left out.
func (s *site) withApproval(ranked []rankedScope, at time.Time) []rankedScope {
	approval := rules.InForce(s.h.Approvals(), at)
	if approval.Refuses(at) != "" {
		return ranked
	}
	ranked, listed := slices.Clone(ranked), listedBy(approval)
	for i, e := range ranked {
		if !listed[e.ScopeID] {
			ranked[i].leftOutBy = approval.ID
		}
	}
	return ranked
}

// terms returns the parts of the score, if it has one that can be recomputed.
func (e rankedScope) terms() (rules.Terms, bool) {
	if e.scope == nil || e.DaysSince == nil {
		return rules.Terms{}, false
	}
	return e.scope.Terms(*e.DaysSince, e.Pressure()), true
}

func (e rankedScope) score() string {
	switch {
	case e.DaysSince == nil:
		return "never reviewed"
	case e.scope == nil:
		return "unproven"
	}
	return thousandths(e.scope.Score(*e.DaysSince, e.Pressure()))
}

// why says in a sentence what gave a scope its rank.
func (e rankedScope) why() string {
	switch {
	case e.DaysSince == nil:
		return "Never reviewed, so it goes first."
	case e.scope == nil:
		return phrase.Count(*e.DaysSince, "day") + " since its last review."
	case e.Urgent:
		return fmt.Sprintf("Urgent: %s since its last review, and its interval is %d.", phrase.Count(*e.DaysSince, "day"), e.scope.Interval)
	}
	why := dueIn(e.scope.Interval - *e.DaysSince)
	var parts []string
	switch measure := e.scope.Churn.Measure; {
	case e.Churn == 1:
		parts = append(parts, "1 "+strings.TrimSuffix(measure, "s"))
	case e.Churn > 0:
		parts = append(parts, decimal(e.Churn)+" "+measure)
	case e.churnUnknown:
		parts = append(parts, "churn "+notMeasured)
	}
	if e.OpenHigh > 0 {
		parts = append(parts, strconv.Itoa(e.OpenHigh)+" open P0 or P1")
	}
	if parts != nil {
		why += ", with " + phrase.And(parts)
	}
	return why + "."
}

type candidateRow struct {
	Rank             int
	Scope            link
	Picked, LeftOut  bool
	State            tag // if it is overdue
	Age, Churn, High scorePart
	Score            string
}

// A scorePart is a part of a score, and what it was computed from.
type scorePart struct{ Value, From string }

const notMeasured = "not measured"

func (p *page) candidateRow(e rankedScope) candidateRow {
	row := candidateRow{Rank: e.Rank, Score: e.score(), Scope: p.scopeLink(e.ScopeID), Picked: e.picked, LeftOut: e.leftOutBy != ""}
	if e.Urgent {
		row.State = valueTag(rules.Urgent)
	} else if e.Overdue {
		row.State = valueTag(rules.Overdue)
	}
	age, churn, high := scorePart{}, scorePart{From: decimal(e.Churn)}, scorePart{From: strconv.Itoa(e.OpenHigh) + " open"}
	if terms, ok := e.terms(); ok {
		age = scorePart{thousandths(terms.Age), strconv.Itoa(*e.DaysSince) + " of " + phrase.Count(e.scope.Interval, "day")}
		churn = scorePart{thousandths(terms.Churn), churn.From + " of " + decimal(e.scope.Churn.Cap)}
		high.Value = thousandths(terms.Findings)
		if e.Churn > e.scope.Churn.Cap {
			churn.From += ", capped"
		}
		if float64(e.OpenHigh)/2 > terms.Findings {
			high.From += ", capped"
		}
	} else if e.DaysSince != nil {
		age.From = phrase.Count(*e.DaysSince, "day")
	}
	if e.churnUnknown {
		churn.From = notMeasured
	}
	if e.openHighUnknown {
		high.From = notMeasured
	}
	row.Age, row.Churn, row.High = age, churn, high
	return row
}

type rankingFigure struct {
	*chart.Figure
	Table table
}

func (p *page) rankingFigure(ranked []rankedScope) render.Part {
	rows := paginate(p, listing[rankedScope]{
		name: "ranking", title: "Ranking", items: ranked, ordered: true, newRow: inPlace(p.candidateRow),
	})
	return func(out *bytes.Buffer) error {
		bars := chart.Bars{
			ID: "terms", Title: "The parts of each score",
			Note: "Scopes never reviewed come first, then the urgent ones by days ÷ interval alone, then the rest by score. " +
				"Churn adds 1 at most. Each open P0 or P1 adds 0.5, up to 1. Picked scopes are in bold.",
			Keys: chartKeys(tag{"age", "Days ÷ interval"}, tag{"churn", "Churn ÷ cap"}, tag{"high", "Open P0 and P1"}),
		}
		if len(ranked) > chart.MaxScopes {
			bars.Note += fmt.Sprintf(" It shows the first %d of %d scopes.", chart.MaxScopes, len(ranked))
		}
		bars.Rows = mapped(ranked[:min(len(ranked), chart.MaxScopes)], func(e rankedScope) chart.Bar {
			bar := chart.Bar{Label: e.ScopeID, Total: e.score(), Marked: e.picked}
			if terms, ok := e.terms(); ok {
				bar.Parts = []float64{terms.Age, terms.Churn, terms.Findings}
			}
			return bar
		})
		return p.templates.Execute(out, "ranking", rankingFigure{bars.Figure(), rows})
	}
}

func thousandths(f float64) string { return strconv.FormatFloat(f, 'f', 3, 64) }

func decimal(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
