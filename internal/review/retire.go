package review

import (
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const ruleNotRetired rules.Refusal = "rule_not_retired"

// requireRetired refuses to close a finding as [rules.RuleRetired], unless it is unseen since its check changed.
func requireRetired(h *audit.History, f *audit.Finding) error {
	var why string
	switch current := status.Of(h, f); {
	case current.Fixed():
		why = "%[2]s found %[1]s fixed already"
	case current.RuleStillApplies():
		why = "%[2]s found that %[1]s is suppressed or has moved, so its rule still applies; fix it, or close it for another reason"
	case f.CheckChangedIn() != nil:
		return nil
	case current.Class.Present() || current.Class == rules.DecidedSeen:
		why = "%[2]s still saw %[1]s; if its check has changed since, run its scope first"
	default:
		why = "the check of %s has not changed since it was last seen, as of %s; settle it, or close it for another reason"
	}
	return notApplicable{policy.Refuse(ruleNotRetired, why, f.ID, f.Last().Review.RunID)}
}
