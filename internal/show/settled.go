package show

import (
	"cmp"

	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/rules/audit"
)

// Settled is what settling made of each gone finding.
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

// SettledOf pairs findings with their verdicts. One that has none is left out.
func SettledOf(findings []*audit.Finding, verdicts map[string]settle.Verdict, dryRun bool) Settled {
	settled := Settled{DryRun: dryRun}
	for _, f := range findings {
		verdict, ok := verdicts[f.Fingerprint]
		if !ok {
			continue
		}
		shown := Verdict{Finding: findingAt(f.Last()), Outcome: "fixed", Commit: verdict.Commit, Author: verdict.Author}
		if shown.Unsettled, shown.Note = verdict.Unsettled, ""; verdict.Unsettled != nil {
			shown.Outcome, shown.Commit = string(verdict.Unsettled.Doubt), verdict.Unsettled.Commit
		}
		settled.Findings = append(settled.Findings, shown)
	}
	return settled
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
			why = p.Sprintf("%s", v.Unsettled.Detail)
		}
		commit := v.Commit[:min(12, len(v.Commit))]
		rows = append(rows, []Safe{Safe(v.ID), p.Sprintf("%s", cmp.Or(v.place(), v.Title)), p.Sprintf("%s", v.Rule), Safe(v.Outcome), p.Sprintf("%s", commit), why})
	}
	p.Rows(rows)
}
