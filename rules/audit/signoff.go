package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// Signoffs returns the sign-offs of all scopes, oldest first.
func (h *History) Signoffs() []*rules.Signoff { return h.signoffs }

// SignoffResults returns a scope's sign-offs, each with why it does not count, if it does not.
func (h *History) SignoffResults(scopeID string) rules.SignoffResults {
	return h.signoffResults()[scopeID]
}

// SignoffState says whether a scope's current files are signed off.
func (h *History) SignoffState(s *Scope) rules.SignoffState {
	if state, public := h.signedOff[s.ID]; public {
		return state
	}
	state, _ := h.SignoffResults(s.ID).State()
	return state
}

// EvaluateSignoff says whether a new sign-off would count.
//
// Deprecated: For rota's own use.
func (h *History) EvaluateSignoff(next *rules.Signoff, known rules.Provenance) rules.SignoffResult {
	own := slices.DeleteFunc(slices.Clone(h.signoffs), func(s *rules.Signoff) bool { return s.ScopeID != next.ScopeID })
	return known.Evaluate(append(own, next), h.register, h.lastS1(next.ScopeID))[len(own)]
}

func (h *History) evaluateSignoffs() map[string]rules.SignoffResults {
	byScope, signoffResults := map[string][]*rules.Signoff{}, map[string]rules.SignoffResults{}
	for _, s := range h.signoffs {
		byScope[s.ScopeID] = append(byScope[s.ScopeID], s)
	}
	for id, signoffs := range byScope {
		known := h.provenance[id]
		if scope := h.scopeByID[id]; scope == nil || scope.Retired {
			known = rules.Provenance{Files: map[string]string{}}
		}
		signoffResults[id] = known.Evaluate(signoffs, h.register, h.lastS1(id))
	}
	return signoffResults
}

func (h *History) lastS1(scopeID string) *rules.Incident {
	for _, incident := range slices.Backward(h.incidents) {
		if incident.ScopeID == scopeID && incident.Level == rules.S1 {
			return incident.Incident
		}
	}
	return nil
}

var signoffProven = newRule("signoff-proven", Unproven,
	`Git has enough history to tell whether a sign-off is of the scope's files, and whether its reviewer authored a change to
	them. A sign-off that fails these tests is not reported: it stays on record, and does not count.`,
	func(p *pass, result rules.SignoffResult) {
		if result.Flaw == rules.HistoryShort {
			p.report(location{file: p.file, line: 1},
				"does not count without the git history of %s; run rota check in a full clone", result.ScopeID)
		}
	})

func (a *auditor) checkSignoffs() {
	h := a.History
	if a.Provenance == nil { // Then no sign-off can count, so skip the signatures.
		for _, s := range h.signoffs {
			signoffProven.apply(a, a.fileOf(s), rules.SignoffResult{Signoff: s, Flaw: rules.HistoryShort})
		}
		return
	}
	for _, id := range sortedKeys(h.signoffResults()) {
		for _, result := range h.SignoffResults(id) {
			signoffProven.apply(a, a.fileOf(result), result)
		}
	}
}
