package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
)

// trials tries a row's fixtures in each scope that has its check. A row with no
// check, or one that people carry out, has none.
func (p Prover) trials(ctx context.Context, row rules.Standard) (trials []rules.Trial, err error) {
	if row.Check == "" {
		return nil, nil
	}
	c, err := check.Resolve(row.Check, p.Store.History.Config())
	if err != nil {
		return nil, err
	}
	why := "no scope of the catalog has that check"
	for _, scope := range p.Store.History.CatalogScopes() {
		if !slices.Contains(scope.Checks, c.Name) {
			continue
		} else if !c.Runnable() {
			return nil, nil
		}
		why = "none of that check's scopes has a place for its fixtures; set its at key to a path in one of them"
		for _, given := range row.Cases {
			trial, err := p.try(ctx, row, given, c, source.ScopeOf(scope.Scope, p.Store.History.Division()))
			if err != nil {
				return nil, fmt.Errorf("%s could not be tried on %s of %s in %s: %w", c.Name, given.Path(), row.ID, scope.ID, err)
			} else if trial.At != "" {
				trials = append(trials, trial)
			}
		}
	}
	if trials == nil {
		return nil, fmt.Errorf("standards: %s is enforced by %q, but %s", row.ID, c.Name, why)
	}
	return trials, nil
}

// Distrust runs a check on its negative fixtures in a scope. It returns why the
// check cannot be trusted there, or "".
func (p Prover) Distrust(ctx context.Context, c *check.Check, scope source.Scope) string {
	standards := p.Store.History.Standards()
	if standards == nil || !c.Runnable() || !slices.ContainsFunc(p.Repo.Files(scope), c.Takes) {
		return ""
	}
	for _, row := range standards.Rules {
		for _, given := range row.Cases {
			if row.Check != c.Name || given.Kind != rules.Negative {
				continue
			}
			if trial, err := p.try(ctx, row, given, c, scope); err != nil {
				return fmt.Sprintf("its negative fixture for %s could not be tried: %v", row.ID, err)
			} else if trial.At != "" && !trial.Holds() {
				const why = "%s: it missed the negative fixture of %s, %s, at %s; fix its configuration"
				return fmt.Sprintf(why, missesNegative, row.ID, trial.Fixture, trial.At)
			}
		}
	}
	return ""
}

// try runs a check on one fixture alone. The trial has no At if the scope has no
// place for it.
func (p Prover) try(ctx context.Context, row rules.Standard, given rules.Case, c *check.Check, scope source.Scope) (rules.Trial, error) {
	var trial rules.Trial
	at := path.Clean(strings.ReplaceAll(row.At, `\`, "/"))
	if !filepath.IsLocal(at) || p.Repo.InWorkspace(at) {
		return trial, fmt.Errorf("at is %q, but must be a path below the workspace's parent folder, and outside the workspace", row.At)
	}
	if row.At == "" {
		at = p.beside(scope, c, path.Base(given.Path()))
	} else if !scope.Holds(at) {
		at = p.beside(scope, c, path.Base(at))
	}
	if at == "" {
		return trial, nil
	}
	p.Progress(scope.ID + ": " + c.Name + " on " + given.Path())
	copied, err := p.Repo.Copy(ctx, c)
	if err == nil {
		err = copied.Put(at, p.Store.History.Fixture(given).Content)
	}
	if err != nil {
		return trial, err
	}
	run := func() check.Outcome {
		target := copied.Target()
		target.Selector, target.Files, target.Now = scope.Selector, []string{at}, p.Store.Now()
		return c.Run(ctx, target)
	}
	outcome := run()
	if outcome.Status != check.Complete && !outcome.ToolMissing {
		// A Go fixture, for example, cannot be of the same package as its neighbours in every scope.
		clashes := func(file string) bool {
			return file != at && path.Dir(file) == path.Dir(at) && path.Ext(file) == path.Ext(at) && !c.Configures(file)
		}
		if err := copied.Remove(clashes); err != nil {
			return trial, err
		}
		outcome = run()
	}
	trial = rules.Trial{Scope: scope.ID, Kind: given.Kind, Fixture: given.Path(), At: at, Result: rules.Pass}
	if i := slices.IndexFunc(outcome.Findings, func(f check.Finding) bool { return row.Reports(f.Rule) }); i >= 0 {
		trial.Result, trial.Evidence = rules.Fail, quote(outcome.Findings[i])
	} else if outcome.Status != check.Complete {
		return trial, errors.New(outcome.Reason)
	}
	return trial, nil
}

// beside returns a path for a fixture next to the first of the scope's files that
// the check takes. Where a file of that name would be skipped, as by a
// selector that lists its files, the fixture replaces that first file.
func (p Prover) beside(scope source.Scope, c *check.Check, name string) string {
	files := p.Repo.Files(scope)
	if len(files) == 0 {
		return ""
	}
	first := files[max(0, slices.IndexFunc(files, c.Takes))]
	switch at := path.Join(path.Dir(first), name); {
	case scope.Holds(at) && c.Takes(at):
		return at
	case c.Takes(first) && path.Ext(first) == path.Ext(name):
		return first
	case scope.Holds(at):
		return at
	}
	return ""
}

// quote returns a finding as one line of evidence.
func quote(f check.Finding) string {
	place := cmp.Or(phrase.Location(f.Path, f.Line), f.Test)
	if place == "" || strings.HasPrefix(f.Title, "FAIL") {
		return f.Title
	}
	return place + ": " + f.Title
}
