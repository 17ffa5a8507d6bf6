package rules

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// A CoverageReview records what the reviews missed in a window of dates.
type CoverageReview struct {
	ID     string `json:"review_id"`
	Log    Pin    `json:"log_ref"`
	Window Window `json:"window"`
	Gaps
	Proposals []Proposal `json:"proposals"`
}

// A Window is a range of dates, both ends included.
type Window struct {
	From Time `json:"from"`
	To   Time `json:"to"`
}

// LastDays returns the window of n dates that ends on t's.
func LastDays(n int, t time.Time) Window {
	date := func(t time.Time) Time {
		t = t.UTC().Truncate(24 * time.Hour)
		return Time{t, t.Format(time.DateOnly)}
	}
	return Window{From: date(t.UTC().AddDate(0, 0, 1-n)), To: date(t)}
}

// Holds reports whether t falls in the window.
func (w Window) Holds(t time.Time) bool { return !t.Before(w.From.UTC()) && !t.After(w.To.End()) }

// Gaps are the results of a coverage review. Scopes are in catalog order, and
// checks and fingerprints in bytewise order.
type Gaps struct {
	NeverReviewed []string      `json:"never_reviewed"`
	OverdueTwice  []string      `json:"overdue_twice"`        // urgent at some time in the window
	NeverFailing  []string      `json:"checks_never_failing"` // ran, and never failed
	OftenNotRun   []MissedCheck `json:"checks_often_not_run"`
	Recurring     []Recurrence  `json:"recurring"`
}

// A MissedCheck could not run at least twice, and in at least half of its runs.
type MissedCheck struct {
	Check  string `json:"check"`
	NotRun int    `json:"not_run"`
	Runs   int    `json:"runs"`
}

// A Recurrence is a finding that was reopened.
type Recurrence struct {
	Fingerprint string `json:"fingerprint"`
	Reopened    int    `json:"reopened"`
}

// A Proposal is what to do about a gap.
type Proposal struct {
	What string `json:"what"`
	Verb string `json:"verb"`
}

// Gaps reviews a window, as of its end. Entries are in log order; of those before the
// window, only each scope's last matters. Later entries and runs outside it are ignored.
func (c *Catalog) Gaps(w Window, entries []Entry, runs []*Run) Gaps {
	var gaps Gaps
	gaps.NeverReviewed, gaps.OverdueTwice = c.lateScopes(w, entries)

	runs = slices.DeleteFunc(slices.Clone(runs), func(r *Run) bool { return !w.Holds(r.ReviewedAt.UTC()) })
	for _, record := range CheckRecords(runs) {
		if record.Passed > 0 && record.Failed == 0 {
			gaps.NeverFailing = append(gaps.NeverFailing, record.Check)
		}
		if record.NotRun >= 2 && 2*record.NotRun >= record.Runs() {
			gaps.OftenNotRun = append(gaps.OftenNotRun, MissedCheck{record.Check, record.NotRun, record.Runs()})
		}
	}
	reopened := map[string]int{}
	for _, run := range runs {
		for _, row := range run.Diff.Reopened {
			reopened[row.Fingerprint]++
		}
	}
	for _, fingerprint := range slices.Sorted(maps.Keys(reopened)) {
		gaps.Recurring = append(gaps.Recurring, Recurrence{fingerprint, reopened[fingerprint]})
	}
	return gaps
}

func (c *Catalog) lateScopes(w Window, entries []Entry) (neverReviewed, overdueTwice []string) {
	// A scope has waited longest just before a review, or at the end of the window.
	longestWait, latest := map[string]int{}, Latest{}
	for i, entry := range entries {
		at := entry.ReviewedAt.UTC()
		if at.After(w.To.End()) {
			break
		}
		if last := latest[entry.ScopeID]; last != nil && w.Holds(at) {
			longestWait[entry.ScopeID] = max(longestWait[entry.ScopeID], Days(last.ReviewedAt.UTC(), at))
		}
		latest[entry.ScopeID] = &entries[i]
	}
	for _, scope := range c.Scopes {
		switch state := scope.State(latest[scope.ID], w.To.End()); {
		case state == NeverReviewed:
			neverReviewed = append(neverReviewed, scope.ID)
		case state == Urgent || scope.stateAfter(longestWait[scope.ID]) == Urgent:
			overdueTwice = append(overdueTwice, scope.ID)
		}
	}
	return neverReviewed, overdueTwice
}

// Proposals returns one proposal for each gap, ten at most.
func (g Gaps) Proposals() []Proposal {
	const most = 10
	var proposals []Proposal
	propose := func(verb, format string, args ...any) {
		if len(proposals) < most {
			proposals = append(proposals, Proposal{What: fmt.Sprintf(format, args...), Verb: verb})
		}
	}
	for _, id := range g.NeverReviewed {
		propose("continuous-self-review.pick-scope", "Give %s its first review.", id)
	}
	for _, id := range g.OverdueTwice {
		const format = "Widen the window or lengthen the interval of %s, which waited over twice that interval."
		propose("continuous-self-review.approve-schedule", format, id)
	}
	for _, missed := range g.OftenNotRun {
		propose("findings-to-fixes.record-finding", "Repair %s, which missed %d of %d runs.", missed.Check, missed.NotRun, missed.Runs)
	}
	for _, back := range g.Recurring {
		const format = "Add a guard against %s (%s), which came back after a fix."
		propose("findings-to-fixes.review-patterns", format, back.Fingerprint, FindingID(back.Fingerprint))
	}
	for _, check := range g.NeverFailing {
		propose("checks-of-checks.validate-checks", "Plant a fault to show that %s can fail.", check)
	}
	return proposals
}

// A CheckRecord counts the results of one check over some runs.
//
// Deprecated: For rota's own use.
type CheckRecord struct {
	Check                  string
	Passed, Failed, NotRun int
	Last                   *Run // the last run in which it ran, or nil
	LastListed             *Run // the last run that lists it, as run or not
}

// Runs returns how many runs list the check.
func (r CheckRecord) Runs() int { return r.Passed + r.Failed + r.NotRun }

// CheckRecords returns the record of each check that the runs list, by name.
// The runs are in log order.
//
// Deprecated: For rota's own use.
func CheckRecords(runs []*Run) []CheckRecord {
	byName := map[string]*CheckRecord{}
	listed := func(check string, run *Run) *CheckRecord {
		if byName[check] == nil {
			byName[check] = &CheckRecord{Check: check}
		}
		byName[check].LastListed = run
		return byName[check]
	}
	for _, run := range runs {
		for _, ran := range run.ChecksRun {
			record := listed(ran.Check, run)
			record.Last = run
			if ran.Result == Fail {
				record.Failed++
			} else {
				record.Passed++
			}
		}
		for _, missed := range run.ChecksNotRun {
			listed(missed.Check, run).NotRun++
		}
	}
	records := make([]CheckRecord, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		records = append(records, *byName[name])
	}
	return records
}
