package audit

import (
	"time"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

var withdrawalHolds = newRule("withdrawal-holds", Block,
	"A withdrawal names a decision that is in the ledger, is about the same finding, and is not later than the withdrawal.",
	func(p *pass, line *rules.Line) {
		switch decision := p.History.ledger[line.Fingerprint].Named(rules.Decision, line.Decision); {
		case decision == nil:
			p.report(p.at("decision"), "is %q, but the ledger has no such decision on %q"+restore, line.Decision, line.Fingerprint)
		case decision.At.UTC().After(line.At.UTC()):
			p.report(p.at("decision"), "names %s, which was not made until %s"+restore, decision.ID, decision.At)
		}
	})

func (a *auditor) checkWithdrawals() {
	if a.ledgerInvalid {
		return
	}
	for _, file := range a.records.Ledger {
		if file.Record.Type == rules.Withdrawal {
			withdrawalHolds.apply(a, locationOf(file), file.Record)
		}
	}
}

// This only warns, because a run on one branch cannot know of a withdrawal on another. The finding is open either way.
var withdrawalReopens = newRule("withdrawal-reopens", Warn,
	"A finding whose decision was withdrawn is not left closed by a later run of its scope.",
	func(p *pass, withdrawn []*Finding) {
		scope, missed := withdrawn[0].Scope, []*Finding{}
		for _, f := range withdrawn {
			if p.History.Lapsed(f).At.UTC().Before(scope.Last().ReviewedAt.UTC()) {
				missed = append(missed, f)
			}
		}
		if len(missed) > 0 {
			p.report(p.lineOf(p.History.Lapsed(missed[0])), "reopened %s, but the later %s left %s closed; run %s again",
				missed[0].ID, scope.Last().RunID, phrase.Count(len(missed), "reopened finding"), scope.ID)
		}
	})

func (a *auditor) checkWithdrawn() {
	for _, scope := range a.History.CatalogScopes() {
		var withdrawn []*Finding
		for _, f := range scope.Findings() {
			if line := a.History.Lapsed(f); line != nil && line.Type == rules.Withdrawal {
				withdrawn = append(withdrawn, f)
			}
		}
		if withdrawn != nil {
			withdrawalReopens.apply(a, location{}, withdrawn)
		}
	}
}

// expired reports whether the latest decision on a finding had passed its own end by t. Every
// run knows of that, and must list the finding. It need not know of a withdrawal.
func (h *History) expired(f *Finding, t time.Time) bool {
	line := h.ledger[f.Fingerprint].Lapsed(t)
	return line != nil && line.Type == rules.Decision
}
