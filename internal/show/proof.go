package show

import (
	"maps"
	"slices"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Proof is the result of proving the checks.
type Proof struct {
	OK        bool                 `json:"ok"`
	ID        string               `json:"id,omitzero"` // if it was saved
	Gaps      int                  `json:"gaps"`
	Problems  []Problem            `json:"problems"`
	Standards StandardCounts       `json:"standards"`
	Features  []rules.FeatureProof `json:"features"` // those that were run
	GapList   []rules.Gap          `json:"gap_list"`
	Proposals []Proposal           `json:"proposals"`

	rows []rules.StandardProof
}

// StandardCounts are the sizes of standards/cases.yaml.
type StandardCounts struct {
	Controls int `json:"controls"`
	Rules    int `json:"rules"`
	Cases    int `json:"cases"`
}

// A Proposal is a tighter baseline that a measurement would meet.
type Proposal struct {
	Feature  string         `json:"feature"`
	Key      string         `json:"key"`
	Baseline rules.Baseline `json:"baseline"`
}

// ProofOf sums up a proof of the workspace in dir. The standards may be nil.
func ProofOf(dir string, standards *rules.Standards, proof *rules.Proof, problems []audit.Problem) Proof {
	view := Proof{OK: audit.Passes(problems, false), ID: proof.ID, Gaps: len(proof.Gaps), GapList: proof.Gaps, rows: proof.Standards}
	view.Problems = Audit{Dir: dir, Problems: problems}.list()
	if standards != nil {
		view.Standards = StandardCounts{Controls: len(standards.Controls), Rules: len(standards.Rules)}
		for _, row := range standards.Rules {
			view.Standards.Cases += len(row.Cases)
		}
	}
	for _, f := range proof.Features {
		if f.Verdict == "" {
			continue
		}
		view.Features, view.OK = append(view.Features, f), view.OK && f.Verdict != rules.Failed
		for _, key := range slices.Sorted(maps.Keys(f.Baselines)) {
			value, measured := f.Numbers[key]
			if tighter, ok := f.Baselines[key].Tightened(value); ok && measured && f.Works() {
				view.Proposals = append(view.Proposals, Proposal{f.ID, key, tighter})
			}
		}
	}
	return view
}

// Print implements [View].
func (v Proof) Print(p *Printer) {
	if len(v.rows)+len(v.Features) == 0 {
		p.Line("No standard and no feature was tried.")
	}
	v.printStandards(p)
	v.printFeatures(p)
	p.Heading("%s", Count(v.Gaps, "gap"))
	for _, gap := range v.GapList {
		p.list(gap.String())
	}
	for _, t := range v.Proposals {
		p.Paragraph("%s of %s has improved; tighten its baseline to {%s}.", t.Key, t.Feature, t.Baseline.String())
	}
	for _, problem := range v.Problems {
		p.Paragraph("%s:%d: %s: %s: %s", problem.File, problem.Line, problem.Severity, problem.Rule, problem.Message)
	}
	if v.ID != "" {
		p.Paragraph("Saved as %s.", v.ID)
	}
}

func (v Proof) printStandards(p *Printer) {
	if len(v.rows) > 0 {
		p.Heading("Standards: %s, %s", Count(v.Standards.Controls, "control"), Count(v.Standards.Cases, "case"))
	}
	for _, row := range v.rows {
		verdict, how := Safe(rules.Failed), p.Sprintf("%s, in %s", row.Check, Count(len(row.Trials), "trial"))
		if row.Holds() {
			verdict = Safe(rules.Passed)
		} else if len(row.Trials) == 0 {
			verdict, how = "not tried", "no command enforces it"
		}
		p.Row(p.Text(row.ID), verdict, how)
	}
}

func (v Proof) printFeatures(p *Printer) {
	for _, f := range v.Features {
		if f.Verdict == rules.Passed {
			p.Heading("%s: %s", f.ID, f.Verdict)
		} else {
			p.Heading("%s: %s (cause: %s): %s", f.ID, f.Verdict, f.Cause, f.Evidence)
		}
		for _, m := range f.Mutants {
			why := m.Attempt.Evidence
			if m.Attempt.Ending == rules.NotTried {
				why = "not tried, since its checks did not pass without it"
			} else if m.Control && m.Verdict == rules.Survived {
				why = "the check cannot see this"
			}
			p.Row(p.Text(m.ID), Safe(m.Verdict), p.Text(why))
		}
		for _, key := range slices.Sorted(maps.Keys(f.Baselines)) {
			if value, measured := f.Numbers[key]; measured {
				p.Row(p.Text(key), p.Sprintf("%v", value), p.Text(f.Baselines[key].String()))
			}
		}
		if f.Blunt && len(f.Mutants) > 0 {
			p.Line("  With no build, an exit check cannot tell a compile error from a caught mutant.")
		}
	}
}
