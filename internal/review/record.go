package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// The lengths that the formats allow, and that keep a page readable.
const (
	longestName   = 120
	longestRef    = 200
	longestReason = 300
)

// record sorts an observation into a run and logs it, once authorize has said on
// whose word.
func (l *Loop) record(ctx context.Context, o *Observation, authorize func(*store.Tx, *rules.Run) error) (Result, error) {
	result := Result{Observation: o}
	if !o.Ran() {
		return result, nil
	}
	err := l.Store.Update(ctx, func(tx *store.Tx) error {
		scope, err := l.scope(o.Scope.ID)
		if err != nil {
			return err
		}
		run := &rules.Run{ScopeID: scope.ID, TargetVersion: string(o.Version), FirstRun: scope.Last() == nil, ReviewedBy: phrase.Clip(l.By, longestName)}
		if !run.FirstRun {
			run.PreviousRunRef = new(scope.Last().RunID)
		}
		if err := authorize(tx, run); err != nil {
			return err
		}
		seen := l.identify(ctx, scope, o)
		evidence := account(run, scope, o, seen)
		if len(run.ChecksRun) == 0 {
			return fmt.Errorf("the checks of %s changed in the catalog while they ran; run it again", scope.ID)
		}

		memory := recollection{History: tx.History, evidence: evidence, seen: seen, verdicts: o.Verdicts}
		memory.settled = recordFixes(tx, missing(scope, o, seen), o.Verdicts)
		memory.recall(scope, tx.Now)
		run.Diff, run.DecidedSeen = evidence.Sort()
		run.Carried = run.Diff.Counts().Carried()
		tx.AddRun(run, evidence)

		result.Run, result.Evidence, result.Details = run, evidence, maps.Clone(evidence.Details)
		for _, f := range scope.Findings() {
			result.Details[f.Fingerprint] = f.Last().Details.Updated(evidence.Details[f.Fingerprint])
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// account lists each of the scope's checks in the run, and begins the evidence
// with what they saw.
func account(run *rules.Run, scope *audit.Scope, o *Observation, seen seen) *rules.Evidence {
	e := &rules.Evidence{
		ScopeID: scope.ID, PreviousRun: run.PreviousRunRef, SeenNow: map[string][]string{}, Details: maps.Clone(seen.details),
		CheckVersions: map[string]string{}, CheckNotes: map[string]string{}, Unsettled: map[string]rules.Unsettled{},
	}
	for _, name := range distinct(scope.Checks) {
		look := o.look(name)
		if !look.Ran() {
			run.ChecksNotRun = append(run.ChecksNotRun, notRun(look))
			continue
		}
		ran := rules.CheckRun{Check: name, Result: rules.Pass, OutputSHA256: look.Output}
		if e.SeenNow[name] = seen.byCheck[name]; len(e.SeenNow[name]) > 0 {
			ran.Result = rules.Fail
		}
		run.ChecksRun, e.ChecksRun = append(run.ChecksRun, ran), append(e.ChecksRun, name)

		if look.Version != "" {
			e.CheckVersions[name] = look.Version
		}
		switch last := scope.CheckVersion(name); {
		case !look.Complete():
			e.ChecksPartial, e.CheckNotes[name] = append(e.ChecksPartial, name), notRun(look).Reason
		case last != "" && look.Version != "" && look.Version != last:
			e.CheckNotes[name] = fmt.Sprintf("it was %s, and is now %s", last, look.Version)
		case last != "" && !strings.HasSuffix(last, look.Idle):
			e.CheckNotes[name] = "its entry or its config changed, and it has no file to run on"
		default:
			continue
		}
		run.ChecksChanged = append(run.ChecksChanged, name)
	}
	e.ChecksNotRun, e.ChecksChanged = slices.Clone(run.ChecksNotRun), slices.Clone(run.ChecksChanged)
	return e
}

func notRun(look check.Result) rules.CheckNotRun {
	return rules.CheckNotRun{Check: look.Check, Reason: phrase.Clip(cmp.Or(look.Reason, "it gave no reason"), longestReason)}
}

// fit cuts what a tool wrote down to what a record keeps.
func fit(d rules.Details) rules.Details {
	d.Title = phrase.Clip(d.Title, longestReason)
	return d
}
