package sample

import (
	"time"

	"github.com/rota/rota/rules"
)

// Record gives a line its time and its id, and adds it to the ledger.
func (w *Workspace) Record(line rules.Line) *rules.Line {
	w.Now = w.Now.Add(time.Second)
	if line.At.IsZero() {
		line.At = rules.At(w.Now)
	}
	line.ID = line.WantID()
	w.Ledger, w.lines[line.Fingerprint] = append(w.Ledger, &line), append(w.lines[line.Fingerprint], &line)
	return &line
}

// Fix records a fix.
func (w *Workspace) Fix(fingerprint string) *rules.Line {
	commit := rules.Digest([]string{fingerprint, w.Now.String()})[:9]
	return w.Record(rules.Line{Type: rules.Fix, Fingerprint: fingerprint, By: "fix worker", Ref: "commit " + commit})
}

// Verify records someone else's verification of a fix.
func (w *Workspace) Verify(fix *rules.Line, role rules.Role) *rules.Line {
	by := map[rules.Role]string{rules.Worker: "recheck worker", rules.Person: "scope owner"}[role]
	return w.Record(rules.Line{Type: rules.Verification, Fingerprint: fix.Fingerprint, By: by, Fix: fix.ID, Role: role})
}

// Close records a decision that holds for some days, or for good if they are 0.
func (w *Workspace) Close(fingerprint string, reason rules.Reason, note string, days int) *rules.Line {
	line := rules.Line{Type: rules.Decision, Fingerprint: fingerprint, By: "project owner", Reason: reason, Note: note}
	if days > 0 {
		line.Until = rules.LastDays(1, w.Now.AddDate(0, 0, days)).To
	}
	return w.Record(line)
}
