package audit

import "github.com/rota/rota/rules"

// SpentBy is the old name of [History.InvalidatedBy].
//
// Deprecated: Use [History.InvalidatedBy].
func (h *History) SpentBy(line *rules.Line) *Review { return h.InvalidatedBy(line) }

// Standing is the old name of [History.CurrentProof].
//
// Deprecated: Use [History.CurrentProof].
func (h *History) Standing() *rules.Proof { return h.CurrentProof() }

// Vouches is the old name of [History.SignoffResults].
//
// Deprecated: Use [History.SignoffResults].
func (h *History) Vouches(scopeID string) rules.SignoffResults { return h.SignoffResults(scopeID) }

// Weigh is the old name of [History.EvaluateSignoff].
//
// Deprecated: For rota's own use.
func (h *History) Weigh(next *rules.Signoff, known rules.Provenance) rules.SignoffResult {
	return h.EvaluateSignoff(next, known)
}
