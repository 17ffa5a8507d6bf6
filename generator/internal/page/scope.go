package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/unscoped"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type scopesPage struct {
	AsOf     string
	States   []tagCount
	Scopes   table
	Weeks    *chart.Figure
	Unscoped link
	Badges   badgeCard
}

type scopeRow struct {
	Scope     link
	Owner     string
	Tags      []tag
	LastRun   link
	Days, Due string
	Interval  string
	Open      []tagCount
}

func (p *page) addScopes() {
	scopes := paginate(p, listing[*audit.Scope]{
		name: "scopes", title: "Scopes", items: p.h.Scopes(), row: p.scopeRow, compare: p.byWait,
		facets: func(scope *audit.Scope) facets {
			partial := onlyIf(scope.Partial() && !scope.Retired, partialTag.Key)
			return facets{state: p.stateTags(scope)[0].Text, owner: p.owner(scope), mark: partial}
		},
	})
	p.add("scopes", func() any {
		page := scopesPage{AsOf: words.Minute(p.h.AsOf()), Scopes: scopes, Weeks: p.heatMap(), Badges: p.siteBadges()}
		for _, state := range []rules.State{rules.Fresh, rules.Overdue, rules.Urgent, rules.NeverReviewed} {
			page.States = append(page.States, tagCount{valueTag(state), p.scopesInState(state)})
		}
		page.States = append(page.States, tagCount{partialTag, p.partialScopes()})
		if len(p.unscoped) > 0 {
			page.Unscoped = p.link(permalink.Unscoped, unscoped.Sentence(len(p.unscoped)))
		}
		return page
	})
	p.addUnscoped()
	for _, scope := range p.h.Scopes() {
		p.addScope(scope)
	}
}

// scopesInState counts the catalog's scopes in a state as review coverage does:
// a fresh one may be partial, and an urgent one is overdue too.
func (p *page) scopesInState(state rules.State) number {
	also := map[rules.State][]string{rules.Fresh: {freshButPartialTag.Text}, rules.Overdue: {words.Name(rules.Urgent)}}
	labels := append([]string{words.Name(state)}, also[state]...)
	n := count(p.h.CatalogScopes(), func(scope *audit.Scope) bool { return slices.Contains(labels, words.Name(p.h.State(scope))) })
	return p.rowsOf(permalink.Scopes, query{"state": labels}, n)
}

// partialScopes counts the catalog's scopes whose last run was partial, whatever their state.
func (p *page) partialScopes() number {
	return p.rowsOf(permalink.Scopes, query{"mark": {partialTag.Key}}, count(p.h.CatalogScopes(), (*audit.Scope).Partial))
}

// byWait puts first the scopes that most need a review, and among those in one state the one that has waited longest.
func (s *site) byWait(a, b *audit.Scope) int {
	order := []rules.State{rules.NeverReviewed, rules.Urgent, rules.Overdue, rules.Fresh, ""}
	byState := slices.Index(order, s.h.State(a)) - slices.Index(order, s.h.State(b))
	if byState != 0 || a.Last() == nil || b.Last() == nil {
		return byState
	}
	return a.Last().ReviewedAt.UTC().Compare(b.Last().ReviewedAt.UTC())
}

func (p *page) openInScope(scope *audit.Scope) openParts {
	return p.openParts(scope.Open(), query{"scope": {scope.ID}})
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
		Tags: p.stateTags(scope), LastRun: p.runLink(scope.Last()), Due: due(scope), Open: p.openInScope(scope).Parts,
	}
	if last := lastReview(scope); last != nil {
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
	Status   string
	Facts    []fact
	Nesting  nesting
	Open     openParts
	Tasks    []task
	Badges   badgeCard
	Feed     string
	Replay   string
	History  *chart.Figure

	Checks, Runs table
	Findings     table // nil on a public site

	Quarantine *concern
	Incidents  []concern
	Signoffs   table // nil on a public site, and where nobody signs off
}

