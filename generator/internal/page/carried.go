package page

import (
	"bytes"
	"slices"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules/audit"
)

const (
	mostCarriedRows = 48  // that a run's page lists
	findingsPerPart = 500 // of a scope's carried rows
)

// unlisted stands in for the table of what a run carried, where that is too long.
// With it, carried.js can fill the table from the scope's carried rows.
type unlisted struct {
	Count           string
	Scope, Findings link
	Show            string // the command

	Rows       string // the address of the parts, up to their numbers
	Parts, Nth int
}

func (p *page) carriedListing(steps []*audit.Step) listing[*audit.Step] {
	return listing[*audit.Step]{
		name: "carried", title: "Findings carried unchanged", items: steps, compare: byClassAndSeverity, omitEmpty: true,
		newRow: inPlace(p.carriedRow), anchor: findingID, facets: stepFacets,
	}
}

func findingID(step *audit.Step) string { return step.Finding.ID }

// carriedBy returns a table of what a run carried, or else what stands in for it. Both are nil if it carried nothing.
func (p *page) carriedBy(o *outline) (table, *unlisted) {
	switch n := o.carried(); {
	case n == 0:
		return nil, nil
	case n > mostCarriedRows:
		return nil, &unlisted{
			Count: phrase.Count(n, "finding"), Scope: p.scopeLink(o.ScopeID), Findings: p.link(permalink.Findings, "all findings"),
			Show: "rota show " + o.RunID, Rows: p.href(permalink.CarriedRows(o.ScopeID)),
			Parts: (o.known + findingsPerPart - 1) / findingsPerPart, Nth: o.nth,
		}
	}
	steps, changes := make([]*audit.Step, 0, o.carried()), o.changes
	for _, step := range o.AllSteps() { // The changes are in the same order.
		if len(changes) > 0 && changes[0].Finding == step.Finding {
			changes = changes[1:]
		} else {
			steps = append(steps, step)
		}
	}
	return paginate(p, p.carriedListing(steps)), nil
}

func (p *page) carriedRow(step *audit.Step) doubtedRow {
	row := doubtedRow{p.diffRow(step), p.doubtOf(step.Check, step.Unsettled)}
	row.Moves.From = link{} // That was a change, in an earlier run.
	return row
}

// A carriedRow is a finding's row in some consecutive runs of its scope. Runs go by their number in the scope, from 0.
type carriedRow struct {
	HTML  string   `json:"html"`
	Rank  int      `json:"rank"` // of its class
	From  int      `json:"from"`
	Until int      `json:"until,omitzero"` // the first run without it; 0 while it goes on, so that the next run changes nothing
	Lines [][2]int `json:"lines,omitzero"` // each run in which its line number shifted, with the new one
}

// addCarriedRows plans the scripts that hold each row that the scope's runs carried, once. A scope
// has them from its first long run on, so that a run which changes nothing never adds them.
func (s *site) addCarriedRows(scope *audit.Scope) {
	if !slices.ContainsFunc(scope.Reviews, func(r *audit.Review) bool { return s.outlines[r].listed > mostCarriedRows }) {
		return
	}
	var findings []*audit.Finding // oldest first, so that a run needs only the first parts
	for _, r := range scope.Reviews {
		for _, t := range filter(s.outlines[r].changes, transition.firstInScope) {
			findings = append(findings, t.Finding)
		}
	}
	p := s.page(permalink.Run(scope.Last().RunID), permalink.Runs, "") // The rows' links start from a run's page.
	for i, part := range slices.Collect(slices.Chunk(findings, findingsPerPart)) {
		s.addData(permalink.CarriedPart(scope.ID, i+1), func() (any, error) {
			rows := []carriedRow{}
			for _, f := range part {
				own, err := p.carriedRowsOf(f, scope)
				if err != nil {
					return nil, err
				}
				rows = append(rows, own...)
			}
			return rows, nil
		})
	}
}

// carriedRowsOf joins the spans whose rows differ only in their line numbers.
func (p *page) carriedRowsOf(f *audit.Finding, scope *audit.Scope) (rows []carriedRow, err error) {
	var last *audit.Step // that the last row shows
	for t := range transitions(f) {
		from, until := p.outlines[t.Review].nth, p.outlines[t.End()].nth+1
		if t.changed() {
			from++ // The run's own page has that row.
		}
		if ongoing(t.Span) {
			until = 0
		}
		if t.Review.Scope != scope || from == until && until > 0 {
			continue
		}
		step := *t.Last()
		step.Class = carriedClass(step.Class)
		if step.Class.Gone() {
			step.Unsettled = t.doubt
		}
		if n := len(rows); n > 0 && rows[n-1].Until == from && p.sameButForLine(*last, step) {
			rows[n-1].Until = until
			if step.Details.Line != last.Details.Line {
				rows[n-1].Lines = append(rows[n-1].Lines, [2]int{from, step.Details.Line})
			}
		} else {
			var html bytes.Buffer
			if err := p.carriedListing(nil).rows(p, []*audit.Step{&step})(&html); err != nil {
				return nil, err
			}
			rows = append(rows, carriedRow{HTML: html.String(), Rank: classRank(step.Class), From: from, Until: until})
		}
		last = &step
	}
	return rows, nil
}

func (p *page) sameButForLine(a, b audit.Step) bool {
	if a.Details.Line > 0 && b.Details.Line > 0 && b.Details.Path != "" {
		b.Details = new(*b.Details)
		b.Details.Line = a.Details.Line
	}
	return a.Check == b.Check && a.Details.Line == b.Details.Line && p.carriedRow(&a) == p.carriedRow(&b)
}

type forwardPage struct {
	link
	Assets string
}

// addForwardingPages keeps the numbered pages on which earlier releases listed all of a run's
// findings. Each leads to the run's page, and takes the finding of its address along.
// Those releases cannot read a run that is stored as its changes, so it never had such pages.
func (s *site) addForwardingPages(o *outline) {
	if o.listed <= fewRows || o.StoredAsChanges {
		return
	}
	p := s.page(permalink.Run(o.RunID), permalink.Runs, "")
	forward := render.Part(func(out *bytes.Buffer) error {
		return p.templates.Execute(out, "forward", forwardPage{p.runLink(o.Review), p.assets()})
	})
	arrived := o.counts[kindNew] + o.counts[kindNewlyReported] + o.counts[kindReopened]
	add := func(table string, rows int) {
		for n := range pagesFor(rows, fewRows) {
			s.addFile(permalink.Numbered(p.path, table, n+1), forward)
		}
	}
	add("arrived", arrived)
	add("unsettled", o.doubted)
	add("diff", o.listed-arrived-o.doubted)
}
