package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// Signoffs returns the sign-offs of all scopes, oldest first.
func (h *History) Signoffs() []*rules.Signoff { return h.signoffs }

// SignoffResults returns a scope's sign-offs, each with why it earns nothing if it does not.
func (h *History) SignoffResults(scopeID string) rules.SignoffResults { return h.vouches()[scopeID] }

// SignoffState says whether a person vouches for a scope as it is.
func (h *History) SignoffState(s *Scope) rules.SignoffState {
	if state, public := h.signedOff[s.ID]; public {
		return state
	}
	state, _ := h.SignoffResults(s.ID).State()
	return state
}

// EvaluateSignoff says what a sign-off that comes after all the history's would earn.
func (h *History) EvaluateSignoff(next *rules.Signoff, known rules.Provenance) rules.SignoffResult {
	own := slices.DeleteFunc(slices.Clone(h.signoffs), func(s *rules.Signoff) bool { return s.ScopeID != next.ScopeID })
	return known.Evaluate(append(own, next), h.register, h.lastS1(next.ScopeID))[len(own)]
}

func (h *History) weigh(provenance map[string]rules.Provenance) map[string]rules.SignoffResults {
	byScope, vouches := map[string][]*rules.Signoff{}, map[string]rules.SignoffResults{}
	for _, s := range h.signoffs {
		byScope[s.ScopeID] = append(byScope[s.ScopeID], s)
	}
	for id, signoffs := range byScope {
		known := provenance[id]
		if !h.inCatalog(id) {
			known = rules.Provenance{Files: map[string]string{}}
		}
		vouches[id] = known.Evaluate(signoffs, h.register, h.lastS1(id))
	}
	return vouches
}

func (h *History) lastS1(scopeID string) *rules.Incident {
	for _, incident := range slices.Backward(h.incidents) {
		if incident.ScopeID == scopeID && incident.Level == rules.S1 {
			return incident.Incident
		}
	}
	return nil
}

func (h *History) inCatalog(scopeID string) bool {
	scope := h.scopeByID[scopeID]
	return scope != nil && !scope.Retired
}

var signoffProven = rule[rules.SignoffResult]{
	Rule{"signoff-proven", Unproven, "Git can tell whether a sign-off that would otherwise count is of the scope's files, and whether its reviewer authored a change to them. A sign-off that fails a test is no problem: it stays on record, and earns nothing."},
	func(p *pass, v rules.SignoffResult) {
		if v.Flaw == rules.HistoryShort {
			p.report(spot{file: p.spotOfAct(v).file, line: 1}, "earns nothing without the history of %s; run rota check in a clone that has all of it", v.ScopeID)
		}
	},
}

func (a *auditor) checkSignoffs() {
	h := a.History
	if a.Provenance == nil { // Then no signature is worth verifying.
		for _, s := range h.signoffs {
			signoffProven.apply(a, rules.SignoffResult{Signoff: s, Flaw: rules.HistoryShort})
		}
		return
	}
	for _, id := range sortedKeys(h.vouches()) {
		for _, v := range h.SignoffResults(id) {
			signoffProven.apply(a, v)
		}
	}
}
