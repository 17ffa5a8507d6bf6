package rules

import (
	"cmp"
	"slices"
	"time"
)

// An Approval is a person's decision on the schedule.
type Approval struct {
	ID            string   `json:"approval_id"`
	PlanRef       string   `json:"plan_ref"`
	Decision      Verdict  `json:"decision"`
	Scopes        []string `json:"scope"`
	Allowance     string   `json:"allowance"`
	Changes       []string `json:"changes"`
	DecidedByRole string   `json:"decided_by_role"`
	DecidedAt     Time     `json:"decided_at"`
	Expires       Time     `json:"expires"`
}

// Verdict is what an approval decided.
type Verdict string

// The verdicts of an approval.
const (
	Approved            Verdict = "approved"
	ApprovedWithChanges Verdict = "approved_with_changes"
	Declined            Verdict = "declined"
)

// A Refusal is a code for why a rule does not allow something. The empty Refusal allows it.
type Refusal string

// The refusals of the rules.
const (
	ApprovalNeeded           Refusal = "approval_needed"
	ApprovalExpired          Refusal = "approval_expired"
	NewApprovalNeeded        Refusal = "new_approval_needed"
	DistinctReviewerRequired Refusal = "distinct_reviewer_required"
	PersonRequired           Refusal = "person_required"
	ClockBehind              Refusal = "clock_behind"
	LogNotEmpty              Refusal = "log_not_empty"

	CheckoutChanged      Refusal = "checkout_changed"
	SameReviewerRequired Refusal = "same_reviewer_required"
	BreakerTripped       Refusal = "circuit_breaker" // the change was sent back twice
	ChangeTerminal       Refusal = "terminal"
	NothingToDecide      Refusal = "nothing_to_decide"
	WaiverTooLong        Refusal = "waiver_too_long"
	NotWaivable          Refusal = "not_waivable"
	GuardRequired        Refusal = "guard_required"
	VerifierSuspended    Refusal = "verifier_suspended"
)

// CompareApprovals orders approvals by decision time, then by id (AP-9 before AP-10).
//
// Deprecated: For rota's own use.
func CompareApprovals(a, b *Approval) int {
	return cmp.Or(a.DecidedAt.UTC().Compare(b.DecidedAt.UTC()), CompareIDs(a.ID, b.ID))
}

// InForce returns the last approval decided by t, or nil. It may be a decline,
// or have expired; see [Approval.Refuses].
func InForce(approvals []*Approval, t time.Time) *Approval {
	var last *Approval
	for _, a := range approvals {
		if !a.DecidedAt.UTC().After(t) && (last == nil || CompareApprovals(a, last) > 0) {
			last = a
		}
	}
	return last
}

// Refuses says why a scheduled review is not allowed at t, or returns "". The approval may be nil.
func (a *Approval) Refuses(t time.Time) Refusal {
	switch {
	case a == nil || a.Decision == Declined || a.DecidedAt.UTC().After(t):
		return ApprovalNeeded
	case t.After(a.Expires.End()):
		return ApprovalExpired
	}
	return ""
}

// Covers reports whether a allows a scheduled review of the scope at t.
func (a *Approval) Covers(scopeID string, t time.Time) bool {
	return a.Refuses(t) == "" && slices.Contains(a.Scopes, scopeID)
}

// EndsSoon reports whether a has under 14 days left at t.
//
// Deprecated: For rota's own use.
func (a *Approval) EndsSoon(t time.Time) bool { return Days(t, a.Expires.End()) < 14 }

// PlanRef returns the plan_ref that ties an approval to exactly these versions.
func PlanRef(schedule *Schedule, catalog *Catalog) string {
	return "schedule " + Digest(schedule) + " catalog " + Digest(catalog)
}

// Outdated lists which of "schedule" and "catalog" differ from the digests in
// PlanRef, written "schedule DIGEST catalog DIGEST". A part that has no digest
// there is not compared. The schedule may be nil.
func (a *Approval) Outdated(schedule *Schedule, catalog *Catalog) []string {
	var changed []string
	var label string
	for word := range Words(a.PlanRef) {
		if IsDigest(word) && (label == "schedule" && word != Digest(schedule) || label == "catalog" && word != Digest(catalog)) {
			changed = append(changed, label)
		}
		label = word
	}
	return changed
}
