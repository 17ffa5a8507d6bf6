// Package loop reviews a scope: it runs the checks, gives what they report its
// identity, sorts that against the history, and has the store record it.
//
// Tools run with the workspace unlocked. Only the sorting holds the lock, so it
// always sees the latest run of the scope.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Loop reviews the scopes of one workspace. The caller must Close it.
type Loop struct {
	Store *store.Store
	*source.Past

	By       string                  // who runs it
	Settling bool                    // find out why findings went, before sorting
	Supplied map[string][]byte       // reports made elsewhere, by check
	Loaded   map[string]*Observation // if not nil, these stand in for running the checks; by scope id
	Progress func(doing string)
}

// Open returns a loop on the folder that holds the store's workspace.
func Open(ctx context.Context, s *store.Store) (*Loop, error) {
	folder, err := source.Open(ctx, s.Dir())
	if err != nil {
		return nil, err
	}
	return &Loop{Store: s, Past: folder.Past(), Progress: func(string) {}}, nil
}

// An Observation is what a scope's checks said, before any of it is recorded.
type Observation struct {
	Scope    rules.Scope               `json:"scope"`
	Version  revision.Version          `json:"target_version"`
	Looks    []check.Result            `json:"checks"`
	Verdicts map[string]settle.Verdict `json:"settled,omitzero"` // by fingerprint; nil if it was not settled
}

// Ran reports whether any check gave a report.
func (o *Observation) Ran() bool { return slices.ContainsFunc(o.Looks, check.Result.Ran) }

// NotRun lists the checks that gave none.
func (o *Observation) NotRun() (missed []rules.CheckNotRun) {
	for _, look := range o.Looks {
		if !look.Ran() {
			missed = append(missed, notRun(look))
		}
	}
	return missed
}

func (o *Observation) look(name string) check.Result {
	if i := slices.IndexFunc(o.Looks, func(l check.Result) bool { return l.Check == name }); i >= 0 {
		return o.Looks[i]
	}
	return check.Skipped(name, "it was not among the scope's checks when they ran")
}

// A Result is what came of reviewing a scope.
type Result struct {
	*Observation
	Run      *rules.Run // nil if no check ran, so that nothing was logged
	Evidence *rules.Evidence
	Details  map[string]rules.Details // of every finding that the run lists
}

// Review runs a scope's checks and logs a manual run.
func (l *Loop) Review(ctx context.Context, scopeID string) (Result, error) {
	o, err := l.Observe(ctx, scopeID)
	if err != nil {
		return Result{}, err
	}
	return l.record(ctx, o, func(_ *store.Tx, run *rules.Run) error {
		run.Trigger, run.RequestedBy = rules.Manual, run.ReviewedBy
		return nil
	})
}

// Observe runs a scope's checks and records nothing. A deadline of ctx is a
// time-out of the checks, and no error.
func (l *Loop) Observe(ctx context.Context, scopeID string) (o *Observation, err error) {
	scope, err := l.scope(scopeID)
	if err != nil {
		return nil, err
	}
	checks, err := l.Checks(scope.Scope)
	if err != nil {
		return nil, err
	}
	switch {
	case l.Loaded == nil:
		o, err = l.runChecks(ctx, l.SourceOf(scope.Scope), checks)
	case l.Loaded[scopeID] == nil:
		o = &Observation{Scope: scope.Scope}
		for _, c := range checks {
			o.Looks = append(o.Looks, check.Skipped(c.Name, "no output of it was saved"))
		}
	default:
		o = l.Loaded[scopeID]
	}
	if err == nil && l.Settling && o.Verdicts == nil && o.Ran() {
		o.Verdicts, err = l.settle(ctx, scope, o.Version, missing(scope, o, l.identify(ctx, scope, o)))
	}
	if err == nil && o.Verdicts == nil && o.Ran() {
		o.Verdicts = l.recheck(ctx, scope, o.Version)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, context.Cause(ctx)
	}
	return o, err
}

func (l *Loop) runChecks(ctx context.Context, scope source.Scope, checks []*check.Check) (*Observation, error) {
	version, err := l.Version(context.WithoutCancel(ctx), scope)
	if err != nil {
		return nil, err
	}
	o := &Observation{Scope: scope.Scope, Version: version}
	for _, c := range checks {
		if report, ok := l.Supplied[c.Name]; ok {
			o.Looks = append(o.Looks, l.Read(ctx, c, scope, report))
		} else {
			o.Looks = append(o.Looks, l.LookAfterCanaries(ctx, c, scope))
		}
	}
	return o, nil
}

func (l *Loop) scope(id string) (*audit.Scope, error) {
	scope := l.Store.History.Scope(id)
	if scope == nil || scope.Retired {
		return nil, fmt.Errorf("the catalog no longer has %s", id)
	}
	return scope, nil
}

// SourceOf returns a scope with the glob of its files.
func (l *Loop) SourceOf(scope rules.Scope) source.Scope {
	return source.ScopeOf(scope, l.Store.History.Config())
}

// Checks returns how to run each of a scope's checks.
func (l *Loop) Checks(scope rules.Scope) (checks []*check.Check, err error) {
	for _, name := range distinct(scope.Checks) {
		c, err := check.Resolve(name, l.Store.History.Config())
		if err != nil {
			return nil, err
		}
		checks = append(checks, c)
	}
	return checks, nil
}

func distinct(names []string) (once []string) {
	for _, name := range names {
		if !slices.Contains(once, name) {
			once = append(once, name)
		}
	}
	return once
}
