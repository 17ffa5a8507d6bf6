package review

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules/audit"
)

// ErrNoFinding is wrapped by the error of [Find] for a name that matches nothing.
var ErrNoFinding = errors.New("no finding")

// Find returns the findings that have these names: ids, prefixes of only one id,
// or fingerprints. Each comes once.
func Find(h *audit.History, names []string) (found []*audit.Finding, err error) {
	have := map[string]bool{}
	for _, name := range names {
		f, err := find(h, name)
		if err != nil {
			return nil, err
		}
		if !have[f.ID] {
			found, have[f.ID] = append(found, f), true
		}
	}
	return found, nil
}

func find(h *audit.History, name string) (*audit.Finding, error) {
	digits := strings.TrimPrefix(strings.ToLower(name), "f-")
	for _, matches := range []func(*audit.Finding) bool{
		func(f *audit.Finding) bool { return f.Fingerprint == name },
		func(f *audit.Finding) bool {
			return strings.HasSuffix(f.Fingerprint, name) && f.Fingerprint == track.Scoped(f.Scope.ID, name)
		},
		func(f *audit.Finding) bool { return digits != "" && strings.HasPrefix(f.ID[len("F-"):], digits) },
	} {
		var found *audit.Finding
		for _, f := range h.Findings() {
			switch {
			case !matches(f):
			case found != nil && found.ID != f.ID:
				return nil, fmt.Errorf("%q matches more than one finding, such as %s and %s; give more of the id", name, found.ID, f.ID)
			case found == nil || status.Of(h, f).Counted(): // Several scopes may report one fingerprint.
				found = f
			}
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("%w is named %q; rota show lists the open ones", ErrNoFinding, name)
}

// A Selection is the findings that are named, or else those that pass the filter.
type Selection struct {
	Names []string
	status.Filter
}

// Findings returns them.
func (s Selection) Findings(h *audit.History) ([]*audit.Finding, error) {
	if len(s.Names) > 0 {
		return Find(h, s.Names)
	}
	if _, err := KnownScopes(h.Scopes(), s.Scopes); err != nil {
		return nil, err
	}
	if s.Late && len(h.Config().Deadlines) == 0 {
		return nil, errors.New("no finding can be late, since rota.yaml has no deadlines; add some, such as deadlines: {P0: 7, P1: 30}")
	}
	for _, check := range s.Checks {
		if known := KnownChecks(h); check != status.None && !slices.Contains(known, check) {
			return nil, fmt.Errorf("no scope has a check %q; %s", check, phrase.Instead(check, known))
		}
	}
	for _, owner := range s.Owners {
		switch known := KnownOwners(h, s.Codeowners); {
		case owner == status.None, slices.ContainsFunc(known, func(name string) bool { return owners.Same(name, owner) }):
		case len(known) == 0:
			return nil, fmt.Errorf("no owner is named %q; there is none in CODEOWNERS, nor under scopes in rota.yaml", owner)
		default:
			return nil, fmt.Errorf("no owner is named %q; %s", owner, phrase.Instead(owner, known))
		}
	}
	return s.Apply(h), nil
}

// KnownChecks returns the checks of the catalog, and any others that findings still have, sorted.
func KnownChecks(h *audit.History) []string {
	names := map[string]bool{}
	for _, scope := range h.Scopes() {
		for _, check := range scope.Checks {
			names[check] = true
		}
	}
	for _, f := range h.Findings() {
		names[f.Last().Check] = true
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

// KnownOwners returns the owners in CODEOWNERS and in rota.yaml, sorted.
func KnownOwners(h *audit.History, codeowners owners.Codeowners) []string {
	names := slices.Clone(codeowners.Names)
	for _, scope := range h.Config().Scopes {
		if scope.Owner != "" {
			names = append(names, scope.Owner)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ScopeIDs returns the ids of scopes.
func ScopeIDs(scopes []*audit.Scope) (ids []string) {
	for _, scope := range scopes {
		ids = append(ids, scope.ID)
	}
	return ids
}

// KnownScopes returns the ids, each once, or an error for one that is not among the scopes.
func KnownScopes(scopes []*audit.Scope, ids []string) ([]string, error) {
	known := ScopeIDs(scopes)
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return nil, fmt.Errorf("the catalog has no scope %q; %s", id, phrase.Instead(id, known))
		}
	}
	return Distinct(ids), nil
}
