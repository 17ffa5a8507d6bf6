package audit

import (
	"slices"
	"sort"

	"github.com/rota/rota/rules"
)

// A Finding is the history of one fingerprint in one scope, and in any scopes that handed it over to that one.
type Finding struct {
	ID          string
	Fingerprint string
	Scope       *Scope  // that has it now
	Spans       []*Span // oldest first; never empty
	Steps       []*Step // the same, run by run; nil with [Options.SpansOnly]

	index    int                 // in [History.Findings]
	last     Step                // its latest step, ready to read, unless the audit has passed over it since
	step     *Step               // in the run that is being folded, or nil
	checks   lastKnown[[]string] // the checks that last reported it
	dueIn    *Review             // the last run that had to list or close it
	finished bool                // the audit is over, so last is ready
	moved    bool                // a scope has taken it over
}

// A Step is the result of one run for one finding.
type Step struct {
	Finding *Finding
	Review  *Review
	Class   rules.Class
	Row     *rules.Row
	Check   string         // that last reported it; "" if no evidence says
	Details *rules.Details // as known by then; shared until they change

	Unsettled     *rules.Unsettled // why settling left it open in this run, or nil
	Code          rules.CodeChange // of a fixed finding, if that is known
	NewlyReported bool             // it is new because its check changed, and its code did not

	checkChangedIn *Review // see [Finding.CheckChangedIn]
}

func (s *Step) seen() bool { return s.Class.Present() || s.Class == rules.DecidedSeen }

// MovedFrom returns the scope from which the step's run took the finding over, or nil.
func (s *Step) MovedFrom() *Scope {
	if i := s.spanOfMoved(); i > 0 {
		if before := s.Finding.Spans[i-1]; before.Review.Scope != s.Review.Scope {
			return before.Review.Scope
		}
	}
	return nil
}

// MovedBy returns the run of another scope that took the finding over after this step, or nil.
func (s *Step) MovedBy() *Review {
	if i := s.spanOfMoved(); i >= 0 && i+1 < len(s.Finding.Spans) {
		if own, after := s.Finding.Spans[i], s.Finding.Spans[i+1]; own.End() == s.Review && after.Review.Scope != s.Review.Scope {
			return after.Review
		}
	}
	return nil
}

// spanOfMoved returns the index of the step's span, or -1 if no scope ever took the finding over.
func (s *Step) spanOfMoved() int {
	if s.Finding == nil || !s.Finding.moved {
		return -1
	}
	spans := s.Finding.Spans
	return sort.Search(len(spans), func(i int) bool { return spans[i].Review.index > s.Review.index }) - 1
}

// First returns the step of the run that first listed the finding.
func (f *Finding) First() *Step {
	if f.Steps != nil {
		return f.Steps[0]
	}
	return &f.Spans[0].Step
}

// Last returns the finding's latest step.
func (f *Finding) Last() *Step {
	if f.Steps != nil {
		return f.Steps[len(f.Steps)-1]
	} else if f.finished {
		return &f.last
	}
	return f.lastSpan().Last()
}

func (f *Finding) lastSpan() *Span { return f.Spans[len(f.Spans)-1] }

// Open reports whether the scope's last run left the finding open.
//
// Deprecated: For rota's own use.
func (f *Finding) Open() bool { return f.Last().Class.Open() && !f.Untraced() }

// Untraced reports whether the finding was open when last listed, and no later run
// shows what became of it. That does not make it fixed.
func (f *Finding) Untraced() bool { return f.Last().Class.Open() && f.Last().Review != f.Scope.Last() }

// Baseline reports whether the scope's first run found it.
func (f *Finding) Baseline() bool { return f.First().Review.Baseline() }

// Checks returns the checks that last reported the finding, if evidence says.
func (f *Finding) Checks() []string { return f.checks.value }

// LastSeen returns the latest step in which a check reported the finding, or nil.
func (f *Finding) LastSeen() *Step {
	for _, span := range slices.Backward(f.Spans) {
		if span.seen() {
			return span.Last()
		}
	}
	return nil
}

// fullyTracked reports whether every run since the finding's last step has a file.
func (f *Finding) fullyTracked() bool {
	return f.Scope.lastMissing == nil || f.Scope.lastMissing.index < f.Last().Review.index
}
