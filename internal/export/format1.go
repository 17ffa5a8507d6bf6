package export

import "github.com/rota/rota/rules"

// This file has what format 1 lacks. A test compares it with the schemas of the first release, so
// that nothing is added to a format without a decision on how to export it.

// newSettings are the keys of rota.yaml that format 1 lacks. They are dropped. A star is any key.
var newSettings = []string{
	"checks.*.ignore_suppressions",
	"checks.*.paths_from",
	"checks.*.per_file",
	"checks.*.secret",
	"checks.*.secret_rules",
}

// olderDoubts gives the nearest that format 1 has to each doubt that it lacks. No figure depends on
// which doubt it is, but the audit needs there to be one, and its detail still says what happened.
var olderDoubts = map[rules.Doubt]rules.Doubt{
	rules.FlakyTest:   rules.Intermittent,
	rules.TestChanged: rules.Hidden,
}

// countNewLines counts the ledger lines that format 1 lacks. They stay, since their ids are digests and runs name them.
func (x *exporter) countNewLines() {
	counted := map[string]bool{} // A merge can repeat a line.
	for _, file := range x.records.Ledger {
		if line := file.Record; line.Reason == rules.RuleRetired && !counted[line.ID] {
			counted[line.ID] = true
			x.Kept.RuleRetired++
		}
	}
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
