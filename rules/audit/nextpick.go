package audit

import "github.com/rota/rota/rules"

// A NextPick is the pick that the rotation would make at the history's time.
type NextPick struct {
	Candidates []rules.Candidate
	Picked     []string
	Blocked    rules.Refusal // if set, Picked is only the top of the ranking

	// The ids of the scopes for which a figure is unknown, and counted as 0.
	ChurnUnknown, OpenHighUnknown map[string]bool
}

// NextPick ranks the catalog's scopes. Churn is by scope id. For a scope that is missing
// from it, the latest pick's value is used if the scope was not reviewed since. That pick
// also gives the number of open P0 and P1 findings where no evidence has severities.
func (h *History) NextPick(churn map[string]float64) NextPick {
	earlier, pickedAfter := map[string]rules.Pressure{}, 0
	if len(h.picks) > 0 {
		pick := h.picks[len(h.picks)-1].Record
		pickedAfter = h.entriesNamed(pick.Log, pick.AsOf.UTC())
		for _, candidate := range pick.Candidates {
			earlier[candidate.ScopeID] = candidate.Pressure()
		}
	}

	next := NextPick{ChurnUnknown: map[string]bool{}, OpenHighUnknown: map[string]bool{}}
	pressure := map[string]rules.Pressure{}
	for _, s := range h.CatalogScopes() {
		p, inPick := earlier[s.ID]
		if measured, ok := churn[s.ID]; ok {
			p.Churn = measured
		} else if !inPick || s.Last() != nil && s.Last().index >= pickedAfter {
			p.Churn, next.ChurnUnknown[s.ID] = 0, true
		}
		if counted, ok := s.openHigh(); ok {
			p.OpenHigh = counted
		} else if !inPick {
			next.OpenHighUnknown[s.ID] = true
		}
		pressure[s.ID] = p
	}

	size := rules.DefaultScopesPerWindow
	if h.schedule != nil {
		size = h.schedule.ScopesPerWindow
	}
	next.Candidates = h.catalog.Rank(h.latest(), pressure, h.asOf)
	next.Picked, next.Blocked = rules.Choose(next.Candidates, size, rules.InForce(h.approvals, h.asOf), h.asOf)
	return next
}

// openHigh counts the open P0 and P1 findings, if severities are known.
func (s *Scope) openHigh() (n int, known bool) {
	known = s.Open().Total() == 0
	for _, f := range s.OpenFindings() {
		severity := f.Last().Details.Severity
		known = known || severity != ""
		if severity.High() {
			n++
		}
	}
	return n, known
}
