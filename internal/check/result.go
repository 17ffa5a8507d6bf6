package check

import (
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A Status says whether a check's findings are all that there are.
type Status string

// The statuses.
const (
	Complete Status = "complete" // what it does not report is gone
	Partial  Status = "partial"  // its findings are real, but others may be missing
	NotRun   Status = "not_run"
)

// An Outcome is what the tool said about one scope, and whether it really ran. It
// knows nothing of earlier runs: [Check.ResultOf] turns it into a [Result] for that.
type Outcome struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitzero"` // why it is not complete, in one line

	// Version changes with the tool's version, its configuration or its entry.
	// It is empty if the check passed without running, or did not run.
	Version string `json:"version,omitzero"`

	Output   string    `json:"output,omitzero"`   // the SHA-256 of the reports, in hex
	Findings []Finding `json:"findings,omitzero"` // those in the scope, by path and line
	Passed   []string  `json:"passed,omitzero"`   // the tests that passed, sorted

	Numbers     map[string]float64 `json:"numbers,omitzero"` // from a RESULT line
	ToolMissing bool               `json:"-"`                // it did not run because its tool is not installed
}

// A Finding is one problem that a check reports.
type Finding struct {
	Title       string         `json:"title"` // one line, never empty
	Rule        string         `json:"rule,omitzero"`
	Path        string         `json:"path,omitzero"` // as in [Target.Files]
	Line        int            `json:"line,omitzero"`
	Severity    rules.Severity `json:"severity"`
	Test        string         `json:"test,omitzero"`        // class and name, if it is a failed test
	Fingerprint string         `json:"fingerprint,omitzero"` // only from a json report
}

// A Result is an [Outcome] made ready for the records: each finding has the marks
// that match it with earlier runs. It needs the checkout no more, and can be saved.
type Result struct {
	Check     string           `json:"check"`
	Status    Status           `json:"status"`
	Reason    string           `json:"reason,omitzero"` // for a status other than complete
	Version   string           `json:"version,omitzero"`
	Idle      string           `json:"idle,omitzero"` // the config digest, if it had no file to run on and so has no Version
	Output    string           `json:"output_sha256,omitzero"`
	Sightings []track.Sighting `json:"findings"`

	passed map[string]bool // the hashed names of the tests that passed
}

// Skipped returns the result of a check that did not run.
func Skipped(name, reason string) Result { return Result{Check: name, Status: NotRun, Reason: reason} }

// Ran reports whether the check gave a report, complete or partial.
func (r Result) Ran() bool { return r.Status != NotRun }

// Complete reports whether the report has every finding, so that any other is gone.
func (r Result) Complete() bool { return r.Status == Complete }

// Passed reports whether the test with this hashed name ran and passed.
func (r Result) Passed(test string) bool { return r.passed[test] }

// ResultOf turns an outcome into a result. It reads the target's files, so they must still be on disk.
func (c *Check) ResultOf(target Target, outcome Outcome) Result {
	result := Result{Check: c.Name, Status: outcome.Status, Reason: outcome.Reason, Version: outcome.Version, Output: outcome.Output}
	if result.Complete() && result.Version == "" {
		result.Idle, _ = c.configDigest(target) // It stays empty if a config file cannot be read.
	}
	result.passed = map[string]bool{}
	for _, test := range outcome.Passed {
		result.passed[track.Hash(test)] = true
	}
	for _, found := range outcome.Findings {
		details := rules.Details{Severity: found.Severity, Title: found.Title, Rule: found.Rule, Path: found.Path, Line: found.Line}
		if found.Test != "" {
			details.Marks.Test = track.Hash(found.Test)
		}
		result.Sightings = append(result.Sightings, track.Sighting{Check: c.Name, Given: found.Fingerprint, Details: details})
	}
	if err := track.Mark(target.Dir, result.Sightings); err != nil {
		return Skipped(c.Name, err.Error())
	}
	return result
}
