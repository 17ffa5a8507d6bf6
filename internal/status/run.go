package status

import (
	"slices"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Arrivals are the findings that a run is the first to list, by why they came.
// Those that it took over from another scope are in none of the three.
type Arrivals struct {
	Baseline      int // the scope had no run before
	NewlyReported int // their check changed, and their code did not
	New           int // the rest, which are the new problems
}

// ArrivalsOf returns a run's arrivals.
func ArrivalsOf(r *audit.Review) Arrivals {
	n := r.Counted().New
	if r.Baseline() {
		return Arrivals{Baseline: n}
	}
	return Arrivals{NewlyReported: r.NewlyReported, New: n - r.NewlyReported}
}

// IsBaseline reports whether a run is its scope's first, unless all that it has comes
// from other scopes, as after a rename.
func IsBaseline(r *audit.Review) bool { return r.Baseline() && (r.MovedIn == 0 || r.Counted().New > 0) }

// IsDecided reports whether a class is one of a finding that a decision has closed.
func IsDecided(class rules.Class) bool {
	return class == rules.DecidedSeen || class == rules.DecidedUnseen
}

// WaivedIn counts the findings that a run was the first to list as closed by their decision.
func WaivedIn(r *audit.Review) (n int) {
	for _, step := range r.AllSteps() {
		if !IsDecided(step.Class) {
			continue
		}
		spans := step.Finding.Spans
		i := slices.IndexFunc(spans, func(span *audit.Span) bool { return span.Review == r })
		if i == 0 || i > 0 && !IsDecided(spans[i-1].Class) {
			n++
		}
	}
	return n
}
