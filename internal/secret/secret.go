// Package secret says which findings are secrets. A tool's message about a secret may quote it, so
// rota records and shows only the rule and the place. The package touches nothing.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/rules"
)

// marked is what a preset says of its findings that are credentials.
type marked struct {
	All    bool     `yaml:"secret"`
	Rules  []string `yaml:"secret_rules"`
	Titles []string `yaml:"secret_titles"`
}

var byPreset = sync.OnceValue(func() (all map[string]marked) {
	if err := yaml.Unmarshal(presets.YAML, &all); err != nil {
		panic(err) // The file is embedded, and the tests read it.
	}
	return all
})

// Is reports whether a finding of the check with this name is a secret.
func Is(name string, check rules.CheckConfig, finding rules.Details) bool {
	preset := check.Use
	if len(check.Run) == 0 {
		preset = cmp.Or(preset, name)
	}
	// A rule is not a path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(flat(glob), flat(finding.Rule)) }
	startsTitle := func(start string) bool { return strings.HasPrefix(finding.Title, start) }
	own := byPreset()[preset]
	return check.Secret || own.All || slices.ContainsFunc(check.SecretRules, matches) ||
		slices.ContainsFunc(own.Rules, matches) || slices.ContainsFunc(own.Titles, startsTitle)
}

// Hide returns a finding without its message and other texts, and without any hash of its line.
func Hide(finding rules.Details) rules.Details {
	finding.Title, finding.Marks = "Possible secret; the message is not recorded", rules.Marks{Secret: true}
	return finding.WithTexts(rules.FindingTexts{})
}
