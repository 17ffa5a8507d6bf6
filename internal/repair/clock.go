package repair

import (
	"context"
	"slices"
	"time"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// A clock gives the records from the future the earliest times that they can have had, a second
// apart and in their order. So no review looks more recent than it is.
type clock struct {
	future []time.Time // sorted
	first  time.Time   // what the first of them becomes
}

func (c clock) ahead(t time.Time) bool { return len(c.future) > 0 && !t.Before(c.future[0]) }

func (c clock) back(t rules.Time) rules.Time {
	if !c.ahead(t.UTC()) {
		return t
	}
	i, _ := slices.BinarySearchFunc(c.future, t.UTC(), time.Time.Compare)
	return rules.At(c.first.Add(time.Duration(i) * time.Second))
}

// times returns the time of each of a side's records.
func (s *side) times() (times []time.Time) {
	for _, run := range s.runs {
		times = append(times, run.ReviewedAt.UTC())
	}
	for _, r := range s.others() {
		times = append(times, r.at)
	}
	return times
}

// futureTimes returns those that have not come yet. Approvals alone do not count: a person may have written one to start later.
func (r *repairer) futureTimes(s *side) []time.Time {
	inFuture := func(t time.Time) bool { return store.InFuture(t, r.Now) }
	future := slices.DeleteFunc(s.times(), func(t time.Time) bool { return !inFuture(t) })
	approvals := 0
	for _, record := range s.records {
		if record.kind == approvalKind && inFuture(record.at) {
			approvals++
		}
	}
	if approvals == len(future) {
		return nil
	}
	return future
}

func (r *repairer) newClock(ctx context.Context, code code) (c clock, err error) {
	var last time.Time // of all that is known to come before
	note := func(t time.Time) {
		if t.After(last) && !store.InFuture(t, r.Now) {
			last = t
		}
	}
	for _, s := range append(slices.Clip(r.sides), r.present) {
		c.future = append(c.future, r.futureTimes(s)...)
		for _, t := range s.times() {
			note(t)
		}
		for _, run := range s.runs {
			if commit := revision.Version(run.TargetVersion).Commit(); commit != "" && store.InFuture(run.ReviewedAt.UTC(), r.Now) {
				note(code.Git.CommitTime(ctx, commit))
			}
		}
	}
	if len(c.future) == 0 {
		return c, nil
	}
	slices.SortFunc(c.future, time.Time.Compare)
	c.future = slices.CompactFunc(c.future, time.Time.Equal)
	length := time.Duration(len(c.future)-1) * time.Second
	c.first = last.Truncate(time.Second).Add(time.Second)
	if last.IsZero() {
		c.first = r.Now.Add(-length)
	}
	if store.InFuture(c.first.Add(length), r.Now) {
		const why = "the records from the future do not fit before the present; run rota repair again in %v"
		return c, policy.Refuse(rules.ClockBehind, why, length)
	}
	return c, r.checkHead(ctx, code)
}

// checkHead refuses a clock that is behind HEAD as well as behind the records.
func (r *repairer) checkHead(ctx context.Context, code code) error {
	times := []time.Time{code.Git.CommitTime(ctx, "HEAD")}
	if r.past.head != "" { // The workspace may be on a branch of its own.
		times = append(times, r.past.repo.CommitTime(ctx, r.past.head))
	}
	if head := slices.MaxFunc(times, time.Time.Compare); store.InFuture(head, r.Now) && !r.Force {
		const why = "the clock says %s, but there are later records and HEAD was committed at %s, so the clock is the likelier fault; " +
			"correct it or SOURCE_DATE_EPOCH, or if it is right, run rota repair --force"
		return policy.Refuse(rules.ClockBehind, why, rules.At(r.Now), rules.At(head))
	}
	return nil
}
