// Package audit recomputes a workspace from its records and reports where they
// disagree. The same pass over the log builds ("folds") a [History], from which
// everything else reads what is open.
//
// Like package rules, it does no I/O and never reads the time.
package audit

import (
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/compact"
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
	if err := a.checkRuns(); err != nil {
		return nil, nil, err
	}
	if a.History != nil {
		a.checkAgainstHistory()
	}
	a.checkKept()

	problems := a.finish(records.Locate)
	if a.History == nil || !Passes(problems, false) {
		return nil, problems, nil
	}
	a.History.tallies, a.History.problems = a.tallied(), problems
	a.History.truncate()
	a.History.finishSteps()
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

// checkRuns checks each log entry with its files, then the files that the log does not name.
func (a *auditor) checkRuns() error {
	var entries []rules.Entry
	var logged map[string]bool
	if a.History != nil {
		entries, logged = a.History.log.Entries, a.History.logged
	}
	names := mapped(entries, func(e rules.Entry) string { return e.RunID })
	for _, name := range a.records.RunNames {
		if !logged[name] {
			names = append(names, name)
		}
	}

	turns, source := a.turns(), a.runsOf(a.records)
	ids, read, chains := idSet{}, map[string]bool{}, compact.NewReader(source)
	i := 0
	for run, err := range chains.Read(names) {
		if err != nil {
			return err
		}
		var files view
		if i < len(entries) {
			files = a.narrow(i, run)
		} else {
			files = wholeView(run)
			checkBase(a, files.Run)
			checkBase(a, files.Evidence)
		}
		if !read[run.Name] { // An invalid log may name a run twice.
			read[run.Name] = true
			a.checkRunFile(files)
			if record := files.Run.Record; record != nil && record.ID != "" {
				ids.claim(a, strings.ToLower(record.ID), locationOf(files.Run).at("run_id"))
			}
			compareWithEarlier(a, a.earlierRuns, run.Name, run.Stored.Run)
			compareWithEarlier(a, a.earlierEvidence, run.Name, run.Stored.Evidence)
		}
		if i < len(entries) {
			a.checkEntry(a.History.newEntry(i, files, turns[i]))
		}
		if a.History != nil && files.Run.Present() {
			runLogged.apply(a, locationOf(files.Run), namedRun{run.Stored.Run.Record, run.Name})
		}
		if a.counts[outcome{previousRunMatches.Rule, blocked}] > 0 { // Each run might need the whole chain read again.
			chains.KeepToOrder()
		}
		i++
	}
	return nil
}

// runsOf returns the way to read the runs of the workspace, or of its earlier state. Both must be read alike.
func (a *auditor) runsOf(records *rules.Records) compact.Source {
	if a.SpansOnly && a.records.Stored != nil && (a.Since == nil || a.Since.Stored != nil) {
		return records.Stored
	}
	return records.Runs
}

// checkRunFile applies the rules that need only a run's own files.
func (a *auditor) checkRunFile(files view) {
	file := files.Run
	checkFormat(a, file)
	if file.Record != nil {
		applyAll(a, loopChecks, locationOf(file), file)
	}
	if file.Valid() != nil {
		applyAll(a, runFileRules, locationOf(file), files)
	}
	checkFormat(a, files.Evidence)
}

// checkEntry checks an entry against the history before it, then adds it.
func (a *auditor) checkEntry(e *entry) {
	defer a.attachTo(&e.Problems)()
	applyAll(a, entryRules, locationOf(e.file), e)
	checkBase(a, e.file)
	checkBase(a, e.evidenceFile)
	if e.Run != nil {
		before := len(a.notes)
		applyAll(a, runRules, locationOf(e.file), e)
		e.Scope.repetition.clean = e.Scope.repetition.clean && len(a.notes) == before
	} else {
		// run-file-present, base-holds or schema has already reported why.
		skipped := describeAll(runRules)
		if !e.invalid {
			skipped = slices.Concat(skipped, describeAll(loopChecks), describeAll(runFileRules))
		}
		for _, r := range skipped {
			a.counts[outcome{r, cannotTell}]++
		}
	}
	a.History.fold(e)
}

// checkAgainstHistory checks the records that depend on the whole log.
func (a *auditor) checkAgainstHistory() {
	h := a.History
	if a.records.Log.Present() {
		coverageRecomputes.apply(a, locationOf(a.records.Log), a.records.Log.Record)
	}
	approvalCurrent.apply(a, location{}, rules.InForce(h.approvals, h.asOf))

	a.logPins = h.logPins()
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
	a.checkProofs()
	a.checkGovernance()
}
