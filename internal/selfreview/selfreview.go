// Package selfreview finds what a change adds: it runs the checks of the scopes
// that the change touches on both of its sides, and matches the two.
package selfreview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rota/rota/internal/check"
	loop "github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Review is what the checks make of a change.
type Review struct {
	Base    string           // the merge base
	Version revision.Version // of the whole folder, as it is on disk
	Branch  string           // or ""
	Paths   []string         // changed
	Scopes  []string         // touched

	Checks []Check
	Added  []Finding
}

// A Check is how one check fared, over all the touched scopes that have it.
type Check struct {
	Name     string
	Added    int
	Outputs  []string // the digests of its reports
	Missed   string   // why it could not compare the two sides in full, or ""
	Manual   bool     // it has no command, so that is no fault
	Supplied bool     // someone gave its report, all of which the change is taken to add
}

// A Finding is one that the change adds.
type Finding struct {
	ScopeID, Fingerprint string
	track.Sighting
}

// Broken reports whether a check that has a command could not compare the sides.
func (r *Review) Broken() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Missed != "" && !c.Manual })
}

// Reaches reports whether the change adds a finding of this severity, or a graver one.
func (r *Review) Reaches(severity rules.Severity) bool {
	return slices.ContainsFunc(r.Added, func(f Finding) bool { return f.Severity <= severity })
}

// Run reviews all that differs from the merge base with ref, committed or not.
func Run(ctx context.Context, l *loop.Loop, ref string) (*Review, error) {
	return RunUnder(ctx, l, ref, l.Store.History.Catalog(), l.Store.History.Config())
}

// RunUnder is [Run] with a catalog and a rota.yaml that need not be the workspace's.
func RunUnder(ctx context.Context, l *loop.Loop, ref string, catalog *rules.Catalog, config rules.Config) (*Review, error) {
	r, err := changeSince(ctx, l, ref)
	if err != nil {
		return nil, err
	}
	r.Scopes = catalog.Touched(config, r.Paths)

	// A check is compared across all its scopes at once, so that a finding which
	// moves from one to another is not added.
	var checks []*check.Check
	scopesOf := map[string][]source.Scope{}
	for _, scope := range catalog.Scopes {
		for i, name := range scope.Checks {
			if !slices.Contains(r.Scopes, scope.ID) || slices.Contains(scope.Checks[:i], name) {
				continue
			}
			if scopesOf[name] == nil {
				c, err := check.Resolve(name, config)
				if err != nil {
					return nil, err
				}
				checks = append(checks, c)
			}
			scopesOf[name] = append(scopesOf[name], source.ScopeOf(scope, config))
		}
	}
	for _, c := range checks {
		r.compare(ctx, l, c, scopesOf[c.Name])
	}
	r.name(l)
	return r, context.Cause(ctx)
}

func changeSince(ctx context.Context, l *loop.Loop, ref string) (r *Review, err error) {
	if l.Head == "" {
		return nil, errors.New("a change is measured from a commit, and git has none of this folder")
	}
	r = &Review{Branch: l.Repo.Branch(ctx)}
	if r.Base, err = l.Repo.MergeBase(ctx, ref); err != nil {
		return nil, err
	}
	if r.Version, err = l.WholeVersion(ctx); err != nil {
		return nil, err
	}
	changes, err := l.Repo.Changes(ctx, r.Base, r.Version.Tree())
	for _, change := range changes {
		if !l.InWorkspace(change.Path) {
			r.Paths = append(r.Paths, change.Path)
		}
	}
	return r, err
}

func (r *Review) compare(ctx context.Context, l *loop.Loop, c *check.Check, scopes []source.Scope) {
	report, given := l.Supplied[c.Name]
	result := Check{Name: c.Name, Manual: !c.Runnable(), Supplied: given && !c.Runnable()}
	var before, after []track.Sighting
	var scopeOf []string // of each sighting after
	miss := func(scope source.Scope, side string, look check.Result) {
		if !look.Complete() && result.Missed == "" {
			result.Missed = fmt.Sprintf("in %s%s, %s", scope.ID, side, look.Reason)
		}
	}
	for _, scope := range scopes {
		var now check.Result
		if result.Supplied {
			now = l.Read(ctx, c, scope, report)
		} else {
			now = l.LookAfterCanaries(ctx, c, scope) // The change may have switched a rule off.
		}
		if len(l.Files(scope)) > 0 { // A change may delete a whole scope.
			miss(scope, "", now)
		}
		result.Outputs = append(result.Outputs, now.Output)
		for _, s := range now.Sightings {
			after, scopeOf = append(after, s), append(scopeOf, scope.ID)
		}
	}
	for _, scope := range scopes {
		if len(after) > 0 && !result.Supplied { // Or else nothing was added, whatever the base had.
			l.Progress(scope.ID + ": " + c.Name + " at the base")
			then := l.RunAt(ctx, revision.AtCommit(r.Base), c, scope, l.Store.Now())
			miss(scope, " at the base", then)
			before = append(before, then.Sightings...)
		}
	}

	for i, fingerprint := range track.Match("", track.Baseline("", before, r.Base), after, l.Differ(ctx, r.Version)) {
		// With no whole base to go by, a file that the change left alone is not its doing.
		if fingerprint == "" && (result.Missed == "" || slices.Contains(r.Paths, after[i].Path)) {
			r.Added, result.Added = append(r.Added, Finding{ScopeID: scopeOf[i], Sighting: after[i]}), result.Added+1
		}
	}
	r.Checks = append(r.Checks, result)
}

// name gives each added finding the fingerprint that a run would give a new one.
func (r *Review) name(l *loop.Loop) {
	mints := map[string]*track.Namer{}
	for i, f := range r.Added {
		if mints[f.ScopeID] == nil {
			scope := cmp.Or(l.Store.History.Scope(f.ScopeID), new(audit.Scope))
			mints[f.ScopeID] = track.NewNamer(f.ScopeID, loop.Known(scope, scope.Findings()))
		}
		r.Added[i].Fingerprint = mints[f.ScopeID].Fingerprint(f.Sighting)
	}
}
