package sample

import (
	"iter"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/rules"
)

// stored returns the runs and their evidence as rota would store them, by name.
func (w *Workspace) stored() map[string]rules.RunFiles {
	all := map[string]rules.RunFiles{}
	for name := range w.Runs {
		all[name] = filesOf(name, w.Runs[name], w.Evidence[name])
	}
	for name := range w.Evidence {
		all[name] = filesOf(name, w.Runs[name], w.Evidence[name])
	}
	chains := compact.NewReader(func(names []string) iter.Seq2[rules.RunFiles, error] {
		return func(yield func(rules.RunFiles, error) bool) {
			for i := 0; i < len(names) && yield(all[names[i]], nil); {
				i++
			}
		}
	})
	last := map[string]string{}
	for _, entry := range w.Log.Entries {
		name, previous := entry.RunID, last[entry.ScopeID]
		last[entry.ScopeID] = name
		run, evidence := w.Runs[name], w.Evidence[name]
		if run == nil || evidence == nil || previous == "" || !w.wantsChanges(run) {
			continue
		}
		run, evidence, err := chains.Compact(previous, run, evidence)
		all[name] = filesOf(name, run, evidence)
		if err == nil {
			_, err = chains.Add(name, all[name])
		}
		if err != nil {
			panic(err) // A generated run is within the limits on input.
		}
	}
	return all
}

func (w *Workspace) wantsChanges(run *rules.Run) bool {
	return run.Changes == nil && (w.AllAsChanges || w.Config != nil && compact.Wanted(*w.Config, run))
}

func filesOf(name string, run *rules.Run, evidence *rules.Evidence) (files rules.RunFiles) {
	if run != nil {
		files.Run = rules.File[rules.Run]{Path: "runs/" + name + ".json", Record: run}
	}
	if evidence != nil {
		files.Evidence = rules.File[rules.Evidence]{Path: "evidence/" + name + ".json", Record: evidence}
	}
	return files
}
