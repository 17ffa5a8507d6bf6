package review

import (
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A recollection adds to a run's evidence what earlier runs and the ledger say.
type recollection struct {
	*audit.History
	evidence *rules.Evidence
	seen     seen
	verdicts map[string]settle.Verdict
	settled  rules.Ledger // the lines that this very run adds
}

func (r recollection) recall(scope *audit.Scope, now time.Time) {
	e := r.evidence
	looked := func(check string) bool {
		return slices.Contains(e.ChecksRun, check) && !slices.Contains(e.ChecksChanged, check)
	}
	for _, f := range scope.Findings() {
		fingerprint, last, seen := f.Fingerprint, f.Last(), r.seen.has(f.Fingerprint)
		decision := r.Ledger(fingerprint).Decision()
		open := rules.OpenFinding{Fingerprint: fingerprint, Check: reporter(f, looked)}
		owed := last.Class.Open() || !seen && r.Overturned(f) != nil
		switch {
		case decision != nil && !decision.Lapsed(now):
			if owed {
				e.PreviousOpen = append(e.PreviousOpen, open)
			}
			if owed || seen {
				e.ClosedBefore = append(e.ClosedBefore, rules.Closure{Fingerprint: fingerprint, ClosedRef: decision.ID, Reason: decision.Reason.InEvidence()})
			}
		case last.Class == rules.Fixed && !owed:
			if seen {
				ref := phrase.Clip(fmt.Sprintf("fixed in %s, verified in %s", last.Review.RunID, last.Row.VerificationRef), longestRef)
				e.ClosedBefore = append(e.ClosedBefore, rules.Closure{Fingerprint: fingerprint, ClosedRef: ref, Reason: rules.Resolved})
			}
		case owed, decision != nil, seen: // The last is closed by a decision that is not in this ledger.
			e.PreviousOpen = append(e.PreviousOpen, open)
			r.recallFix(f)
		}
	}
	r.standIn(scope)
}

func (r recollection) recallFix(f *audit.Finding) {
	e, fingerprint := r.evidence, f.Fingerprint
	fix, verification := ledger.Standing(r.History, fingerprint, r.settled[fingerprint]...)
	if doubt := r.doubt(f, verification); doubt != nil {
		e.Unsettled[fingerprint], verification = *doubt, nil
	}
	if fix != nil {
		e.Fixes = append(e.Fixes, rules.FixClaim{Fingerprint: fingerprint, FixRef: phrase.Clip(fix.ID+" "+fix.Ref, longestRef)})
	}
	if verification != nil {
		e.Verifications = append(e.Verifications, rules.VerificationClaim{
			Fingerprint: fingerprint, VerificationRef: verification.ID, VerifiedBy: verification.Role.Verifier(),
		})
	}
}

// doubt returns why settling leaves a finding open. It takes back its own
// verification if it has found out more since, and never anyone else's.
func (r recollection) doubt(f *audit.Finding, verification *rules.Line) *rules.Unsettled {
	verdict, settled := r.verdicts[f.Fingerprint]
	switch last := f.Last(); {
	case r.seen.has(f.Fingerprint):
		return nil
	case verification == nil:
		return verdict.Unsettled
	case verification.By != settle.Verifier || settled && verdict.Unsettled == nil:
		return nil
	case settled && verdict.Unsettled.Doubt != rules.NotReproduced:
		return verdict.Unsettled
	case last.Class == rules.GoneUnverified && !last.Review.ReviewedAt.UTC().Before(verification.At.UTC()) && rules.Names(last.Row.FixRef, verification.Fix):
		return last.Unsettled // It was taken back in the last run.
	}
	return nil
}

// standIn keeps up the count when the scope's last run has no file to say what it
// left open. Each such finding stays, nameless, until a person closes it.
func (r recollection) standIn(scope *audit.Scope) {
	last, e := scope.Last(), r.evidence
	if last == nil || last.Run != nil {
		return
	}
	for n := last.Counts.Open().Total(); len(e.PreviousOpen) < n; {
		fingerprint := fmt.Sprintf("%s#%s:%d", scope.ID, last.RunID, len(e.PreviousOpen)+1)
		e.PreviousOpen = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: fingerprint, Check: unknownCheck})
		e.Details[fingerprint] = rules.Details{Title: fmt.Sprintf("A finding that %s left open; that run's file is missing", last.RunID)}
	}
}
