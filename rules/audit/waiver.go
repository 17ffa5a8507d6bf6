package audit

import (
	"time"

	"github.com/rota/rota/rules"
)

// A Waiver is a decision that keeps a finding closed without a fix.
type Waiver struct {
	Finding  *Finding
	Decision *rules.Line
	Refusal  rules.Refusal // why the current rota.yaml and reviewers.yaml would refuse it
	Why      string
}

// Waivers returns the waivers that are in force, in the order of their findings.
func (h *History) Waivers() (waivers []Waiver) {
	listed := map[*rules.Line]bool{} // Several scopes may report one fingerprint.
	for _, f := range h.findings {
		decision := h.Decision(f.Fingerprint)
		if decision == nil || decision.Lapsed(h.asOf) || listed[decision] || f.Last().Class == rules.Fixed && h.Overturned(f) == nil {
			continue
		}
		w := Waiver{Finding: f, Decision: decision}
		w.Refusal, w.Why = h.config.Waivers.Refuses(decision, f.Last().Details.Rule, h.register)
		waivers = append(waivers, w)
		listed[decision] = true
	}
	return waivers
}

// This only warns, because the limits may be newer than the waiver.
var waiverHolds = newRule("waiver-holds", Warn,
	`Applied only if rota.yaml has waivers. Each decision in force ends within max_days, unless its reason is
	duplicate or rule_retired.
	For a rule under waivers.never, no decision is wont_fix, and each is by a maintainer.`,
	func(p *pass, w Waiver) {
		if w.Refusal != "" {
			p.report(p.location, "waives %s since %s (%s): %s", w.Finding.ID, w.Decision.At.UTC().Format(time.DateOnly), w.Refusal, w.Why)
		}
	})

func (a *auditor) checkWaivers() {
	if a.History.config.Waivers == nil {
		return
	}
	for _, w := range a.History.Waivers() {
		waiverHolds.apply(a, a.lineOf(w.Decision), w)
	}
}

func (a *auditor) lineOf(line *rules.Line) location {
	if a.lineLocations == nil {
		a.lineLocations = make(map[*rules.Line]location, len(a.records.Ledger))
		for _, file := range a.records.Ledger {
			a.lineLocations[file.Record] = locationOf(file)
		}
	}
	return a.lineLocations[line]
}
