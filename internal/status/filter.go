package status

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Filter chooses findings. Within a list any value will do. An empty list
// matches all, except that no Classes means the open findings.
type Filter struct {
	Scopes  []string // ids
	Rules   []string // globs
	Paths   []string // selectors
	Classes []rules.Class
}

// Empty reports whether the filter names nothing.
func (filter Filter) Empty() bool {
	return len(filter.Scopes)+len(filter.Rules)+len(filter.Paths)+len(filter.Classes) == 0
}

func passes(values []string, fits func(string) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, fits)
}

// Apply returns the findings that pass, scope by scope. A retired scope's come
// only if it is named.
func (filter Filter) Apply(h *audit.History) (found []*audit.Finding) {
	for _, scope := range h.Scopes() {
		if !slices.Contains(filter.Scopes, scope.ID) && (len(filter.Scopes) > 0 || scope.Retired) {
			continue
		}
		for _, f := range scope.Findings() {
			current, d := Of(h, f), f.Last().Details
			ofRule := func(glob string) bool { return glob == d.Rule || doublestar.MatchUnvalidated(glob, d.Rule) }
			inPath := func(glob string) bool { return d.Path != "" && rules.Selects(glob, d.Path) }
			// An untraced finding is left to [Unlisted], or it would be counted twice.
			listed := len(filter.Classes) == 0 && current.Open() && current.State != Untraced
			if (listed || slices.Contains(filter.Classes, current.Class)) && passes(filter.Rules, ofRule) && passes(filter.Paths, inPath) {
				found = append(found, f)
			}
		}
	}
	return found
}

// Unlisted counts the open findings of scopes whose last run has no file to name them.
func Unlisted(h *audit.History) (n int) {
	for _, scope := range h.CatalogScopes() {
		n += scope.Open().Total() - len(scope.OpenFindings())
	}
	return n
}
