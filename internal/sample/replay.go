package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// Replaying returns a workspace as an interrupted rota replay leaves it: some weeks of replayed runs, from [Start]
// on, that were all made a week after the last. repo:web exists from the third week, and lint cannot run on
// repo:api in the second and third. Findings come, are fixed and come back by chance, and "oldest" is there all along.
func Replaying(seed uint64, weeks int) *Workspace {
	w := New(Start, 2, Catalog(Folder("api", "lint", "types"), Folder("web", "lint")))
	w.Config = &rules.Config{Format: 2, Title: "A replayed project", RepoURL: "https://github.com/example/replayed"}
	w.ReplayedAt = Start.AddDate(0, 0, 7*weeks)

	random := rand.New(rand.NewPCG(seed, 0))
	present, fixed := map[string][]Finding{"repo:api": Lint("oldest")}, map[string][]Finding{}
	for week := range weeks {
		w.Now = Start.AddDate(0, 0, 7*week)
		for _, scope := range w.Catalog.Scopes {
			id := scope.ID
			switch {
			case id == "repo:web" && week < 2:
				continue
			case id == "repo:api" && (week == 1 || week == 2):
				w.Run(id, Report{NotRun: map[string]string{"lint": "It cannot read the configuration of that time."}})
				continue
			}
			if len(fixed[id]) > 0 && random.IntN(8) == 0 {
				present[id], fixed[id] = append(present[id], fixed[id][0]), fixed[id][1:]
			} else if len(present[id]) > 2 {
				i := 1 + random.IntN(len(present[id])-1)
				w.Verify(w.Fix(present[id][i].Fingerprint), rules.Worker)
				fixed[id] = append(fixed[id], present[id][i])
				present[id] = slices.Delete(present[id], i, i+1)
			}
			for i := range 1 + random.IntN(2) {
				f := genericProblem(scope, "lint", random)
				f.Fingerprint = fmt.Sprintf("%s#%s:%d-%d", id, f.Rule, week, i)
				present[id] = append(present[id], f)
			}
			w.Run(id, Report{Seen: present[id]})
		}
	}
	return w
}

// Replayed is [Replaying] with its end: an ordinary run of each scope, which sees what the last replayed one saw.
func Replayed(seed uint64, weeks int) *Workspace {
	w := Replaying(seed, weeks)
	w.EndReplay()
	for _, scope := range w.Catalog.Scopes {
		w.Run(scope.ID, Report{Manual: true, Seen: w.Present(scope.ID)})
	}
	return w
}

// EndReplay moves the clock to the time of the replay. The runs that follow are ordinary.
func (w *Workspace) EndReplay() {
	w.Now, w.ReplayedAt = w.ReplayedAt, time.Time{}
}

// Present returns the open findings that a scope's last run saw.
func (w *Workspace) Present(scopeID string) (present []Finding) {
	for _, f := range w.scope(scopeID).tracked {
		if f.class.Present() {
			present = append(present, f.Finding)
		}
	}
	return present
}
