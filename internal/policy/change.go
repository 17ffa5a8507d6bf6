package policy

import (
	"errors"

	"github.com/rota/rota/rules"
)

// Verdict refuses an approval, of a change or of a scope, that lists a serious finding.
func Verdict(verdict rules.ReviewVerdict, findings []rules.ReviewFinding) error {
	if verdict == rules.Approve && rules.HasSerious(findings) {
		return errors.New("an approval cannot have a P0 or P1 finding; give --verdict needs_correction")
	}
	return nil
}

// NeedsSignature reports whether a review counts only if it is signed.
func NeedsSignature(r *rules.ChangeReview, profile rules.Profile) bool {
	return profile == rules.HighRisk && r.Role == rules.Person && r.Approves() && !r.Early
}

// ChangeStep says whether a review or a decision may come next in a change, which has
// these authors beside whoever opened it.
func ChangeStep(c *rules.Change, step rules.Record, authors ...string) error {
	var refusal rules.Refusal
	cycle := c.Cycle(authors...)
	switch step := step.(type) {
	case *rules.ChangeReview:
		refusal = cycle.RefusesReview(step)
	case *rules.ChangeDecision:
		refusal = cycle.RefusesDecision(step)
	}
	switch refusal {
	case "":
		return nil
	case rules.DistinctReviewerRequired:
		return Refuse(refusal, "%q is an author of %s; have someone else review it", step.Head().By, c.ID)
	case rules.SameReviewerRequired:
		return Refuse(refusal, "%q sent %s back, so they must check it again, unless they record unavailable", cycle.Rechecker(), c.ID)
	case rules.BreakerTripped:
		return Refuse(refusal, "%s was sent back twice, and nothing approves it now; it needs rota change decide", c.ID)
	case rules.ChangeTerminal:
		return Refuse(refusal, "%s was sent back twice after its redesign, which is final; make a different change", c.ID)
	case rules.PersonRequired:
		return Refuse(refusal, "only a person may decide on a redesign; if you are one, say so with --role person")
	default:
		return Refuse(refusal, "%s has not been sent back twice; rota change status says what it needs", c.ID)
	}
}
