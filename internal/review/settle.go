package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/ledger"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/settle"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Settle finds out why findings that their last run missed are gone, and unless
// this is a dry run records the fixes. It returns the verdicts by fingerprint.
func (l *Loop) Settle(ctx context.Context, gone []*audit.Finding, dryRun bool) (map[string]settle.Verdict, error) {
	if err := ledger.Trusts(l.Store.History, settle.Verifier, l.Store.Now()); err != nil && !dryRun {
		return nil, err
	}
	verdicts := map[string]settle.Verdict{}
	for _, scope := range l.Store.History.CatalogScopes() {
		own := slices.DeleteFunc(slices.Clone(gone), func(f *audit.Finding) bool { return f.Scope != scope })
		if len(own) == 0 {
			continue
		}
		found, err := l.settle(ctx, scope, revision.Version(scope.Last().TargetVersion), own)
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		maps.Copy(verdicts, found)
	}
	if dryRun {
		withhold(l.Store.History, l.Store.Now(), gone, verdicts)
		return verdicts, nil
	}
	return verdicts, l.Store.Update(ctx, func(tx *store.Tx) error {
		recordFixes(tx, slices.DeleteFunc(slices.Clone(tx.History.Findings()), func(f *audit.Finding) bool { return !f.Last().Class.Gone() }), verdicts)
		return nil
	})
}

// missing returns the scope's findings that are not fixed, and that a complete
// report of their check lacks.
func missing(scope *audit.Scope, o *Observation, seen seen) (gone []*audit.Finding) {
	complete := func(check string) bool { return o.look(check).Complete() }
	for _, f := range scope.Findings() {
		if f.Last().Class != rules.Fixed && !seen.has(f.Fingerprint) && complete(reporter(f, complete)) {
			gone = append(gone, f)
		}
	}
	return gone
}

// settle judges the gone findings on which nobody else has had the last word.
func (l *Loop) settle(ctx context.Context, scope *audit.Scope, missed revision.Version, gone []*audit.Finding) (map[string]settle.Verdict, error) {
	h, now := l.Store.History, l.Store.Now()
	byCheck := map[string][]*audit.Finding{}
	for _, f := range gone {
		_, verification := ledger.Standing(h, f.Fingerprint)
		decision := h.Ledger(f.Fingerprint).Decision()
		open := decision == nil && f.Last().Class.Open() || decision != nil && decision.Lapsed(now)
		if open && (verification == nil || verification.By == settle.Verifier) {
			byCheck[f.Last().Check] = append(byCheck[f.Last().Check], f)
		}
	}

	verdicts := map[string]settle.Verdict{}
	for name, findings := range byCheck {
		c, err := check.Resolve(name, h.Config())
		if err != nil {
			return nil, err
		}
		inquiry := settle.Case{
			Scope: l.SourceOf(scope.Scope), Check: c, Missed: missed, Now: now, Known: Known(scope, contemporaries(scope, findings)),
			Progress: func(commit string) { l.Progress(fmt.Sprintf("%s: settling, %s at %.7s", scope.ID, name, commit)) },
		}
		for _, f := range findings {
			inquiry.Gone = append(inquiry.Gone, settle.Gone{Fingerprint: f.Fingerprint, Seen: revision.Version(lastSeen(f).TargetVersion)})
		}
		maps.Copy(verdicts, settle.Settle(ctx, l.Past, inquiry))
	}
	return verdicts, nil
}

// lastSeen returns the run that last saw a finding. If that is from before the
// log begins, it returns an entry with no version.
func lastSeen(f *audit.Finding) *rules.Entry {
	if step := f.LastSeen(); step != nil {
		return step.Review.Entry
	}
	return new(rules.Entry)
}

// contemporaries returns the scope's findings that may be in the same commits as these.
func contemporaries(scope *audit.Scope, gone []*audit.Finding) []*audit.Finding {
	bySighting := func(a, b *audit.Finding) int {
		return lastSeen(a).ReviewedAt.UTC().Compare(lastSeen(b).ReviewedAt.UTC())
	}
	first := slices.MinFunc(gone, bySighting)
	return slices.DeleteFunc(slices.Clone(scope.Findings()), func(f *audit.Finding) bool { return bySighting(f, first) < 0 })
}

// withhold casts doubt on each verdict of fixed that people's sampling speaks against.
func withhold(h *audit.History, now time.Time, gone []*audit.Finding, verdicts map[string]settle.Verdict) {
	suspended := ledger.Trusts(h, settle.Verifier, now)
	for _, f := range gone {
		verdict, settled := verdicts[f.Fingerprint]
		if !settled || verdict.Unsettled != nil {
			continue
		}
		ref := string(revision.AtCommit(verdict.Commit))
		if fix, verification := ledger.Standing(h, f.Fingerprint); verification != nil && fix.Ref == ref {
			continue // It is on record already.
		}
		if a := ledger.Defective(h, f.Fingerprint, ref); a != nil {
			verdict.Unsettled = &rules.Unsettled{Doubt: rules.JudgedDefective, Commit: verdict.Commit, Detail: fmt.Sprintf("%s found a %s defect in that fix", a.ID, a.Defect)}
		} else if suspended != nil {
			verdict.Unsettled = &rules.Unsettled{Doubt: rules.Suspended, Commit: verdict.Commit, Detail: suspended.Error()}
		}
		verdicts[f.Fingerprint] = verdict
	}
}

// recordFixes writes a fix and its verification for each finding that a verdict
// calls fixed, unless the ledger says as much already.
func recordFixes(tx *store.Tx, gone []*audit.Finding, verdicts map[string]settle.Verdict) rules.Ledger {
	withhold(tx.History, tx.Now, gone, verdicts)
	var lines []*rules.Line
	for _, f := range gone {
		verdict, settled := verdicts[f.Fingerprint]
		if !settled || verdict.Unsettled != nil {
			continue
		}
		fix := rules.Line{Type: rules.Fix, By: verdict.Author, Ref: string(revision.AtCommit(verdict.Commit))}
		standing, verification := ledger.Standing(tx.History, f.Fingerprint)
		if fix.RefusesVerifier(settle.Verifier) != "" || verification != nil && (verification.By != settle.Verifier || standing.Ref == fix.Ref) {
			continue
		}
		made := ledger.NewLine(tx, f.Fingerprint, fix)
		lines = append(lines, made, ledger.Reaching(rules.RanCode, ledger.Verification(tx, made, settle.Verifier, rules.Worker)))
	}
	tx.AddLines(lines)
	return rules.NewLedger(lines)
}
