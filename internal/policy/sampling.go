package policy

import (
	"cmp"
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
