package rules_test

import (
	"fmt"
	"time"

	"github.com/rota/rota/rules"
)

func ExampleEvidence_Sort() {
	// Three findings were open, and the run sees none of them.
	evidence := rules.Evidence{
		PreviousRun: new("RR-1"),
		ChecksRun:   []string{"lint"},
		PreviousOpen: []rules.OpenFinding{
			{Fingerprint: "repaired", Check: "lint"},
			{Fingerprint: "vanished", Check: "lint"},
			{Fingerprint: "untested", Check: "tests"},
		},
		Fixes:         []rules.FixClaim{{Fingerprint: "repaired", FixRef: "FX-1"}},
		Verifications: []rules.VerificationClaim{{Fingerprint: "repaired", VerificationRef: "VF-1", VerifiedBy: rules.ByPerson}},
	}
	var run rules.Run
	run.Diff, run.DecidedSeen = evidence.Sort()
	for row := range run.Rows() {
		fmt.Println(row.Fingerprint, row.Class)
	}
	fmt.Println(run.Diff.Counts().Open().Total(), "stay open")
	// Output:
	// vanished gone_unexplained
	// untested not_checked
	// repaired fixed
	// 2 stay open
}

var (
	today          = time.Date(2026, 3, 31, 6, 0, 0, 0, time.UTC)
	exampleCatalog = rules.Catalog{Scopes: []rules.Scope{
		{ID: "api", Interval: 14, Churn: rules.Churn{Cap: 200}},
		{ID: "docs", Interval: 30, Churn: rules.Churn{Cap: 200}},
		{ID: "web", Interval: 14, Churn: rules.Churn{Cap: 200}},
	}}
	exampleLog = []rules.Entry{
		{ScopeID: "docs", ReviewedAt: rules.At(today.AddDate(0, 0, -45))},
		{ScopeID: "api", ReviewedAt: rules.At(today.AddDate(0, 0, -7))},
	}
)

func ExampleCatalog_Coverage() {
	fmt.Printf("%+v\n", exampleCatalog.Coverage(rules.LatestOf(exampleLog), today))
	// Output: {Total:3 Fresh:1 NeverReviewed:[web] Overdue:[docs]}
}

func ExampleCatalog_Rank() {
	pressure := map[string]rules.Pressure{"api": {Churn: 150, OpenHigh: 1}}
	for _, c := range exampleCatalog.Rank(rules.LatestOf(exampleLog), pressure, today) {
		if c.Score == nil {
			fmt.Println(c.Rank, c.ScopeID, "never reviewed")
		} else {
			fmt.Println(c.Rank, c.ScopeID, *c.Score)
		}
	}
	// Output:
	// 1 web never reviewed
	// 2 api 1.75
	// 3 docs 1.5
}

func ExampleChoose() {
	ranking := exampleCatalog.Rank(rules.LatestOf(exampleLog), nil, today)
	expires, _ := rules.ParseTime("2026-03-31") // the end of that day
	approvals := []*rules.Approval{{
		ID: "AP-1", Decision: rules.Approved, Scopes: []string{"api", "docs"},
		DecidedAt: rules.At(today.AddDate(0, -1, 0)), Expires: expires,
	}}
	for _, t := range []time.Time{today, today.AddDate(0, 0, 1)} {
		picked, blocked := rules.Choose(ranking, 2, rules.InForce(approvals, t), t)
		fmt.Printf("%v %q\n", picked, blocked)
	}
	// Output:
	// [docs api] ""
	// [web docs] "approval_expired"
}

func ExampleCatalog_Gaps() {
	gaps := exampleCatalog.Gaps(rules.LastDays(30, today), exampleLog, nil)
	for _, proposal := range gaps.Proposals() {
		fmt.Println(proposal.What)
	}
	// Output: Give web its first review.
}

func ExampleNames() {
	fmt.Println(rules.Names("approval AP-1, renewed.", "AP-1"), rules.Names("approval AP-10", "AP-1"))
	// Output: true false
}
