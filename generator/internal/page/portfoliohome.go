package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

type portfolioPage struct {
	Kicker, Headline string
	LeftOut          sentence
	Public           bool

	All           number
	States        []tagCount
	Open          openParts
	Serious, Late tagCount
	BySeverity    []tagCount
	Differs       string // why the severities do not add up to the total
	Scopes        []tagCount
	CoverageShare string
	Charts        []*chart.Figure
	Worst, Rows   table
	Badges        badgeCard
}

func (o *portfolio) addHome(p *page) {
	p.charts = true
	p.preview = o.headline
	rows := paginate(p, listing[*Project]{
		name: "projects", title: "Projects", items: slices.SortedStableFunc(slices.Values(o.all), needsMostAttention), ordered: true,
		size: fewRows, row: func(project *Project) any { return o.projectRow(p, project) },
		facets: func(project *Project) facets { return facets{state: project.reviews.Text, group: project.Group} },
	})
	worst := o.worstFindings(p)
	p.add("portfolio", func() any {
		open, coverage := o.totals.Open, o.totals.Coverage
		partial := o.sum(func(project *Project) int { return project.partial })
		part := func(t tag, n int) tagCount { return tagCount{t, number{N: n}} }
		home := portfolioPage{
			Kicker: o.kicker(), Headline: o.headline(), LeftOut: o.leftOut(p), Public: o.public, Worst: worst, Rows: rows,
			All: p.rowsIn(permalink.Home, "projects", "projects", nil, len(o.all)), States: o.states(p),
			Open: openParts{number{N: open.Total()}, []tagCount{
				part(presentTag, open.Present), part(goneTag, open.GoneUnconfirmed), part(notCheckedTag, open.NotChecked),
			}},
			Serious: part(seriousTag, o.sum(func(project *Project) int { return project.serious.N })),
			Late:    part(lateFindingTag, o.totals.Late), Differs: o.whyCountsDiffer(),
			CoverageShare: percentFresh(coverage.Fresh, coverage.Total), Scopes: []tagCount{
				part(valueTag(rules.Fresh), coverage.Fresh-partial), part(freshButPartialTag, partial),
				part(tag{"overdue", "Not fresh"}, coverage.Total-coverage.Fresh),
			},
			Charts: o.charts(),
		}
		if !o.public {
			for i, severity := range severities {
				n := o.sum(func(project *Project) int { return project.bySeverity[i].N })
				home.BySeverity = append(home.BySeverity, part(tag{string(severity), cmp.Or(string(severity), "No severity")}, n))
			}
		}
		p.addBadge(&home.Badges, permalink.CoverageBadge, "Review coverage", permalink.Home)
		p.addBadge(&home.Badges, permalink.FindingsBadge, "Open findings", permalink.Home)
		return home
	})
}

func (o *portfolio) sum(of func(*Project) int) (n int) {
	for _, project := range o.built {
		n += of(project)
	}
	return n
}

// headline never reassures while a project has failed, or while a project's own page would not.
func (o *portfolio) headline() string {
	if len(o.built) == 0 {
		return "No project could be built"
	}
	in := func(n int) string { return " in " + phrase.Count(n, "project") }
	inState := func(t tag) int { return count(o.all, func(p *Project) bool { return p.reviews.tag == t }) }
	findings, reviews := "Nothing serious is open", "Reviews are up to date"
	serious := count(o.built, func(p *Project) bool { return p.serious.N > 0 })
	incidents := count(o.built, func(p *Project) bool { return p.incidents > 0 })
	late := count(o.built, func(p *Project) bool { return p.late.N > 0 })
	switch {
	case serious > 0:
		findings = "Serious findings are open" + in(serious)
	case incidents > 0:
		findings = "Incidents are open" + in(incidents)
	case late > 0:
		findings = "Findings are late" + in(late)
	case slices.ContainsFunc(o.all, func(p *Project) bool { return p.worstKey != good || p.Stopped }):
		findings = "Serious findings cannot be ruled out"
	}
	switch {
	case inState(failedTag) > 0:
		reviews = phrase.Count(inState(failedTag), "project") + " failed"
	case inState(stoppedTag) > 0:
		reviews = "Reviews have stopped" + in(inState(stoppedTag))
	case inState(needsActionTag) > 0:
		reviews = "Reviews need action" + in(inState(needsActionTag))
	case inState(upToDateTag) < len(o.all):
		reviews = "Reviews are not complete" + in(len(o.all)-inState(upToDateTag))
	}
	return findings + ". " + reviews
}

// states counts the projects in each state that has any.
func (o *portfolio) states(p *page) (counts []tagCount) {
	for _, state := range projectStates {
		if n := count(o.all, func(project *Project) bool { return project.reviews.tag == state }); n > 0 {
			counts = append(counts, tagCount{state, p.rowsIn(permalink.Home, "projects", "projects", query{"state": {state.Text}}, n)})
		}
	}
	return counts
}

func (o *portfolio) whyCountsDiffer() (text string) {
	if n := o.sum(func(p *Project) int { return p.uncounted }); n > 0 {
		text = "The counts by severity include " + phrase.Count(n, "open finding") + " that the logs' totals leave out. "
	}
	if n := o.sum(func(p *Project) int { return p.unlisted }); n > 0 {
		text += "The severity of " + phrase.Count(n, "open finding") + " is unknown, because run files are missing."
	}
	return text
}

