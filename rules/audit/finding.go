package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// A Finding is the history of one fingerprint in one scope, and in any scopes that handed it over to that one.
type Finding struct {
	ID          string
	Fingerprint string
	Scope       *Scope  // that has it now
	Steps       []*Step // oldest first; never empty

	checks lastKnown[[]string] // the checks that last reported it
	dueIn  *Review             // the last run that had to list or close it
	moved  bool                // a scope has taken it over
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
	if before := s.inOtherScope(-1); before != nil {
		return before.Review.Scope
	}
	return nil
}

// MovedBy returns the run of another scope that took the finding over after this step, or nil.
func (s *Step) MovedBy() *Review {
	if after := s.inOtherScope(+1); after != nil {
		return after.Review
	}
	return nil
}

// inOtherScope returns the finding's step before or after this one, if that is of another scope.
func (s *Step) inOtherScope(offset int) *Step {
	if s.Finding == nil || !s.Finding.moved {
		return nil
	}
	steps := s.Finding.Steps
	i, _ := slices.BinarySearchFunc(steps, s.Review.index, func(other *Step, index int) int { return other.Review.index - index })
	i += offset
	if 0 <= i && i < len(steps) && steps[i].Review.Scope != s.Review.Scope {
		return steps[i]
	}
	return nil
}

// Last returns the finding's latest step.
func (f *Finding) Last() *Step { return f.Steps[len(f.Steps)-1] }

// Open reports whether the scope's last run left the finding open.
//
// Deprecated: For rota's own use.
func (f *Finding) Open() bool { return f.Last().Class.Open() && !f.Untraced() }

// Untraced reports whether the finding was open when last listed, and no later run
// shows what became of it. That does not make it fixed.
func (f *Finding) Untraced() bool { return f.Last().Class.Open() && f.Last().Review != f.Scope.Last() }

// Baseline reports whether the scope's first run found it.
func (f *Finding) Baseline() bool { return f.Steps[0].Review.Baseline() }

// Checks returns the checks that last reported the finding, if evidence says.
func (f *Finding) Checks() []string { return f.checks.value }

// LastSeen returns the latest step in which a check reported the finding, or nil.
func (f *Finding) LastSeen() *Step {
	for _, step := range slices.Backward(f.Steps) {
		if step.seen() {
			return step
		}
	}
	return nil
}

// fullyTracked reports whether every run since the finding's last step has a file.
func (f *Finding) fullyTracked() bool {
	return f.Scope.lastMissing == nil || f.Scope.lastMissing.index < f.Last().Review.index
}
