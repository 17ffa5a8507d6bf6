package audit

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/rota/rota/rules"
)

// governance is the part of a history that holds changes, sign-offs, samples and incidents.
type governance struct {
	register   *rules.Register
	checklists []*rules.Checklist
	changes    []*rules.Change
	signoffs   []*rules.Signoff
	incidents  []*Incident
	sampling   rules.Sampling

	// overturnedBy holds the first judgement that invalidated each verification, by the
	// verification's id. Unlike the rest, it includes those later than the history.
	overturnedBy map[string]*rules.SampleJudgement
	// The rest are by scope id. Signatures are verified only when someone asks.
	signoffResults func() map[string]rules.SignoffResults
	quarantined    map[string]bool
	signedOff      map[string]rules.SignoffState // replaces signoffResults, in a public history
}

// endOfTime is after every record.
var endOfTime = time.Date(10000, 1, 2, 0, 0, 0, 0, time.UTC)

// recordsBy returns the valid records that were made by t, oldest first.
func recordsBy[T any, P interface {
	*T
	rules.Record
}](files []rules.File[T], t time.Time) []*T {
	records := slices.DeleteFunc(validRecords(files), func(r *T) bool { return P(r).Head().At.UTC().After(t) })
	slices.SortFunc(records, func(a, b *T) int { return rules.CompareHeaders(P(a).Head(), P(b).Head()) })
	return records
}

func samplingBy(r *rules.Records, t time.Time) rules.Sampling {
	return rules.Sampling{Draws: recordsBy(r.Draws, t), Assessments: recordsBy(r.Assessments, t), Resumes: recordsBy(r.Resumes, t)}
}

// loadGovernance needs the history's time and its catalog, but not the log.
func (h *History) loadGovernance(r *rules.Records) {
	h.governance = governance{
		register: r.Register.Valid(), checklists: validRecords(r.Checklists), changes: changesBy(r, h.asOf),
		signoffs: recordsBy(r.Signoffs, h.asOf), incidents: incidentsBy(r, h.asOf), sampling: samplingBy(r, h.asOf),
		overturnedBy: map[string]*rules.SampleJudgement{}, quarantined: map[string]bool{},
	}
	for _, judgement := range recordsBy(r.Assessments, endOfTime) {
		for _, id := range judgement.Spends {
			h.overturnedBy[id] = cmp.Or(h.overturnedBy[id], judgement)
		}
	}
	for _, incident := range h.incidents {
		if incident.Quarantines() {
			h.quarantined[incident.ScopeID] = true
		}
	}
	h.signoffResults = sync.OnceValue(h.evaluateSignoffs)
}

// Register returns reviewers.yaml, or nil.
func (h *History) Register() *rules.Register { return h.register }

// Checklists returns the checklists, by name.
func (h *History) Checklists() []*rules.Checklist { return h.checklists }

var recordIDHolds = newRule("act-id-holds", Block,
	"The id of a record of a change, a sign-off, a sample, an incident or a settlement matches its digest, so it was not edited.",
	func(p *pass, r rules.Record) {
		if got, want := r.Head().ID, r.WantID(); got != want {
			p.report(p.at("id"),
				"is %q, but the record's digest gives %s; records are never edited, so restore it and add a new one", got, want)
		}
	})

func (a *auditor) checkHeader(file rules.File[any]) {
	if file.Valid() == nil {
		a.governanceInvalid = true
		return
	}
	record := (*file.Record).(rules.Record)
	a.recordPaths[record.Head()] = file.Path
	recordIDHolds.apply(a, a.fileOf(record), record)
}

func (a *auditor) fileOf(r rules.Record) location { return location{file: a.recordPaths[r.Head()]} }

// checkGovernance checks those records against each other and against the history.
func (a *auditor) checkGovernance() {
	if a.governanceInvalid || a.ledgerInvalid {
		return
	}
	a.checkChanges()
	a.checkSignoffs()
	a.checkWaivers()
	a.checkSampling()
	a.checkIncidents()
}
