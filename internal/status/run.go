package status

import (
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

// isDecided reports whether a class is one of a finding that a decision has closed.
func isDecided(class rules.Class) bool {
	return class == rules.DecidedSeen || class == rules.DecidedUnseen
}

// NewlyWaived reports whether a span's first run was the first to list its finding as closed by a decision.
// before is the finding's previous span, or nil.
func NewlyWaived(span, before *audit.Span) bool {
	return isDecided(span.Class) && (before == nil || !isDecided(before.Class))
}

// WaivedIn counts the findings that are [NewlyWaived] in a run.
func WaivedIn(r *audit.Review) (n int) {
	for _, step := range r.AllSteps() {
		if !isDecided(step.Class) {
			continue
		}
		var before *audit.Span
		for _, span := range step.Finding.Spans {
			if span.Review == r && NewlyWaived(span, before) {
				n++
			}
			before = span
		}
	}
	return n
}
