package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type standardsPage struct {
	Summary  string
	Proof    proofLine
	Controls table
}

type controlRow struct {
	ID, Enforced string
	Source       link
	Edition      string
	Cases        []caseRow
	Result       tag
	Why          string
	Open         []summary
	More         int
	Tracked      bool // a check reports its findings
}

type caseRow struct{ Kind, Assert, Path, Text string }

var notTriedTag = tag{"not_run", "Not tried"}

func (p *page) addStandards() {
	all := p.h.Standards().Rules
	held := count(p.proof.Standards, func(row rules.StandardProof) bool { return row.Holds() })
	var open []*audit.Finding
	for _, scope := range p.h.CatalogScopes() {
		open = append(open, scope.OpenFindings()...)
	}
	p.addFilled("standards", standardsPage{
		Summary: fmt.Sprintf("%d of %s %s a check that gave the right result on every fixture.",
			held, phrase.Count(len(all), "control"), phrase.Either(held, "has", "have")),
		Proof: p.proofLine(p.h.LastProof()),
		Controls: paginate(p, listing[rules.Standard]{
			name: "controls", title: "Controls", items: all, ordered: true, size: 50,
			facets: func(row rules.Standard) facets { return facets{check: row.Check} },
			row:    func(row rules.Standard) any { return p.controlRow(row, p.proof.Standard(row.ID), open) },
		}),
	})
}

func (p *page) controlRow(standard rules.Standard, tried *rules.StandardProof, open []*audit.Finding) controlRow {
	source := standard.Source
	row := controlRow{
		ID: standard.ID, Enforced: "No check enforces it", Source: link{source.URL, source.Name},
		Edition: "Version " + source.Version + ", " + source.Date, Result: notTriedTag,
	}
	if standard.Check != "" {
		row.Enforced = "By " + standard.Check
		if standard.Finding != "" {
			row.Enforced += ", as " + standard.Finding
		}
		open = filter(open, func(f *audit.Finding) bool {
			sameCheck := f.Last().Check == standard.Check || slices.Contains(f.Checks(), standard.Check)
			return sameCheck && standard.Reports(f.Last().Details.Rule)
		})
		row.Tracked = true
		row.More = max(len(open)-5, 0)
		for _, f := range open[:len(open)-row.More] {
			shown := p.summaryOf(f.Last())
			shown.Location.Text = cmp.Or(shown.Location.Text, f.Scope.ID)
			row.Open = append(row.Open, shown)
		}
	}
	row.Cases = mapped(standard.Cases, func(c rules.Case) caseRow {
		return caseRow{words.Name(c.Kind), c.Assert, c.Path(), phrase.Clip(p.h.Fixture(c).Text, 1500)}
	})
	if i := slices.IndexFunc(tried.Trials, func(t rules.Trial) bool { return !t.Holds() }); i >= 0 {
		wrong := tried.Trials[i]
		did := map[rules.CaseKind]string{rules.Negative: "missed", rules.Positive: "reported"}[wrong.Kind]
		row.Result, row.Why = tag{"fail", "Does not hold"}, fmt.Sprintf("The check %s %s in %s.", did, wrong.Fixture, wrong.Scope)
	} else if tried.Holds() {
		row.Result, row.Why = tag{"pass", "Holds"}, "In "+phrase.Count(len(tried.Trials), "trial")
	}
	return row
}
