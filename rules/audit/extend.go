package audit

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Extend brings the history up to asOf, with the records that were added since it
// was made. The records are those that [Run] was given, with the additions. Their
// Runs is asked only for the log's new entries.
//
// It audits the new runs as [Run] would, and returns their problems. If one blocks,
// or there is an error, the history must not be used again. The tallies and
// [History.Problems] stay as Run left them. Nothing may read the history meanwhile.
func (h *History) Extend(records *rules.Records, asOf time.Time) ([]Problem, error) {
	first, log := len(h.reviews), cmp.Or(records.Log.Valid(), new(rules.Log))
	if h.log == nil || first != len(h.log.Entries) || len(log.Entries) < first {
		return nil, errors.New("only a history of the whole log can be extended, and only with more runs")
	}
	h.load(records, asOf)
	h.noteLapsingDecisions()
	a := &auditor{records: records, History: h}
	turns, i := a.turns(), first
	for files, err := range records.Runs(mapped(log.Entries[first:], func(e rules.Entry) string { return e.RunID })) {
		if err != nil {
			return nil, err
		}
		a.checkRunFile(files.Run)
		a.checkEntry(h.open(i, files), turns)
		i++
	}
	h.cut()
	return a.finish(nil), nil
}

// noteLapsingDecisions adds what the fold would have, had it known the whole ledger:
// a finding that was closed for good can lapse under a later decision.
func (h *History) noteLapsingDecisions() {
	for _, f := range h.findings {
		last := f.Last()
		closed := last.Row.DecisionRef != "" && f.unbroken() && (f.owedTo == nil || f.owedTo.index <= last.Review.index)
		if closed && h.canLapse(f) && !slices.Contains(f.Scope.waived, f) {
			f.Scope.waived = append(f.Scope.waived, f)
		}
	}
}
