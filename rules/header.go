package rules

import (
	"cmp"
	"strings"
)

// A RecordHeader starts every record of a change, a sign-off, a sample or an incident.
// Each has its own file and a digest as its id, so that branches never conflict.
type RecordHeader struct {
	ID   string `json:"id,omitzero"`
	At   Time   `json:"at"`
	Turn int    `json:"turn,omitzero"` // orders the records made in the same second
	By   string `json:"by"`
	Role Role   `json:"role"`
}

// Head returns the header, for the records that embed it.
func (a *RecordHeader) Head() *RecordHeader { return a }

// After reports whether a comes later than b.
func (a *RecordHeader) After(b *RecordHeader) bool { return CompareHeaders(a, b) > 0 }

// CompareHeaders orders records, oldest first.
//
// Deprecated: For rota's own use.
func CompareHeaders(a, b *RecordHeader) int {
	return cmp.Or(a.At.UTC().Compare(b.At.UTC()), cmp.Compare(a.Turn, b.Turn), strings.Compare(a.ID, b.ID))
}

// Record is any record that begins with a [RecordHeader].
type Record interface {
	Head() *RecordHeader
	// WantID computes the id that the record should have, from its other fields.
	WantID() string
	// Folder returns where a workspace keeps records of its kind.
	Folder() string
}

// GovernanceRecords holds the files of every kind of [Record].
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

// digestID computes a record's id from all its other fields.
func digestID[T any](prefix string, record T) string {
	any(&record).(Record).Head().ID = ""
	return prefix + Digest(record)[:10]
}

// SameName reports whether two names are equal, ignoring case and surrounding spaces.
//
// Deprecated: For rota's own use.
func SameName(a, b string) bool { return foldName(a) == foldName(b) }

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
