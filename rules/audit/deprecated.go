//nolint:revive // Each old name needs no more than its deprecation notice.
package audit

import "github.com/rota/rota/rules"

// Deprecated: Use [History.InvalidatedBy].
func (h *History) SpentBy(line *rules.Line) *Review { return h.InvalidatedBy(line) }

// Deprecated: Use [History.CurrentProof].
func (h *History) Standing() *rules.Proof { return h.CurrentProof() }

// Deprecated: Use [History.SignoffResults].
func (h *History) Vouches(scopeID string) rules.SignoffResults { return h.SignoffResults(scopeID) }

// Deprecated: For rota's own use. It is now [History.EvaluateSignoff].
func (h *History) Weigh(next *rules.Signoff, known rules.Provenance) rules.SignoffResult {
	return h.EvaluateSignoff(next, known)
}
