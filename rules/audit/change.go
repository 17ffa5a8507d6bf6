package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Changes returns the changes that were submitted for review, oldest first.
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
	for _, submission := range recordsBy(r.Packages, t) {
		add(cmp.Or(submission.Change, submission.ID), submission)
	}
	for _, review := range recordsBy(r.ChangeReviews, t) {
		add(review.Change, review)
	}
	for _, decision := range recordsBy(r.ChangeDecisions, t) {
		add(decision.Change, decision)
	}
	for _, c := range changes {
		slices.SortFunc(c.Steps, func(a, b rules.Record) int { return rules.CompareHeaders(a.Head(), b.Head()) })
	}
	return changes
}

// A changeStep is one record of a change.
type changeStep struct {
	rules.Record
	change *rules.Change
	cycle  *rules.Cycle
}

var changeRecomputes = newRule("change-recomputes", Block,
	`A change starts with the submission that gives it its id. Each snapshot is the digest of its files, each profile
	follows from its dimensions, triggers and scopes, and each review is of a recorded snapshot. The person who opened
	the change does not review it, and only a person decides on a redesign.`,
	func(p *pass, s changeStep) {
		first := s.change.Steps[0].Head()
		if first.ID != s.change.ID {
			p.report(p.at("change"), "is %s, but that change was not opened before this"+restore, s.change.ID)
			return
		}
		switch r := s.Record.(type) {
		case *rules.ChangeSubmission:
			p.surveyRecomputes(p.location, &r.Survey)
		case *rules.ChangeReview:
			if r.Survey != nil {
				p.surveyRecomputes(p.at("survey"), r.Survey)
			}
			if s.change.Survey(r.Snapshot) == nil {
				p.report(p.at("snapshot"), "is not in any record of %s"+restore, s.change.ID)
			}
			if rules.SameName(r.By, first.By) {
				p.report(p.at("by"), "is %q, who opened the change (%s); have someone else review it",
					r.By, rules.DistinctReviewerRequired)
			}
		case *rules.ChangeDecision:
			if r.Route == rules.Redesign && r.Role != rules.Person {
				p.report(p.at("role"), "is %s, but only a person may decide on a redesign"+restore, r.Role)
			}
		}
	})

func (p *pass) surveyRecomputes(at location, s *rules.Survey) {
	equal(p, at.at("snapshot"), s.Snapshot, rules.Snapshot(s.Files))
	equal(p, at.at("risk.profile"), s.Risk.Profile, s.Risk.WantProfile(len(s.Scopes)))
}

// This only warns, because two people can add records on different branches.
var changeStepCounts = newRule("change-step-counts", Warn,
	"Each review and decision of a change was allowed at the point where it was made. One that was not allowed does not count.",
	func(p *pass, s changeStep) {
		if refusal := s.cycle.Void[s.Head().ID]; refusal != "" {
			p.report(p.location, "does not count (%s); run rota change status %s to see what the change needs", refusal, s.change.ID)
		}
	})

func (a *auditor) checkChanges() {
	for _, change := range changesBy(a.records, endOfTime) {
		cycle := change.Cycle()
		for _, step := range change.Steps {
			applyAll(a, []rule[changeStep]{changeRecomputes, changeStepCounts}, a.fileOf(step), changeStep{step, change, cycle})
		}
	}
}
