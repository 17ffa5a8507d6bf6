package rules

import (
	"fmt"
	"slices"
	"strings"
)

// ChangeState says how far the review of a change has come.
type ChangeState string

// The states of a change.
const (
	Terminal           ChangeState = "terminal"
	CircuitBreaker     ChangeState = "circuit_breaker"
	NeedsCorrection    ChangeState = "needs_correction"
	ChangedSinceReview ChangeState = "changed_since_review"
	MissingEvidence    ChangeState = "missing_evidence"
	ReviewUnavailable  ChangeState = "review_unavailable"
	NeedsReview        ChangeState = "needs_review"
	Complete           ChangeState = "complete"
)

// ChangeStatus is a change's state, and what it needs to be complete.
type ChangeStatus struct {
	State   ChangeState `json:"state"`
	Profile Profile     `json:"profile"`
	Needs   []string    `json:"needs"`
}

// add notes something that the change needs. The first call sets the state.
func (s *ChangeStatus) add(state ChangeState, need string, args ...any) {
	if s.State == Complete {
		s.State = state
	}
	s.Needs = append(s.Needs, fmt.Sprintf(need, args...))
}

// Status returns the status of the version of the change that now describes.
func (c *Cycle) Status(now *Survey, register *Register) ChangeStatus {
	s := ChangeStatus{State: Complete, Profile: now.Risk.Profile}
	switch {
	case c.Tripped && c.Second:
		s.add(Terminal, "a different change: this one was sent back twice again after the redesign, which is final")
	case c.Tripped && c.Decision != nil:
		s.add(CircuitBreaker, "a person's decision to redesign: the last decision was %s, which does not approve it", c.Decision.Route)
	case c.Tripped:
		s.add(CircuitBreaker, "a decision, since it was sent back twice")
	case c.Rechecker() != "":
		s.add(NeedsCorrection, "the correction that %s asks for, and a recheck by %s", c.Correction.ID, c.Correction.By)
	case c.Correction != nil:
		s.add(NeedsCorrection, "the correction that %s asks for, and a recheck", c.Correction.ID)
	}
	if c.Tripped {
		return s
	}
	for _, f := range now.Result.Added {
		if f.Severity.High() {
			s.add(NeedsCorrection, "a fix for the %s finding that it adds: %s", f.Severity, f)
		}
	}

	isCurrent := func(r *ChangeReview) bool { return r.Snapshot == now.Snapshot }
	for _, r := range c.Reviews {
		approvesLater := func(later *ChangeReview) bool {
			return later.Approves() && SameName(later.By, r.By) && later.After(&r.Act)
		}
		if isCurrent(r) && HasSerious(r.Findings) && !r.Corrects() && !slices.ContainsFunc(c.Reviews, approvesLater) {
			s.add(NeedsCorrection, "a fix for the P0 or P1 finding in %s, or an approval by %s", r.ID, r.By)
		}
	}
	final := func(r *ChangeReview) bool { return !r.Early && (r.Approves() || r.Verdict == AskForEvidence) }
	finalNow := func(r *ChangeReview) bool { return final(r) && isCurrent(r) }
	if stale := findLast(c.Reviews, final); stale != nil && !slices.ContainsFunc(c.Reviews, finalNow) {
		s.add(ChangedSinceReview, "a review of the current version: it has changed since %s", stale.ID)
	}
	for _, missed := range now.Result.ChecksNotRun {
		s.add(MissingEvidence, "a run of the check %s: %s", missed.Check, missed.Reason)
	}
	asked := findLast(c.Reviews, func(r *ChangeReview) bool { return isCurrent(r) && (r.Verdict == AskForEvidence || r.Approves()) })
	if asked != nil && asked.Verdict == AskForEvidence {
		s.add(MissingEvidence, "the evidence that %s asks for in %s, and then an approval", asked.By, asked.ID)
	}

	stateIfMissing := NeedsReview
	if last := findLast(c.Reviews, isCurrent); last != nil && last.Verdict == Unavailable {
		stateIfMissing = ReviewUnavailable
	}
	for _, need := range c.missingReviews(now, register) {
		s.add(stateIfMissing, "%s", need)
	}
	return s
}

