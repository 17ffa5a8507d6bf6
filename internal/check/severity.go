package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/rules"
)

// A severityTable gives rules their severity, by globs.
type severityTable struct {
	globs  []string // most specific first
	byGlob map[string]rules.Severity
}

func newSeverityTable(byGlob map[string]rules.Severity) severityTable {
	globs := slices.SortedFunc(maps.Keys(byGlob), func(a, b string) int {
		return cmp.Or(len(strings.ReplaceAll(b, "*", ""))-len(strings.ReplaceAll(a, "*", "")), len(a)-len(b), cmp.Compare(a, b))
	})
	return severityTable{globs, byGlob}
}

// of returns a rule's severity, or "".
func (t severityTable) of(rule string) rules.Severity {
	// A rule is not a path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	for _, glob := range t.globs {
		if doublestar.MatchUnvalidated(flat(glob), flat(rule)) || doublestar.MatchUnvalidated(flat(glob), flat(afterLastDot(rule))) {
			return t.byGlob[glob]
		}
	}
	return ""
}

// severity returns what rota.yaml gives a rule, or else what the preset does, or "".
func (col *collector) severity(rule string) rules.Severity {
	known, ok := col.severities[rule]
	if !ok {
		known = cmp.Or(col.check.severities.of(rule), col.check.defaultSeverities.of(rule))
		col.severities[rule] = known
	}
	return known
}
