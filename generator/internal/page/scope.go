package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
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
	Scope     link
	Owner     string
	Tags      []tag
	LastRun   link
	Days, Due string
	Interval  string
	Open      rules.Open
}

func (s *site) addScopes() {
	p := s.page(permalink.Scopes, permalink.Scopes, "Scopes")
	order := map[rules.State]int{rules.Urgent: -4, rules.Overdue: -3, rules.NeverReviewed: -2, rules.Fresh: -1}
	scopes := paginate(p, listing[*audit.Scope]{
		name: "scopes", title: "Scopes", items: s.h.Scopes(), row: p.scopeRow,
		facets: func(scope *audit.Scope) facets {
			return facets{state: s.stateTags(scope)[0].Text, owner: s.owner(scope)}
		},
		first: func(a, b *audit.Scope) int { return order[s.h.State(a)] - order[s.h.State(b)] },
	})
	p.add("scopes", func() (any, error) {
		return scopesPage{words.Minute(s.h.AsOf()), s.h.Coverage(), scopes, s.heatMap()}, nil
	})
	for _, scope := range s.h.Scopes() {
		s.addScope(scope)
	}
}

// scopeFacets are those of a row that belongs to a scope.
func (p *page) scopeFacets(scope *audit.Scope) facets {
	if p.ofScope {
		return facets{}
	}
	return facets{scope: scope.ID, owner: p.owner(scope)}
}

func (p *page) scopeRow(scope *audit.Scope) any {
	row := scopeRow{
		Scope: p.scopeLink(scope.ID), Owner: p.owner(scope),
		Tags: p.stateTags(scope), LastRun: p.runLink(scope.Last()), Due: due(scope), Open: scope.Open(),
	}
	if last := scope.Last(); last != nil {
		row.Days = phrase.Count(rules.Days(last.ReviewedAt.UTC(), p.h.AsOf()), "day")
	}
	if !scope.Retired {
		row.Interval = phrase.Count(scope.Interval, "day")
	}
	return row
}

type scopePage struct {
	ID, AsOf string
	Tags     []tag
	Standing string
	Facts    []fact
	Open     openParts
	Tasks    []task
	Badge    link
	Markdown string // that shows the badge
	Relative bool   // its addresses are, for want of a base_url
	Feed     string
	History  *chart.Figure

	Checks, Runs table
	Findings     table // nil on a public site

	Quarantine   *quarantine
	Signoffs     table // nil on a public site, and where nobody signs off
	SignoffBadge link
}

func (s *site) addScope(scope *audit.Scope) {
	p := s.page(s.scopePaths[scope.ID], permalink.Scopes, scope.ID)
	p.ofScope, p.charts, p.feed = true, len(scope.Reviews) > 0, permalink.ScopeFeed(scope.ID)
	p.preview = func() string { return s.standing(scope) }

	none := "Nothing is open."
	if last := scope.Last(); last == nil {
		none = "Nobody has looked yet."
	} else if last.Run == nil {
		none = "The log says that " + last.RunID + " left " + phrase.Count(scope.Open().Total(), "finding") + " open, but there is no run file to show it."
	}
	open := scope.OpenFindings()
	slices.SortStableFunc(open, func(a, b *audit.Finding) int { return firstListed(a).Compare(firstListed(b)) })
	var findings table
	if !s.public {
		findings = p.findingsTable("Open findings", none, open)
	}
	checks := paginate(p, listing[scopeCheck]{
		name: "scope-checks", title: "Checks", empty: "The catalog no longer gives it any.",
		items: p.scopeChecks(scope), first: inOrder[scopeCheck], row: asIs[scopeCheck],
	})
	runs := paginate(p, p.runListing("Runs", scope.Reviews))

	var signoffs table
	if s.signs && !s.public {
		signoffs = p.signoffsTable(s.h.SignoffResults(scope.ID))
	}

	p.add("scope", func() (any, error) {
		history, err := scopeHistory(scope).Figure()
		config := s.h.Config().Scopes[scope.ID]
		page := scopePage{
			ID: scope.ID, AsOf: words.Minute(s.h.AsOf()), Tags: s.stateTags(scope), Standing: s.standing(scope), Open: partsOf(scope.Open()),
			Badge: p.link(permalink.ScopeBadge(scope.ID)+".svg", "The badge of "+scope.ID),
			Tasks: s.scopeTasks(scope), Markdown: s.badgeMarkdown(scope), Relative: s.h.Config().BaseURL == "", Feed: p.href(p.feed),
			History: history, Checks: checks, Findings: findings, Runs: runs,
			Facts: facts(
				said("Owner", cmp.Or(config.Owner, "Nobody is named in rota.yaml")), said("Due", due(scope)), said("Kind", words.Name(scope.Kind)), code("Selector", scope.Selector), code("Files", config.Files),
				said("Churn", churnWords(scope)), linked("Last run", p.runLink(scope.Last())),
			),
		}
		if page.Quarantine, page.Signoffs = p.quarantineOf(scope), signoffs; s.signs {
			page.SignoffBadge = p.link(permalink.SignoffBadge(scope.ID)+".svg", "The sign-off of "+scope.ID)
		}
		return page, err
	})
}

func (s *site) scopeTasks(scope *audit.Scope) []task {
	if s.public || scope.Retired {
		return nil
	}
	return []task{{"Review it now:", scopeCommand("run", scope)}, {"List what is open:", scopeCommand("show", scope)}}
}

var inMarkdownLink = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E")

func (s *site) badgeMarkdown(scope *audit.Scope) string {
	base := inMarkdownLink.Replace(s.h.Config().BaseURL)
	return "[![Review status](" + permalink.Under(base, permalink.ScopeBadge(scope.ID)+".svg") + ")](" + permalink.Under(base, s.scopePaths[scope.ID]) + ")"
}

// due is the last date on which a scope is fresh.
func due(scope *audit.Scope) string {
	switch {
	case scope.Retired:
		return ""
	case scope.Last() == nil:
		return "Now"
	}
	return words.Date(scope.Last().ReviewedAt.UTC().AddDate(0, 0, scope.Interval))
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
		return "It has had no run, so it leads the rotation. Its interval is " + phrase.Count(scope.Interval, "day") + "."
	}
	waited := rules.Days(last.ReviewedAt.UTC(), s.h.AsOf())
	next := "Due " + words.In(scope.Interval-waited)
	if waited > scope.Interval {
		next = phrase.Count(waited-scope.Interval, "day") + " overdue"
	}
	return next + ". It was last reviewed " + words.Ago(waited) + ", and its interval is " + phrase.Count(scope.Interval, "day") + "."
}

type scopeCheck struct {
	Check       string
	Result      tag
	LastRan     link
	Date        string
	Note, Cause string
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
				row.Result, row.Note, row.Cause = outcome.Result, outcome.Note, outcome.Cause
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
