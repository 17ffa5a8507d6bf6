// Package secret says which findings are secrets. A tool's message about a secret may quote it, so
// rota records and shows only the rule and the place. The package touches nothing.
package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/rules"
)

// presetRules are the rules of each preset that report credentials. They are not in presets.yaml,
// because the audit needs them, and it cannot import the package that runs tools.
var presetRules = map[string][]string{
	"ruff":   {"S105", "S106", "S107"},
	"gosec":  {"G101"},
	"eslint": {"no-secrets/*", "sonarjs/no-hardcoded-passwords", "sonarjs/no-hardcoded-secrets", "sonarjs/no-hardcoded-credentials"},
}

// Is reports whether a finding of the check with this name is a secret.
func Is(name string, check rules.CheckConfig, finding rules.Details) bool {
	preset := check.Use
	if len(check.Run) == 0 {
		preset = cmp.Or(preset, name)
	}
	// golangci-lint gives the linter as the rule, and starts the message with the linter's own rule.
	if preset == "golangci-lint" && finding.Rule == "gosec" && strings.HasPrefix(finding.Title, "G101") {
		return true
	}
	// A rule is not a path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(flat(glob), flat(finding.Rule)) }
	return check.Secret || slices.ContainsFunc(check.SecretRules, matches) || slices.ContainsFunc(presetRules[preset], matches)
}

// Hide returns a finding without its message, and without any hash of its line.
func Hide(finding rules.Details) rules.Details {
	finding.Title, finding.Marks = "Possible secret; the message is not recorded", rules.Marks{Secret: true}
	return finding
}
