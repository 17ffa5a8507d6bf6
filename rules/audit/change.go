package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Changes returns the changes that were handed in for review, oldest first.
func (h *History) Changes() []*rules.Change { return h.changes }

// changesBy groups the records that were made by t.
func changesBy(r *rules.Records, t time.Time) (changes []*rules.Change) {
	byID := map[string]*rules.Change{}
	add := func(id string, step rules.Record) {
		if byID[id] == nil {
			byID[id] = &rules.Change{ID: id}
			changes = append(changes, byID[id])
		}
		byID[id].Steps = append(byID[id].Steps, step)
	}
	for _, p := range actsBy(r.Packages, t) {
		add(cmp.Or(p.Change, p.ID), p)
	}
	for _, review := range actsBy(r.ChangeReviews, t) {
		add(review.Change, review)
	}
	for _, decision := range actsBy(r.ChangeDecisions, t) {
		add(decision.Change, decision)
	}
	for _, c := range changes {
		slices.SortFunc(c.Steps, func(a, b rules.Record) int { return rules.CompareHeaders(a.Head(), b.Head()) })
	}
	return changes
}

// A changeStep is one record of a change.
type changeStep struct {
	rules.Acted
	change *rules.Change
	cycle  *rules.Cycle
}

var changeRecomputes = rule[changeStep]{
	Rule{"change-recomputes", Block, "A change begins with the package that gives it its id. Each snapshot is the digest of its files, each profile follows from its dimensions, triggers and scopes, and each review is of a snapshot on file. Whoever first opened the change does not review it, and only a person has it redesigned."},
	func(p *pass, s changeStep) {
		at, first := p.spotOfAct(s), s.change.Steps[0].Head()
		if first.ID != s.change.ID {
			p.report(at.at("change"), "is %s, but that change was not opened before this"+restore, s.change.ID)
			return
		}
		switch r := s.Acted.(type) {
		case *rules.ChangeSubmission:
			p.surveyRecomputes(at, &r.Survey)
		case *rules.ChangeReview:
			if r.Survey != nil {
				p.surveyRecomputes(at.at("survey"), r.Survey)
			}
			if s.change.Survey(r.Snapshot) == nil {
				p.report(at.at("snapshot"), "is in no record of %s"+restore, s.change.ID)
			}
			if rules.SameName(r.By, first.By) {
				p.report(at.at("by"), "is %q, who opened the change (%s); have someone else review it", r.By, rules.DistinctReviewerRequired)
			}
		case *rules.ChangeDecision:
			if r.Route == rules.Redesign && r.Role != rules.Person {
				p.report(at.at("role"), "is %s, but only a person may decide on a redesign"+restore, r.Role)
			}
		}
	},
}

func (p *pass) surveyRecomputes(at spot, s *rules.Survey) {
	equal(p, at.at("snapshot"), s.Snapshot, rules.Snapshot(s.Files))
	equal(p, at.at("risk.profile"), s.Risk.Profile, s.Risk.WantProfile(len(s.Scopes)))
}

// This only warns, because two people can each add a record without the other's.
var changeStepCounts = rule[changeStep]{
	Rule{"change-step-counts", Warn, "Replaying a change allows each of its reviews and decisions where it stands. One that it does not allow counts for nothing."},
	func(p *pass, s changeStep) {
		if refusal := s.cycle.Void[s.Head().ID]; refusal != "" {
			p.report(p.spotOfAct(s), "counts for nothing (%s); see what rota change status %s needs", refusal, s.change.ID)
		}
	},
}

func (a *auditor) checkChanges() {
	for _, change := range changesBy(a.records, endOfTime) {
		cycle := change.Cycle()
		for _, step := range change.Steps {
			applyAll(a, []rule[changeStep]{changeRecomputes, changeStepCounts}, changeStep{step, change, cycle})
		}
	}
}
