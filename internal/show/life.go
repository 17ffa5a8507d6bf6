package show

import (
	"cmp"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A FindingHistory is one finding, with all that happened to it.
type FindingHistory struct {
	Finding
	Runs   []Step   `json:"runs"`
	Ledger []Line   `json:"ledger"`
	Next   []string `json:"next"` // commands that would take it further
}

// A Step is what one run made of a finding.
type Step struct {
	RunID string      `json:"run_id"`
	At    rules.Time  `json:"reviewed_at"`
	Class rules.Class `json:"class"`
}

// A Line is a ledger line, and the run or the judgement that spent it, if one did.
type Line struct {
	rules.Line
	SpentBy      string `json:"spent_by,omitzero"`
	OverturnedBy string `json:"overturned_by,omitzero"`
}

// FindingHistoryOf returns a finding's life.
func FindingHistoryOf(h *audit.History, f *audit.Finding) FindingHistory {
	life := FindingHistory{Finding: FindingOf(h, f), Next: nextFor(h, f)}
	for _, step := range f.Steps {
		life.Runs = append(life.Runs, Step{step.Review.RunID, step.Review.ReviewedAt, step.Class})
	}
	for _, line := range h.Ledger(f.Fingerprint) {
		shown := Line{Line: *line}
		if a := h.OverturnedBy(line); a != nil {
			shown.OverturnedBy = a.ID
		} else if review := h.InvalidatedBy(line); review != nil {
			shown.SpentBy = review.RunID
		}
		life.Ledger = append(life.Ledger, shown)
	}
	return life
}

func nextFor(h *audit.History, f *audit.Finding) []string {
	run, fixIt := "rota run "+escape.Word(f.Scope.ID), "rota fix "+f.ID+" --ref COMMIT"
	closeIt := "rota close " + f.ID + " --reason wont_fix --note TEXT"
	if h.Config().Waivers.NeedExpiry() {
		closeIt += " --until DATE"
	}
	fix, verification := ledger.Standing(h, f.Fingerprint)
	switch last, decision := f.Last(), h.Ledger(f.Fingerprint).Decision(); {
	case !last.Class.Open() && !h.OpenAgain(f):
		return nil
	case decision != nil && !decision.Lapsed(h.AsOf()), verification != nil && last.Unsettled == nil, last.Class == rules.NotChecked:
		return []string{run}
	case fix != nil && ledger.Defective(h, f.Fingerprint, fix.Ref) != nil:
		return []string{fixIt, closeIt}
	case fix != nil:
		return []string{"rota verify " + f.ID}
	case last.Class.Gone() && last.Unsettled == nil:
		return []string{"rota settle " + f.ID}
	case last.Class.Gone():
		return []string{fixIt, closeIt}
	}
	return []string{run + " --settle", closeIt}
}

// Print implements [View].
func (life FindingHistory) Print(p *Printer) {
	p.Heading("%s: %s", Safe(life.ID), cmp.Or(life.Title, life.Fingerprint))
	var facts [][]Safe
	fact := func(name Safe, value string) {
		if value != "" {
			facts = append(facts, []Safe{name, p.Sprintf("%s", value)})
		}
	}
	fact("class", string(life.Class))
	if life.Unsettled != nil {
		fact(Safe(life.Unsettled.Doubt), life.Unsettled.Detail)
	}
	fact("ledger", life.Note)
	fact("severity", string(life.Severity))
	fact("where", life.place())
	fact("scope", life.ScopeID)
	fact("check", life.Check)
	fact("rule", life.Rule)
	fact("fingerprint", life.Fingerprint)
	p.Rows(facts)

	p.Heading("Runs")
	var rows [][]Safe
	for i, step := range life.Runs {
		// Of a stretch in one class, the ends tell it all.
		if i == 0 || i == len(life.Runs)-1 || life.Runs[i-1].Class != step.Class {
			rows = append(rows, []Safe{Safe(step.At.String()), Safe(step.RunID), Words(step.Class)})
		}
	}
	p.Rows(rows)

	if rows = nil; len(life.Ledger) > 0 {
		p.Heading("Ledger")
	}
	for _, line := range life.Ledger {
		rows = append(rows, []Safe{Safe(line.At.String()), Safe(line.ID), line.what(p)})
	}
	p.Rows(rows)
	for _, command := range life.Next[:min(1, len(life.Next))] {
		p.Paragraph("Next: %s", command)
	}
	for _, command := range life.Next[min(1, len(life.Next)):] {
		p.Line("Or:   %s", command)
	}
}

func (line Line) what(p *Printer) (what Safe) {
	switch line.Type {
	case rules.Fix:
		what = p.Sprintf("%s fixed it: %s", line.By, line.Ref)
	case rules.Verification:
		what = p.Sprintf("%s, a %s, verified %s", line.By, Safe(line.Role), line.Fix)
		if how := line.Level.Words(); how != "" {
			what += Safe(", and " + how)
		}
	case rules.Decision:
		if what = p.Sprintf("%s closed it as %s: %s", line.By, Safe(line.Reason), line.Note); !line.Until.IsZero() {
			what += p.Sprintf(" (until %s)", line.Until)
		}
	}
	if line.OverturnedBy != "" {
		what += p.Sprintf(" (spent: %s found a defect)", Safe(line.OverturnedBy))
	}
	if line.SpentBy != "" {
		what += p.Sprintf(" (spent: %s saw it again)", Safe(line.SpentBy))
	}
	return what
}
