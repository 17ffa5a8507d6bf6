package rules_test

import (
	"testing"

	"github.com/rota/rota/rules"
)

// The pack's seven test cases, as far as they concern the rules.
func TestThePacksCases(t *testing.T) {
	blocked := func(a *rules.Approval, when string) rules.Refusal {
		_, refusal := rules.Choose(nil, 3, a, at(when).UTC())
		return refusal
	}
	gone, goneRow := sortWith(t, "open")
	down, _ := sortWith(t, "open", "down")
	decided, decidedRow := sortWith(t, "seen", "wont-fix")
	selfVerified, _ := sortWith(t, "open", "fix", "by-fixer")
	busy := rules.Pressure{Churn: 1e6, OpenHigh: 2}
	first := rank(rankedScope{"a", 14, 28, busy}, rankedScope{"b", 14, 28, busy}, rankedScope{"c", 14, 28, busy}, rankedScope{id: "docs", interval: 30, days: 61})[0]

	for id, holds := range map[string]bool{
		"CSR-NO-APPROVAL":   blocked(nil, "2026-10-23") == "approval_needed",
		"CSR-EXPIRED":       blocked(&rules.Approval{Decision: rules.Approved, Expires: at("2026-12-31")}, "2027-01-01") == "approval_expired",
		"CSR-GONE":          gone == "gone_unexplained" && gone.Open() && goneRow.ProposedVerb == "findings-to-fixes.reproduce",
		"CSR-CHECK-DOWN":    down == "not_checked" && down.Open(),
		"CSR-SELF-VERIFY":   rules.Line{By: "worker"}.RefusesVerifier("worker") == "distinct_reviewer_required" && selfVerified.Open(),
		"CSR-STARVED":       first == "docs",
		"CSR-WONT-FIX-SEEN": decided == "decided_seen" && decidedRow.ProposedVerb+decided.FollowUp() == "",
	} {
		if !holds {
			t.Error(id, "does not hold")
		}
	}
}
