package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A SelfReview is what a change adds. It comes from running the checks of the scopes
// that the change touches, before and after it.
type SelfReview struct {
	Base    string           // the merge base
	Version revision.Version // of the whole folder, as it is on disk
	Branch  string           // or ""
	Paths   []string         // changed
	Scopes  []string         // touched

	Checks []Comparison
	Added  []AddedFinding
}

// A Comparison is how one check went, over all the touched scopes that have it.
type Comparison struct {
	Name    string
	Added   int
	Outputs []string // the digests of its reports
	Missed  string   // why it could not compare the two sides in full, or ""
	Manual  bool     // it has no command, so that is no error
}

// An AddedFinding is one that the change adds.
type AddedFinding struct {
	ScopeID, Fingerprint string
	track.Sighting
}

// Broken reports whether a check that has a command could not compare the sides.
func (s *SelfReview) Broken() bool {
	return slices.ContainsFunc(s.Checks, func(c Comparison) bool { return c.Missed != "" && !c.Manual })
}

// Reaches reports whether the change adds a finding of this severity, or a higher one.
func (s *SelfReview) Reaches(severity rules.Severity) bool {
	return slices.ContainsFunc(s.Added, func(f AddedFinding) bool { return f.Severity <= severity })
}

// Compare reviews all that differs from the merge base with ref, committed or not. The
// catalog and the config need not be the workspace's. The change is taken to add all
// that is in the reports, which are for checks that have no command.
func (r *Reviewer) Compare(
	ctx context.Context, ref string, catalog *rules.Catalog, config rules.Config, reports map[string][]byte,
) (*SelfReview, error) {
	defer r.Progress("")
	s, err := r.changeSince(ctx, ref)
	if err != nil {
		return nil, err
	}
	s.Scopes = catalog.Touched(config, s.Paths)
	// The change may have switched a rule off, which the working tree's Distrust tells.
	after, checks, err := observeAll(ctx, r.WorkingTree(reports), catalog, config, s.Scopes, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	// A check that finds nothing now has added nothing, whatever the base had.
	needsBase := func(name string) bool {
		_, supplied := reports[name]
		return !supplied && slices.ContainsFunc(after, func(o *Observation) bool { return len(o.result(name).Sightings) > 0 })
	}
	before, _, err := observeAll(ctx, r.Commit(s.Base), catalog, config, s.Scopes, needsBase)
	if err != nil {
		return nil, err
	}
	for _, c := range checks {
		if needsBase(c.Name) {
			s.compare(ctx, c, config, before, after)
		} else {
			s.compare(ctx, c, config, nil, after)
		}
	}
	s.nameAdded(r.Store.History)
	return s, context.Cause(ctx)
}

func (r *Reviewer) changeSince(ctx context.Context, ref string) (s *SelfReview, err error) {
	if r.Repo.Head == "" {
		return nil, errors.New("a change is measured from a commit, and git has none of this folder")
	}
	s = &SelfReview{Branch: r.Repo.Git.Branch(ctx)}
	if s.Base, err = r.Repo.Git.MergeBase(ctx, ref); err != nil {
		return nil, err
	}
	if s.Version, err = r.Repo.WholeVersion(ctx); err != nil {
		return nil, err
	}
	s.Paths, err = r.ChangedPaths(ctx, s.Base, s.Version)
	return s, err
}

// ChangedPaths returns those outside the workspace that differ between a commit and a version.
func (r *Reviewer) ChangedPaths(ctx context.Context, from string, to revision.Version) (paths []string, err error) {
	changes, err := r.Repo.Git.Changes(ctx, from, to.Tree())
	for _, change := range changes {
		if !r.Repo.InWorkspace(change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}

// observeAll observes some scopes with their wanted checks, and returns each of those once.
func observeAll(
	ctx context.Context, from Source, catalog *rules.Catalog, config rules.Config, scopeIDs []string, wanted func(check string) bool,
) (all []*Observation, distinct []*check.Check, err error) {
	for _, scope := range catalog.Scopes {
		if !slices.Contains(scopeIDs, scope.ID) {
			continue
		}
		checks, err := checksOf(scope, config)
		if err != nil {
			return nil, nil, err
		}
		checks = slices.DeleteFunc(checks, func(c *check.Check) bool { return !wanted(c.Name) })
		o, err := from(ctx, source.ScopeOf(scope, config), checks)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, o)
		for _, c := range checks {
			if !slices.ContainsFunc(distinct, func(other *check.Check) bool { return other.Name == c.Name }) {
				distinct = append(distinct, c)
			}
		}
	}
	return all, distinct, nil
}

// compare takes a check across all its scopes at once, so that a finding which moves
// from one to another is not added.
func (s *SelfReview) compare(ctx context.Context, c *check.Check, config rules.Config, before, after []*Observation) {
	comparison := Comparison{Name: c.Name, Manual: !c.Runnable()}
	var then, now []track.Sighting
	var scopeOf []string // of each sighting now
	for i, o := range slices.Concat(after, before) {
		if !slices.Contains(o.Scope.Checks, c.Name) {
			continue
		}
		result, where, deleted := o.result(c.Name), o.Scope.ID, false
		if i < len(after) {
			deleted = len(o.Repo.Files(source.ScopeOf(o.Scope, config))) == 0 // A change may delete a whole scope.
			comparison.Outputs = append(comparison.Outputs, result.Output)
			now = append(now, result.Sightings...)
			scopeOf = append(scopeOf, slices.Repeat([]string{o.Scope.ID}, len(result.Sightings))...)
		} else {
			where += " at the base"
			then = append(then, result.Sightings...)
		}
		if !result.Complete() && !deleted {
			comparison.Missed = cmp.Or(comparison.Missed, fmt.Sprintf("in %s, %s", where, result.Reason))
		}
	}
	for i, fingerprint := range track.Match("", track.Baseline("", then, s.Base), now, after[0].Repo.Differ(ctx, s.Version)) {
		// With no complete report of the base, only a file that the change touched is its doing.
		if fingerprint == "" && (comparison.Missed == "" || slices.Contains(s.Paths, now[i].Path)) {
			s.Added = append(s.Added, AddedFinding{ScopeID: scopeOf[i], Sighting: now[i]})
			comparison.Added++
		}
	}
	s.Checks = append(s.Checks, comparison)
}

// nameAdded gives each added finding the fingerprint that a run would give a new one.
func (s *SelfReview) nameAdded(h *audit.History) {
	namers := map[string]*track.Namer{}
	for i, f := range s.Added {
		if namers[f.ScopeID] == nil {
			scope := cmp.Or(h.Scope(f.ScopeID), new(audit.Scope))
			namers[f.ScopeID] = track.NewNamer(f.ScopeID, known(scope, scope.Findings()))
		}
		s.Added[i].Fingerprint = namers[f.ScopeID].Fingerprint(f.Sighting)
	}
}
