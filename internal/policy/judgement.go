package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

// Verifier refuses a worker whom sampling has suspended.
func Verifier(s rules.Sampling, worker string, now time.Time) error {
	if !s.Suspended(worker, now) {
		return nil
	}
	const why = "too many of the sampled verifications by %q were wrong; a person lifts this with %s"
	return Refuse(rules.VerifierSuspended, why, worker, escape.Command("sample resume", worker))
}

// Resume refuses a worker that would end its own suspension.
func Resume(r *rules.Resume) error {
	if rules.SameName(r.By, r.Verifier) {
		return Refuse(rules.DistinctReviewerRequired, "%q cannot end their own suspension", r.By)
	}
	return nil
}

// Judge refuses a judge who made the fix or verified it. Same says whether two names
// are one person's.
func Judge(judge string, fix, verification *rules.Line, same func(a, b string) bool) error {
	for _, line := range []*rules.Line{fix, verification} {
		if same(line.By, judge) {
			return Refuse(rules.DistinctReviewerRequired, "%q made the %s %s, so someone else must judge it", line.By, line.Type, line.ID)
		}
	}
	return nil
}

// Judgement completes the judgement of a finding with these ledger lines, which has its
// header, its Fingerprint and its Defect.
func Judgement(j *rules.SampleJudgement, lines rules.Lines, s rules.Sampling, same func(a, b string) bool) error {
	id := rules.FindingID(j.Fingerprint)
	verification := toJudge(lines, s)
	if verification == nil {
		return fmt.Errorf("no worker has verified a fix of %s, so there is nothing to judge; rota sample draw lists some", id)
	}
	if err := Judge(j.By, lines.FixVerifiedBy(verification), verification, same); err != nil {
		return err
	}
	for _, earlier := range s.Assessments {
		worse := slices.Index(rules.Defects(), j.Defect) > slices.Index(rules.Defects(), earlier.Defect)
		if earlier.Verification == verification.ID && !worse {
			return fmt.Errorf("%s judged %s already, as %s; only a more severe defect can follow", earlier.ID, id, earlier.Defect)
		}
	}
	j.Verification, j.Verifier, j.Draw = verification.ID, verification.By, s.DrawOf(verification.ID)
	for _, line := range lines {
		if j.Defect.Invalidates() && line.Type == rules.Verification && line.Fix == verification.Fix {
			j.Spends = append(j.Spends, line.ID)
		}
	}
	return nil
}

// toJudge returns the worker's verification that a judgement is of, or nil. It prefers
// one that was drawn and is not judged yet, and then the latest.
func toJudge(lines rules.Lines, s rules.Sampling) (latest *rules.Line) {
	for _, line := range slices.Backward(lines) {
		if line.Role != rules.Worker || lines.FixVerifiedBy(line) == nil {
			continue
		}
		judged := slices.ContainsFunc(s.Assessments, func(j *rules.SampleJudgement) bool { return j.Verification == line.ID })
		if s.DrawOf(line.ID) != "" && !judged {
			return line
		}
		latest = cmp.Or(latest, line)
	}
	return latest
}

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

// Postmortem says whether next may close an incident. Last is the postmortem that
// closed it before, or nil. IsGuard knows the standards and the caught mutants.
func Postmortem(incident *rules.Incident, last, next *rules.Postmortem, isGuard func(name string) bool) error {
	sameGuard := last != nil && next.Guard != "" && next.Guard == last.Guard
	nothingLost := last != nil && next.Guard == "" && (last.Guard == "" || isGuard(last.Guard))
	switch {
	case sameGuard, nothingLost:
		return fmt.Errorf("%s is closed already; only another guard can follow", incident.ID)
	case !next.Closes(incident.Level):
		return Refuse(rules.GuardRequired, "an S1 needs --guard, naming a caught mutant or a standard, or else --no-guard NOTE")
	case next.Guard != "" && !isGuard(next.Guard):
		const why = "%q is not a standard, nor a mutant that the last proof caught; add it, and run rota prove --save"
		return Refuse(rules.GuardRequired, why, next.Guard)
	}
	return nil
}