func (s *site) addScope(scope *audit.Scope) {
	p := s.page(s.scopePaths[scope.ID], permalink.Scopes, scope.ID)
	p.ofScope = true
	p.charts = len(scope.Reviews) > 0
	p.feed = permalink.ScopeFeed(scope.ID)
	p.preview = func() string { return s.dueSentence(scope) }

	none := "Nothing is open."
	if last := scope.Last(); last == nil {
		none = "It has not been reviewed yet."
	} else if last.Run == nil {
		total := phrase.Count(scope.Open().Total(), "finding")
		none = "The log says that " + last.RunID + " left " + total + " open, but there is no run file to list them."
	}
	open := scope.OpenFindings()
	slices.SortStableFunc(open, func(a, b *audit.Finding) int { return firstListed(a).Compare(firstListed(b)) })
	var findings table
	if !s.public {
		findings = p.findingsTable("Open findings", none, open)
	}
	checkRows := mapped(scope.Checks, func(check string) scopeCheck { return p.scopeCheck(scope, check) })
	checks := plainTable(p, "scope-checks", "Checks", "The catalog no longer lists any check for it.", pageRows, checkRows)
	runs := paginate(p, p.runListing("Runs", scope.Reviews))

	var signoffs table
	if s.hasSignoffs && !s.public {
		signoffs = p.signoffsTable(s.h.SignoffResults(scope.ID))
	}

	p.add("scope", func() any {
		config := s.h.Config().Scopes[scope.ID]
		return scopePage{
			ID: scope.ID, AsOf: words.Minute(s.h.AsOf()), Tags: s.stateTags(scope), Status: s.dueSentence(scope),
			Nesting: p.nestingOf(scope),
			Open:    p.openInScope(scope), Badges: p.scopeBadges(scope), Tasks: s.scopeTasks(scope), Feed: p.href(p.feed),
			Replay:  onlyIf(len(audit.Ordinary(scope.Reviews)) < len(scope.Reviews), s.replayNotice()),
			History: p.scopeHistory(scope), Checks: checks, Findings: findings, Runs: runs,
			Quarantine: p.quarantineOf(scope), Incidents: p.incidentConcerns(scope), Signoffs: signoffs,
			Facts: facts(
				textFact("Owner", cmp.Or(config.Owner, "Nobody is named in rota.yaml")), textFact("Due", due(scope)),
				textFact("Kind", words.Name(scope.Kind)), codeFact("Selector", scope.Selector), codeFact("Files", config.Files),
				textFact("Churn", churnWords(scope)), linkFact("Last run", p.runLink(scope.Last())),
			),
		}
	})
}

// A nesting says which files of its selector a scope leaves to others.
type nesting struct {
	TakesRest bool
	Without   links
}

func (p *page) nestingOf(scope *audit.Scope) nesting {
	if p.h.Division().TakesRest(scope.Scope) {
		return nesting{TakesRest: true}
	}
	inside := p.h.Division().Inside(scope.Scope)
	return nesting{Without: firstLinks(12, inside, func(inner rules.Scope) link { return p.scopeLink(inner.ID) })}
}

func (s *site) scopeTasks(scope *audit.Scope) []task {
	if s.public || scope.Retired {
		return nil
	}
	return []task{{"Review it now:", namedCommand("run", scope.ID)}, {"List what is open:", namedCommand("show", scope.ID)}}
}

// due is the last date on which a scope is fresh.
func due(scope *audit.Scope) string {
	switch {
	case scope.Retired:
		return ""
	case lastReview(scope) == nil:
		return "Now"
	}
	return words.Date(scope.Last().ReviewedAt.UTC().AddDate(0, 0, scope.Interval))
}

func churnWords(scope *audit.Scope) string {
	if scope.Retired {
		return ""
	}
	return scope.Churn.Measure + ", capped at " + decimal(scope.Churn.Cap)
}

func (s *site) dueSentence(scope *audit.Scope) string {
	last := scope.Last()
	switch {
	case scope.Retired:
		return "The catalog no longer has this scope, so the site's totals leave it out."
	case last == nil:
		return "It has had no run, so it is picked first. Its interval is " + phrase.Count(scope.Interval, "day") + "."
	case last.Replayed():
		return "It has had no review. Its runs are replayed, and its figures are those of " + words.Date(last.ReviewedAt.UTC()) + "."
	}
	waited := rules.Days(last.ReviewedAt.UTC(), s.h.AsOf())
	return fmt.Sprintf("%s. It was last reviewed %s, and its interval is %s.",
		dueIn(scope.Interval-waited), words.Ago(waited), phrase.Count(scope.Interval, "day"))
}

func dueIn(daysLeft int) string {
	if daysLeft < 0 {
		return phrase.Count(-daysLeft, "day") + " overdue"
	}
	return "Due " + words.In(daysLeft)
}

type scopeCheck struct {
	outcome // in the scope's last run
	LastRan link
	Date    string
}

// scopeCheck says when a check last ran in a scope, and how the scope's last run went.
func (p *page) scopeCheck(scope *audit.Scope, check string) scopeCheck {
	row := scopeCheck{outcome: outcome{Check: check, Result: notRunTag}}
	if last := scope.Last(); last != nil {
		row.outcome = outcomeOf(last, check)
	}
	for _, r := range slices.Backward(scope.Reviews) {
		if outcomeOf(r, check).ran {
			row.LastRan, row.Date = p.runLink(r), words.Date(r.ReviewedAt.UTC())+onlyIf(r.Replayed(), ", replayed")
			break
		}
	}
	return row
}
