package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

var ledgerIDHolds = newRule("ledger-id-holds", Block, "A ledger line's id matches its digest, so the line was not edited.",
	func(p *pass, line *rules.Line) {
		if want := line.WantID(); line.ID != want {
			p.report(p.at("id"), "is %q, but the line's digest gives %s; lines are never edited, so restore it and add a new one",
				line.ID, want)
		}
	})

var ledgerAgrees = newRule("ledger-agrees", Block,
	`Every fix, verification and decision that a run names is in the ledger, is about that finding, is not later than the run
	and still counts. The verifier is not the fixer, has the stated role, and verified that fix after it was made. No open
	finding is recorded as resolved. A rule_retired decision closes only a finding that is unseen since its check changed.
	Unproven if the run's scope_ref is in another store.`,
	func(p *pass, e *entry) {
		switch {
		case !e.ownStore():
			p.reportAs(Unproven, p.at("scope_ref.store"), "is %q, so rota's ledger cannot confirm this run's fixes and decisions",
				e.Run.Catalog.Store)
		case p.ledgerInvalid:
			p.decide(cannotTell)
		default:
			p.rowsAreInLedger(e)
			if e.evidence != nil {
				p.evidenceIsInLedger(e)
			}
		}
	})

func (p *pass) rowsAreInLedger(e *entry) {
	for row := range e.Run.Rows() {
		if row.FixRef == "" && row.DecisionRef == "" {
			continue
		}
		at := p.row(row.Class, row.Index)
		if row.Class == rules.DecidedSeen {
			p.usable(e, at.at("decision_ref"), rules.Decision, row.Fingerprint, row.DecisionRef)
			continue
		}
		fix := p.usable(e, at.at("fix_ref"), rules.Fix, row.Fingerprint, row.FixRef)
		// A reopening would have invalidated it, even in a run whose file is missing.
		last := e.fixedBefore(row.Fingerprint)
		if last != nil && fix != nil && rules.Names(last.Row.FixRef, fix.ID) && !p.verifiedAgain(e, last, row.Row) {
			p.report(at.at("fix_ref"), "names %s, which already closed this finding in %s; it needs a new fix", fix.ID, last.Review.RunID)
		}
		if row.Class == rules.Fixed {
			claim := rules.VerificationClaim{Fingerprint: row.Fingerprint, VerificationRef: row.VerificationRef, VerifiedBy: row.VerifiedBy}
			p.verifies(e, at, claim, fix)
		}
	}
}

// evidenceIsInLedger checks the claims that the run's rows do not repeat.
func (p *pass) evidenceIsInLedger(e *entry) {
	at, fixes := locationOf(e.evidenceFile), map[string]*rules.Line{}
	inRow := func(fingerprint string) rules.Row {
		if row, ok := e.rows[fingerprint]; ok {
			return *row.Row
		}
		return rules.Row{}
	}
	for i, claim := range e.evidence.Fixes {
		if inRow(claim.Fingerprint).FixRef != claim.FixRef {
			fixes[claim.Fingerprint] = p.usable(e, at.at("fixes[%d].fix_ref", i), rules.Fix, claim.Fingerprint, claim.FixRef)
		}
	}
	for i, claim := range e.evidence.Verifications {
		if claim.VerifiedBy.Independent() && inRow(claim.Fingerprint).VerificationRef != claim.VerificationRef {
			p.verifies(e, at.at("verifications[%d]", i), claim, fixes[claim.Fingerprint])
		}
	}
	for i, closure := range e.evidence.ClosedBefore {
		at := at.item("closed_before", i)
		if closure.Reason == rules.Resolved {
			if !e.mayBeResolved(closure.Fingerprint) {
				p.report(at.at("reason"), "is resolved, but no run found %q fixed"+restore, closure.Fingerprint)
			}
			continue
		}
		decision := p.History.ledger[closure.Fingerprint].Named(rules.Decision, closure.ClosedRef)
		if inRow(closure.Fingerprint).DecisionRef != closure.ClosedRef {
			decision = p.usable(e, at.at("closed_ref"), rules.Decision, closure.Fingerprint, closure.ClosedRef)
		}
		if decision != nil && decision.Reason.InEvidence() != closure.Reason {
			p.report(at.at("reason"), "is %s, but %s decided %s"+restore, closure.Reason, decision.ID, decision.Reason)
		}
		if decision != nil && decision.Reason == rules.RuleRetired {
			p.retiredRuleApplies(at, e, decision)
		}
	}
}

// usable returns the ledger line that a reference names, or reports why the run
// may not use it and returns nil.
func (p *pass) usable(e *entry, at location, typ rules.LineType, fingerprint, reference string) *rules.Line {
	t := e.ReviewedAt.UTC()
	switch line := p.History.ledger[fingerprint].Named(typ, reference); {
	case line == nil:
		p.report(at,
			"is %q, but the ledger has no such %s of %q; restore the ledger from git if it lost that line, or else restore the run",
			reference, typ, fingerprint)
	case line.At.UTC().After(t):
		p.report(at, "names %s, which was not recorded until %s, after this run"+restore, line.ID, line.At)
	case p.History.invalidated[line] != nil && typ == rules.Decision:
		p.report(at, "names %s, which ended when %s saw the finding again"+restore, line.ID, p.History.invalidated[line].RunID)
	case p.History.invalidated[line] != nil:
		p.report(at, "names %s, which was invalidated when %s reopened the finding; it needs a new fix and a new verification",
			line.ID, p.History.invalidated[line].RunID)
	case line.Lapsed(t):
		p.report(at, "names %s, which lapsed at %s; the finding is open again unless a person decides again", line.ID, line.Until)
	default:
		return line
	}
	return nil
}

