package review

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// ErrNothingDue is wrapped by the error of [Loop.Due] outside the schedule, or
// when the window's work is done.
var ErrNothingDue = errors.New("nothing is due")

// ErrOutOfTime is wrapped by the last error of [Loop.RunPick] if scopes are left.
var ErrOutOfTime = errors.New("the window's time ran out")

// errTaken says that another process has filled a place of the pick.
var errTaken = errors.New("taken")

// Due returns the pick of the present window, which it makes and saves if this is
// the window's first call.
func (l *Loop) Due(ctx context.Context) (pick *rules.Pick, err error) {
	err = l.Store.Update(ctx, func(tx *store.Tx) error {
		h := tx.History
		if _, err := approved(h, tx.Now); err != nil {
			return err
		}
		_, next, open := h.Schedule().Window(tx.Now)
		if !open {
			return fmt.Errorf("%w: this is before the schedule's start or after its stop", ErrNothingDue)
		}
		if pick = OpenPick(h, tx.Now); pick != nil {
			if len(Left(pick, tx.Entries())) == 0 {
				return fmt.Errorf("%w: %s is done, and the next window opens at %s", ErrNothingDue, pick.ID, rules.At(next))
			}
			return nil
		}

		pressure := map[string]rules.Pressure{}
		for _, candidate := range h.NextPick(source.Churn(ctx, h, l.Store.Dir(), nil)).Candidates {
			pressure[candidate.ScopeID] = candidate.Pressure()
		}
		pick = &rules.Pick{AsOf: store.Stamp(tx.Now), ScopesPerWindow: h.Schedule().ScopesPerWindow}
		at := pick.AsOf.UTC()
		pick.Candidates = h.Catalog().Rank(rules.LatestOf(tx.Entries()), pressure, at)
		if pick.Picked, _ = rules.Choose(pick.Candidates, pick.ScopesPerWindow, rules.InForce(h.Approvals(), at), at); len(pick.Picked) == 0 {
			return store.Block(rules.ApprovalNeeded, "the approval in force covers none of the catalog's scopes; %s", askAgain)
		}
		tx.AddPick(pick)
		return nil
	})
	return pick, err
}

const askAgain = "have a person run rota approve --expires DATE"

// approved returns the approval that allows a scheduled run at t.
func approved(h *audit.History, t time.Time) (*rules.Approval, error) {
	a := rules.InForce(h.Approvals(), t)
	switch refusal := a.Refuses(t); {
	case a == nil:
		return nil, store.Block(refusal, "nobody has approved the schedule; %s", askAgain)
	case refusal == rules.ApprovalNeeded:
		return nil, store.Block(refusal, "%s declined the schedule; to start it, %s", a.ID, askAgain)
	case refusal != "":
		return nil, store.Block(refusal, "%s expired at %s (%s); %s", a.ID, a.Expires, rules.NewApprovalNeeded, askAgain)
	}
	if changed := a.Outdated(h.Schedule(), h.Catalog()); changed != nil {
		return nil, store.Block(rules.NewApprovalNeeded, "the %s changed since %s; %s", strings.Join(changed, " and the "), a.ID, askAgain)
	}
	if h.Schedule() == nil {
		return nil, errors.New("there is no schedule to have windows; add schedule.yaml, or name the scopes to run")
	}
	return a, nil
}

// OpenPick returns the pick of the window that holds t, or nil.
func OpenPick(h *audit.History, t time.Time) *rules.Pick {
	picks := h.Picks()
	if h.Schedule() == nil || len(picks) == 0 {
		return nil
	}
	last := picks[len(picks)-1].Record
	if opened, _, _ := h.Schedule().Window(t); last.AsOf.UTC().Before(opened) {
		return nil
	}
	return last
}

// served returns the scopes that were reviewed on schedule since a pick.
func served(pick *rules.Pick, entries []rules.Entry) (ids []string) {
	for i, entry := range slices.Backward(entries) {
		if entry.ReviewedAt.UTC().Before(pick.AsOf.UTC()) || pick.Log.Store == rules.OwnStore && i < pick.Log.Version-1 {
			break
		}
		if entry.Trigger == rules.Scheduled {
			ids = append(ids, entry.ScopeID)
		}
	}
	return ids
}

// Left returns the picked scopes that have yet to run. It is empty once as many
// have run as were picked, stand-ins included.
func Left(pick *rules.Pick, entries []rules.Entry) []string {
	done := served(pick, entries)
	if len(done) >= len(pick.Picked) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(pick.Picked), func(id string) bool { return slices.Contains(done, id) })
}

// RunPick reviews what is left of a pick within the schedule's time. A scope in
// which no check runs gives its place to one further down the ranking.
func (l *Loop) RunPick(ctx context.Context, pick *rules.Pick) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		limit := time.Duration(l.Store.History.Schedule().PerWindow.MaxRuntimeSeconds) * time.Second
		budget, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w after %v (max_runtime_seconds)", ErrOutOfTime, limit))
		defer cancel()
		for _, id := range l.queue(pick) {
			if admit(l.Store.State, pick, id, l.Store.Now()) != nil {
				continue
			}
			if budget.Err() != nil {
				yield(Result{}, context.Cause(budget))
				return
			}
			result, err := l.runPicked(ctx, budget, pick, id)
			if !errors.Is(err, errTaken) && (!yield(result, err) || err != nil) {
				return
			}
		}
	}
}

// queue returns the picked scopes, then those that may stand in.
func (l *Loop) queue(pick *rules.Pick) []string {
	ranking := slices.SortedFunc(slices.Values(pick.Candidates), func(a, b rules.Candidate) int { return a.Rank - b.Rank })
	queue := slices.Clone(pick.Picked)
	for _, candidate := range ranking {
		if id := candidate.ScopeID; !slices.Contains(pick.Picked, id) && (l.Loaded == nil || l.Loaded[id] != nil) {
			queue = append(queue, id)
		}
	}
	return queue
}

// admit says whether the pick still has a place for a scope.
func admit(state *store.State, pick *rules.Pick, id string, now time.Time) error {
	done, scope := served(pick, state.Entries()), state.History.Scope(id)
	if state.LastPick.ID != pick.ID || len(done) >= len(pick.Picked) || slices.Contains(done, id) ||
		scope == nil || scope.Retired || !rules.InForce(state.History.Approvals(), now).Covers(id, now) {
		return errTaken
	}
	return nil
}

func (l *Loop) runPicked(ctx, budget context.Context, pick *rules.Pick, id string) (Result, error) {
	o, err := l.Observe(budget, id)
	if err != nil {
		return Result{}, err
	}
	return l.record(ctx, o, func(tx *store.Tx, run *rules.Run) error {
		now := store.Stamp(tx.Now).UTC()
		approval, err := approved(tx.History, now)
		if err != nil {
			return err
		}
		run.Trigger, run.ApprovalRef = rules.Scheduled, "approval "+approval.ID
		return admit(&tx.State, pick, id, now)
	})
}
