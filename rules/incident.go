package rules

import "time"

// IncidentLevel is how bad an incident is, from S1 down to S3.
type IncidentLevel string

// The levels of an incident.
const (
	S1 IncidentLevel = "S1"
	S2 IncidentLevel = "S2"
	S3 IncidentLevel = "S3"
)

// An Incident is something that went wrong in a scope, although its checks passed.
type Incident struct {
	Act
	ScopeID string        `json:"scope_id"`
	Level   IncidentLevel `json:"level"`
	Note    string        `json:"note"`
}

// WantID implements [Record].
func (i Incident) WantID() string { return digestID("IN-", i) }

// Folder implements [Record].
func (Incident) Folder() string { return "incidents" }

// Deadline returns a time on the last day for closing the incident. An S3 has none.
func (i Incident) Deadline() (day time.Time, has bool) {
	days, has := map[IncidentLevel]int{S1: 7, S2: 14}[i.Level]
	return i.At.UTC().AddDate(0, 0, days), has
}

// Late reports whether t is on a day after the deadline.
func (i Incident) Late(t time.Time) bool {
	day, has := i.Deadline()
	return has && Days(day, t) > 0
}

// A Postmortem closes an incident.
type Postmortem struct {
	Act
	Incident string `json:"incident"`
	Cause    string `json:"cause"`             // why the checks passed
	Guard    string `json:"guard,omitzero"`    // the mutant or the standard that would catch it now
	NoGuard  string `json:"no_guard,omitzero"` // why there is none, which is a gap
}

// WantID implements [Record].
func (p Postmortem) WantID() string { return digestID("IC-", p) }

// Folder implements [Record].
func (Postmortem) Folder() string { return "incident-closures" }

// Closes reports whether the postmortem is enough to close an incident of this level.
//
// Deprecated: For rota's own use.
func (p Postmortem) Closes(level IncidentLevel) bool {
	return level != S1 || p.Guard != "" || p.NoGuard != ""
}