// verifies checks a verification of a fix. The fix is nil if it is unknown.
func (p *pass) verifies(e *entry, row location, claim rules.VerificationClaim, fix *rules.Line) {
	at := row.at("verification_ref")
	switch line := p.usable(e, at, rules.Verification, claim.Fingerprint, claim.VerificationRef); {
	case line == nil:
	case line.Role.Verifier() != claim.VerifiedBy:
		p.report(row.at("verified_by"), "is %s, but %s was made by a %s"+restore, claim.VerifiedBy, line.ID, line.Role)
	case fix == nil:
	case line.Verifies(fix):
		if gap := e.Scope.missingRunSince(line.At); gap != nil && !gap.invalid {
			p.reportAs(Unproven, at, "names %s, which %s may have invalidated; add that run's file if you have it", line.ID, gap.RunID)
		}
	case line.Fix != fix.ID:
		p.report(at, "names %s, which verifies %q and not %s; have this fix verified", line.ID, line.Fix, fix.ID)
	case fix.RefusesVerifier(line.By) != "":
		p.report(at, "names %s, in which %q verifies their own fix (%s); have someone else verify it",
			line.ID, line.By, fix.RefusesVerifier(line.By))
	default:
		p.report(at, "names %s, which is earlier than the fix %s; have the fix verified again", line.ID, fix.ID)
	}
}

// This only warns, because a merge can add lines that are older than a run that never saw them.
var ledgerUsed = newRule("ledger-used", Warn,
	`A fix that was verified before a run is in that run's evidence, and no finding was
	closed with a ledger line that a later one had replaced.`,
	func(p *pass, e *entry) {
		if e.evidence == nil || !e.ownStore() {
			p.decide(cannotTell) // diff-recomputes or ledger-agrees has reported why.
			return
		}
		t, at := e.ReviewedAt.UTC(), locationOf(e.evidenceFile)
		// A line with the same time as the run may have been written just after it.
		before := func(fingerprint string) rules.Lines { return p.History.ledger[fingerprint].By(t.Add(-1)) }

		for _, open := range e.evidence.PreviousOpen {
			_, closed := e.closed[open.Fingerprint]
			_, unsettled := e.evidence.Unsettled[open.Fingerprint] // The run says why it does not trust the fix.
			if closed || unsettled || e.fixedBefore(open.Fingerprint) != nil {
				continue
			}
			lines := before(open.Fingerprint)
			fix, verification := lines.Fix(func(l *rules.Line) bool {
				return p.History.isInvalidated(l) || p.History.overturningJudgement(l.ID, t) != nil
			})
			switch used := e.verified[open.Fingerprint]; {
			case used == "" && verification != nil && usesLaterFix(e, p.History.ledger[open.Fingerprint].By(t), open.Fingerprint, fix):
			case used == "" && verification != nil && e.Scope.missingRunSince(verification.At) == nil:
				p.report(at.at("verifications"), "leaves out %s, which verified %s of %q; "+
					"make sure that runs read the whole ledger, or if a merge took one side, run rota repair",
					verification.ID, fix.ID, open.Fingerprint)
			case fix != nil && verification == nil:
				if old := lines.Named(rules.Verification, used); old != nil && !p.History.isInvalidated(old) && replaced(lines, old, fix) {
					p.report(at.at("verifications"), "uses %s, but %s is a later fix of %q; have that one verified",
						old.ID, fix.ID, open.Fingerprint)
				}
			}
		}
		for i, closure := range e.evidence.ClosedBefore {
			lines := before(closure.Fingerprint)
			last, used := lines.Decision(), lines.Named(rules.Decision, closure.ClosedRef)
			if used != nil && used != last && last.Type == rules.Decision && last.Lapsed(t) { // withdrawal-reopens has the rest.
				p.report(at.at("closed_before[%d]", i), "uses %s, but the later %s has lapsed; have a person decide again",
					used.ID, last.ID)
			}
		}
	})

// usesLaterFix reports whether a run's evidence names a fix that replaces an earlier
// one, and that has the same time as the run.
func usesLaterFix(e *entry, lines rules.Lines, fingerprint string, earlier *rules.Line) bool {
	return slices.ContainsFunc(e.evidence.Fixes, func(claim rules.FixClaim) bool {
		fix := lines.Named(rules.Fix, claim.FixRef)
		return claim.Fingerprint == fingerprint && fix != nil && fix.At.UTC().After(earlier.At.UTC())
	})
}

// replaced reports whether a verification is of a real fix other than the latest.
func replaced(lines rules.Lines, verification, latest *rules.Line) bool {
	fix := lines.Named(rules.Fix, verification.Fix)
	return fix != nil && fix != latest
}
