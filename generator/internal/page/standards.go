package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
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
	Cases        []caseFold
	Result       tag
	Why          string
	Open         []openFinding
	More         int
	Tracked      bool // a check reports its findings
}

type openFinding struct {
	link
	Place string
}

type caseFold struct{ Kind, Assert, Path, Text string }

var notTriedTag = tag{"not_run", "Not tried"}

func hasStandards(h *audit.History) bool { return h.Standards() != nil }

func (s *site) addStandards() {
	p := s.page(permalink.Standards, permalink.Standards, "Standards")
	all, now, held := s.h.Standards().Rules, s.proof, 0
	for _, row := range now.Standards {
		if row.Holds() {
			held++
		}
	}
	var open []*audit.Step
	for _, scope := range s.h.CatalogScopes() {
		for _, f := range scope.OpenFindings() {
			open = append(open, f.Last())
		}
	}
	page := standardsPage{
		Summary: fmt.Sprintf("%d of %s %s a check that was seen to tell its fixtures apart.", held, phrase.Count(len(all), "control"), phrase.Either(held, "has", "have")),
		Proof:   p.proofLine(),
		Controls: paginate(p, listing[rules.Standard]{
			name: "controls", title: "Controls", items: all, first: inOrder[rules.Standard], size: 50,
			facets: func(row rules.Standard) facets { return facets{check: row.Check} },
			row:    func(row rules.Standard) any { return p.controlRow(row, now.Standard(row.ID), open) },
		}),
	}
	p.add("standards", func() (any, error) { return page, nil })
}

func (p *page) controlRow(standard rules.Standard, tried *rules.StandardProof, open []*audit.Step) controlRow {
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
		others := func(s *audit.Step) bool {
			return !slices.Contains(s.Finding.Checks(), standard.Check) && s.Check != standard.Check || !standard.Reports(s.Details.Rule)
		}
		open = slices.DeleteFunc(slices.Clone(open), others)
		row.Tracked, row.More = true, max(len(open)-5, 0)
		for _, step := range open[:len(open)-row.More] {
			row.Open = append(row.Open, openFinding{p.findingLink(step), cmp.Or(place(step.Details.Path, step.Details.Line), step.Review.ScopeID)})
		}
	}
	for _, c := range standard.Cases {
		row.Cases = append(row.Cases, caseFold{words.Name(c.Kind), c.Assert, c.Path(), phrase.Clip(p.h.Fixture(c).Text, 1500)})
	}
	if i := slices.IndexFunc(tried.Trials, func(t rules.Trial) bool { return !t.Holds() }); i >= 0 {
		wrong := tried.Trials[i]
		did := map[rules.CaseKind]string{rules.Negative: "missed", rules.Positive: "reported"}[wrong.Kind]
		row.Result, row.Why = tag{"fail", "Does not hold"}, fmt.Sprintf("The check %s %s in %s.", did, wrong.Fixture, wrong.Scope)
	} else if tried.Holds() {
		row.Result, row.Why = tag{"pass", "Holds"}, "In "+phrase.Count(len(tried.Trials), "trial")
	}
	return row
}
