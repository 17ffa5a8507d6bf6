package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
)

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
