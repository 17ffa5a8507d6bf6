package review

import (
	"slices"
	"time"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Restate gives an earlier run's evidence what the history says now, in place of what it said then: the
// findings that were open or closed, their fixes, and those of the hand-overs that are still to be made.
func Restate(h *audit.History, e *rules.Evidence, now time.Time) {
	scope, s := h.Scope(e.ScopeID), seen{details: map[string]rules.Details{}}
	for _, fingerprints := range e.SeenNow {
		for _, fingerprint := range fingerprints {
			s.details[fingerprint] = e.Details[fingerprint]
		}
	}
	for _, claim := range e.Handovers {
		giver := h.Scope(claim.FromScope)
		if giver == nil {
			continue
		}
		i := slices.IndexFunc(giver.Findings(), func(f *audit.Finding) bool { return f.Fingerprint == claim.Fingerprint })
		if i >= 0 && (giver != scope || checkOf(giver.Findings()[i]) != claim.Check) {
			s.handovers = append(s.handovers, handover{giver.Findings()[i], claim.Check})
		}
	}
	e.PreviousOpen, e.ClosedBefore, e.Fixes, e.Verifications, e.Handovers = nil, nil, nil, nil, nil
	e.Unsettled, e.SuppressionsKnown = map[string]rules.Unsettled{}, nil
	evidenceBuilder{history: h, evidence: e, seen: s}.addHistory(scope, now)
}
