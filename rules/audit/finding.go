package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// A Finding is the history of one fingerprint in one scope.
type Finding struct {
	ID          string
	Fingerprint string
	Scope       *Scope
	Steps       []*Step // oldest first; never empty

	checks lastKnown[[]string] // the checks that last reported it
	dueIn  *Review             // the last run that had to list or close it
}

// A Step is the result of one run for one finding.
type Step struct {
	Finding *Finding
	Review  *Review
	Class   rules.Class
	Row     *rules.Row
	Check   string         // that last reported it; "" if no evidence says
	Details *rules.Details // as known by then; shared until they change

	Unsettled *rules.Unsettled // why settling left it open in this run, or nil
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
		if step.Class.Present() || step.Class == rules.DecidedSeen {
			return step
		}
	}
	return nil
}

// fullyTracked reports whether every run since the finding's last step has a file.
func (f *Finding) fullyTracked() bool {
	return f.Scope.lastMissing == nil || f.Scope.lastMissing.index < f.Last().Review.index
}
