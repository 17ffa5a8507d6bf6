package audit

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/rota/rota/rules"
)

// people is the part of a history that holds someone's judgement.
type people struct {
	register   *rules.Register
	checklists []*rules.Checklist
	changes    []*rules.Change
	signoffs   []*rules.Signoff
	incidents  []*Incident
	sampling   rules.Sampling

	// spenders holds the first assessment that spent each verification, by its id.
	// Unlike the rest it has those that are later than the history.
	spenders map[string]*rules.SampleJudgement
	// The rest are by scope id. Signatures are verified only when someone asks.
	vouches     func() map[string]rules.SignoffResults
	quarantined map[string]bool
	signedOff   map[string]rules.SignoffState // in place of vouches, in a public history
}

// endOfTime is after every record.
var endOfTime = time.Date(10000, 1, 2, 0, 0, 0, 0, time.UTC)

// actsBy returns the sound records that were made by t, oldest first.
func actsBy[T any, P interface {
	*T
	rules.Record
}](files []rules.File[T], t time.Time) []*T {
	records := slices.DeleteFunc(sound(files), func(r *T) bool { return P(r).Head().At.UTC().After(t) })
	slices.SortFunc(records, func(a, b *T) int { return rules.CompareHeaders(P(a).Head(), P(b).Head()) })
	return records
}

func samplingBy(r *rules.Records, t time.Time) rules.Sampling {
	return rules.Sampling{Draws: actsBy(r.Draws, t), Assessments: actsBy(r.Assessments, t), Resumes: actsBy(r.Resumes, t)}
}

// gatherPeople needs the history's time and its catalog, and nothing of the log.
func (h *History) gatherPeople(r *rules.Records, provenance map[string]rules.Provenance) {
	h.people = people{
		register: r.Register.Valid(), checklists: sound(r.Checklists), changes: changesBy(r, h.asOf),
		signoffs: actsBy(r.Signoffs, h.asOf), incidents: incidentsBy(r, h.asOf), sampling: samplingBy(r, h.asOf),
		spenders: map[string]*rules.SampleJudgement{}, quarantined: map[string]bool{},
	}
	for _, a := range actsBy(r.Assessments, endOfTime) {
		for _, id := range a.Spends {
			h.spenders[id] = cmp.Or(h.spenders[id], a)
		}
	}
	for _, incident := range h.incidents {
		if incident.Quarantines() {
			h.quarantined[incident.ScopeID] = true
		}
	}
	h.vouches = sync.OnceValue(func() map[string]rules.SignoffResults { return h.weigh(provenance) })
}

// Register returns reviewers.yaml, or nil.
func (h *History) Register() *rules.Register { return h.register }

// Checklists returns the checklists, by name.
func (h *History) Checklists() []*rules.Checklist { return h.checklists }

var actIDHolds = rule[rules.Record]{
	Rule{"act-id-holds", Block, "Hashing a record of a change, a sign-off, a sample or an incident gives the id that it bears, so it was not edited."},
	func(p *pass, r rules.Record) {
		if got, want := r.Head().ID, r.WantID(); got != want {
			p.report(p.spotOfAct(r).at("id"), "is %q, but the record gives %s; records are never edited, so restore it and add a new one", got, want)
		}
	},
}

func peopleRules() []Rule {
	return []Rule{
		actIDHolds.Rule, changeRecomputes.Rule, changeStepCounts.Rule, signoffProven.Rule, waiverHolds.Rule,
		drawRecomputes.Rule, judgementHolds.Rule, resumeHolds.Rule, defectReopens.Rule, verifierTrusted.Rule,
		closureHolds.Rule, noOpenS1.Rule,
	}
}

func (a *auditor) checkHeader(file rules.File[any]) {
	if file.Valid() == nil {
		a.actsFaulty = true
		return
	}
	record := (*file.Record).(rules.Record)
	a.actFiles[record.Head()] = file.Path
	actIDHolds.apply(a, record)
}

func (a *auditor) spotOfAct(r rules.Record) spot { return spot{file: a.actFiles[r.Head()]} }

// checkPeople judges those records against each other, and against the history.
func (a *auditor) checkPeople() {
	if a.actsFaulty || a.ledgerFaulty {
		return
	}
	a.checkChanges()
	a.checkSignoffs()
	a.checkWaivers()
	a.checkSampling()
	a.checkIncidents()
}
