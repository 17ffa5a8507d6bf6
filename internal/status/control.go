package status

import (
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A ControlState is what the last proof shows of a standard's control.
type ControlState int

// The states of a control, the worst first.
const (
	ControlFails     ControlState = iota // its check gave the wrong result on a fixture
	ControlUntried                       // the last proof did not have it, or had it with another check
	ControlUntriable                     // it has no check, or none with a command that a scope runs
	ControlHolds
)

// OfControl returns the state of one of the controls of [audit.History.CurrentProof].
func OfControl(h *audit.History, control rules.StandardProof) ControlState {
	switch was := h.LastProof().Standard(control.ID); {
	case control.Holds():
		return ControlHolds
	case len(control.Trials) > 0:
		return ControlFails
	case control.Check != "" && (was == nil || was.Check != control.Check):
		return ControlUntried
	}
	return ControlUntriable
}
