package policy

import (
	"fmt"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

// Ratchets returns the ways in which a proof is weaker than the last, which may be nil.
// Any of them keeps it from being saved. A proof that a person loosened has none.
func Ratchets(proof, last *rules.Proof) []rules.RatchetViolation {
	if proof.Loosened != "" {
		return nil
	}
	return proof.RatchetViolations(last)
}

// ToolsPresent refuses a proof with a feature whose tool is not installed, unless triage
// expects that. Its gaps would be the machine's fault, and not the product's.
func ToolsPresent(proof *rules.Proof) error {
	for _, f := range proof.Features {
		if n := len(f.Attempts); n > 0 && f.Attempts[n-1].Ending == rules.ToolMissing && !f.Attempts[n-1].Allows(rules.Skip) {
			return fmt.Errorf("%s could not be tried: %s", escape.Line(f.ID), escape.Line(f.Evidence))
		}
	}
	return nil
}
