package prove

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const (
	missesNegative = "check-misses-negative"
	flagsPositive  = "check-flags-positive"
)

// problemsOf returns the fixtures that came out wrong and the ratchets that are violated,
// each at its line in the records.
func problemsOf(records *rules.Records, proof *rules.Proof, violations []rules.RatchetViolation) (problems []audit.Problem) {
	add := func(rule, file, field, format string, args ...any) {
		line := records.Locate(file, []string{field})[0]
		message := fmt.Sprintf(format, args...)
		problems = append(problems, audit.Problem{Rule: rule, Severity: audit.Block, File: file, Line: line, Message: message})
	}
	for i, row := range proof.Standards {
		for _, t := range row.Trials {
			switch file, field := records.Standards.Path, fmt.Sprintf("rules[%d]", i); {
			case t.Holds():
			case t.Kind == rules.Negative:
				add(missesNegative, file, field, "%s does not report %s of %s, put at %s in %s; fix its config there, or the fixture",
					row.Check, t.Fixture, row.ID, t.At, t.Scope)
			default:
				add(flagsPositive, file, field, "%s reports %s of %s in %s (%s); fix the check, or the fixture",
					row.Check, t.Fixture, row.ID, t.Scope, t.Evidence)
			}
		}
	}
	file := cmp.Or(records.Features.Path, "features.yaml")
	for _, v := range violations {
		field := "features"
		if i := slices.IndexFunc(proof.Features, func(f rules.FeatureProof) bool { return f.ID == v.Feature }); i >= 0 {
			field = fmt.Sprintf("features[%d].baselines.%s", i, v.Baseline)
		}
		add(v.Ratchet, file, field, "%s; fix that, or have a person accept it with --save --loosen NOTE", v.Why)
	}
	return problems
}
