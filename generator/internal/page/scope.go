package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type scopesPage struct {
	AsOf     string
	Coverage rules.Coverage
	Scopes   table
	Weeks    *chart.Figure
}

type scopeRow struct {
	Scope    link
	Owner    string
	Tags     []tag
	LastRun  link
	Days     string
	Interval string
	Open     rules.Open
}

func (s *site) addScopes() {
	p := s.page(permalink.Scopes, permalink.Scopes, "Scopes")
	order := map[rules.State]int{rules.Urgent: -4, rules.Overdue: -3, rules.NeverReviewed: -2, rules.Fresh: -1}
	scopes := paginate(p, listing[*audit.Scope]{
		name: "scopes", title: "Scopes", items: s.h.Scopes(), row: p.scopeRow,
		first: func(a, b *audit.Scope) int { return order[s.h.State(a)] - order[s.h.State(b)] },
	})
	p.add("scopes", func() (any, error) {
		return scopesPage{words.Minute(s.h.AsOf()), s.h.Coverage(), scopes, s.heatMap()}, nil
	})
	for _, scope := range s.h.Scopes() {
		s.addScope(scope)
	}
}

func (p *page) scopeRow(scope *audit.Scope) any {
	row := scopeRow{
		Scope: p.scopeLink(scope.ID), Owner: p.h.Config().Scopes[scope.ID].Owner,
		Tags: p.stateTags(scope), LastRun: p.runLink(scope.Last()), Open: scope.Open(),
	}
	if last := scope.Last(); last != nil {
		row.Days = words.Count(rules.Days(last.ReviewedAt.UTC(), p.h.AsOf()), "day")
	}
	if !scope.Retired {
		row.Interval = words.Count(scope.Interval, "day")
	}
	return row
}

type scopePage struct {
	ID, AsOf string
	Tags     []tag
	Standing string
	Facts    []fact
	Open     openParts
	Badge    link
	History  *chart.Figure

	Checks, Findings, Runs table
}

func (s *site) addScope(scope *audit.Scope) {
	p := s.page(s.scopePaths[scope.ID], permalink.Scopes, scope.ID)
	p.ofScope, p.charts = true, len(scope.Reviews) > 0

	none := "Nothing is open."
	if last := scope.Last(); last == nil {
		none = "Nobody has looked yet."
	} else if last.Run == nil {
		none = "The log says that " + last.RunID + " left " + words.Count(scope.Open().Total(), "finding") + " open, but there is no run file to show it."
	}
	open := scope.OpenFindings()
	slices.SortStableFunc(open, func(a, b *audit.Finding) int {
		return a.Steps[0].Review.ReviewedAt.UTC().Compare(b.Steps[0].Review.ReviewedAt.UTC())
	})
	findings := p.findingsTable("Open findings", none, open)
	checks := paginate(p, listing[scopeCheck]{
		name: "scope-checks", title: "Checks", empty: "The catalog no longer gives it any.",
		items: p.scopeChecks(scope), first: inOrder[scopeCheck], row: asIs[scopeCheck],
	})
	runs := p.runsTable("Runs", scope.Reviews)

	p.add("scope", func() (any, error) {
		history, err := scopeHistory(scope).Figure()
		config := s.h.Config().Scopes[scope.ID]
		page := scopePage{
			ID: scope.ID, AsOf: words.Minute(s.h.AsOf()), Tags: s.stateTags(scope), Standing: s.standing(scope), Open: partsOf(scope.Open()),
			Badge:   p.link(permalink.ScopeBadge(scope.ID)+".svg", "The badge of "+scope.ID),
			History: history, Checks: checks, Findings: findings, Runs: runs,
			Facts: facts(
				said("Owner", config.Owner), said("Kind", words.Name(scope.Kind)), code("Selector", scope.Selector), code("Files", config.Files),
				said("Churn", churnWords(scope)), linked("Last run", p.runLink(scope.Last())),
			),
		}
		return page, err
	})
}

func churnWords(scope *audit.Scope) string {
	if scope.Retired {
		return ""
	}
	return scope.Churn.Measure + ", with a full point at " + decimal(scope.Churn.Cap)
}

func (s *site) standing(scope *audit.Scope) string {
	last := scope.Last()
	switch {
	case scope.Retired:
		return "The catalog no longer has this scope, so the site's totals leave it out."
	case last == nil:
		return "It has had no run, so it leads the rotation. Its interval is " + words.Count(scope.Interval, "day") + "."
	}
	at := last.ReviewedAt.UTC()
	due := words.Date(at.AddDate(0, 0, scope.Interval))
	tense := " is due by "
	if s.h.State(scope) != rules.Fresh {
		tense = " was due by "
	}
	return "Last reviewed " + words.Ago(rules.Days(at, s.h.AsOf())) + ". With an interval of " +
		words.Count(scope.Interval, "day") + ", the next review" + tense + due + "."
}

type scopeCheck struct {
	Check   string
	Result  tag
	LastRan link
	Date    string
	Note    string
}

// scopeChecks says when each of a scope's checks last ran, and how its last run went.
func (p *page) scopeChecks(scope *audit.Scope) []scopeCheck {
	rows := make([]scopeCheck, len(scope.Checks))
	for i, check := range scope.Checks {
		row := &rows[i]
		row.Check = check
		for _, r := range slices.Backward(scope.Reviews) {
			outcome, ran := outcomeOf(r, check)
			if r == scope.Last() {
				row.Result, row.Note = outcome.Result, outcome.Note
			}
			if ran {
				row.LastRan, row.Date = p.runLink(r), words.Date(r.ReviewedAt.UTC())
				break
			}
		}
		row.Result = cmp.Or(row.Result, notRunTag)
	}
	return rows
}
