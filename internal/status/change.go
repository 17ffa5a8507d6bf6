package status

import (
	"slices"

	"github.com/rota/rota/rules"
)

// RiskReasons says why a change has its profile. The record of a micro change gives no reason, since nothing raised its risk.
func RiskReasons(risk rules.Risk) []string {
	if risk.Profile != rules.MicroRisk {
		return risk.Reasons
	}
	return slices.Concat([]string{"no risk rule rates its files medium or high", "it touches one scope at most"}, risk.Reasons)
}
