package replay

import (
	"slices"
	"sort"
	"time"

	"github.com/rota/rota/internal/git"
)

// A Date is one stop of a replay.
type Date struct {
	At     time.Time
	Commit string // the newest first-parent commit at that time
}

// datesOf returns the times from since until just before end, at intervals of every, each with
// its commit. The history is oldest first. Times before its first commit are left out.
func datesOf(history []git.Commit, since, end time.Time, every int) (dates []Date) {
	times := landingTimes(history)
	for at := since; at.Before(end); at = at.AddDate(0, 0, every) {
		if n := sort.Search(len(times), func(i int) bool { return times[i].After(at) }); n > 0 {
			dates = append(dates, Date{at, history[n-1].ID})
		}
	}
	return dates
}

// landingTimes returns a time for each commit that is never before that of the commit before it. A wrong
// clock can date a commit to any year, so it trusts as many dates as are in order, and fits the others between those.
func landingTimes(history []git.Commit) []time.Time {
	times := make([]time.Time, len(history))
	trusted := longestInOrder(history)
	for i, commit := range history {
		times[i] = commit.Time
		if next, _ := slices.BinarySearch(trusted, i); next < len(trusted) && times[i].After(history[trusted[next]].Time) {
			times[i] = history[trusted[next]].Time
		}
		if i > 0 && times[i].Before(times[i-1]) {
			times[i] = times[i-1]
		}
	}
	return times
}

// longestInOrder returns the indexes of the longest subsequence of commits whose times never go backwards.
// Of several, it takes one that ends latest, since the newest commits matter most.
func longestInOrder(history []git.Commit) (indexes []int) {
	var starts []int // starts[n] begins the best such sequence of n+1 commits, among those seen so far
	next := make([]int, len(history))
	for i, commit := range slices.Backward(history) {
		n := sort.Search(len(starts), func(n int) bool { return history[starts[n]].Time.Before(commit.Time) })
		next[i] = -1
		if n > 0 {
			next[i] = starts[n-1]
		}
		if n == len(starts) {
			starts = append(starts, i)
		}
		starts[n] = i
	}
	if len(starts) == 0 {
		return nil
	}
	for i := starts[len(starts)-1]; i >= 0; i = next[i] {
		indexes = append(indexes, i)
	}
	return indexes
}
