package show

import (
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Draw is a sample, with the findings to judge.
type Draw struct {
	ID     string    `json:"id"`
	Seed   int64     `json:"seed"`
	Strata []Stratum `json:"strata"`
}

// A Stratum is one worker's part of a draw.
type Stratum struct {
	Name       string   `json:"name"`
	Population int      `json:"population"`
	Doubled    bool     `json:"doubled"`
	Drawn      []string `json:"drawn"` // the ids of findings

	findings []Finding
}

// DrawOf returns a draw that has its id.
func DrawOf(h *audit.History, d *rules.Draw) Draw {
	byVerification := map[string]Finding{}
	for _, f := range h.Findings() {
		lines := h.Ledger(f.Fingerprint)
		for _, line := range lines {
			if fix := lines.FixVerifiedBy(line); fix != nil {
				shown := findingAt(f.Last())
				shown.Unsettled, shown.Note = nil, fix.Ref
				byVerification[line.ID] = shown
			}
		}
	}
	view := Draw{ID: d.ID, Seed: d.Seed}
	for _, s := range d.Strata {
		stratum := Stratum{Name: s.Name, Population: len(s.Population), Doubled: len(s.DoubledBy) > 0}
		for _, id := range s.Drawn {
			stratum.Drawn = append(stratum.Drawn, byVerification[id].ID)
			stratum.findings = append(stratum.findings, byVerification[id])
		}
		view.Strata = append(view.Strata, stratum)
	}
	return view
}

// Print implements [View].
func (d Draw) Print(p *Printer) {
	p.Line("%s, with the seed %d.", Safe(d.ID), d.Seed)
	if len(d.Strata) == 0 {
		p.Line("No worker's verification from those days is left to judge; a larger --days looks further back.")
	}
	for _, s := range d.Strata {
		var doubled Safe
		if s.Doubled {
			doubled = ", doubled after a critical defect"
		}
		p.Heading("%s: %d of %s%s", s.Name, len(s.Drawn), Count(s.Population, "verification"), doubled)
		p.findings(s.findings)
	}
}

// JudgedOf returns a judgement that the history has just taken in.
func JudgedOf(h *audit.History, a *rules.SampleJudgement) Record {
	format, args := "the fix of %s is judged; defect: %s.", []any{Safe(rules.FindingID(a.Fingerprint)), Safe(a.Defect)}
	if a.Defect.Invalidates() {
		format += " Its verification is invalidated."
	}
	if a.Draw == "" {
		format += " It was not drawn, so it does not affect the defect rate."
	}
	if h.Sampling().Suspended(a.Verifier, a.At.UTC()) {
		format, args = format+" %s is suspended.", append(args, a.Verifier)
	}
	return Made(a, format, args...)
}

// Quality is how often each worker was wrong.
type Quality struct {
	Strata []WorkerQuality `json:"strata"`
}

// WorkerQuality is how often one worker was wrong.
type WorkerQuality struct {
	rules.Quality
	Suspended bool `json:"suspended,omitzero"`
}

// QualityOf returns the report at the history's time.
func QualityOf(h *audit.History) (view Quality) {
	for _, q := range h.Sampling().Report(h.AsOf()) {
		view.Strata = append(view.Strata, WorkerQuality{q, h.Sampling().Suspended(q.Name, h.AsOf())})
	}
	return view
}

// Print implements [View].
func (q Quality) Print(p *Printer) {
	if len(q.Strata) == 0 {
		p.Line("No verification has been drawn; rota sample draw takes a sample.")
		return
	}
	p.Heading("Sampled fixes with a major or critical defect, in the last %d days", rules.SampleDays)
	for _, s := range q.Strata {
		row := []Safe{p.Text(s.Name), "none judged", ""}
		if s.Judged > 0 {
			row[1] = p.Sprintf("%d of %d wrong", s.Defects, s.Judged)
			row[2] = p.Sprintf("true share probably %.1f%% to %.1f%%", 100*s.Low, 100*s.High)
		}
		if s.Suspended {
			row = append(row, "suspended")
		}
		p.Row(row...)
	}
}
