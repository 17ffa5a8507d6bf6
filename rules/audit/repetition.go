package audit

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/rules"
)

// A view is what the rules see of a run and its evidence.
type view struct {
	rules.RunFiles
	counts rules.Counts // of the whole run
	only   []string     // the findings that it has; nil if it has all
}

func wholeView(run *compact.Run) view { return view{RunFiles: run.Whole(), counts: run.Counts()} }

// checkWhatChanged applies the rules on a run to no more of it than they must see. If they
// report nothing, it returns the log's entry. Otherwise it leaves no trace, and returns nil.
//
// What the rules say of one finding depends on the run's checks, on what the run says of that finding, on
// what earlier runs made of it, and on its ledger lines. If none of those differs from the scope's
// last run, in which the rules reported nothing, they would report nothing again, and the finding is left out.
func (a *auditor) checkWhatChanged(index int, run *compact.Run, t turn) *entry {
	h := a.History
	scope := h.scopeByID[h.log.Entries[index].ScopeID]
	if scope == nil || !h.spansOnly {
		return nil
	}
	only, ok := h.unrepeated(scope, index, run)
	if !ok {
		return nil
	}
	part := view{run.Only(only), run.Counts(), only}
	e, trial := h.newEntry(index, part, t), *a
	trial.collector = collector{counts: make(map[outcome]int, len(commonRules))}
	trial.checkRunFile(part)
	applyAll(&trial, runRules, locationOf(e.file), e)
	if len(trial.notes) > 0 {
		return nil // With the whole run, the problems can say just where they are.
	}
	a.add(trial.collector)
	return e
}

// A repetition is what the audit keeps of a scope's last run, to tell what the next one only repeats.
type repetition struct {
	checks  []string // see [checksOf]
	changed []string // the findings that it did not repeat
	clean   bool     // it had the checks of the run before, no finding has moved since that, and no rule reported anything
}

// unrepeated returns the findings of which the scope's next run does not just repeat the last. It is not ok if that may be any.
func (h *History) unrepeated(scope *Scope, index int, run *compact.Run) (only []string, ok bool) {
	last, before := scope.Last(), scope.repetition
	changed, ok := run.Changed()
	if !ok || last == nil || run.Base() != last.RunID {
		scope.repetition = repetition{}
		return nil, false
	}
	t, checks := h.log.Entries[index].ReviewedAt.UTC(), checksOf(run.Stored)
	changed = h.appendLedgerChanges(changed, scope, t)
	for fingerprint := range run.Stored.Evidence.Record.FindingTexts {
		changed = append(changed, fingerprint)
	}
	sameChecks := slices.Equal(checks, before.checks) && len(run.Stored.Evidence.Record.Handovers) == 0
	scope.repetition = repetition{checks, changed, sameChecks}
	if !sameChecks || !before.clean {
		return nil, false
	}

	// The last run may have left these in another state than it found them in, so they are checked once more.
	only = slices.Concat(changed, before.changed, mapped(last.started, func(s *Span) string { return s.Finding.Fingerprint }))
	slices.Sort(only)
	only = append([]string{}, slices.Compact(only)...)
	lapsed := func(fingerprint string) bool { return h.ledger[fingerprint].Lapsed(t) != nil }
	return only, len(only) < scope.ongoing && !slices.ContainsFunc(only, lapsed)
}

// checksOf returns all that a run and its evidence say of their checks which a rule about one finding may read.
func checksOf(files rules.RunFiles) []string {
	run, evidence := files.Run.Record, files.Evidence.Record
	name := func(c rules.CheckNotRun) string { return c.Check }
	var all []string
	for _, list := range [][]string{
		{run.Catalog.Store}, mapped(run.ChecksRun, func(c rules.CheckRun) string { return c.Check + " " + string(c.Result) }),
		mapped(run.ChecksNotRun, name), run.ChecksChanged, evidence.ChecksRun, evidence.ChecksChanged, evidence.ChecksPartial,
		mapped(evidence.ChecksRun, func(check string) string { return "version " + evidence.CheckVersions[check] }),
	} {
		all = append(append(all, list...), "") // No item is empty.
	}
	if run.FirstRun {
		all = append(all, "first")
	}
	return all
}

// A ledgerChange is a time at which a ledger line begins or ceases to count.
type ledgerChange struct {
	at          int64 // in Unix seconds
	fingerprint string
}

// appendLedgerChanges adds the scope's findings whose ledger lines have changed between its last run and t, both included.
func (h *History) appendLedgerChanges(changed []string, scope *Scope, t time.Time) []string {
	if h.ledgerChanges == nil {
		h.ledgerChanges = h.timedLedgerChanges()
	}
	from, to := scope.Last().ReviewedAt.UTC().Unix(), t.Unix()
	for _, all := range [][]ledgerChange{h.ledgerChanges, h.invalidations} {
		i := sort.Search(len(all), func(i int) bool { return all[i].at >= from })
		for ; i < len(all) && all[i].at <= to; i++ {
			if scope.findings[all[i].fingerprint] != nil {
				changed = append(changed, all[i].fingerprint)
			}
		}
	}
	return changed
}

// timedLedgerChanges returns, in order, when each line was written, lapses and was overturned.
func (h *History) timedLedgerChanges() []ledgerChange {
	all := make([]ledgerChange, 0, 2*len(h.ledger))
	for fingerprint, lines := range h.ledger {
		for _, line := range lines {
			all = append(all, ledgerChange{line.At.UTC().Unix(), fingerprint})
			if !line.Until.IsZero() {
				all = append(all, ledgerChange{line.Until.End().Unix(), fingerprint})
			}
			if judgement := h.overturnedBy[line.ID]; judgement != nil {
				all = append(all, ledgerChange{judgement.At.UTC().Unix(), fingerprint})
			}
		}
	}
	slices.SortFunc(all, func(a, b ledgerChange) int { return cmp.Compare(a.at, b.at) })
	return all
}

// invalidate stops a line from counting after the run that is being folded, unless it has stopped already.
func (h *History) invalidate(line *rules.Line, by *Review) {
	if !h.isInvalidated(line) {
		h.invalidated[line] = by
		h.invalidations = append(h.invalidations, ledgerChange{by.ReviewedAt.UTC().Unix(), line.Fingerprint})
	}
}
