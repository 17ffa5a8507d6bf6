package page

import (
	"fmt"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	quarantinedTag = tag{"fail", "Quarantined"}
	lateTag        = tag{"fail", "Past its deadline"}
)

type incidentsPage struct {
	Summary   string
	Incidents table
}

type incidentRow struct {
	ID, Level, Opened, By, Note string
	Scope                       link
	State                       tag
	Deadline, Timing            string
	Cause, Guard, Command       string
}

func (s *site) incidentTag(i *audit.Incident) tag {
	switch {
	case i.Open() && i.Late(s.h.AsOf()):
		return lateTag
	case i.Open():
		return tag{"warn", "Not closed"}
	case i.Late(i.Postmortems[0].At.UTC()):
		return tag{"partial", "Closed late"}
	}
	return tag{"pass", "Closed"}
}

func (p *page) addIncidents() {
	open := count(p.h.Incidents(), (*audit.Incident).Open)
	p.addFilled("incidents", incidentsPage{
		Summary: fmt.Sprintf("%s %s not closed. An S1 must be closed within 7 days, and an S2 within 14.",
			phrase.Count(open, "incident"), phrase.Either(open, "is", "are")),
		Incidents: paginate(p, listing[*audit.Incident]{
			name: "incidents", title: "Incidents", size: fewRows, items: p.h.Incidents(), row: p.incidentRow,
			anchor: func(i *audit.Incident) string { return i.ID },
			facets: func(i *audit.Incident) facets {
				return facets{state: p.incidentTag(i).Text, severity: string(i.Level), scope: i.ScopeID}
			},
			compare: func(a, b *audit.Incident) int {
				if a.Open() != b.Open() {
					return len(a.Postmortems) - len(b.Postmortems)
				}
				return rules.CompareHeaders(&b.Act, &a.Act)
			},
		}),
	})
}

func (p *page) incidentRow(i *audit.Incident) any {
	row := incidentRow{
		ID: i.ID, Level: string(i.Level), Opened: words.Date(i.At.UTC()), By: i.By, Note: phrase.Clip(i.Note, 1000),
		Scope: p.scopeLink(i.ScopeID), State: p.incidentTag(i), Deadline: "None",
	}
	day, due := i.Deadline()
	if due {
		row.Deadline = words.Date(day)
	}
	if i.Open() {
		row.Command = "rota incident close " + i.ID + " --cause ''"
		if left := rules.Days(p.h.AsOf(), day); due && left < 0 {
			row.Timing = phrase.Count(-left, "day") + " ago"
		} else if due {
			row.Timing = words.In(left)
		}
		return row
	}
	last := i.Postmortem()
	row.Timing = "closed after " + phrase.Count(rules.Days(i.At.UTC(), i.Postmortems[0].At.UTC()), "day")
	row.Cause = phrase.Clip(last.Cause, 1000) + " (" + last.By + ")"
	if last.Guard != "" {
		row.Guard = "Guarded by " + last.Guard + "."
	} else if last.NoGuard != "" {
		row.Guard = "No guard, which is a gap: " + phrase.Clip(last.NoGuard, 300)
	}
	return row
}

// quarantineOf returns the notice on the pages of a scope that has an open S1, or else nil.
func (p *page) quarantineOf(scope *audit.Scope) *concern {
	if !p.h.Quarantined(scope) {
		return nil
	}
	text := scope.ID + " has an S1 incident that is not closed. " +
		"Its checks missed the problem, so do not rely on them or on its earlier sign-offs."
	return &concern{quarantinedTag, text, seeAlso(p.link(permalink.Incidents, "See the incident"))}
}
