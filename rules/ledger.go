package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Line of the ledger records a fix, a verification or a decision. Its type
// decides which fields are set.
type Line struct {
	ID          string   `json:"id,omitzero"`
	Type        LineType `json:"type"`
	Fingerprint string   `json:"fingerprint"`
	At          Time     `json:"at"`
	By          string   `json:"by"`
	Ref         string   `json:"ref,omitzero"`    // fix: the commit, or other words for it
	Fix         string   `json:"fix,omitzero"`    // verification: the fix's id
	Role        Role     `json:"role,omitzero"`   // verification
	Level       Level    `json:"level,omitzero"`  // verification; optional
	Reason      Reason   `json:"reason,omitzero"` // decision
	Note        string   `json:"note,omitzero"`   // decision
	Until       Time     `json:"until,omitzero"`  // decision; optional
}

// LineType says what a ledger line records.
type LineType string

// The types of ledger line.
const (
	Fix          LineType = "fix"
	Verification LineType = "verification"
	Decision     LineType = "decision"
)

// Role is what a verifier declared itself to be.
type Role string

// The roles of a verifier.
const (
	Worker Role = "worker"
	Person Role = "person"
)

// Verifier returns the role as a run's verified_by writes it.
func (r Role) Verifier() Verifier {
	if r == Person {
		return ByPerson
	}
	return ByDifferentWorker
}

var idPrefix = map[LineType]string{Fix: "FX-", Verification: "VF-", Decision: "DC-"}

// WantID returns the id that the rest of the line gives it.
func (l Line) WantID() string {
	l.ID = ""
	return idPrefix[l.Type] + Digest(l)[:10]
}

// Lapsed reports whether a decision's until has passed at t.
func (l Line) Lapsed(t time.Time) bool { return !l.Until.IsZero() && t.After(l.Until.End()) }

// RefusesVerifier says why name may not verify this fix.
func (l Line) RefusesVerifier(name string) Refusal {
	if strings.EqualFold(strings.TrimSpace(l.By), strings.TrimSpace(name)) {
		return DistinctReviewerRequired
	}
	return ""
}

// Verifies reports whether l is a verification that counts for the fix: of
// that fix, no earlier than it, and by someone else.
func (l Line) Verifies(fix *Line) bool {
	return l.Type == Verification && l.Fix == fix.ID && !l.At.UTC().Before(fix.At.UTC()) && fix.RefusesVerifier(l.By) == ""
}

// A Ledger holds the lines of each finding, by fingerprint.
type Ledger map[string]Lines

// Lines are one finding's ledger lines in order of time, then of id, so that of
// two that apply the later one wins.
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

func (ls Lines) last(fits func(*Line) bool) *Line {
	for _, line := range slices.Backward(ls) {
		if fits(line) {
			return line
		}
	}
	return nil
}

// Named returns the line of a type that a reference names, or nil.
func (ls Lines) Named(typ LineType, reference string) *Line {
	return ls.last(func(l *Line) bool { return l.Type == typ && Names(reference, l.ID) })
}

// Decision returns the winning decision, which may have lapsed, or nil.
func (ls Lines) Decision() *Line {
	return ls.last(func(l *Line) bool { return l.Type == Decision })
}

// Lapsed returns the decision that wins at t if it has lapsed by then, or nil.
func (ls Lines) Lapsed(t time.Time) *Line {
	if decision := ls.By(t).Decision(); decision != nil && decision.Lapsed(t) {
		return decision
	}
	return nil
}

// Fix returns the winning fix among those not spent, and the winning
// verification of it that is not spent either. Either may be nil.
func (ls Lines) Fix(spent func(*Line) bool) (fix, verification *Line) {
	if fix = ls.last(func(l *Line) bool { return l.Type == Fix && !spent(l) }); fix == nil {
		return nil, nil
	}
	return fix, ls.last(func(l *Line) bool { return l.Verifies(fix) && !spent(l) })
}

// InvalidatedWith returns the lines that count no more once the finding is seen again
// in spite of this fix: the fix, the fixes made before it, and their verifications.
func (ls Lines) InvalidatedWith(failed *Line) Lines {
	var spent Lines
	fixes := map[string]bool{}
	for _, line := range ls {
		if line.Type == Fix && (line.ID == failed.ID || line.At.UTC().Before(failed.At.UTC())) {
			fixes[line.ID] = true
		}
	}
	for _, line := range ls {
		if fixes[line.ID] || fixes[line.Fix] {
			spent = append(spent, line)
		}
	}
	return spent
}
