package audit

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Extend brings the history up to asOf, with the records that were added since it
// was made. Pass the same records that [Run] was given, with the new ones appended:
// do not read them again. Their Runs is called only for the log's new entries.
//
// It audits the new runs as [Run] would, and returns their problems. If one blocks,
// or there is an error, the history must not be used again. The tallies and
// [History.Problems] stay as Run left them. Nothing may read the history meanwhile.
//
// Deprecated: For rota's own use.
func (h *History) Extend(records *rules.Records, asOf time.Time) ([]Problem, error) {
	first, log := len(h.reviews), cmp.Or(records.Log.Record, new(rules.Log))
	switch {
	case h.log == nil || h.truncated:
		return nil, errors.New("cannot extend a history that leaves out a part of the log; audit the records again")
	case len(records.Log.Faults) > 0 || len(log.Entries) < first:
		return nil, errors.New("cannot extend the history: the log is invalid or has lost entries; audit the records again")
	case rules.Digest(records.Catalog.Valid()) != rules.Digest(h.catalog):
		return nil, errors.New("cannot extend the history: the catalog has changed; audit the records again")
	}
	h.load(records, asOf)
	h.noteLapsingDecisions()
	h.invalidateAddedLines()
	a := &auditor{records: records, History: h}
	turns, i := a.turns(), first
	for files, err := range records.Runs(mapped(log.Entries[first:], func(e rules.Entry) string { return e.RunID })) {
		if err != nil {
			return nil, err
		}
		a.checkRunFile(files.Run)
		checkFormat(a, files.Evidence)
		a.checkEntry(h.newEntry(i, files), turns[i])
		i++
	}
	h.truncate()
	return a.finish(records.Locate), nil
}

// invalidateAddedLines covers the new ledger lines that concern a fix which has already failed.
func (h *History) invalidateAddedLines() {
	for fix, review := range h.invalidated {
		if fix.Type != rules.Fix {
			continue
		}
		for _, line := range h.ledger[fix.Fingerprint].InvalidatedWith(fix) {
			if by := h.invalidated[line]; by == nil || by.index > review.index {
				h.invalidated[line] = review
			}
		}
	}
}

// noteLapsingDecisions finds the closed findings that a newly added decision can open
// again, because it has an expiry.
func (h *History) noteLapsingDecisions() {
	for _, f := range h.findings {
		last := f.Last()
		closed := last.Row.DecisionRef != "" && f.fullyTracked() && (f.dueIn == nil || f.dueIn.index <= last.Review.index)
		if closed && h.canLapse(f) && !slices.Contains(f.Scope.waived, f) {
			f.Scope.waived = append(f.Scope.waived, f)
		}
	}
}
