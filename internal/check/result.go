package check

import (
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// A Result is what one check found in one scope, with each finding ready to be matched.
type Result struct {
	Check     string           `json:"check"`
	Status    Status           `json:"status"`
	Reason    string           `json:"reason,omitzero"` // for a status other than complete
	Version   string           `json:"version,omitzero"`
	Idle      string           `json:"idle,omitzero"` // its configuration, if it had no file to run on and so no Version
	Output    string           `json:"output_sha256,omitzero"`
	Sightings []track.Sighting `json:"findings"`

	passed map[string]bool // the marks of the tests that passed
}

// Skipped returns the result of a check that did not run.
func Skipped(name, reason string) Result { return Result{Check: name, Status: NotRun, Reason: reason} }

// Ran reports whether the check gave a report, whole or not.
func (r Result) Ran() bool { return r.Status != NotRun }

// Complete reports whether what the check did not report is not there.
func (r Result) Complete() bool { return r.Status == Complete }

// Passed reports whether the test with this mark ran and passed.
func (r Result) Passed(test string) bool { return r.passed[test] }

// ResultOf returns the outcome of running the check on a target, while that is still on disk.
func (c *Check) ResultOf(target Target, outcome Outcome) Result {
	result := Result{Check: c.Name, Status: outcome.Status, Reason: outcome.Reason, Version: outcome.Version, Output: outcome.Output, passed: map[string]bool{}}
	if result.Complete() && result.Version == "" {
		result.Idle = c.Configuration(target)
	}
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
