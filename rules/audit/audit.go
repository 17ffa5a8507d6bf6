// Package audit recomputes a workspace from its records and reports where they
// disagree. The same pass over the log builds ("folds") a [History], from which
// everything else reads what is open.
//
// Like package rules, it does no I/O and never reads the time.
package audit

import (
	"time"

	"github.com/rota/rota/rules"
)

// Options adjust an audit.
type Options struct {
	// AsOf is the time to evaluate the history as of. Later records are still
	// audited. If zero, it is the log's as_of.
	AsOf time.Time
	// StrictPack also applies the size limits of the original format.
	StrictPack bool
	// Since, if set, is an earlier state of the workspace, all of which must
	// still be there. SinceName names it in messages.
	Since     *rules.Records
	SinceName string
	// Provenance is what git knows of the scopes that have sign-offs, by scope id.
	// Sign-offs of a scope that is missing here are unproven.
	Provenance map[string]rules.Provenance
	// SpansOnly makes time and memory follow what changed from run to run. [Finding.Steps] and
	// [Review.Steps] are left nil, and [Review.Run] has no rows but the reopened ones.
	SpansOnly bool
}

// Run audits the records. It returns a history only if no problem blocks, so
// nothing can be built from records that contradict the rules. An error means
// that a file could not be read.
func Run(records *rules.Records, options Options) (*History, []Problem, error) {
	a := &auditor{Options: options, collector: newCollector(), records: records}
	if err := a.digestEarlierRuns(); err != nil {
		return nil, nil, err
	}
	a.checkFiles()
	a.History = a.newHistory()
	logPins := make(chan map[int]rules.Pin, 1)
	if a.History != nil {
		go func() { logPins <- a.History.logPins() }() // It reads nothing that the runs change.
	}
	if err := a.checkRuns(); err != nil {
		return nil, nil, err
	}
	if a.History != nil {
		a.logPins = <-logPins
		a.checkAgainstHistory()
	}
	a.checkKept()

	if a.History == nil || a.blocked() {
		return nil, a.finish(records.Locate), nil
	}
	// The rules that are left only warn, and go by the findings as they are at the history's time.
	a.History.truncate()
	a.History.finishSteps()
	a.checkWithdrawn()
	a.checkDeadlines()

	problems := a.finish(records.Locate)
	a.History.tallies, a.History.problems = a.tallied(), problems
	return a.History, problems, nil
}

// RunFile audits a run with no workspace around it, by the rules that need only
// the run. Of the options it reads StrictPack. locate is as in [rules.Records].
func RunFile(file rules.File[rules.Run], locate func(path string, fields []string) []int, options Options) []Problem {
	a := &auditor{Options: options, collector: newCollector()}
	whole := view{RunFiles: rules.RunFiles{Run: file}}
	if file.Record != nil {
		whole.counts = file.Record.Diff.Counts()
	}
	a.checkRunFile(whole)
	checkBase(a, file)
	return a.finish(locate)
}

// An auditor holds the state of one audit.
type auditor struct {
	Options
	collector
	records *rules.Records
	// History is nil if the catalog is invalid, or the log is invalid or lost.
	History *History

	// An invalid record of these kinds already blocks the audit, so the rules that
	// need it report nothing more.
	approvalsInvalid, ledgerInvalid, proofsInvalid, governanceInvalid bool

	recordPaths   map[*rules.RecordHeader]string
	lineLocations map[*rules.Line]location // made when first needed
	logPins       map[int]rules.Pin        // the log's actual pins, by version
	samples       *sampler

	// The digests of the runs and the evidence in Since, by name. The pass over the log removes each that it finds.
	earlierRuns, earlierEvidence map[string]earlierRecord
}

// checkFiles applies the rules that need only one file, except to runs and evidence.
func (a *auditor) checkFiles() {
	r := a.records
	a.checkKinds()
	logPresent.apply(a, location{}, r)
	checkFormat(a, r.Pages...)
	checkFormat(a, r.Checklists...)
	a.approvalsInvalid = anyInvalid(r.Approvals)
	a.ledgerInvalid = anyInvalid(r.Ledger)
	a.proofsInvalid = anyInvalid(r.Proofs)
	a.checkStandards()
	a.checkFeatures()

	if r.Schedule.Record != nil {
		scheduleIsProposal.apply(a, locationOf(r.Schedule), r.Schedule.Record)
	}
	for _, review := range r.SelfReviews {
		if review.Record != nil {
			applyAll(a, selfReviewRules, locationOf(review), review.Record)
		}
	}
	inParallel(a, r.Ledger, func(a *auditor, line rules.File[rules.Line]) {
		if line.Valid() != nil {
			ledgerIDHolds.apply(a, locationOf(line), line.Record)
		}
	})
}

// checkAgainstHistory checks the records that depend on the whole log.
func (a *auditor) checkAgainstHistory() {
	h := a.History
	if a.records.Log.Present() {
		coverageRecomputes.apply(a, locationOf(a.records.Log), a.records.Log.Record)
	}
	approvalCurrent.apply(a, location{}, rules.InForce(h.approvals, h.asOf))

	inParallel(a, h.picks, func(a *auditor, pick *Audited[rules.Pick]) {
		defer a.attachTo(&pick.Problems)()
		logPinHolds.apply(a, location{file: pick.File}, pick.Record.Log)
		applyAll(a, pickRules, location{file: pick.File}, pick.Record)
	})
	for _, review := range h.coverageReviews {
		done := a.attachTo(&review.Problems)
		logPinHolds.apply(a, location{file: review.File}, review.Record.Log)
		countsRecompute.apply(a, location{file: review.File}, review.Record)
		done()
	}
	for _, review := range h.selfReviews {
		done := a.attachTo(&review.Problems)
		scopesRecompute.apply(a, location{file: review.File}, review.Record)
		done()
	}
	a.checkWithdrawals()
	a.checkProofs()
	a.checkGovernance()
}
