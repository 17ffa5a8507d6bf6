package audit

import (
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// An Incident is an incident record with the postmortems that close it.
type Incident struct {
	*rules.Incident
	Postmortems []*rules.Postmortem // oldest first; a later one may add a guard
}

// Open reports whether nobody has closed the incident.
func (i *Incident) Open() bool { return len(i.Postmortems) == 0 }

// Postmortem returns the latest postmortem, or nil.
func (i *Incident) Postmortem() *rules.Postmortem {
	if i.Open() {
		return nil
	}
	return i.Postmortems[len(i.Postmortems)-1]
}

// Quarantines reports whether it is an open S1.
func (i *Incident) Quarantines() bool { return i.Open() && i.Level == rules.S1 }

// Incidents returns the incidents, oldest first.
func (h *History) Incidents() []*Incident { return h.incidents }

// Quarantined reports whether a scope has an open S1.
func (h *History) Quarantined(s *Scope) bool { return h.quarantined[s.ID] }

func incidentsBy(r *rules.Records, t time.Time) (incidents []*Incident) {
	byID := map[string]*Incident{}
	for _, opened := range recordsBy(r.Incidents, t) {
		byID[opened.ID] = &Incident{Incident: opened}
		incidents = append(incidents, byID[opened.ID])
	}
	for _, p := range recordsBy(r.Postmortems, t) {
		if incident := byID[p.Incident]; incident != nil {
			incident.Postmortems = append(incident.Postmortems, p)
		}
	}
	return incidents
}

// incidentGaps returns a gap for each incident that was closed with no guard as of t.
func (h *History) incidentGaps(t time.Time) (gaps []rules.Gap) {
	later := func(p *rules.Postmortem) bool { return p.At.UTC().After(t) }
	for _, i := range h.incidents {
		then := Incident{i.Incident, slices.DeleteFunc(slices.Clone(i.Postmortems), later)}
		if !then.Open() && then.Postmortem().NoGuard != "" {
			gaps = append(gaps, rules.Gap{Kind: rules.IncidentUnguarded, Name: i.ID})
		}
	}
	return gaps
}

// incidentGapsListed only warns, because the incident may come from another branch.
// It skips one that was closed in the same second as the proof, perhaps just after it.
func (p *pass) incidentGapsListed(s savedProof) {
	during := p.History.incidentGaps(s.At.UTC())
	for _, gap := range p.History.incidentGaps(s.At.UTC().Add(-1)) {
		if slices.Contains(during, gap) && !slices.Contains(s.Gaps, gap) && !s.At.UTC().After(p.History.asOf) {
			p.reportAs(Warn, p.at("gaps"),
				"leave out %s, which was closed with no guard; save proofs on a branch that has all the records", gap.Name)
		}
	}
}

type closure struct {
	*rules.Postmortem
	incident *rules.Incident // nil if it is not on file
}

var closureHolds = newRule("closure-holds", Block,
	`An incident is closed after it was opened. Closing an S1 names a guard or says why there is
	none. It warns if the guard is no longer a standard or a caught mutant.`,
	func(p *pass, c closure) {
		isLatest := func(i *Incident) bool { return i.Postmortem() == c.Postmortem }
		switch {
		case c.incident == nil || c.incident.After(&c.Act):
			p.report(p.at("incident"), "is %s, but that incident was not opened before this"+restore, c.Incident)
		case !c.Closes(c.incident.Level):
			p.report(p.location, "closes an S1 with neither guard nor no_guard"+restore)
		case c.Guard != "" && slices.ContainsFunc(p.History.incidents, isLatest) && !p.History.IsGuard(c.Guard):
			p.reportAs(Warn, p.at("guard"), "is %q, which is no longer a standard or a caught mutant; restore it, or close %s again",
				c.Guard, c.Incident)
		}
	})

var noOpenS1 = newRule("no-open-s1", Warn, "No S1 incident is open. An open one fails check --strict, but never stops a build.",
	func(p *pass, i *Incident) {
		if i.Quarantines() {
			p.report(p.at("level"), "is S1, so %s is quarantined until a person runs rota incident close %s", i.ScopeID, i.ID)
		}
	})

func (a *auditor) checkIncidents() {
	byID := map[string]*rules.Incident{}
	for _, incident := range validRecords(a.records.Incidents) {
		byID[incident.ID] = incident
	}
	for _, p := range validRecords(a.records.Postmortems) {
		closureHolds.apply(a, a.fileOf(p), closure{p, byID[p.Incident]})
	}
	for _, incident := range a.History.incidents {
		noOpenS1.apply(a, a.fileOf(incident), incident)
	}
}
