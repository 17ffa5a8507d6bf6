package show

import (
	"cmp"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Settled is settling's verdict on each gone finding.
type Settled struct {
	DryRun   bool      `json:"dry_run"`
	Findings []Verdict `json:"findings"`
}

// A Verdict is what became of one finding.
type Verdict struct {
	Finding
	Outcome string `json:"outcome"` // "fixed", or a doubt
	Commit  string `json:"commit,omitzero"`
	Author  string `json:"author,omitzero"`
}

// Add lists a finding with the commit that fixed it, or else with why it stays open.
func (s *Settled) Add(f *audit.Finding, commit, author string, doubt *rules.Unsettled) {
	v := Verdict{Finding: findingAt(f.Last()), Outcome: "fixed", Commit: commit, Author: author}
	v.Unsettled, v.Note = doubt, ""
	if doubt != nil {
		v.Outcome, v.Commit = string(doubt.Doubt), doubt.Commit
	}
	s.Findings = append(s.Findings, v)
}

// Proved counts the findings that a commit was shown to fix.
func (s Settled) Proved() (n int) {
	for _, v := range s.Findings {
		if v.Unsettled == nil {
			n++
		}
	}
	return n
}

// Print implements [View].
func (s Settled) Print(p *Printer) {
	if len(s.Findings) == 0 {
		p.Line("Nothing to settle: no finding is gone without proof.")
		return
	}
	p.Heading("Settled %d of %s", s.Proved(), Count(len(s.Findings), "gone finding"))
	var rows [][]Safe
	for _, v := range s.Findings {
		why := p.Sprintf("by %s", v.Author)
		if v.Unsettled != nil {
			why = p.Text(v.Unsettled.Detail)
		}
		commit := v.Commit[:min(12, len(v.Commit))]
		rows = append(rows, []Safe{Safe(v.ID), p.Text(cmp.Or(v.place(), v.Title)), p.Text(v.Rule), Safe(v.Outcome), p.Text(commit), why})
	}
	p.Rows(rows)
}
