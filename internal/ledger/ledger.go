// Package ledger finds the findings that a command names, and makes the ledger
// lines that fix, verify and close them.
package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Standing returns the fix that a finding's next run would use, and the
// verification of it. Either may be nil. Later lines are not in the history yet.
func Standing(h *audit.History, fingerprint string, later ...*rules.Line) (fix, verification *rules.Line) {
	return slices.Concat(h.Ledger(fingerprint), later).Fix(func(line *rules.Line) bool { return h.InvalidatedBy(line) != nil || h.OverturnedBy(line) != nil })
}

// NewLine completes a line for a finding. Within one second the higher id would
// win, so a line that replaces another of that second is dated the next.
func NewLine(tx *store.Tx, fingerprint string, line rules.Line) *rules.Line {
	at := tx.Now
	if line.At.UTC().After(at) {
		at = line.At.UTC()
	}
	for _, earlier := range tx.History.Ledger(fingerprint) {
		if earlier.Type == line.Type && earlier.Fix == line.Fix && !earlier.At.UTC().Before(at) {
			at = earlier.At.UTC().Add(time.Second)
		}
	}
	line.Fingerprint, line.At = fingerprint, store.Stamp(at)
	line.ID = line.WantID()
	return &line
}

// Verification returns a line that verifies a fix, and is no earlier than it.
func Verification(tx *store.Tx, fix *rules.Line, by string, role rules.Role) *rules.Line {
	return NewLine(tx, fix.Fingerprint, rules.Line{Type: rules.Verification, At: fix.At, By: by, Role: role, Fix: fix.ID})
}

// Fixed reports whether a run found a finding fixed, and nobody has overturned that.
func Fixed(h *audit.History, f *audit.Finding) bool {
	return f.Last().Class == rules.Fixed && h.Overturned(f) == nil
}

// Defective returns an assessment that overturned a fix with this ref, or nil.
func Defective(h *audit.History, fingerprint, ref string) *rules.SampleJudgement {
	lines := h.Ledger(fingerprint)
	for _, line := range lines {
		if a := h.OverturnedBy(line); a != nil && cmp.Or(lines.FixVerifiedBy(line), line).Ref == ref {
			return a
		}
	}
	return nil
}

// Trusts blocks a worker whom sampling has suspended.
func Trusts(h *audit.History, worker string, now time.Time) error {
	if !h.Sampling().Suspended(worker, now) {
		return nil
	}
	return store.Block(rules.VerifierSuspended, "too many of the sampled verifications by %q were wrong; a person lifts this with rota sample resume %s", worker, escape.Word(worker))
}
