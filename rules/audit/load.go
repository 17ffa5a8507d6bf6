package audit

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/rules"
)

// newHistory returns the history before its first run, made of the valid records.
// It returns nil if the catalog is invalid, or the log is invalid or lost.
func (a *auditor) newHistory() *History {
	r := a.records
	if r.Catalog.Valid() == nil || r.Log.Present() && r.Log.Valid() == nil || len(runsWithNoLog(r)) > 0 {
		return nil
	}
	h := &History{
		logged: map[string]bool{}, pins: map[string]*pinned{}, invalidated: map[*rules.Line]*Review{},
		scopeByID: map[string]*Scope{}, provenance: a.Provenance, spansOnly: a.SpansOnly,
		ruleTexts: map[ruleKey][]recordedRuleText{}, secretRules: map[ruleKey]bool{}, secretFiles: map[string]string{},
	}
	h.load(r, a.AsOf)
	for _, scope := range h.catalog.Scopes {
		h.addScope(scope, false)
	}
	return h
}

// load reads all records but the runs. [History.Extend] calls it again.
func (h *History) load(r *rules.Records, asOf time.Time) {
	h.log = cmp.Or(r.Log.Valid(), new(rules.Log))
	h.asOf = cmp.Or(asOf, h.log.AsOf.UTC()).UTC()
	h.catalog, h.schedule = r.Catalog.Record, r.Schedule.Valid()
	h.config = *cmp.Or(r.Config.Valid(), new(rules.Config))
	h.division = h.catalog.Divide(h.config)
	h.ledger = rules.NewLedger(validRecords(r.Ledger))
	h.approvals, h.pages = validRecords(r.Approvals), validRecords(r.Pages)
	h.picks = audited(r.Picks, h.picks)
	h.selfReviews = audited(r.SelfReviews, h.selfReviews)
	h.coverageReviews = audited(r.CoverageReviews, h.coverageReviews)
	h.loadSettlements(r)
	h.loadProving(r)
	slices.SortFunc(h.approvals, rules.CompareApprovals)
	slices.SortStableFunc(h.picks, func(a, b *Audited[rules.Pick]) int {
		return cmp.Or(a.Record.AsOf.UTC().Compare(b.Record.AsOf.UTC()), rules.CompareIDs(a.Record.ID, b.Record.ID))
	})
	slices.SortStableFunc(h.coverageReviews, func(a, b *Audited[rules.CoverageReview]) int {
		return a.Record.Window.To.UTC().Compare(b.Record.Window.To.UTC())
	})
	for _, entry := range h.log.Entries[len(h.reviews):] {
		h.logged[entry.RunID] = true
	}
	// A pin is found by the file's content, not by its name.
	for _, catalog := range append(validRecords(r.Pins), h.catalog) {
		divide := sync.OnceValue(func() *rules.Division { return catalog.Divide(rules.Config{}) })
		version := &pinned{catalog, make(map[string]*rules.Scope, len(catalog.Scopes)), divide}
		for i, scope := range catalog.Scopes {
			version.scopes[scope.ID] = &catalog.Scopes[i]
		}
		h.pins[rules.Digest(catalog)] = version
	}
	h.loadGovernance(r)
}

func (h *History) addScope(definition rules.Scope, retired bool) *Scope {
	scope := &Scope{Scope: definition, Retired: retired, findings: map[string]*Finding{}, versions: map[string]lastKnown[string]{}}
	h.scopes = append(h.scopes, scope)
	h.scopeByID[scope.ID] = scope
	return scope
}

func validRecords[T any](files []rules.File[T]) []*T {
	var records []*T
	for _, file := range files {
		if record := file.Valid(); record != nil {
			records = append(records, record)
		}
	}
	return records
}

// audited returns the valid records, with the problems already found in them.
func audited[T any](files []rules.File[T], known []*Audited[T]) (records []*Audited[T]) {
	problems := map[*T][]Problem{}
	for _, k := range known {
		problems[k.Record] = k.Problems
	}
	for _, file := range files {
		if record := file.Valid(); record != nil {
			records = append(records, &Audited[T]{record, file.Path, problems[record]})
		}
	}
	return records
}

// truncate drops everything later than the history's time. The whole log is folded
// first, because every record must be audited.
func (h *History) truncate() {
	n := h.entriesBy(h.asOf)
	later := func(t rules.Time) bool { return t.UTC().After(h.asOf) }
	h.approvals = slices.DeleteFunc(h.approvals, func(a *rules.Approval) bool { return later(a.DecidedAt) })
	h.picks = slices.DeleteFunc(h.picks, func(p *Audited[rules.Pick]) bool { return later(p.Record.AsOf) })
	h.coverageReviews = slices.DeleteFunc(h.coverageReviews, func(r *Audited[rules.CoverageReview]) bool {
		return later(r.Record.Window.To) || h.entriesReviewed(r.Record) > n
	})
	h.proofs = slices.DeleteFunc(h.proofs, func(p *Audited[rules.Proof]) bool { return later(p.Record.At) })
	if n == len(h.reviews) {
		return
	}

	h.reviews, h.truncated = h.reviews[:n], true
	h.scopes = slices.DeleteFunc(h.scopes, func(s *Scope) bool {
		s.Reviews = slices.DeleteFunc(s.Reviews, func(r *Review) bool { return r.index >= n })
		if last := s.Last(); last != nil {
			last.Next = nil
		} else if s.Retired {
			delete(h.scopeByID, s.ID)
			return true
		}
		return false
	})
	h.findings = slices.DeleteFunc(h.findings, func(f *Finding) bool {
		f.Spans = slices.DeleteFunc(f.Spans, func(s *Span) bool { return s.Review.index >= n })
		if len(f.Spans) > 0 && f.lastSpan().end != nil && f.lastSpan().end.index >= n {
			f.lastSpan().end = nil
		}
		return len(f.Spans) == 0
	})
	h.undoLaterMoves(n)
}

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
	for _, f := range h.findings {
		f.Steps, f.finished = nil, false // They are made again.
	}
	h.load(records, asOf)
	h.noteLapsingDecisions()
	h.invalidateAddedLines()
	a := &auditor{collector: newCollector(), records: records, History: h}
	turns, i := a.turns(), first
	for run, err := range compact.NewReader(records.Runs).Read(mapped(log.Entries[first:], func(e rules.Entry) string { return e.RunID })) {
		if err != nil {
			return nil, err
		}
		a.checkLoggedRun(i, run, turns[i], false)
		i++
	}
	h.truncate()
	h.finishSteps()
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
