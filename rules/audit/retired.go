package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// CheckChangedIn returns the run in which the finding's check was changed or removed, if no
// run has seen the finding since. Only such a finding can be closed as [rules.RuleRetired].
func (f *Finding) CheckChangedIn() *Review { return f.Last().checkChangedIn }

// Decision returns the latest decision on a finding, which may have lapsed. It returns nil if there
// is none, or if that closed the finding as [rules.RuleRetired] and a run has seen it since.
func (h *History) Decision(fingerprint string) *rules.Line {
	if decision := h.Ledger(fingerprint).Decision(); decision != nil && h.InvalidatedBy(decision) == nil {
		return decision
	}
	return nil
}

// foldChangedChecks notes the findings that are unseen since their check changed, and ends
// the rule_retired decisions of those that are seen again.
func (h *History) foldChangedChecks(e *entry) {
	changed, otherVersion := e.changedChecks(), map[*Finding]bool{}
	for _, ho := range e.handovers {
		if version, ran := e.evidence.CheckVersions[ho.Check]; ho.taken && ran {
			otherVersion[ho.finding] = version != ho.from.versions[ho.FromCheck].value
		}
	}
	for i := range e.steps {
		switch step := &e.steps[i]; {
		case step.seen():
			h.endRetirement(step)
			step.checkChangedIn = nil
		case step.checkChangedIn != nil:
		case otherVersion[step.Finding], slices.Contains(changed, step.Check), !e.lists(step.Check):
			step.checkChangedIn = e.Review
		}
	}
}

// endRetirement invalidates the rule_retired decisions on a finding that a step saw.
func (h *History) endRetirement(step *Step) {
	t := step.Review.ReviewedAt.UTC()
	if step.checkChangedIn == nil {
		t = t.Add(-1) // No such decision could be made yet, so one with the run's own time came after it.
	}
	for _, line := range h.ledger[step.Finding.Fingerprint].By(t) {
		if line.Reason == rules.RuleRetired {
			h.invalidate(line, step.Review)
		}
	}
}

// lists reports whether a check was among the scope's at this run. One that is unknown may have been.
func (e *entry) lists(check string) bool {
	return check == "" ||
		slices.ContainsFunc(e.Run.ChecksRun, func(c rules.CheckRun) bool { return c.Check == check }) ||
		slices.ContainsFunc(e.Run.ChecksNotRun, func(c rules.CheckNotRun) bool { return c.Check == check })
}

// retiredRuleApplies checks a run's use of a rule_retired decision.
func (p *pass) retiredRuleApplies(at location, e *entry, decision *rules.Line) {
	f := e.Scope.findings[decision.Fingerprint]
	switch {
	case e.reporters()[decision.Fingerprint] != nil:
		p.report(at, "uses %s, but the run saw this finding, which ends a rule_retired decision"+restore, decision.ID)
	case f != nil && f.CheckChangedIn() != nil:
	case e.Scope.hasAllRuns() || e.Run.FirstRun:
		p.report(at, "uses %s, but the finding's check has not changed since it was last seen; close it for another reason", decision.ID)
	default:
		p.reportAs(Unproven, at, "uses %s, but no run on file shows that the finding's check changed", decision.ID)
	}
}
