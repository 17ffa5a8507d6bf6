package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// An entry is a review that is being audited. It holds the evidence, which the
// history does not keep.
type entry struct {
	*Review
	turn
	file         runFile
	evidenceFile rules.File[rules.Evidence]
	evidence     *rules.Evidence // nil if absent or invalid
	counts       rules.Counts    // of the whole run, of which [auditor.checkWhatChanged] may have left findings out

	handovers []handover
	// listed is what the run means for each finding. It is the run itself, except that a first run cannot
	// list the findings that it takes over as carried.
	listed   *rules.Run
	reported map[string][]string // the cache of [entry.reporters]

	steps []Step // while it is folded

	covered  []*Finding               // those of the scope's last run, unless they are left out
	due      []*Finding               // must be listed: open before, or open again after a lapse
	rows     map[string]rules.Listing // these three by fingerprint
	closed   map[string]rules.Closure
	verified map[string]string // the reference of a verification that counts
}

// newEntry prepares the log's entry at an index. Of all that a rule reads, it changes only
// the scope of the findings that the entry takes over.
func (h *History) newEntry(index int, files view, t turn) *entry {
	logged := &h.log.Entries[index]
	scope := h.scopeByID[logged.ScopeID]
	if scope == nil {
		scope = h.addScope(rules.Scope{ID: logged.ScopeID}, true)
	}
	e := &entry{
		Review: &Review{Entry: logged, Scope: scope, Previous: scope.Last(), Run: files.Run.Valid(), index: index, nth: len(scope.Reviews)},
		turn:   t, file: files.Run, evidenceFile: files.Evidence, evidence: files.Evidence.Valid(),
		counts: files.counts, closed: map[string]rules.Closure{}, verified: map[string]string{},
	}
	e.StoredAsChanges = files.Run.Base != ""
	e.invalid = files.Run.Present() && e.Run == nil && (files.Run.Unresolved == nil || !files.Run.Unresolved.Missing)
	h.cover(e, files.only)
	if e.evidence != nil && e.Run != nil { // With no run to list them, the findings would leave every count.
		h.takeOver(e)
	}
	for _, f := range e.due {
		f.dueIn = e.Review
	}
	if e.Run != nil {
		e.listed, e.rows = e.Run, rowsOf(e.Run)
		if e.handovers != nil && e.evidence.PreviousRun == nil {
			e.listed = e.withCarried()
		}
	}
	if e.evidence != nil {
		for _, closure := range e.evidence.ClosedBefore {
			e.closed[closure.Fingerprint] = closure
		}
		for _, claim := range e.evidence.Verifications {
			if claim.VerifiedBy.Independent() {
				e.verified[claim.Fingerprint] = claim.VerificationRef
			}
		}
	}
	return e
}

// cover finds the findings that an entry has to account for. If only is not nil it looks no further than those, of which none has lapsed.
func (h *History) cover(e *entry, only []string) {
	scope := e.Scope
	if only == nil {
		e.covered = scope.lastListed()
	}
	for _, fingerprint := range only {
		if f := scope.findings[fingerprint]; f != nil && f.lastSpan().end == nil {
			e.covered = append(e.covered, f)
		}
	}
	for _, f := range e.covered {
		f.last.Review = e.Previous
	}
	e.due = slices.DeleteFunc(slices.Clone(e.covered), func(f *Finding) bool { return !f.lastSpan().Class.Open() })
	if only != nil {
		return
	}
	for _, f := range scope.waived {
		if h.expired(f, e.ReviewedAt.UTC()) {
			e.due = append(e.due, f)
		}
	}
}

func rowCount(run *rules.Run) int {
	return run.Diff.Counts().Carried() + len(run.Diff.New) + len(run.DecidedSeen)
}

func rowsOf(run *rules.Run) map[string]rules.Listing {
	rows := make(map[string]rules.Listing, rowCount(run))
	for row := range run.Rows() {
		rows[row.Fingerprint] = row
	}
	return rows
}

// listedRows returns the rows of [entry.listed], by fingerprint.
func (e *entry) listedRows() map[string]rules.Listing {
	if e.listed == e.Run {
		return e.rows
	}
	return rowsOf(e.listed)
}

// fixedBefore returns a finding's last step, if that found it fixed.
func (e *entry) fixedBefore(fingerprint string) *Step {
	if f := e.Scope.findings[fingerprint]; f != nil && f.Last().Class == rules.Fixed {
		return f.Last()
	}
	return nil
}

// mayBeResolved reports whether an earlier run may have closed a finding as fixed.
func (e *entry) mayBeResolved(fingerprint string) bool {
	f := e.Scope.findings[fingerprint]
	switch {
	case f != nil && f.dueIn == e.Review:
		return false
	case !e.Scope.hasAllRuns():
		return true
	}
	return f != nil && slices.ContainsFunc(f.Spans, func(s *Span) bool { return s.Class == rules.Fixed })
}

// ownStore reports whether the run's fixes and decisions belong in this
// workspace's ledger.
func (e *entry) ownStore() bool { return e.Run.Catalog.Store == rules.OwnStore }

// reporters returns the checks that reported each finding in this run, by fingerprint.
func (e *entry) reporters() map[string][]string {
	if e.reported == nil && e.evidence != nil {
		e.reported = make(map[string][]string, len(e.rows))
		for _, check := range e.evidence.ChecksRun {
			alone := []string{check} // Most findings have one check, and share this list.
			for _, fingerprint := range e.evidence.SeenNow[check] {
				if others := e.reported[fingerprint]; others != nil {
					e.reported[fingerprint] = append(slices.Clip(others), check)
				} else {
					e.reported[fingerprint] = alone
				}
			}
		}
	}
	return e.reported
}

// changedChecks returns the checks that have another version or configuration than in the scope's
// last run. The run's own checks_changed also lists those that only gave a partial report.
func (e *entry) changedChecks() []string {
	return slices.DeleteFunc(slices.Clone(e.Run.ChecksChanged), func(check string) bool {
		if e.evidence == nil || !slices.Contains(e.evidence.ChecksPartial, check) {
			return false
		}
		last, known := e.Scope.versions[check]
		return !known || last.value == e.evidence.CheckVersions[check]
	})
}
