package sample

import "github.com/rota/rota/rules"

// Withdraw records that a person takes a decision back.
func (w *Workspace) Withdraw(decision *rules.Line, note string) *rules.Line {
	return w.Record(rules.Line{
		Type: rules.Withdrawal, Fingerprint: decision.Fingerprint, By: "project owner", Decision: decision.ID, Note: note,
	})
}
