package rules

import (
	"fmt"
	"slices"
	"strings"
)

// ChangeState is how a change stands.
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

// fits notes a state. The first that fits is the change's.
func (s *ChangeStatus) fits(state ChangeState, need string, args ...any) {
	if s.State == Complete {
		s.State = state
	}
	s.Needs = append(s.Needs, fmt.Sprintf(need, args...))
}

// Status says how the change stands at a survey of it.
func (c *Cycle) Status(now *Survey, register *Register) ChangeStatus {
	s := ChangeStatus{State: Complete, Profile: now.Risk.Profile}
	switch {
	case c.Tripped && c.Second:
		s.fits(Terminal, "a different change: the breaker tripped again after the redesign, which is final")
	case c.Tripped && c.Decision != nil:
		s.fits(CircuitBreaker, "a person's decision to redesign: it was routed as %s, which approves nothing", c.Decision.Route)
	case c.Tripped:
		s.fits(CircuitBreaker, "a decision, since it was sent back twice")
	case c.Rechecker() != "":
		s.fits(NeedsCorrection, "the correction that %s asks for, and a recheck by %s", c.Correction.ID, c.Correction.By)
	case c.Correction != nil:
		s.fits(NeedsCorrection, "the correction that %s asks for, and a recheck", c.Correction.ID)
	}
	if c.Tripped {
		return s
	}
	for _, f := range now.Result.Added {
		if f.Severity.High() {
			s.fits(NeedsCorrection, "a mend of the %s finding that it adds: %s", f.Severity, f)
		}
	}

	ofNow := func(r *ChangeReview) bool { return r.Snapshot == now.Snapshot }
	for _, r := range c.Reviews {
		lifted := func(later *ChangeReview) bool {
			return later.Approves() && SameName(later.By, r.By) && later.After(&r.Act)
		}
		if ofNow(r) && HasSerious(r.Findings) && !r.Corrects() && c.last(lifted) == nil {
			s.fits(NeedsCorrection, "a mend of the P0 or P1 finding in %s, or an approval by %s", r.ID, r.By)
		}
	}
	final := func(r *ChangeReview) bool { return !r.Early && (r.Approves() || r.Verdict == AskForEvidence) }
	if stale := c.last(final); stale != nil && c.last(func(r *ChangeReview) bool { return final(r) && ofNow(r) }) == nil {
		s.fits(ChangedSinceReview, "a review of it as it is now: it has changed since %s", stale.ID)
	}
	for _, missed := range now.Result.ChecksNotRun {
		s.fits(MissingEvidence, "a run of the check %s: %s", missed.Check, missed.Reason)
	}
	asked := c.last(func(r *ChangeReview) bool { return ofNow(r) && (r.Verdict == AskForEvidence || r.Approves()) })
	if asked != nil && asked.Verdict == AskForEvidence {
		s.fits(MissingEvidence, "the evidence that %s asks for in %s, and then an approval", asked.By, asked.ID)
	}

	lacking := NeedsReview
	if last := c.last(ofNow); last != nil && last.Verdict == Unavailable {
		lacking = ReviewUnavailable
	}
	for _, need := range c.lacks(now, register) {
		s.fits(lacking, "%s", need)
	}
	return s
}

// lacks lists the reviews that the profile asks for and the cycle has not had.
func (c *Cycle) lacks(now *Survey, register *Register) (needs []string) {
	if now.Risk.Profile == MicroRisk {
		return nil
	}
	var approvals []*ChangeReview
	for _, r := range c.Reviews {
		if r.Corrects() {
			approvals = nil // What was approved before it has been found wanting.
		} else if r.Approves() && !r.Early && r.Snapshot == now.Snapshot {
			approvals = append(approvals, r)
		}
	}
	if now.Risk.Profile == HighRisk {
		needs = c.lacksForHigh(approvals, now, register)
	}
	switch lenses := now.Risk.Lenses; {
	case slices.ContainsFunc(approvals, func(r *ChangeReview) bool { return r.lookedThrough(lenses) }):
	case len(lenses) > 0:
		needs = append(needs, "one approval with every required lens: "+strings.Join(lenses, ", "))
	case needs == nil:
		needs = append(needs, "an approval by someone who is not an author")
	}
	return needs
}

func (c *Cycle) lacksForHigh(approvals []*ChangeReview, now *Survey, register *Register) []string {
	need := "a final approval by a person, signed with a key of the register"
	early := slices.IndexFunc(c.Reviews, func(r *ChangeReview) bool { return r.Early && r.Verdict != Unavailable })
	if early < 0 {
		return []string{"an early review", need}
	}
	var flawed string
	for _, r := range approvals {
		switch flaw := register.Flaw(&r.Act, r.Digest(), r.Signature, now.Scopes...); {
		case r.Role != Person:
		case flaw != "":
			flawed = fmt.Sprintf("; %s does not count, since %s", r.ID, flaw.Why())
		case !r.After(&c.Reviews[early].Act):
			flawed = fmt.Sprintf("; %s does not count, since it came before the early review", r.ID)
		default:
			return nil
		}
	}
	return []string{need + flawed}
}

func (r ChangeReview) lookedThrough(lenses []string) bool {
	return !slices.ContainsFunc(lenses, func(lens string) bool {
		return !slices.ContainsFunc(r.Lenses, func(used string) bool { return SameName(used, lens) })
	})
}

// String returns "path:line: text", less what the remark lacks.
func (r ReviewFinding) String() string {
	switch {
	case r.Path == "":
		return r.Text
	case r.Line == 0:
		return r.Path + ": " + r.Text
	}
	return fmt.Sprintf("%s:%d: %s", r.Path, r.Line, r.Text)
}
