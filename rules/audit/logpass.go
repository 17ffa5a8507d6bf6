package audit

import (
	"slices"
	"strings"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/rules"
)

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

	turns, chains := a.turns(), compact.NewReader(a.runsOf(a.records))
	ids, read := make(idSet, len(names)), make(map[string]bool, len(names))
	i := 0
	for run, err := range chains.Read(names) {
		if err != nil {
			return err
		}
		again, file := read[run.Name], run.Stored.Run // An invalid log may name a run twice.
		read[run.Name] = true
		if i < len(entries) {
			a.checkLoggedRun(i, run, turns[i], again)
		} else {
			files := wholeView(run)
			a.checkRunFile(files)
			checkBase(a, files.Run)
			checkBase(a, files.Evidence)
		}
		if !again {
			if file.Record != nil && file.Record.ID != "" {
				ids.claim(a, strings.ToLower(file.Record.ID), locationOf(file).at("run_id"))
			}
			compareWithEarlier(a, a.earlierRuns, run.Name, file)
			compareWithEarlier(a, a.earlierEvidence, run.Name, run.Stored.Evidence)
		}
		if a.History != nil && file.Present() {
			runLogged.apply(a, locationOf(file), namedRun{file.Record, run.Name})
		}
		if a.counts[outcome{previousRunMatches.Rule, blocked}] > 0 { // Each run might need a whole chain read again.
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

// checkLoggedRun checks the log's entry at an index against the history before it, then adds it.
func (a *auditor) checkLoggedRun(index int, run *compact.Run, t turn, filesChecked bool) {
	e := a.checkWhatChanged(index, run, t)
	whole := e == nil
	if whole {
		files := wholeView(run)
		if !filesChecked {
			a.checkRunFile(files)
		}
		e = a.History.newEntry(index, files, t)
	}
	defer a.attachTo(&e.Problems)()
	applyAll(a, entryRules, locationOf(e.file), e)
	a.checkReplay(e)
	checkBase(a, e.file)
	checkBase(a, e.evidenceFile)
	if whole {
		a.checkAgainstEarlierRuns(e)
	}
	a.History.fold(e)
}

func (a *auditor) checkAgainstEarlierRuns(e *entry) {
	if e.Run != nil {
		before := len(a.notes)
		applyAll(a, runRules, locationOf(e.file), e)
		e.Scope.repetition.clean = e.Scope.repetition.clean && len(a.notes) == before
		return
	}
	// run-file-present, base-holds or schema has already reported why.
	skipped := describeAll(runRules)
	if !e.invalid {
		skipped = slices.Concat(skipped, describeAll(loopChecks), describeAll(runFileRules))
	}
	for _, r := range skipped {
		a.counts[outcome{r, cannotTell}]++
	}
}
