package status

import (
	"cmp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// None stands for the severity, the check or the owner of a finding that has none.
const None = "(none)"

// A Filter chooses findings. Within a list any value will do. An empty list
// matches all, except that no Classes means the open findings.
type Filter struct {
	Scopes     []string // ids
	Rules      []string // globs
	Paths      []string // selectors
	Classes    []rules.Class
	Severities []rules.Severity
	Checks     []string
	Owners     []string
	Late       bool // only those that are

	Decided    bool // no Classes means the findings that have a decision in force
	Codeowners owners.Codeowners
}

// Empty reports whether the filter names nothing.
func (filter Filter) Empty() bool {
	lists := len(filter.Scopes) + len(filter.Rules) + len(filter.Paths) + len(filter.Classes) +
		len(filter.Severities) + len(filter.Checks) + len(filter.Owners)
	return lists == 0 && !filter.Late
}

// Apply returns the findings that pass, scope by scope. A retired scope's come
// only if it is named.
func (filter Filter) Apply(h *audit.History) (found []*audit.Finding) {
	for _, scope := range h.Scopes() {
		if !slices.Contains(filter.Scopes, scope.ID) && (len(filter.Scopes) > 0 || scope.Retired) {
			continue
		}
		for _, f := range scope.Findings() {
			if filter.takesStatus(Of(h, f)) && filter.takesStep(f.Last()) && filter.takesOwners(h, f) {
				found = append(found, f)
			}
		}
	}
	return found
}

func (filter Filter) takesStatus(s Status) bool {
	switch {
	case filter.Late && !s.Late():
		return false
	case len(filter.Classes) > 0:
		return slices.Contains(filter.Classes, s.Class)
	case filter.Decided:
		return s.Decision() != nil
	}
	return s.Open() && s.State != Untraced // An untraced finding is left to [Unlisted], or it would be counted twice.
}

func (filter Filter) takesStep(step *audit.Step) bool {
	d := step.Details
	return passes(filter.Rules, func(glob string) bool { return glob == d.Rule || doublestar.MatchUnvalidated(glob, d.Rule) }) &&
		passes(filter.Paths, func(glob string) bool { return d.Path != "" && rules.Selects(glob, d.Path) }) &&
		passes(filter.Severities, func(severity rules.Severity) bool { return severity == cmp.Or(d.Severity, None) }) &&
		passes(filter.Checks, func(check string) bool { return check == cmp.Or(step.Check, None) })
}

func (filter Filter) takesOwners(h *audit.History, f *audit.Finding) bool {
	return passes(filter.Owners, func(typed string) bool {
		names := filter.Codeowners.Of(h, f)
		return typed == None && names == nil || slices.ContainsFunc(names, func(name string) bool { return owners.Same(name, typed) })
	})
}

func passes[T any](values []T, fits func(T) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, fits)
}
