package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// ErrNoFinding is wrapped by the error of [Find] for a name that fits nothing.
var ErrNoFinding = errors.New("no finding")

// Find returns the findings that have these names: ids, prefixes of only one id,
// or fingerprints. Each comes once.
func Find(h *audit.History, names []string) (found []*audit.Finding, err error) {
	have := map[string]bool{}
	for _, name := range names {
		f, err := find(h.Findings(), name)
		if err != nil {
			return nil, err
		}
		if !have[f.ID] {
			found, have[f.ID] = append(found, f), true
		}
	}
	return found, nil
}

func find(all []*audit.Finding, name string) (*audit.Finding, error) {
	digits := strings.TrimPrefix(strings.ToLower(name), "f-")
	for _, fits := range []func(*audit.Finding) bool{
		func(f *audit.Finding) bool { return f.Fingerprint == name },
		func(f *audit.Finding) bool {
			return strings.HasSuffix(f.Fingerprint, name) && f.Fingerprint == track.Scoped(f.Scope.ID, name)
		},
		func(f *audit.Finding) bool { return digits != "" && strings.HasPrefix(f.ID[len("F-"):], digits) },
	} {
		var found *audit.Finding
		for _, f := range all {
			switch {
			case !fits(f):
			case found != nil && found.ID != f.ID:
				return nil, fmt.Errorf("%q fits more than one finding, such as %s and %s; give more of the id", name, found.ID, f.ID)
			case found == nil || f.Open(): // Several scopes may report one fingerprint.
				found = f
			}
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("%w is named %q; rota show lists the open ones", ErrNoFinding, name)
}

// A Filter chooses findings. Within a list any value will do, and an empty list
// lets all through, but for Classes, which then means the open findings.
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

// Apply returns the findings that pass, scope by scope. A retired scope's come
// only if it is named.
func (filter Filter) Apply(h *audit.History) (found []*audit.Finding) {
	for _, scope := range h.Scopes() {
		if !slices.Contains(filter.Scopes, scope.ID) && (len(filter.Scopes) > 0 || scope.Retired) {
			continue
		}
		for _, f := range scope.Findings() {
			last := f.Last()
			ofRule := func(glob string) bool {
				return glob == last.Details.Rule || doublestar.MatchUnvalidated(glob, last.Details.Rule)
			}
			inPath := func(glob string) bool { return last.Details.Path != "" && rules.Selects(glob, last.Details.Path) }
			ofClass := slices.Contains(filter.Classes, last.Class) || len(filter.Classes) == 0 && (f.Open() || h.OpenAgain(f))
			if ofClass && passes(filter.Rules, ofRule) && passes(filter.Paths, inPath) {
				found = append(found, f)
			}
		}
	}
	return found
}

func passes(values []string, fits func(string) bool) bool {
	return len(values) == 0 || slices.ContainsFunc(values, fits)
}
