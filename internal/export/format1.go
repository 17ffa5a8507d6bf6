package export

import (
	"slices"

	"github.com/rota/rota/rules"
)

// This file has what format 1 lacks. A test compares it with the schemas of the first release, so
// that nothing is added to a format without a decision on how to export it.

// olderDoubts gives the nearest that format 1 has to each doubt that it lacks. No figure depends on
// which doubt it is, but the audit needs there to be one, and its detail still says what happened.
var olderDoubts = map[rules.Doubt]rules.Doubt{
	rules.FlakyTest:   rules.Intermittent,
	rules.TestChanged: rules.Hidden,
}

// olderReportFormats are those that format 1 lets a check name. A check with another cannot do without it, so the export keeps that.
var olderReportFormats = []string{"sarif", "junit", "checkstyle", "codeclimate", "lines", "json", "result", "exit"}

// countNewReportFormats counts the checks that name a report format which format 1 lacks.
func countNewReportFormats(config rules.Config) (n int) {
	for _, check := range config.Checks {
		if check.Format != "" && !slices.Contains(olderReportFormats, check.Format) {
			n++
		}
	}
	return n
}

// renameDoubts replaces the doubts that format 1 lacks, and returns how many there were.
func renameDoubts(unsettled map[string]rules.Unsettled) (renamed int) {
	for fingerprint, u := range unsettled {
		if older, isNew := olderDoubts[u.Doubt]; isNew {
			// Without what it rests on, a later run works it out again, and does not repeat the older name.
			unsettled[fingerprint] = rules.Unsettled{Doubt: older, Detail: u.Detail, Commit: u.Commit}
			renamed++
		}
	}
	return renamed
}
