package store

import (
	"iter"
	"time"

	"github.com/rota/rota/rules"
)

// skew is how far the clock may lag behind the records, as it does between machines.
const skew = 5 * time.Minute

// Now returns the time for the next record, which is never before the last.
func (s *Store) Now() time.Time {
	if now := s.clock(); now.After(s.latest) {
		return now
	}
	return s.latest
}

// Present returns the clock's time, or the latest record's if that is only a
// little later.
func Present(records *rules.Records, clock time.Time) time.Time {
	now := clock
	for _, t := range times(records) {
		if t.After(now) && t.Sub(clock) <= skew {
			now = t
		}
	}
	return now
}

// checkClock refuses a time before a run or a pick, since a record of that time
// would change what they should have said.
func checkClock(records *rules.Records, now time.Time) error {
	for id, t := range times(records) {
		if id != "" && t.After(now) {
			return behind(now, id, t)
		}
	}
	return nil
}

func behind(now time.Time, id string, t time.Time) error {
	return Block(rules.ClockBehind, "the clock says %s, but %s was recorded at %s; set the clock, or SOURCE_DATE_EPOCH, right", rules.At(now), id, rules.At(t))
}

// times yields when the records were made, with the id of a run or a pick.
func times(records *rules.Records) iter.Seq2[string, time.Time] {
	return func(yield func(string, time.Time) bool) {
		if log := records.Log.Valid(); log != nil && len(log.Entries) > 0 {
			if last := log.Entries[len(log.Entries)-1]; !yield(last.RunID, last.ReviewedAt.UTC()) {
				return
			}
		}
		for _, file := range records.Picks {
			if pick := file.Valid(); pick != nil && !yield(pick.ID, pick.AsOf.UTC()) {
				return
			}
		}
		for _, file := range records.Approvals {
			if approval := file.Valid(); approval != nil && !yield("", approval.DecidedAt.UTC()) {
				return
			}
		}
		for _, file := range records.AllActs() {
			if act := file.Valid(); act != nil && !yield("", (*act).Head().At.UTC()) {
				return
			}
		}
		for _, file := range records.Ledger {
			if line := file.Valid(); line != nil && !yield("", line.At.UTC()) {
				return
			}
		}
	}
}

// Stamp spells a time for a record. Only a time taken from another record has
// a fraction of a second, and it is rounded up so as not to fall before that.
func Stamp(t time.Time) rules.Time { return rules.At(t.Add(time.Second - 1)) }
