package audit

import (
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Sampling returns the draws, the assessments and the resumes.
func (h *History) Sampling() rules.Sampling { return h.sampling }

// OverturnedBy returns the assessment that spent a verification, or nil.
func (h *History) OverturnedBy(line *rules.Line) *rules.SampleJudgement {
	return h.spenderAt(line.ID, h.asOf)
}

// Overturned returns the assessment that has spent the verification by which a
// finding was fixed, or nil. The scope's next run counts it as open again.
func (h *History) Overturned(f *Finding) *rules.SampleJudgement {
	return h.overturnedAt(f.Last(), h.asOf)
}

// OpenAgain reports whether a finding that its last run left closed will be open
// in the next, its decision having lapsed or its verification being overturned.
func (h *History) OpenAgain(f *Finding) bool { return h.Lapsed(f) != nil || h.Overturned(f) != nil }

func (h *History) spenderAt(id string, t time.Time) *rules.SampleJudgement {
	if a := h.spenders[id]; a != nil && !a.At.UTC().After(t) {
		return a
	}
	return nil
}

// overturnedAt takes a step that may be nil.
func (h *History) overturnedAt(step *Step, t time.Time) *rules.SampleJudgement {
	if len(h.spenders) == 0 || step == nil || step.Class != rules.Fixed {
		return nil
	}
	return h.spenderNamed(step.Row.VerificationRef, t)
}

func (h *History) spenderNamed(reference string, t time.Time) *rules.SampleJudgement {
	for id := range rules.Words(reference) {
		if a := h.spenderAt(id, t); a != nil {
			return a
		}
	}
	return nil
}

// verifiedAnew reports whether a row may name the fix of a step that found it
// fixed: that verification was overturned, and the row has another or none.
func (p *pass) verifiedAnew(e *entry, fixed *Step, row *rules.Row) bool {
	a := p.History.overturnedAt(fixed, e.ReviewedAt.UTC())
	return a != nil && !slices.ContainsFunc(a.Spends, func(id string) bool { return rules.Names(row.VerificationRef, id) })
}

// takeBack spends the verifications that a run knew to be overturned, so that no
// later run can use them. Their fix stands, to be verified again.
func (h *History) takeBack(e *entry, fingerprint string, a *rules.SampleJudgement) {
	for _, id := range a.Spends {
		if line := h.ledger[fingerprint].Named(rules.Verification, id); line != nil && !h.isSpent(line) {
			h.spent[line] = e.Review
		}
	}
}

// This only warns, because a run on one branch cannot know of a judgement on another.
var defectReopens = rule[*Finding]{
	Rule{"defect-reopens", Warn, "A finding whose verification was judged a major or critical defect is not left as fixed by a later run of its scope."},
	func(p *pass, f *Finding) {
		last := f.Scope.Last()
		if a := p.History.overturnedAt(f.Last(), last.ReviewedAt.UTC().Add(-1)); a != nil {
			p.report(p.spotOfAct(a), "spent the verification of %s, but %s left it as fixed; run %s again", f.ID, last.RunID, f.Scope.ID)
		}
	},
}
