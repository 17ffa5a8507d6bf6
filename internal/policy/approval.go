package policy

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// Approve completes a person's decision on the schedule, which has its Decision, its
// Scopes and its Expires.
func Approve(a *rules.Approval, schedule *rules.Schedule, catalog *rules.Catalog, now time.Time) error {
	if schedule == nil {
		return errors.New("there is no schedule to decide on; add schedule.yaml to the workspace (rota schema schedule describes it)")
	}
	a.PlanRef = rules.PlanRef(schedule, catalog)
	switch {
	case a.Decision == rules.Declined:
		a.Allowance = "Nothing."
		return nil
	case a.Expires.End().Before(now):
		return fmt.Errorf("--expires is %s, which has passed", a.Expires)
	case len(a.Scopes) < len(catalog.Scopes):
		a.Decision = rules.ApprovedWithChanges
		a.Changes = []string{fmt.Sprintf("Only %d of the %d scopes are approved.", len(a.Scopes), len(catalog.Scopes))}
	}
	a.Allowance = fmt.Sprintf("%s in each window of %s, within %d seconds.",
		phrase.Count(schedule.ScopesPerWindow, "scope"), phrase.Count(schedule.Cadence.Days(), "day"), schedule.PerWindow.MaxRuntimeSeconds)
	return nil
}

// AskForApproval is the advice when no approval allows a run.
const AskForApproval = "have a person run rota approve --expires DATE"

// ScheduledRun returns the approval that allows a scheduled run at t.
func ScheduledRun(approvals []*rules.Approval, schedule *rules.Schedule, catalog *rules.Catalog, t time.Time) (*rules.Approval, error) {
	a := rules.InForce(approvals, t)
	switch refusal := a.Refuses(t); {
	case a == nil:
		return nil, Refuse(refusal, "nobody has approved the schedule; %s", AskForApproval)
	case refusal == rules.ApprovalNeeded:
		return nil, Refuse(refusal, "%s declined the schedule; to start it, %s", a.ID, AskForApproval)
	case refusal != "":
		return nil, Refuse(refusal, "%s expired at %s (%s); %s", a.ID, a.Expires, rules.NewApprovalNeeded, AskForApproval)
	}
	if changed := a.Outdated(schedule, catalog); changed != nil {
		return nil, Refuse(rules.NewApprovalNeeded, "the %s changed since %s; %s", strings.Join(changed, " and the "), a.ID, AskForApproval)
	}
	if schedule == nil {
		return nil, errors.New("there is no schedule, so nothing is ever due; add schedule.yaml, or name the scopes to run")
	}
	return a, nil
}
