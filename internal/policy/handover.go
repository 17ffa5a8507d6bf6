package policy

import (
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// Covers reports whether a scope, which may be nil, runs a check on a finding's path. The division
// must be of the catalog alone, so that the audit gets the same answer from a run's pin.
func Covers(division *rules.Division, scope *rules.Scope, check, path string) bool {
	if scope == nil || !slices.Contains(scope.Checks, check) {
		return false
	}
	return path == "" || division.Selector(*scope) == "" || division.Holds(*scope, path)
}

// SameTool reports whether two versions of checks, such as "lint 1.2, config 81bd716b5b36",
// name one tool or have one configuration. Only then can the one miss what the other reported.
func SameTool(a, b string) bool {
	toolA, configA, _ := strings.Cut(a, ", config ")
	toolB, configB, _ := strings.Cut(b, ", config ")
	nameA, _, _ := strings.Cut(toolA, " ")
	nameB, _, _ := strings.Cut(toolB, " ")
	return nameA != "" && nameA == nameB || configA != "" && configA == configB
}
