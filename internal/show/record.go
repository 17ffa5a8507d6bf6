package show

import (
	"time"

	"github.com/rota/rota/rules"
)

// A Record is one that a command made, and a sentence on what follows from it.
type Record struct {
	ID string `json:"id"`

	format string
	args   []any
}

// Made returns a record that has its id.
func Made(record rules.Record, format string, args ...any) Record {
	return Record{record.Head().ID, format, args}
}

// Print implements [View].
func (r Record) Print(p *Printer) { p.Line("%s: %s", Safe(r.ID), p.Sprintf(r.format, r.args...)) }

// IncidentOf returns an incident that was just opened.
func IncidentOf(i *rules.Incident) Record {
	day, due := i.Deadline()
	switch date := Safe(day.Format(time.DateOnly)); {
	case i.Level == rules.S1:
		return Made(i, "%s is quarantined, and its sign-offs no longer count. Close it by %s.", i.ScopeID, date)
	case due:
		return Made(i, "an %s in %s. Close it by %s.", Safe(i.Level), i.ScopeID, date)
	}
	return Made(i, "an %s in %s.", Safe(i.Level), i.ScopeID)
}

// An Approval is a decision on the schedule that was just recorded.
type Approval rules.Approval

// Print implements [View].
func (a Approval) Print(p *Printer) {
	if a.Decision == rules.Declined {
		p.Line("%s declines the schedule. Nothing runs on it until a person approves it.", a.ID)
	} else {
		p.Line("%s approves %s until %s: %s", a.ID, Count(len(a.Scopes), "scope"), a.Expires, a.Allowance)
	}
}
