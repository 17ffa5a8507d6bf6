package page

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// An entrant is a candidate with what explains its rank.
type entrant struct {
	*rules.Candidate
	scope                         *rules.Scope // nil without the catalog
	picked                        bool
	churnUnknown, openHighUnknown bool
}

// entrantsOf returns a pick's candidates in the order of their ranks. The
// catalog is nil if its pin does not resolve.
func entrantsOf(pick audit.NextPick, catalog *rules.Catalog) []entrant {
	scopes, picked := map[string]*rules.Scope{}, map[string]bool{}
	if catalog != nil {
		for i, scope := range catalog.Scopes {
			scopes[scope.ID] = &catalog.Scopes[i]
		}
	}
	for _, id := range pick.Picked {
		picked[id] = true
	}
	entrants := make([]entrant, len(pick.Candidates))
	for i, c := range pick.Candidates {
		entrants[i] = entrant{&pick.Candidates[i], scopes[c.ScopeID], picked[c.ScopeID], pick.ChurnUnknown[c.ScopeID], pick.OpenHighUnknown[c.ScopeID]}
	}
	slices.SortStableFunc(entrants, func(a, b entrant) int { return a.Rank - b.Rank })
	return entrants
}

// terms returns the parts of the score, if it has one that can be recomputed.
func (e entrant) terms() (rules.Terms, bool) {
	if e.scope == nil || e.DaysSince == nil {
		return rules.Terms{}, false
	}
	return e.scope.Terms(*e.DaysSince, e.Pressure()), true
}

func (e entrant) score() string {
	switch {
	case e.DaysSince == nil:
		return "never reviewed"
	case e.scope == nil:
		return "unproven"
	}
	return thousandths(e.scope.Score(*e.DaysSince, e.Pressure()))
}

// why says in a sentence what gave a scope its rank.
func (e entrant) why() string {
	switch {
	case e.DaysSince == nil:
		return "Never reviewed, so it goes first."
	case e.scope == nil:
		return phrase.Count(*e.DaysSince, "day") + " since its last review."
	case e.Urgent:
		return fmt.Sprintf("Urgent, after %s against an interval of %d.", phrase.Count(*e.DaysSince, "day"), e.scope.Interval)
	}
	why := "Due " + words.In(e.scope.Interval-*e.DaysSince)
	if late := *e.DaysSince - e.scope.Interval; late > 0 {
		why = phrase.Count(late, "day") + " overdue"
	}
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
	Picked           bool
	State            tag // if it is overdue
	Age, Churn, High term
	Score            string
}

// A term is a part of a score, and what it was computed from.
type term struct{ Value, From string }

const notMeasured = "not measured"

func (p *page) candidateRow(e entrant) any {
	row := candidateRow{Rank: e.Rank, Score: e.score(), Scope: p.scopeLink(e.ScopeID), Picked: e.picked}
	if e.Urgent {
		row.State = valueTag(rules.Urgent)
	} else if e.Overdue {
		row.State = valueTag(rules.Overdue)
	}
	age, churn, high := term{}, term{From: decimal(e.Churn)}, term{From: strconv.Itoa(e.OpenHigh) + " open"}
	if terms, ok := e.terms(); ok {
		age = term{thousandths(terms.Age), strconv.Itoa(*e.DaysSince) + " of " + phrase.Count(e.scope.Interval, "day")}
		churn = term{thousandths(terms.Churn), churn.From + " of " + decimal(e.scope.Churn.Cap)}
		high.Value = thousandths(terms.Findings)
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

func (p *page) rankingFigure(entrants []entrant) render.Part {
	rows := paginate(p, listing[entrant]{name: "ranking", title: "Ranking", items: entrants, first: inOrder[entrant], row: p.candidateRow})
	return func(out *bytes.Buffer) error {
		bars := chart.Bars{
			ID: "terms", Title: "The terms of each score",
			Note: "Scopes never reviewed come first, then the urgent, then the rest by score. Picked scopes are in bold.",
			Keys: keys(tag{"age", "Days ÷ interval"}, tag{"churn", "Churn ÷ cap"}, tag{"high", "Open P0 and P1"}),
		}
		if len(entrants) > chart.MaxScopes {
			bars.Note += fmt.Sprintf(" It shows the first %d of %d scopes.", chart.MaxScopes, len(entrants))
		}
		for _, e := range entrants[:min(len(entrants), chart.MaxScopes)] {
			bar := chart.Bar{Label: e.ScopeID, Total: e.score(), Marked: e.picked}
			if terms, ok := e.terms(); ok {
				bar.Parts = []float64{terms.Age, terms.Churn, terms.Findings}
			}
			bars.Rows = append(bars.Rows, bar)
		}
		return p.templates.Execute(out, "ranking", rankingFigure{bars.Figure(), rows})
	}
}

func thousandths(f float64) string { return strconv.FormatFloat(f, 'f', 3, 64) }

func decimal(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
