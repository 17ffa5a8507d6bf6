package policy

import (
	"fmt"

	"github.com/rota/rota/rules"
)

// Postmortem says whether next may close an incident. Last is the postmortem that
// closed it before, or nil. IsGuard knows the standards and the caught mutants.
func Postmortem(incident *rules.Incident, last, next *rules.Postmortem, isGuard func(name string) bool) error {
	sameGuard := last != nil && next.Guard != "" && next.Guard == last.Guard
	nothingLost := last != nil && next.Guard == "" && (last.Guard == "" || isGuard(last.Guard))
	switch {
	case sameGuard, nothingLost:
		return fmt.Errorf("%s is closed already; only another guard can follow", incident.ID)
	case !next.Closes(incident.Level):
		return Refuse(rules.GuardRequired, "an S1 needs --guard, naming a caught mutant or a standard, or else --no-guard NOTE")
	case next.Guard != "" && !isGuard(next.Guard):
		const why = "%q is not a standard, nor a mutant that the last proof caught; add it, and run rota prove --save"
		return Refuse(rules.GuardRequired, why, next.Guard)
	}
	return nil
}
