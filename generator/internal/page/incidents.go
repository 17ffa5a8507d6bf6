package page

import (
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	quarantinedTag = tag{"fail", "Quarantined"}
	unresolvedTag  = tag{"warn", "Not closed"}
	lateTag        = tag{"fail", "Past its deadline"}
	closedTag      = tag{"pass", "Closed"}
	closedLateTag  = tag{"partial", "Closed late"}
)

type incidentsPage struct {
	Summary   string
	Incidents table
}

type incidentRow struct {
	ID, Level, Opened, By, Note string
	Scope                       link
	State                       tag
	Deadline, Against           string
	Cause, Guard, Command       string
}

func (s *site) incidentTag(i *audit.Incident) tag {
	switch {
	case i.Open() && i.Late(s.h.AsOf()):
		return lateTag
	case i.Open():
		return unresolvedTag
	case i.Late(i.Postmortems[0].At.UTC()):
		return closedLateTag
	}
	return closedTag
}

func (s *site) openIncidents() []*audit.Incident {
	return slices.DeleteFunc(slices.Clone(s.h.Incidents()), func(i *audit.Incident) bool { return !i.Open() })
}

func (s *site) addIncidents() {
	p := s.page(permalink.Incidents, permalink.Incidents, "Incidents")
	open := len(s.openIncidents())
	page := incidentsPage{
		Summary: phrase.Count(open, "incident") + " " + phrase.Either(open, "is", "are") + " not closed. An S1 has 7 days, and an S2 has 14.",
		Incidents: paginate(p, listing[*audit.Incident]{
			name: "incidents", title: "Incidents", size: fewRows, items: s.h.Incidents(), row: p.incidentRow,
			anchor: func(i *audit.Incident) string { return i.ID },
			facets: func(i *audit.Incident) facets {
				return facets{state: s.incidentTag(i).Text, severity: string(i.Level), scope: i.ScopeID}
			},
			first: func(a, b *audit.Incident) int {
				if a.Open() != b.Open() {
					return len(a.Postmortems) - len(b.Postmortems)
				}
				return rules.CompareHeaders(&b.Act, &a.Act)
			},
		}),
	}
	p.add("incidents", func() (any, error) { return page, nil })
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
			row.Against = phrase.Count(-left, "day") + " ago"
		} else if due {
			row.Against = words.In(left)
		}
		return row
	}
	last := i.Postmortem()
	row.Against, row.Cause = "closed after "+phrase.Count(rules.Days(i.At.UTC(), i.Postmortems[0].At.UTC()), "day"), phrase.Clip(last.Cause, 1000)+" ("+last.By+")"
	if last.Guard != "" {
		row.Guard = "Guarded by " + last.Guard + "."
	} else if last.NoGuard != "" {
		row.Guard = "No guard, which is a gap: " + phrase.Clip(last.NoGuard, 300)
	}
	return row
}

// A quarantine is the notice on the pages of a scope that has an open S1.
type quarantine struct {
	Tag       tag
	Scope     string
	Incidents links
}

// quarantineOf returns nil if there is none.
func (p *page) quarantineOf(scope *audit.Scope) *quarantine {
	if !p.h.Quarantined(scope) {
		return nil
	}
	return &quarantine{quarantinedTag, scope.ID, seeAlso(p.link(permalink.Incidents, "See the incident"))}
}

// judgementConcerns are those of incidents and sampling.
func (p *page) judgementConcerns() (concerns []concern) {
	if scopes := slices.DeleteFunc(slices.Clone(p.h.Scopes()), func(s *audit.Scope) bool { return !p.h.Quarantined(s) }); len(scopes) > 0 {
		to := firstLinks(linksPerConcern, scopes, func(s *audit.Scope) link { return p.scopeLink(s.ID) })
		concerns = append(concerns, concern{quarantinedTag, phrase.Count(len(scopes), "scope") + " with an S1 incident that is not closed:", to})
	}
	if late := slices.DeleteFunc(p.openIncidents(), func(i *audit.Incident) bool { return !i.Late(p.h.AsOf()) }); len(late) > 0 {
		concerns = append(concerns, concern{lateTag, phrase.Count(len(late), "incident") + " should have been closed by now.", seeAlso(p.link(permalink.Incidents, "See which"))})
	}
	for _, q := range p.h.Sampling().Report(p.h.AsOf()) {
		if p.h.Sampling().Suspended(q.Name, p.h.AsOf()) {
			concerns = append(concerns, concern{tag{"fail", "Suspended"}, q.Name + " may not verify.", seeAlso(p.link(permalink.Quality, "See why"))})
		}
	}
	var overturned []*audit.Step
	for _, f := range p.h.Findings() {
		if !f.Scope.Retired && status.Of(p.h, f).State == status.Overturned {
			overturned = append(overturned, f.Last())
		}
	}
	if overturned != nil {
		text := phrase.Count(len(overturned), "finding") + " open again, a person having found a defect in the fix:"
		concerns = append(concerns, concern{overturnedTag, text, firstLinks(linksPerConcern, overturned, p.findingLink)})
	}
	return concerns
}
