package rules

import (
	"maps"
	"slices"
)

// A CheckRecord is how one check fared over some runs.
type CheckRecord struct {
	Check                  string
	Passed, Failed, NotRun int
	Last                   *Run // the last in which it ran, or nil
	LastListed             *Run // the last that lists it, as run or not
}

// Runs returns how many runs list the check.
func (r CheckRecord) Runs() int { return r.Passed + r.Failed + r.NotRun }

// CheckRecords returns the record of each check that the runs list, by name.
// The runs are in log order.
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
