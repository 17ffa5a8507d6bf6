// Package audit recomputes a workspace from its records and reports where they
// disagree. The same forward pass over the log folds it into a [History], which
// is the one account of what is open that everything else reads.
//
// Like package rules, it does no I/O and never reads the time.
package audit

import (
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/rules"
)

// Options adjust an audit.
type Options struct {
	// AsOf is the time that the history stands at. Later records are audited
	// all the same. If zero, it is the log's own time.
	AsOf time.Time
	// StrictPack also holds records to the maxima that rota lifts.
	StrictPack bool
	// Since, if set, is an earlier state of the workspace, all of which must
	// still be there. SinceName names it in messages.
	Since     *rules.Records
	SinceName string
	// Provenance is what git knows of the scopes that have sign-offs, by scope id.
	// A sign-off of a scope that it lacks is unproven.
	Provenance map[string]rules.Provenance
}

// Run audits the records. It returns a history only if no problem blocks, so
// nothing can be built from records that contradict the rules. An error means
// that a file could not be read.
func Run(records *rules.Records, options Options) (*History, []Problem, error) {
	a := &auditor{Options: options, records: records}
	past, err := remember(options.Since)
	if err != nil {
		return nil, nil, err
	}
	a.checkFiles()
	a.History = a.begin()
	if err := a.checkRuns(past); err != nil {
		return nil, nil, err
	}
	if a.History != nil {
		a.checkAgainstHistory()
	}
	a.checkKept(past)

	problems := a.finish(records.Locate)
	if a.History == nil || !Passes(problems, false) {
		return nil, problems, nil
	}
	a.History.tallies, a.History.problems = a.tallied(), problems
	a.History.cut()
	return a.History, problems, nil
}

// RunFile audits a run with no workspace around it, by the rules that need only
// the run. Of the options it reads StrictPack. locate is as in [rules.Records].
func RunFile(file rules.File[rules.Run], locate func(path string, fields []string) []int, options Options) []Problem {
	a := &auditor{Options: options}
	a.checkRunFile(file)
	return a.finish(locate)
}

// An auditor holds the state of one audit.
type auditor struct {
	Options
	journal
	records *rules.Records
	// History is nil when the catalog or the log is too faulty to fold.
	History *History

	// With a faulty approval, ledger line, proof or act the audit is blocked already, and
	// the rules that would miss that record hold their tongue.
	approvalsFaulty, ledgerFaulty, proofsFaulty, actsFaulty bool

	actFiles  map[*rules.RecordHeader]string
	lineSpots map[*rules.Line]spot // made when first needed
}

// checkFiles applies the rules that need one file, to all but runs and evidence.
func (a *auditor) checkFiles() {
	r := a.records
	a.checkKinds()
	checkFormat(a, r.Pages...)
	checkFormat(a, r.Checklists...)
	a.approvalsFaulty, a.ledgerFaulty, a.proofsFaulty = anyInvalid(r.Approvals), anyInvalid(r.Ledger), anyInvalid(r.Proofs)
	a.checkStandards()
	a.checkFeatures()

	if r.Schedule.Record != nil {
		scheduleIsProposal.apply(a, r.Schedule)
	}
	for _, review := range r.SelfReviews {
		if review.Record != nil {
			applyAll(a, selfReviewRules, review)
		}
	}
	sideBySide(a, r.Ledger, func(a *auditor, line rules.File[rules.Line]) {
		if line.Valid() != nil {
			ledgerIDHolds.apply(a, line)
		}
	})
}

// checkRuns is the forward pass: each entry with its files, then the files that
// the log does not name.
func (a *auditor) checkRuns(past *past) error {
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

	turns, ids, read := a.turns(), idSet{}, map[string]bool{}
	i := 0
	for files, err := range a.records.Runs(names) {
		if err != nil {
			return err
		}
		if !read[names[i]] { // A log at fault may name a run twice.
			read[names[i]] = true
			a.checkRunFile(files.Run)
			checkFormat(a, files.Evidence)
			if run := files.Run.Record; run != nil && run.ID != "" {
				ids.claim(a, strings.ToLower(run.ID), spotOf(files.Run).at("run_id"))
			}
			a.checkRunKept(past, names[i], files)
		}
		if i < len(entries) {
			a.checkEntry(a.History.open(i, files), turns[i])
		}
		if a.History != nil && files.Run.Present() {
			runLogged.apply(a, namedRun{files.Run, names[i], i < len(entries)})
		}
		i++
	}
	return nil
}

func (a *auditor) checkRunFile(file rules.File[rules.Run]) {
	checkFormat(a, file)
	if file.Record != nil {
		applyAll(a, loopChecks, file)
	}
	if file.Valid() != nil {
		applyAll(a, runFileRules, file)
	}
}

// checkEntry judges an entry against the history before it, then folds it in.
func (a *auditor) checkEntry(e *entry, t turn) {
	defer a.about(&e.Problems)()
	applyAll(a, entryRules, e)
	t.entry = e
	runWasPicked.apply(a, t)
	if e.Run != nil {
		applyAll(a, runRules, e)
	} else {
		// run-file-present has said why, once.
		for _, r := range runRules {
			a.count(r.Rule, cannotTell)
		}
		if !e.file.Present() {
			for _, r := range slices.Concat(loopChecks, runFileRules) {
				a.count(r.Rule, cannotTell)
			}
		}
	}
	a.History.fold(e)
}

// checkAgainstHistory judges the records that speak of the log as a whole.
func (a *auditor) checkAgainstHistory() {
	h := a.History
	if a.records.Log.Present() {
		coverageRecomputes.apply(a, a.records.Log)
	}
	approvalCurrent.apply(a, rules.InForce(h.approvals, h.asOf))

	pins := h.logPins()
	sideBySide(a, h.picks, func(a *auditor, pick *Audited[rules.Pick]) {
		defer a.about(&pick.Problems)()
		logPinHolds.apply(a, logClaim{spot{file: pick.File}, pick.Record.Log, pins})
		applyAll(a, pickRules, pick)
	})
	for _, review := range h.coverageReviews {
		done := a.about(&review.Problems)
		logPinHolds.apply(a, logClaim{spot{file: review.File}, review.Record.Log, pins})
		countsRecompute.apply(a, review)
		done()
	}
	for _, review := range h.selfReviews {
		done := a.about(&review.Problems)
		scopesRecompute.apply(a, review)
		done()
	}
	a.checkProofs(pins)
	a.checkPeople()
}