// missingReviews lists the reviews that the risk profile needs and the cycle has not had.
func (c *Cycle) missingReviews(now *Survey, register *Register) (needs []string) {
	if now.Risk.Profile == MicroRisk {
		return nil
	}
	var approvals []*ChangeReview
	for _, r := range c.Reviews {
		if r.Corrects() {
			approvals = nil // A request for a correction cancels earlier approvals.
		} else if r.Approves() && !r.Early && r.Snapshot == now.Snapshot {
			approvals = append(approvals, r)
		}
	}
	if now.Risk.Profile == HighRisk {
		needs = c.missingForHighRisk(approvals, now, register)
	}
	switch lenses := now.Risk.Lenses; {
	case slices.ContainsFunc(approvals, func(r *ChangeReview) bool { return r.hasLenses(lenses) }):
	case len(lenses) > 0:
		needs = append(needs, "one approval with every required lens: "+strings.Join(lenses, ", "))
	case needs == nil:
		needs = append(needs, "an approval by someone who is not an author")
	}
	return needs
}

func (c *Cycle) missingForHighRisk(approvals []*ChangeReview, now *Survey, register *Register) []string {
	need := "a final approval by a person, signed with a key listed in reviewers.yaml"
	if c.earlyReview() == nil {
		return []string{"an early review", need}
	}
	var whyNot string
	for _, r := range approvals {
		why := c.whyNotFinal(r, now, register)
		if why == "" {
			return nil
		} else if r.Role == Person {
			whyNot = fmt.Sprintf("; %s does not count, because %s", r.ID, why)
		}
	}
	return []string{need + whyNot}
}

// earlyReview returns the first review of the approach, or nil.
func (c *Cycle) earlyReview() *ChangeReview {
	if i := slices.IndexFunc(c.Reviews, func(r *ChangeReview) bool { return r.Early && r.Verdict != Unavailable }); i >= 0 {
		return c.Reviews[i]
	}
	return nil
}

// whyNotFinal says why an approval is not the signed one that a high-risk change needs, or returns "".
func (c *Cycle) whyNotFinal(r *ChangeReview, now *Survey, register *Register) string {
	switch flaw, early := register.Flaw(&r.Act, r.Digest(), r.Signature, now.Scopes...), c.earlyReview(); {
	case r.Role != Person:
		return "it is not by a person"
	case flaw != "":
		return flaw.Why()
	case early == nil:
		return "no early review came before it"
	case !r.After(&early.Act):
		return "it came before the early review"
	}
	return ""
}

var voidReasons = map[Refusal]string{
	DistinctReviewerRequired: "it is by an author of the change",
	SameReviewerRequired:     "only the reviewer who sent the change back may approve it",
	BreakerTripped:           "the change had been sent back twice",
	ChangeTerminal:           "the change had been sent back twice after its redesign",
	PersonRequired:           "only a person may decide on a redesign",
	NothingToDecide:          "the change had not been sent back twice",
}

// Caveat returns a sentence on why one of the change's records does not count for the version
// that now describes. It returns "" for a record that was allowed, unless that is an approval
// which the change cannot use.
func (c *Cycle) Caveat(step Record, now *Survey, register *Register) string {
	r, isReview := step.(*ChangeReview)
	switch refusal := c.Void[step.Head().ID]; {
	case refusal != "":
		return "It does not count, because " + voidReasons[refusal] + "."
	case !isReview || r.Verdict != Approve:
		return ""
	case !slices.Contains(c.Reviews, r):
		return "It does not count, because it came before the redesign."
	case r.Early:
		return ""
	case !r.Approves():
		return "It does not count, because it has a P0 or P1 finding."
	case r.Snapshot != now.Snapshot:
		return "It does not count, because it is of an older snapshot."
	case slices.ContainsFunc(c.Reviews[slices.Index(c.Reviews, r):], (*ChangeReview).Corrects):
		return "It does not count, because a later review sent the change back."
	case now.Risk.Profile == StandardRisk && !r.hasLenses(now.Risk.Lenses):
		return "It does not count, because it lacks a required lens: " + strings.Join(r.missingLenses(now.Risk.Lenses), ", ") + "."
	case now.Risk.Profile == HighRisk:
		if why := c.whyNotFinal(r, now, register); why != "" {
			return "It does not count as the final approval, because " + why + "."
		}
	}
	return ""
}

func (r ChangeReview) hasLenses(lenses []string) bool { return len(r.missingLenses(lenses)) == 0 }

func (r ChangeReview) missingLenses(lenses []string) []string {
	return slices.DeleteFunc(slices.Clone(lenses), func(lens string) bool {
		return slices.ContainsFunc(r.Lenses, func(used string) bool { return SameName(used, lens) })
	})
}

// String returns "path:line: text", without the parts that are missing.
func (r ReviewFinding) String() string {
	switch {
	case r.Path == "":
		return r.Text
	case r.Line == 0:
		return r.Path + ": " + r.Text
	}
	return fmt.Sprintf("%s:%d: %s", r.Path, r.Line, r.Text)
}
