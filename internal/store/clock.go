package store

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
)

// skew is how far the clock may lag behind the records, as it does between machines.
const skew = 5 * time.Minute

// InFuture reports whether a record's time is further ahead of the clock than machines differ.
func InFuture(t, clock time.Time) bool { return t.Sub(clock) > skew }

// Now returns the time for the next record, which is never before the last.
func (s *Store) Now() time.Time {
	return slices.MaxFunc([]time.Time{s.History.AsOf(), s.clock()}, time.Time.Compare)
}

// CatchUp returns the clock's time, or the latest record's if that is only a little
// later, so that one command sees what the one before it wrote.
func CatchUp(records *rules.Records, clock time.Time) time.Time {
	now := clock
	advanceTo := func(t time.Time) {
		if t.After(now) && !InFuture(t, clock) {
			now = t
		}
	}
	advanceTo(lastEntry(records).ReviewedAt.UTC())
	for _, kind := range format.Kinds {
		for file := range kind.Files(records) {
			advanceTo(kind.Time(file))
		}
	}
	return now
}

// CatchUpSinceLastRun is [CatchUp], but keeps a time before the last run, since that asks for the past.
func CatchUpSinceLastRun(records *rules.Records, t time.Time) time.Time {
	if lastEntry(records).ReviewedAt.UTC().After(t) {
		return t
	}
	return CatchUp(records, t)
}

func lastEntry(records *rules.Records) rules.Entry {
	if log := records.Log.Valid(); log != nil && len(log.Entries) > 0 {
		return log.Entries[len(log.Entries)-1]
	}
	return rules.Entry{}
}

// checkClockAfterRuns refuses a time before a run or a pick, since a record of that time
// would change what they should have said.
func checkClockAfterRuns(records *rules.Records, now time.Time) error {
	last := lastEntry(records)
	err := notBefore(now, last.RunID, last.ReviewedAt)
	for _, file := range records.Picks {
		if pick := file.Valid(); pick != nil && err == nil {
			err = notBefore(now, pick.ID, pick.AsOf)
		}
	}
	return err
}

// CheckClock refuses a clock that is behind a record of someone's judgement. The
// history leaves such a record out, and so would miss a correction or a defect.
func (s *Store) CheckClock() error { return checkClockAfterJudgements(s.Records, s.History.AsOf()) }

func checkClockAfterJudgements(records *rules.Records, now time.Time) (err error) {
	for _, header := range headers(records) {
		err = cmp.Or(err, notBefore(now, header.ID, header.At))
	}
	return err
}

func headers(records *rules.Records) (all []*rules.RecordHeader) {
	for _, kind := range format.Kinds {
		if kind.HasHeader {
			for file := range kind.Files(records) {
				all = append(all, (*file.Record).(rules.Record).Head())
			}
		}
	}
	return all
}

func notBefore(now time.Time, id string, recorded rules.Time) error {
	if !recorded.UTC().After(now) {
		return nil
	}
	return policy.Refuse(rules.ClockBehind, clockBehind, rules.At(now), id, rules.At(recorded.UTC()))
}

const clockBehind = "the clock says %s, but %s was recorded at %s; correct the clock or SOURCE_DATE_EPOCH, " +
	"or if the record's date is wrong, run rota repair"

// FutureWarnings names one record that is dated in the future, if there is any. An approval may be meant to start later.
func FutureWarnings(records *rules.Records, clock time.Time) []string {
	warning := func(id string, at time.Time) []string {
		return []string{fmt.Sprintf(clockBehind, rules.At(clock), id, rules.At(at))}
	}
	if last := lastEntry(records); InFuture(last.ReviewedAt.UTC(), clock) {
		return warning(last.RunID, last.ReviewedAt.UTC())
	}
	approvals := format.KindOf(new(rules.Approval))
	for _, kind := range format.Kinds {
		for file := range kind.Files(records) {
			if at := kind.Time(file); kind != approvals && InFuture(at, clock) {
				return warning(kind.ID(file), at)
			}
		}
	}
	return nil
}

// Stamp returns a time as a record has it. Only a time taken from another record has
// a fraction of a second, and it is rounded up so as not to fall before that.
func Stamp(t time.Time) rules.Time { return rules.At(t.Add(time.Second - 1)) }
