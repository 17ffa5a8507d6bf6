package workspace

import (
	"slices"

	"github.com/rota/rota/internal/pending"
)

// unfinished returns the names of the runs that a killed command left without a log entry.
func (r *reader) unfinished(inRuns, inEvidence folder) (names []string) {
	// Evidence is written before its run, so this shows a kill even if git was not given the plan.
	if len(inRuns.files) == 0 && len(inEvidence.files) == 1 {
		return inEvidence.names()
	}
	leftovers, _ := pending.Leftovers(r.content) // A plan that cannot be read shows nothing.
	finished := func(path string) bool { return !slices.Contains(leftovers, path) }
	for _, path := range leftovers {
		if !slices.ContainsFunc(inRuns.files[stem(path)], finished) {
			names = append(names, stem(path))
		}
	}
	return slices.Compact(names)
}
