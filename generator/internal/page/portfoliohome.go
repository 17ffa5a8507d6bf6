package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

type portfolioPage struct {
	Kicker, Headline string
	First, LeftOut   sentence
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
	ranked := slices.SortedStableFunc(slices.Values(o.all), needsMostAttention)
	rows := paginate(p, listing[*Project]{
		name: "projects", title: "Projects", items: ranked, ordered: true, size: fewRows,
		row:    func(project *Project) any { return o.projectRow(p, project) },
		facets: func(project *Project) facets { return facets{state: project.reviews.Text, group: project.Group} },
	})
	worst := o.worstFindings(p)
	p.add("portfolio", func() any {
		coverage, partial := o.totals.Coverage, o.sum(func(project *Project) int { return project.partial })
		home := portfolioPage{
			Kicker: o.kicker(), Headline: o.headline(), First: lookFirst(ranked), LeftOut: o.leftOut(p), Public: o.public,
			All: p.rowsIn(permalink.Home, "projects", "projects", nil, len(o.all)), States: o.states(p),
			CoverageShare: percentFresh(coverage.Fresh, coverage.Total), Scopes: []tagCount{
				{valueTag(rules.Fresh), number{N: coverage.Fresh - partial}}, {freshButPartialTag, number{N: partial}},
				{tag{"overdue", "Not fresh"}, number{N: coverage.Total - coverage.Fresh}},
			},
			Charts: o.charts(), Worst: worst, Rows: rows, Differs: o.whyCountsDiffer(),
		}
		o.countFindings(p, &home)
		p.addBadge(&home.Badges, permalink.CoverageBadge, "Review coverage", permalink.Home)
		p.addBadge(&home.Badges, permalink.FindingsBadge, "Open findings", permalink.Home)
		return home
	})
}

func (o *portfolio) countFindings(p *page, home *portfolioPage) {
	in := func(n int, tags ...tag) number {
		states := mapped(tags, func(t tag) string { return t.Text })
		return o.findingsWhere(p, query{"state": states}, n, func(f *openFinding) bool { return slices.Contains(states, f.state) })
	}
	part := func(t tag, n int) tagCount { return tagCount{t, in(n, t)} }
	open := o.totals.Open
	home.Open = openParts{
		in(open.Total(), openTags...),
		[]tagCount{part(presentTag, open.Present), part(goneTag, open.GoneUnconfirmed), part(notCheckedTag, open.NotChecked)},
	}
	late := o.findingsWhere(p, query{"mark": {"late"}}, o.totals.Late, func(f *openFinding) bool { return f.late })
	home.Late = tagCount{lateFindingTag, late}
	if o.public {
		home.Serious = tagCount{seriousTag, number{N: o.sum(func(project *Project) int { return project.serious.N })}}
		return
	}
	for i, severity := range severities {
		name, n := string(severity), o.sum(func(project *Project) int { return project.bySeverity[i].N })
		q := query{"severity": {cmp.Or(name, noValue)}}
		rows := o.findingsWhere(p, q, n, func(f *openFinding) bool { return f.Severity == severity })
		home.BySeverity = append(home.BySeverity, tagCount{tag{name, cmp.Or(name, "No severity")}, rows})
	}
}

// lookFirst names the first few projects that have something wrong, since their table is further down.
func lookFirst(ranked []*Project) sentence {
	const most = 3
	var named []sentence
	for _, project := range ranked {
		if why := project.concern(); why != "" && len(named) < most {
			named = append(named, say(project.link(), " ("+why+")"))
		}
	}
	all := link{"#projects", "See all projects"}
	if named == nil {
		return say(all, ".")
	}
	return say("Look first at ", listOf(named), ". ", all, ".")
}

// concern says in a few words what is most wrong with a project, or returns "".
func (project *Project) concern() string {
	switch {
	case project.Failed: // A notice names it.
		return ""
	case project.Stopped:
		return "stopped"
	case project.serious.N > 0:
		return phrase.Count(project.serious.N, "serious finding")
	case project.incidents > 0:
		return phrase.Count(project.incidents, "open incident")
	case project.late.N > 0:
		return phrase.Count(project.late.N, "late finding")
	}
	return onlyIf(project.reviews.tag == needsActionTag, "reviews need action")
}

func (o *portfolio) sum(of func(*Project) int) (n int) {
	for _, project := range o.built {
		n += of(project)
	}
	return n
}

// headline never reassures while a project has failed, or while a project's own page would not.
func (o *portfolio) headline() string {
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
	open := newFindingsSeries()
	step := sumOver(&open, mapped(o.built, func(p *Project) daily { return p.openOver }), o.asOf)
	open.Note = "The sum of all projects, each from its first run, sampled " + words.Every(step) + "."
	coverage := newCoverageSeries()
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
