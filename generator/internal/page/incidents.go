package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	quarantinedTag = tag{"fail", "Quarantined"}
	lateTag        = tag{"fail", "Past its deadline"}
	notClosedTag   = tag{"warn", "Not closed"}
)

// unguardedClass is the value of the "class" filter for an incident that was closed with no guard.
const unguardedClass = "No guard"

type incidentsPage struct {
	Summary   sentence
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
		return notClosedTag
	case i.Late(i.Postmortems[0].At.UTC()):
		return tag{"partial", "Closed late"}
	}
	return tag{"pass", "Closed"}
}

func unguarded(i *audit.Incident) bool { return !i.Open() && i.Postmortem().Guard == "" }

func (p *page) incidentsSummary() sentence {
	all, summary := p.h.Incidents(), say("Every incident is closed")
	open := p.rowsOf(p.path, query{"state": {notClosedTag.Text, lateTag.Text}}, count(all, (*audit.Incident).Open))
	isOverdue := func(i *audit.Incident) bool { return p.incidentTag(i) == lateTag }
	late := p.rowsOf(p.path, query{"state": {lateTag.Text}}, count(all, isOverdue))
	if open.N > 0 {
		summary = say(open.of("incident"), phrase.Either(open.N, " is", " are"), " not closed")
	}
	if late.N > 0 && late.N == open.N {
		summary = say(summary, ", and past the deadline")
	} else if late.N > 0 {
		summary = say(summary, ", and ", late, " of them", phrase.Either(late.N, " is", " are"), " past the deadline")
	}
	if n := count(all, unguarded); n > 0 {
		gaps := p.rowsOf(p.path, query{"class": {unguardedClass}}, n)
		summary = say(summary, ". ", gaps, phrase.Either(n, " was", " were"),
			" closed without naming a test that would catch the problem again")
	}
	return say(summary, ".")
}

func (p *page) addIncidents() {
	p.addFilled("incidents", incidentsPage{
		Summary: p.incidentsSummary(),
		Incidents: paginate(p, listing[*audit.Incident]{
			name: "incidents", title: "Incidents", size: fewRows, items: p.h.Incidents(), row: p.incidentRow, compare: byNeed,
			anchor: func(i *audit.Incident) string { return i.ID },
			facets: func(i *audit.Incident) facets {
				class := onlyIf(unguarded(i), unguardedClass)
				return facets{state: p.incidentTag(i).Text, severity: string(i.Level), scope: i.ScopeID, class: class}
			},
		}),
	})
}

// byNeed puts the open incidents first, by level and then by deadline. The closed ones follow, newest first.
func byNeed(a, b *audit.Incident) int {
	switch {
	case a.Open() && b.Open():
		return cmp.Or(cmp.Compare(a.Level, b.Level), rules.CompareHeaders(&a.Act, &b.Act))
	case a.Open():
		return -1
	case b.Open():
		return 1
	}
	return rules.CompareHeaders(&b.Act, &a.Act)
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
		if i.Level == rules.S1 {
			row.Command += " --guard ''"
		}
		if due {
			row.Timing = p.fromToday(day)
		}
		return row
	}
	last := i.Postmortem()
	row.Timing = "closed after " + phrase.Count(rules.Days(i.At.UTC(), i.Postmortems[0].At.UTC()), "day")
	row.Cause = phrase.Clip(last.Cause, 1000) + " (" + last.By + ")"
	switch {
	case last.Guard != "" && p.h.IsGuard(last.Guard):
		row.Guard = "Guarded by " + last.Guard + "."
	case last.Guard != "":
		row.Guard = "Its guard, " + last.Guard + ", is no longer a standard or a caught mutant."
	case last.NoGuard != "":
		row.Guard = "No guard, which is a gap: " + phrase.Clip(last.NoGuard, 300)
	default:
		row.Guard = "No guard was named."
	}
	return row
}

// fromToday writes a day as "in 3 days" or "3 days ago".
func (s *site) fromToday(day time.Time) string {
	days := rules.Days(s.h.AsOf(), day)
	if days < 0 {
		return words.Ago(-days)
	}
	return words.In(days)
}

// incidentConcerns returns a concern for each open incident of a scope, or of all scopes if it is nil.
// The most serious comes first, and the last sums up the rest if there are many. A public site knows of none.
func (p *page) incidentConcerns(scope *audit.Scope) []concern {
	open := filter(p.h.Incidents(), func(i *audit.Incident) bool { return i.Open() && (scope == nil || i.ScopeID == scope.ID) })
	slices.SortFunc(open, byNeed)
	shown := min(len(open), linksPerConcern)
	concerns := mapped(open[:shown], func(i *audit.Incident) concern {
		text := "An " + string(i.Level) + " incident"
		if scope == nil {
			text += " in " + i.ScopeID
		}
		switch day, due := i.Deadline(); {
		case !due:
			text += " is open, with no deadline:"
		case i.Late(p.h.AsOf()):
			text += " had to be closed by " + words.Date(day) + ":"
		default:
			text += " must be closed by " + words.Date(day) + ":"
		}
		return concern{p.incidentTag(i), text, seeAlso(p.incidentLink(i.ID, phrase.Clip(i.Note, 200)))}
	})
	if rest := open[shown:]; len(rest) > 0 {
		text := phrase.Count(len(rest), "more incident") + " " + phrase.Either(len(rest), "is", "are") + " not closed."
		concerns = append(concerns, concern{notClosedTag, text, seeAlso(p.link(permalink.Incidents, "See all incidents"))})
	}
	return concerns
}

func (p *page) incidentLink(id, text string) link {
	return link{p.href(permalink.Incidents) + "#" + id, text}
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