func (o *portfolio) charts() []*chart.Figure {
	open := chart.TimeSeries{ID: "findings-over-time", Title: "Open findings over time", Axis: "Date", Keys: chartKeys(openTags...)}
	step := sumOver(&open, mapped(o.built, func(p *Project) daily { return p.openOver }), o.asOf)
	open.Note = "The sum of all projects, each from its first run, sampled " + words.Every(step) + "."
	coverage := chart.TimeSeries{ID: "coverage-over-time", Title: "Review coverage over time", Axis: "Date", Keys: chartKeys(scopeTags...)}
	step = sumOver(&coverage, mapped(o.built, func(p *Project) daily { return p.coverageOver }), o.asOf)
	coverage.Note = "The scopes of all projects by state, each from its first review, sampled " + words.Every(step) + "."
	if slices.ContainsFunc(o.built, func(p *Project) bool { return p.replayed }) {
		open.Note += " Replayed runs count on the dates that they stand for."
	}
	if len(coverage.Points) == 1 { // One day would only repeat the figure above it.
		coverage.Points = nil
	}
	return filter([]*chart.Figure{open.Figure(), coverage.Figure()}, func(f *chart.Figure) bool { return f != nil })
}

// needsMostAttention puts first the projects whose figures cannot be trusted, and then those with the worst findings.
func needsMostAttention(a, b *Project) int {
	if a.Failed || b.Failed {
		return trueFirst(a.Failed, b.Failed)
	}
	mostP0 := 0
	if a.bySeverity != nil {
		mostP0 = b.bySeverity[0].N - a.bySeverity[0].N
	}
	return cmp.Or(
		trueFirst(a.Stopped, b.Stopped), mostP0, b.serious.N-a.serious.N, b.incidents-a.incidents, b.late.N-a.late.N,
		slices.Index(projectStates, a.reviews.tag)-slices.Index(projectStates, b.reviews.tag), b.open.N-a.open.N,
	)
}

type projectRow struct {
	Project, Group link
	States         []tag
	Why            string
	StateOrder     int
	Figures        *projectFigures // nil if it failed
	Blanks         []struct{}      // the cells in place of those
}

type projectFigures struct {
	CoverageShare       string
	Fresh               number
	Scopes              int
	LastRun             link
	Ago                 string
	Trend               render.Part
	Change              string
	ChangeOrder         int // Change, but never negative
	Open, Late, Serious number
	BySeverity          []number
}

func (o *portfolio) projectRow(p *page, project *Project) projectRow {
	row := projectRow{
		Project: project.link(), States: []tag{project.reviews.tag}, Why: project.reviews.why,
		StateOrder: slices.Index(projectStates, project.reviews.tag),
	}
	if project.Group != "" {
		row.Group = link{p.rowsIn(permalink.Home, "projects", "projects", query{"group": {project.Group}}, 1).Href, project.Group}
	}
	if project.incidents > 0 {
		row.States = append(row.States, tag{"fail", "Incident"})
	}
	if project.Failed {
		const alwaysThere = 5
		row.Blanks = make([]struct{}, alwaysThere+len(severities))
		if o.public {
			row.Blanks = row.Blanks[:alwaysThere+1]
		}
		return row
	}
	row.Figures = &projectFigures{
		CoverageShare: percentFresh(project.Coverage.Fresh, project.Coverage.Total), Fresh: project.fresh, Scopes: project.Coverage.Total,
		LastRun: project.lastRun, Trend: chart.Sparkline(project.trend),
		Open: project.open, Late: project.late, Serious: project.serious, BySeverity: project.bySeverity,
	}
	if project.LastRunAt != nil {
		row.Figures.Ago = words.Ago(rules.Days(project.LastRunAt.UTC(), o.asOf))
	}
	const zero = 1 << 30
	change := project.trend[len(project.trend)-1] - project.trend[0]
	row.Figures.Change, row.Figures.ChangeOrder = "0", zero+change
	if change != 0 {
		row.Figures.Change = fmt.Sprintf("%+d", change)
	}
	return row
}

// percentFresh rounds down, so that 100% means all.
func percentFresh(fresh, total int) string { return fmt.Sprintf("%d%%", 100*fresh/max(total, 1)) }

type openFindingRow struct {
	Finding summary
	Project link
	Tags    []tag
	Age     string
}

func (o *portfolio) openFindingRow(p *page, f *openFinding) any {
	row := openFindingRow{f.summary, p.below(f.project.link()), f.tags, phrase.Count(rules.Days(f.since, f.project.AsOf.UTC()), "day")}
	row.Finding.link = p.below(f.link)
	return row
}

// worstFindings lists the few open findings to look at first. Within a severity the projects take turns.
func (o *portfolio) worstFindings(p *page) table {
	var candidates []*openFinding
	for _, project := range o.built {
		candidates = append(candidates, project.worst...)
	}
	byTurn := func(a, b *openFinding) int {
		return cmp.Or(worstSeverityFirst(a, b), a.turn-b.turn, lateAndOldFirst(a, b))
	}
	return paginate(p, listing[*openFinding]{
		name: "all-findings", title: "The worst open findings", ordered: true, fixed: true, omitEmpty: true,
		items: listing[*openFinding]{items: candidates, size: mostWorst, compare: byTurn}.top(),
		row:   func(f *openFinding) any { return o.openFindingRow(p, f) },
	})
}

func worstSeverityFirst(a, b *openFinding) int {
	return cmp.Or(trueFirst(!a.waived, !b.waived), compareSeverities(a.Severity, b.Severity))
}

func lateAndOldFirst(a, b *openFinding) int {
	return cmp.Or(trueFirst(a.late, b.late), a.since.Compare(b.since))
}
