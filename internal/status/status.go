// Package status says what has become of a finding. Commands, pages, exports and
// settling all ask here, so they cannot disagree. It only reads the history.
package status

import (
	"cmp"
	"slices"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A State says whether a finding is open or closed, and why.
type State int

// The states. All before FixedUnproven are open.
const (
	Present    State = iota // the scope's last run saw it
	Gone                    // that run missed it, and had no verified fix
	NotChecked              // that run could not look for it
	Untraced                // it was open, and later runs have no file to say more
	Lapsed                  // the decision that closed it has run out since, or was withdrawn: see [Status.Mark]
	Overturned              // a person has since judged its fix defective

	FixedUnproven // the audit could not prove the run that calls it fixed
	Fixed
	Decided // a person closed it without a fix
)

// A Status is a finding as of the history's time.
type Status struct {
	State State
	Class rules.Class // as of the scope's last run

	history *audit.History
	finding *audit.Finding
}

// Of returns a finding's status.
func Of(h *audit.History, f *audit.Finding) Status {
	last := f.Last()
	s := Status{Class: last.Class, history: h, finding: f}
	// Once a decided finding is not seen, runs stop listing it.
	if s.Class == rules.DecidedSeen && last.Review != f.Scope.Last() {
		s.Class = rules.DecidedUnseen
	}
	switch {
	case f.Untraced():
		s.State = Untraced
	case h.Lapsed(f) != nil:
		s.State = Lapsed
	case h.Overturned(f) != nil:
		s.State = Overturned
	case s.Class.Present():
		s.State = Present
	case s.Class.Gone():
		s.State = Gone
	case s.Class == rules.NotChecked:
		s.State = NotChecked
	case s.Class != rules.Fixed:
		s.State = Decided
	case last.Review.Proven():
		s.State = Fixed
	default:
		s.State = FixedUnproven
	}
	return s
}

// Open reports whether nothing has closed the finding.
func (s Status) Open() bool { return s.State < FixedUnproven }

// Counted reports whether the finding is among the open ones that its scope's last
// run counts. The other open findings are in no total.
func (s Status) Counted() bool { return s.State <= NotChecked }

// Fixed reports whether a run called the finding fixed, and nobody has overturned that.
func (s Status) Fixed() bool { return s.State == Fixed || s.State == FixedUnproven }

// Decision returns the decision that is in force, or nil. An open finding that has
// one is closed by its scope's next run.
func (s Status) Decision() *rules.Line {
	if d := s.history.Decision(s.finding.Fingerprint); d != nil && !d.Lapsed(s.history.AsOf()) {
		return d
	}
	return nil
}

// Retirable reports whether to offer closing the finding as [rules.RuleRetired].
func (s Status) Retirable() bool {
	return s.Open() && s.Decision() == nil && s.finding.CheckChangedIn() != nil && !s.finding.Scope.Retired && !s.RuleStillApplies()
}

// RuleStillApplies reports whether settling last found that today's check has the finding under a suppression, or in another place.
func (s Status) RuleStillApplies() bool {
	doubt, _ := s.history.Unsettled(s.finding)
	return doubt != nil && (doubt.Doubt == rules.Suppressed || doubt.Doubt == rules.Moved)
}

// Fix returns the fix that the scope's next run would use, and its verification.
// Either may be nil. Pending are ledger lines that are about to be written.
func (s Status) Fix(pending ...*rules.Line) (fix, verification *rules.Line) {
	h := s.history
	lines := append(slices.Clip(h.Ledger(s.finding.Fingerprint)), pending...)
	return lines.Fix(func(line *rules.Line) bool { return h.InvalidatedBy(line) != nil || h.OverturnedBy(line) != nil })
}

// DefectIn returns a judgement that overturned a fix with this ref, or nil.
func (s Status) DefectIn(ref string) *rules.SampleJudgement {
	lines := s.history.Ledger(s.finding.Fingerprint)
	for _, line := range lines {
		if j := s.history.OverturnedBy(line); j != nil && cmp.Or(lines.FixVerifiedBy(line), line).Ref == ref {
			return j
		}
	}
	return nil
}

// In returns the findings that are in a state, except those of retired scopes.
func In(h *audit.History, state State) []*audit.Finding {
	return slices.DeleteFunc(slices.Clone(h.Findings()), func(f *audit.Finding) bool { return f.Scope.Retired || Of(h, f).State != state })
}

// Unlisted counts the open findings of scopes whose last run has no file to name them.
func Unlisted(h *audit.History) (n int) {
	for _, scope := range h.CatalogScopes() {
		n += scope.Open().Total() - len(scope.OpenFindings())
	}
	return n
}

// Classes returns every class that a status can have, the most important first.
func Classes() []rules.Class {
	classes := rules.Classes()
	return append(classes[:], rules.DecidedSeen, rules.DecidedUnseen)
}
