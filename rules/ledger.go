package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Line of the ledger records a fix, a verification, a decision or its withdrawal.
// Its type decides which fields are set.
type Line struct {
	ID          string   `json:"id,omitzero"`
	Type        LineType `json:"type"`
	Fingerprint string   `json:"fingerprint"`
	At          Time     `json:"at"`
	By          string   `json:"by"`
	Ref         string   `json:"ref,omitzero"`      // fix: the commit, or other words for it
	Fix         string   `json:"fix,omitzero"`      // verification: the fix's id
	Role        Role     `json:"role,omitzero"`     // verification
	Level       Level    `json:"level,omitzero"`    // verification; optional
	Reason      Reason   `json:"reason,omitzero"`   // decision
	Note        string   `json:"note,omitzero"`     // decision, withdrawal
	Until       Time     `json:"until,omitzero"`    // decision; optional
	Decision    string   `json:"decision,omitzero"` // withdrawal: the decision's id
}

// LineType says what a ledger line records.
type LineType string

// The types of ledger line.
const (
	Fix          LineType = "fix"
	Verification LineType = "verification"
	Decision     LineType = "decision"
	Withdrawal   LineType = "withdrawal"
)

// Role is what a verifier declared itself to be.
type Role string

// The roles of a verifier.
const (
	Worker Role = "worker"
	Person Role = "person"
)

// Verifier returns the role as a run's verified_by writes it.
//
// Deprecated: For rota's own use.
func (r Role) Verifier() Verifier {
	if r == Person {
		return ByPerson
	}
	return ByDifferentWorker
}

var idPrefix = map[LineType]string{Fix: "FX-", Verification: "VF-", Decision: "DC-", Withdrawal: "WD-"}

// WantID computes the id that the line should have, from its other fields.
func (l Line) WantID() string {
	l.ID = ""
	return idPrefix[l.Type] + Digest(l)[:10]
}

// Lapsed reports whether a decision has expired at t. A withdrawal counts as a decision
// that has expired when it is written: it replaces the one before, and closes nothing.
func (l Line) Lapsed(t time.Time) bool {
	return l.Type == Withdrawal || !l.Until.IsZero() && t.After(l.Until.End())
}

// End returns when a decision expires, or when a withdrawal was made. It is zero for a line that has no end.
func (l Line) End() time.Time {
	if l.Type == Withdrawal {
		return l.At.UTC()
	}
	return l.Until.End()
}

// RefusesVerifier says why name may not verify this fix.
func (l Line) RefusesVerifier(name string) Refusal {
	if strings.EqualFold(strings.TrimSpace(l.By), strings.TrimSpace(name)) {
		return DistinctReviewerRequired
	}
	return ""
}

// Verifies reports whether l is a valid verification of the fix: it names that
// fix, is not earlier, and is by someone else.
func (l Line) Verifies(fix *Line) bool {
	return l.Type == Verification && l.Fix == fix.ID && !l.At.UTC().Before(fix.At.UTC()) && fix.RefusesVerifier(l.By) == ""
}

// A Ledger holds the fixes, verifications and decisions of each finding, by fingerprint.
type Ledger map[string]Lines

// Lines are one finding's ledger lines, ordered by time and then by id. If two
// apply, the later one wins.
type Lines []*Line

// NewLedger indexes lines that come in any order. Exact repeats count once.
func NewLedger(lines []*Line) Ledger {
	ledger := Ledger{}
	for _, line := range lines {
		ledger[line.Fingerprint] = append(ledger[line.Fingerprint], line)
	}
	for fingerprint, own := range ledger {
		slices.SortStableFunc(own, func(a, b *Line) int {
			return cmp.Or(a.At.UTC().Compare(b.At.UTC()), strings.Compare(a.ID, b.ID))
		})
		ledger[fingerprint] = slices.CompactFunc(own, func(a, b *Line) bool { return *a == *b })
	}
	return ledger
}

// By returns the lines written by t.
func (ls Lines) By(t time.Time) Lines {
	for len(ls) > 0 && ls[len(ls)-1].At.UTC().After(t) {
		ls = ls[:len(ls)-1]
	}
	return ls
}

// findLast returns the last item that matches, or nil.
func findLast[T any](list []*T, matches func(*T) bool) *T {
	for _, item := range slices.Backward(list) {
		if matches(item) {
			return item
		}
	}
	return nil
}

// Named returns the line of a type that a reference names, or nil.
func (ls Lines) Named(typ LineType, reference string) *Line {
	return findLast(ls, func(l *Line) bool { return l.Type == typ && Names(reference, l.ID) })
}

// Decision returns the latest decision, which may have lapsed, or nil. If it was withdrawn, it returns the withdrawal.
func (ls Lines) Decision() *Line {
	return findLast(ls, func(l *Line) bool { return l.Type == Decision || l.Type == Withdrawal })
}

// Lapsed returns the latest decision as of t if it has expired by then, or its withdrawal, or nil.
func (ls Lines) Lapsed(t time.Time) *Line {
	if decision := ls.By(t).Decision(); decision != nil && decision.Lapsed(t) {
		return decision
	}
	return nil
}

// Fix returns the latest fix that is not invalidated, and its latest verification
// that is not invalidated. Either may be nil.
//
// Deprecated: For rota's own use.
func (ls Lines) Fix(invalidated func(*Line) bool) (fix, verification *Line) {
	fix = findLast(ls, func(l *Line) bool { return l.Type == Fix && !invalidated(l) })
	if fix == nil {
		return nil, nil
	}
	return fix, findLast(ls, func(l *Line) bool { return l.Verifies(fix) && !invalidated(l) })
}

// InvalidatedWith returns the lines that stop counting when the finding comes back
// after this fix: the fix, earlier fixes, and their verifications.
//
// Deprecated: For rota's own use.
func (ls Lines) InvalidatedWith(failed *Line) Lines {
	var invalidated Lines
	fixes := map[string]bool{}
	for _, line := range ls {
		if line.Type == Fix && (line.ID == failed.ID || line.At.UTC().Before(failed.At.UTC())) {
			fixes[line.ID] = true
		}
	}
	for _, line := range ls {
		if fixes[line.ID] || fixes[line.Fix] {
			invalidated = append(invalidated, line)
		}
	}
	return invalidated
}

// Level says how far a verifier got. Zero means not stated. It does not affect a finding's class.
type Level int

// The levels of a verification, each further than the last.
const (
	Asserted Level = iota + 1
	PointedAtLine
	Traced
	RanCode
	Reproduced
)

// Words says what the verifier did, or returns "".
//
// Deprecated: For rota's own use.
func (l Level) Words() string {
	return map[Level]string{
		Asserted: "asserted it", PointedAtLine: "pointed at a line", Traced: "traced it",
		RanCode: "ran code", Reproduced: "reproduced it in the running product",
	}[l]
}
