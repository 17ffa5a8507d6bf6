package store

import (
	"iter"
	"maps"
	"slices"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// stageRun returns the files of a run that has just joined the log. A large one is
// stored as its changes from the scope's previous run, if all that this rests on is there.
func (tx *Tx) stageRun(run *rules.Run, evidence *rules.Evidence) (runFile, evidenceFile file) {
	chains := compact.NewReader(tx.storedRuns)
	if previous := tx.previousRun(run); previous != "" && compact.Wanted(tx.History.Config(), run) {
		var err error
		run, evidence, err = chains.Compact(previous, run, evidence)
		tx.fail(err)
	}
	runFile, readRun := tx.stage(run.ID, run)
	evidenceFile, readEvidence := tx.stage(run.ID, evidence)
	stored := rules.RunFiles{Run: format.As[rules.Run](readRun), Evidence: format.As[rules.Evidence](readEvidence)}

	written := map[string]rules.RunFiles{run.ID: stored}
	maps.Copy(written, tx.written)
	tx.written = written
	if read, err := chains.Add(run.ID, stored); err != nil {
		tx.fail(err)
	} else {
		tx.runs = append(tx.runs, read.Whole())
	}
	return runFile, evidenceFile
}

func (tx *Tx) previousRun(run *rules.Run) string {
	for _, entry := range slices.Backward(tx.log().Entries) {
		if entry.ScopeID == run.ScopeID && entry.RunID != run.ID {
			return entry.RunID
		}
	}
	return ""
}

// storedRuns is [rules.Records.Stored], with the runs that were written after the records were read.
func (tx *Tx) storedRuns(names []string) iter.Seq2[rules.RunFiles, error] {
	return func(yield func(rules.RunFiles, error) bool) {
		i := 0
		for files, err := range tx.records.Stored(names) {
			if err == nil && tx.written[names[i]].Run.Present() {
				files = tx.written[names[i]]
			}
			if !yield(files, err) {
				return
			}
			i++
		}
	}
}
