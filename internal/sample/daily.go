package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/rota/rota/rules"
)

// Daily returns a workspace of format 2 in which every scope is run every day. Each scope
// has a number of open findings, of which some are fixed each day, and as many new ones come.
func Daily(seed uint64, scopes, findings, replaced, days int) *Workspace {
	catalog := Catalog()
	for i := range scopes {
		catalog.Scopes = append(catalog.Scopes, Folder(fmt.Sprint("pkg/part", i), "lint"))
	}
	w := New(Start, scopes, catalog)
	w.Config, w.Schedule.Cadence.Every = &rules.Config{Format: 2, RepoURL: "https://github.com/example/daily"}, "P1D"
	w.Approve(days + 60)

	random, present := rand.New(rand.NewPCG(seed, 0)), map[string][]Finding{}
	for day := range days {
		w.Now = Start.AddDate(0, 0, day)
		for _, id := range w.Pick(nil) {
			for range min(replaced, len(present[id])) {
				i := random.IntN(len(present[id]))
				w.Verify(w.Fix(present[id][i].Fingerprint), rules.Worker)
				present[id] = slices.Delete(present[id], i, i+1)
			}
			for len(present[id]) < findings {
				f := genericProblem(w.definition(id), "lint", random)
				hash := func() string { return fmt.Sprintf("%012x", random.Uint64()>>16) }
				f.Fingerprint, f.Marks = id+"#"+f.Rule+":"+hash(), rules.Marks{Text: hash(), Around: hash()}
				present[id] = slices.Insert(present[id], random.IntN(len(present[id])+1), f)
			}
			w.Run(id, Report{Seen: present[id]})
		}
		if day%50 == 49 { // Whole, years of runs would take gigabytes.
			for name, files := range w.stored() {
				w.Runs[name], w.Evidence[name] = files.Run.Record, files.Evidence.Record
			}
		}
	}
	return w
}
