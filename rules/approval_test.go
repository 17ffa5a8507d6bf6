package rules_test

import (
	"slices"
	"testing"

	"github.com/rota/rota/rules"
)

func TestTheApprovalInForceDecides(t *testing.T) {
	approval := func(id string, decision rules.Verdict, decided, expires string) *rules.Approval {
		return &rules.Approval{ID: id, Decision: decision, Scopes: []string{"api"}, DecidedAt: at(decided), Expires: at(expires)}
	}
	approvals := []*rules.Approval{
		approval("AP-10", rules.ApprovedWithChanges, "2027-03-01", "2027-06-01T12:00Z"),
		approval("AP-1", rules.Approved, "2026-01-10T09:00Z", "2026-12-31"),
		approval("AP-2", rules.Declined, "2027-02-01", "2027-12-31"),
		approval("AP-9", rules.Declined, "2027-03-01", "2027-12-31"),
	}
	for when, want := range map[string]rules.Refusal{
		"2026-01-10T08:59Z":    rules.ApprovalNeeded,
		"2026-01-10T09:00Z":    "",
		"2026-12-31T23:59:59Z": "",
		"2027-01-01":           rules.ApprovalExpired,
		"2027-02-01":           rules.ApprovalNeeded,
		"2027-06-01T12:00Z":    "",
		"2027-06-01T12:00:01Z": rules.ApprovalExpired,
	} {
		now := at(when).UTC()
		inForce := rules.InForce(approvals, now)
		if got := inForce.Refuses(now); got != want {
			t.Errorf("at %s: %q, want %q", when, got, want)
		}
		if inForce.Covers("api", now) != (want == "") || inForce.Covers("web", now) {
			t.Errorf("at %s: covers the wrong scopes", when)
		}
	}
}

func TestOutdatedComparesOnlyTheDigestsGiven(t *testing.T) {
	schedule, old := &rules.Schedule{ID: "RS-1"}, sum("something else")
	for planRef, want := range map[string][]string{
		"schedule RS-1, version 1": nil,
		"schedule " + rules.Digest(schedule) + " catalog " + rules.Digest(exampleCatalog): nil,
		"schedule " + rules.Digest(schedule) + " catalog " + old:                          {"catalog"},
		"schedule " + old + " catalog " + old:                                             {"schedule", "catalog"},
	} {
		if got := (&rules.Approval{PlanRef: planRef}).Outdated(schedule, &exampleCatalog); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", planRef, got, want)
		}
	}
}
