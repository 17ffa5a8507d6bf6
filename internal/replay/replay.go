// Package replay fills an empty log from git's history. It runs today's checks on old commits, in a
// temporary checkout, and has package review record each run under its past date.
//
// It keeps no state of its own. The log says how far a replay has come, so it can go on after a kill.
package replay

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/notrun"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// An Observer is told how a replay goes.
type Observer interface {
	// Begin is called before each of the plan's dates, with its index.
	Begin(date int)
	// Failed is called the first time that a check gives no complete report.
	Failed(scopeID string, result check.Result)
}

// Run replays the plan's dates. It leaves the runs at HEAD
// to the caller, and gives the reviewer a store that has all that was recorded.
func (p *Plan) Run(ctx context.Context, today *review.Reviewer, observer Observer) (err error) {
	if len(p.Dates) == 0 {
		return nil
	}
	r := &replayer{
		plan: p, today: today, observer: observer, at: p.Dates[0].At, failed: map[string]bool{}, distrust: map[[2]string]string{},
	}
	if r.then, err = review.Open(ctx, today.Store.Dir, r.openStore); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.then.Repo.Close()) }()
	r.then.Progress, r.logged = today.Progress, len(today.Store.History.Reviews())
	r.layout = newLayout(r.then.Repo.Git, p, today.Repo.All)
	for i, date := range p.Dates {
		observer.Begin(i)
		if err := r.replay(ctx, date, i == 0); err != nil {
			return err
		}
	}
	today.Store, err = today.Store.Reopen(today.Store.Now)
	return err
}

// A replayer holds the state of one call of [Plan.Run].
type replayer struct {
	plan     *Plan
	today    *review.Reviewer
	then     *review.Reviewer // whose clock says at, and whose HEAD is the commit of that date
	layout   *layout
	observer Observer
	failed   map[string]bool // the checks that it has been told of
	at       time.Time
	logged   int // the number of runs that the log should have

	results  map[string][]check.Result // at the date's commit, by scope
	existing map[string]bool           // the scopes that have files there
	distrust map[[2]string]string      // by scope and check
}

func (r *replayer) openStore() (*store.Store, error) {
	return r.today.Store.Reopen(func() time.Time { return r.at })
}

func (r *replayer) replay(ctx context.Context, date Date, first bool) error {
	r.at = date.At
	if first || date.Commit != r.then.Repo.Head {
		if err := r.runChecks(ctx, date.Commit); err != nil {
			return err
		}
	}
	all := review.ScopeIDs(r.then.Store.History.CatalogScopes())
	if first {
		all = all[slices.Index(all, r.plan.after)+1:]
	}
	// A scope that has lost its files must still say what became of its findings.
	existed := func(id string) bool { return r.existing[id] || r.then.Store.History.Scope(id).Open().Total() > 0 }
	request := review.Request{Source: r.then.Rewound(r.results, existed), Scopes: all, Settle: true, Trigger: r.mark}
	_, err := r.then.Run(ctx, request, func(result review.Result) {
		if result.Logged != nil {
			r.logged++
		}
	})
	return err
}

// mark is the trigger of a replayed run.
func (r *replayer) mark(tx *store.Tx, run *rules.Run) error {
	if len(tx.History.Reviews()) != r.logged {
		return errors.New("another command has added to the log during the replay; let it finish, then run rota replay again")
	}
	run.ReplayedAt = store.Stamp(r.today.Store.Now())
	return review.Manual(tx, run)
}

// runChecks goes to a commit, and runs every check on it.
func (r *replayer) runChecks(ctx context.Context, commit string) error {
	past := r.then.Repo
	if err := past.Rewind(ctx, commit); err != nil {
		return err
	}
	results, existing := map[string][]check.Result{}, map[string]bool{}
	r.results, r.existing = results, existing
	for _, c := range r.plan.checks {
		scopes := r.scopesOf(c)
		if err := r.layout.widen(ctx, scopes, c, past.Head, past.All); err != nil {
			return err
		}
		var wanted []source.Scope
		for _, scope := range scopes {
			existing[scope.ID] = existing[scope.ID] || len(past.Files(scope)) > 0
			if why := r.whyNot(ctx, c, scope); why != "" {
				results[scope.ID] = append(results[scope.ID], check.Skipped(c.Name, why))
			} else {
				wanted = append(wanted, scope)
			}
		}
		r.then.Progress(c.Name)
		for i, result := range past.RunRewound(ctx, c, wanted, r.at) {
			results[wanted[i].ID] = append(results[wanted[i].ID], result)
			if !result.Complete() && !r.failed[c.Name] && ctx.Err() == nil {
				r.failed[c.Name] = true
				r.observer.Failed(wanted[i].ID, result)
			}
		}
	}
	return context.Cause(ctx)
}

// scopesOf returns the scopes that run a check on files. A live page or a video has no past in git.
func (r *replayer) scopesOf(c *check.Check) (scopes []source.Scope) {
	h := r.then.Store.History
	for _, scope := range h.CatalogScopes() {
		if files := source.ScopeOf(scope.Scope, h.Division()); files.Glob != "" && slices.Contains(scope.Checks, c.Name) {
			scopes = append(scopes, files)
		}
	}
	return scopes
}

// whyNot says why a check is not to be replayed in a scope, or returns "".
func (r *replayer) whyNot(ctx context.Context, c *check.Check, scope source.Scope) string {
	switch {
	case !c.Runnable():
		return "it has no command, and a report of today is not one of that commit"
	case c.RunsTests() && !r.plan.tests:
		return notrun.TestsLeftOut
	}
	key := [2]string{scope.ID, c.Name}
	if _, asked := r.distrust[key]; !asked {
		scope.Also = nil
		r.distrust[key] = r.today.Distrust(ctx, c, scope)
	}
	return r.distrust[key]
}
