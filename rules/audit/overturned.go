package audit

import (
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Sampling returns the draws, the judgements and the resumes.
func (h *History) Sampling() rules.Sampling { return h.sampling }

// OverturnedBy returns the judgement that invalidated a verification, or nil.
func (h *History) OverturnedBy(line *rules.Line) *rules.SampleJudgement {
	return h.overturningJudgement(line.ID, h.asOf)
}

// Overturned returns the judgement that invalidated the verification of a fixed
// finding, or nil. The scope's next run counts the finding as open again.
func (h *History) Overturned(f *Finding) *rules.SampleJudgement {
	return h.overturnedAt(f.Last(), h.asOf)
}

// OpenAgain reports whether a finding that its last run left closed will be open in
// the next, because its decision lapsed or its verification was invalidated.
//
// Deprecated: For rota's own use.
func (h *History) OpenAgain(f *Finding) bool { return h.Lapsed(f) != nil || h.Overturned(f) != nil }

func (h *History) overturningJudgement(id string, t time.Time) *rules.SampleJudgement {
	if a := h.overturnedBy[id]; a != nil && !a.At.UTC().After(t) {
		return a
	}
	return nil
}

// overturnedAt returns the judgement, made by t, that invalidated the verification of
// a fixed step, or nil. The step may be nil.
func (h *History) overturnedAt(step *Step, t time.Time) *rules.SampleJudgement {
	if len(h.overturnedBy) == 0 || step == nil || step.Class != rules.Fixed {
		return nil
	}
	for id := range rules.Words(step.Row.VerificationRef) {
		if a := h.overturningJudgement(id, t); a != nil {
			return a
		}
	}
	return nil
}

// verifiedAgain reports whether a row may name the same fix as an earlier fixed step:
// that step's verification was invalidated, and the row has another one or none.
func (p *pass) verifiedAgain(e *entry, fixed *Step, row *rules.Row) bool {
	a := p.History.overturnedAt(fixed, e.ReviewedAt.UTC())
	return a != nil && !slices.ContainsFunc(a.Spends, func(id string) bool { return rules.Names(row.VerificationRef, id) })
}

// invalidateOverturned invalidates the verifications that a judgement rejected, so that
// no later run can use them. Their fix still counts, and can be verified again.
func (h *History) invalidateOverturned(e *entry, fingerprint string, a *rules.SampleJudgement) {
	for _, id := range a.Spends {
		if line := h.ledger[fingerprint].Named(rules.Verification, id); line != nil && !h.isInvalidated(line) {
			h.invalidated[line] = e.Review
		}
	}
}

// This only warns, because a run on one branch cannot know of a judgement on another.
var defectReopens = newRule("defect-reopens", Warn,
	"A finding whose verification was judged a major or critical defect is not left as fixed by a later run of its scope.",
	func(p *pass, f *Finding) {
		last := f.Scope.Last()
		if a := p.History.overturnedAt(f.Last(), last.ReviewedAt.UTC().Add(-1)); a != nil {
			p.report(p.fileOf(a), "invalidated the verification of %s, but %s left it as fixed; run %s again", f.ID, last.RunID, f.Scope.ID)
		}
	})
