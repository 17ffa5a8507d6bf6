package rules

import (
	"cmp"
	"strings"
)

// An RecordHeader is how every record of someone's judgement begins. Each has a file of
// its own and a digest for an id, so that branches never conflict.
type RecordHeader struct {
	ID   string `json:"id,omitzero"`
	At   Time   `json:"at"`
	Turn int    `json:"turn,omitzero"` // orders the acts of one second
	By   string `json:"by"`
	Role Role   `json:"role"`
}

// Head returns the act itself, for the records that embed it.
func (a *RecordHeader) Head() *RecordHeader { return a }

// After reports whether a comes later than b.
func (a *RecordHeader) After(b *RecordHeader) bool { return CompareHeaders(a, b) > 0 }

// CompareHeaders orders acts, oldest first.
func CompareHeaders(a, b *RecordHeader) int {
	return cmp.Or(a.At.UTC().Compare(b.At.UTC()), cmp.Compare(a.Turn, b.Turn), strings.Compare(a.ID, b.ID))
}

// Record is any record that begins with a [RecordHeader].
type Record interface {
	Head() *RecordHeader
	// WantID returns the id that the rest of the record gives it.
	WantID() string
	// Folder returns where a workspace keeps records of its kind.
	Folder() string
}

// GovernanceRecords are the files of those records, by kind.
type GovernanceRecords struct {
	Packages        []File[ChangeSubmission]
	ChangeReviews   []File[ChangeReview]
	ChangeDecisions []File[ChangeDecision]
	Signoffs        []File[Signoff]
	Draws           []File[Draw]
	Assessments     []File[SampleJudgement]
	Resumes         []File[Resume]
	Incidents       []File[Incident]
	Postmortems     []File[Postmortem]
}

// digestID is the id of a record that has none yet.
func digestID(prefix string, record any) string { return prefix + Digest(record)[:10] }

// SameName reports whether two declared names are one, whatever their case.
func SameName(a, b string) bool { return foldName(a) == foldName(b) }

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// The refusals of change review, waivers, sampling and incidents.
const (
	CheckoutChanged      Refusal = "checkout_changed"
	SameReviewerRequired Refusal = "same_reviewer_required"
	BreakerTripped       Refusal = "circuit_breaker"
	ChangeTerminal       Refusal = "terminal"
	NothingToDecide      Refusal = "nothing_to_decide"
	WaiverTooLong        Refusal = "waiver_too_long"
	NotWaivable          Refusal = "not_waivable"
	GuardRequired        Refusal = "guard_required"
	VerifierSuspended    Refusal = "verifier_suspended"
)
