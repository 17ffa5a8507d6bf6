package check

import "github.com/rota/rota/rules"

// A Status says how far an outcome can be trusted.
type Status string

// The statuses.
const (
	Complete Status = "complete" // what it does not report is gone
	Partial  Status = "partial"  // its findings are real, but others may be missing
	NotRun   Status = "not_run"
)

// An Outcome is what came of a check on a scope.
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
	ToolMissing bool               `json:"-"`                // that is why it did not run
}

// A Finding is one complaint of a check.
type Finding struct {
	Title       string         `json:"title"` // one line, never empty
	Rule        string         `json:"rule,omitzero"`
	Path        string         `json:"path,omitzero"` // as in [Target.Files]
	Line        int            `json:"line,omitzero"`
	Severity    rules.Severity `json:"severity"`
	Test        string         `json:"test,omitzero"`        // class and name, if it is a failed test
	Fingerprint string         `json:"fingerprint,omitzero"` // only from a json report
}
