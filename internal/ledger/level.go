package ledger

import "github.com/rota/rota/rules"

// Reaching returns a verification that says how far its verifier got.
func Reaching(level rules.Level, verification *rules.Line) *rules.Line {
	line := *verification
	line.Level = level
	line.ID = line.WantID()
	return &line
}
