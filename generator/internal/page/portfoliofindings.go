package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// mostListed is how many findings a portfolio's list has. To filter it, a browser loads all its rows.
const mostListed = 20_000

// worstShown is how many of them the top page puts first.
const worstShown = 5

// findingsAcross returns the open findings of some projects, the worst first.
func findingsAcross(projects []*Project) (all []*openFinding) {
	for _, project := range projects {
		all = append(all, project.findings...)
	}
	slices.SortStableFunc(all, worstAndOldest)
	return all
}

// bySeverityAndDeadline puts last what a person has just waived. The rest go by severity, and within one the late come first.
func bySeverityAndDeadline(a, b *openFinding) int {
	return cmp.Or(trueFirst(!a.waived, !b.waived), compareSeverities(a.Severity, b.Severity), trueFirst(a.late, b.late))
}

func worstAndOldest(a, b *openFinding) int {
	return cmp.Or(bySeverityAndDeadline(a, b), a.since.Compare(b.since))
}

func (o *portfolio) listed() []*openFinding { return o.findings[:min(len(o.findings), mostListed)] }

// findingsWhere leads to the n findings that pass a query, unless the list lacks some. Match is the same test in Go.
func (o *portfolio) findingsWhere(p *page, q query, n int, match func(*openFinding) bool) number {
	if count(o.listed(), match) != n {
		return number{N: n}
	}
	return p.findingsWhere(q, n)
}

type allFindingsPage struct {
	Cut string // says what the list lacks, if it is not whole
	tablePage
}

func (o *portfolio) addFindings(p *page) {
	page := allFindingsPage{tablePage: tablePage{o.leftOut(p), o.findingsTable(p, o.listed())}}
	if len(o.findings) > mostListed {
		const text = "This lists the worst %d of %d. The CSV and each project's own list have them all."
		page.Cut = fmt.Sprintf(text, mostListed, len(o.findings))
	}
	p.addFilled("all-findings", page)
}

func (o *portfolio) findingsTable(p *page, findings []*openFinding) table {
	return paginate(p, listing[*openFinding]{
		name: "all-findings", title: "Open findings", empty: "No run lists an open finding.", items: findings, ordered: true, size: fewRows,
		row: p.openFindingRow,
		facets: func(f *openFinding) facets {
			return facets{
				state: f.state, severity: string(f.Severity), rule: f.Rule, mark: onlyIf(f.late, "late"),
				project: f.project.Name, group: f.project.Group,
			}
		},
	})
}

// worstFindings lists the few open findings to look at first. Among equals the projects take turns, so that one cannot fill the list.
func (o *portfolio) worstFindings(p *page) table {
	var candidates []*openFinding
	turn, taken := map[*openFinding]int{}, map[*Project]int{}
	for _, f := range o.findings {
		if taken[f.project] < worstShown {
			candidates, turn[f] = append(candidates, f), taken[f.project]
			taken[f.project]++
		}
	}
	byTurn := func(a, b *openFinding) int { return cmp.Or(bySeverityAndDeadline(a, b), turn[a]-turn[b]) }
	return paginate(p, listing[*openFinding]{
		name: "all-findings", title: "The worst open findings", ordered: true, fixed: true, omitEmpty: true, row: p.openFindingRow,
		items: listing[*openFinding]{items: candidates, size: worstShown, compare: byTurn}.top(),
	})
}

type openFindingRow struct {
	Finding summary
	Project link
	Tags    []tag
	Age     string
}

func (p *page) openFindingRow(f *openFinding) any {
	row := openFindingRow{f.summary, p.fromTop(f.project.link()), f.tags, phrase.Count(rules.Days(f.since, f.project.AsOf.UTC()), "day")}
	row.Finding.link = p.fromTop(f.link)
	return row
}
