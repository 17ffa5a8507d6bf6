package audit

import (
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/rules"
)

var approvalCovers = newRule("approval-covers", Block,
	`A scheduled run names an approval that exists, lists its scope and was valid at the time. It only warns if a person had
	declined the schedule since, or if the run has no file and no approval covers its log entry.`,
	func(p *pass, e *entry) {
		approvals, t := p.History.approvals, e.ReviewedAt.UTC()
		covers := func(a *rules.Approval) bool { return a.Covers(e.ScopeID, t) }
		switch {
		case e.Trigger != rules.Scheduled:
			p.decide(notApplied)
			return
		case p.approvalsInvalid, e.invalid, e.Run == nil && slices.ContainsFunc(approvals, covers):
			p.decide(cannotTell)
			return
		case e.Run == nil:
			p.reportAs(Warn, p.inLog(e), "is the scheduled run %s, which no approval on file covers; add the approval that it ran under",
				e.RunID)
			return
		}

		at, named := p.at("approval_ref"), p.History.ApprovalsNamed(e.Run.ApprovalRef)
		switch inForce := rules.InForce(approvals, t); {
		case len(named) == 0:
			p.report(at, "is %q, which names nothing in approvals/; add the approval that this run had", e.Run.ApprovalRef)
		case !slices.ContainsFunc(named, covers):
			p.report(at, "names %s, which %s; a scheduled run needs an approval that covers it"+orRepair,
				named[0].ID, whyNot(named[0], e.ScopeID, t))
		case inForce.Decision == rules.Declined && slices.Contains(named, inForce):
			p.report(at, "names %s, which declined the schedule; a scheduled run needs an approval that covers it"+orRepair,
				inForce.ID)
		case inForce.Decision == rules.Declined:
			p.reportAs(Warn, at, "ignores %s, which declined the schedule before this run; stop the job, or approve again", inForce.ID)
		}
	})

// whyNot says why an approval does not cover a scope at t.
func whyNot(a *rules.Approval, scopeID string, t time.Time) string {
	switch {
	case a.Decision == rules.Declined:
		return "declined the schedule"
	case a.DecidedAt.UTC().After(t):
		return "was not decided until " + a.DecidedAt.String()
	case a.Refuses(t) == rules.ApprovalExpired:
		return "expired at " + a.Expires.String()
	}
	return "does not list " + quoted([]string{scopeID})
}

var approvalCurrent = newRule("approval-current", Warn,
	`The approval needs no renewal yet: it expires in 14 days or more, and any digests
	in plan_ref match the current schedule and catalog.`,
	func(p *pass, inForce *rules.Approval) {
		h := p.History
		if inForce == nil || inForce.Decision == rules.Declined {
			p.decide(notApplied)
			return
		}
		i := slices.IndexFunc(p.records.Approvals, func(f rules.File[rules.Approval]) bool { return f.Record == inForce })
		at := locationOf(p.records.Approvals[i])
		if inForce.Refuses(h.asOf) == rules.ApprovalExpired {
			p.report(at.at("expires"),
				"is %s, which has passed (approval_expired, new_approval_needed); have a person approve the schedule again",
				inForce.Expires)
		} else if inForce.EndsSoon(h.asOf) {
			p.report(at.at("expires"), "is %s, under 14 days away; have a person approve the schedule again", inForce.Expires)
		}
		if changed := inForce.Outdated(h.schedule, h.catalog); changed != nil {
			p.report(at.at("plan_ref"), "is for an earlier %s (new_approval_needed); have a person approve the change",
				strings.Join(changed, " and "))
		}
	})

var scheduleIsProposal = newRule("schedule-is-proposal", Block,
	"A schedule does not activate itself: its activation stays not_activated, and approval_needed stays true.",
	func(p *pass, s *rules.Schedule) {
		if s.Activation != rules.NotActivated {
			p.report(p.at("activation"), "must be not_activated; to start a schedule, record a person's approval")
		}
		if !s.ApprovalNeeded {
			p.report(p.at("approval_needed"), "must be true; to start a schedule, record a person's approval")
		}
	})
