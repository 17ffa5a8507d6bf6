package sample

import (
	"time"

	"github.com/rota/rota/rules"
)

// Start is the Monday on which generated workspaces begin.
var Start = time.Date(2026, 3, 2, 6, 0, 0, 0, time.UTC)

// Lint returns findings of the check "lint", named by their fingerprints.
func Lint(fingerprints ...string) []Finding {
	findings := make([]Finding, len(fingerprints))
	for i, fingerprint := range fingerprints {
		details := rules.Details{Severity: rules.P2, Title: "The " + fingerprint + " finding", Rule: "L1", Path: "api/main.go", Line: 10}
		findings[i] = Finding{"lint", fingerprint, details}
	}
	return findings
}

// LintIn is [Lint] for the findings of another folder.
func LintIn(folder string, fingerprints ...string) []Finding {
	findings := Lint(fingerprints...)
	for i := range findings {
		findings[i].Path = folder + "/main.go"
	}
	return findings
}

// From returns the hand-overs of a scope's findings, for [Report.TakeOver].
func From(scopeID string, fingerprints ...string) (handovers []rules.Handover) {
	for _, fingerprint := range fingerprints {
		handovers = append(handovers, rules.Handover{Fingerprint: fingerprint, FromScope: scopeID})
	}
	return handovers
}

// Reorganized returns a small workspace in which scopes and checks change under their findings:
//
//	RR-1  repo:api    finds moved, renamed, missed and mended
//	RR-2  repo:web    finds dropped, corrected and deleted
//	RR-3  repo:api    misses moved
//	RR-4  repo:web    takes over moved; corrected and deleted are fixed
//	RR-5  repo:core   is repo:api renamed. It takes over renamed, mended, which is back, and missed, which it does not see
//	RR-6  repo:web    has a new version of lint, which misses dropped and reports stricter; fresh is new
//
// Mended was fixed in RR-3. A week passes before each run after RR-2.
func Reorganized() *Workspace {
	w := New(Start, 2, Catalog(Folder("api", "lint"), Folder("web", "lint")))
	run := func(scopeID string, report Report) {
		w.Wait(7)
		report.Manual = true
		w.Run(scopeID, report)
	}
	w.Run("repo:api", Report{Manual: true, Seen: Lint("moved", "renamed", "missed", "mended")})
	w.Run("repo:web", Report{Manual: true, Seen: LintIn("web", "dropped", "corrected", "deleted")})
	for _, fingerprint := range []string{"mended", "corrected", "deleted"} {
		w.Verify(w.Fix(fingerprint), rules.Worker)
	}
	run("repo:api", Report{Seen: Lint("renamed", "missed")})
	code := map[string]rules.CodeChange{"corrected": rules.Corrected, "deleted": rules.Deleted}
	run("repo:web", Report{Seen: LintIn("web", "dropped", "moved"), TakeOver: From("repo:api", "moved"), Code: code})

	core := Folder("api", "lint")
	core.ID = "repo:core"
	w.SetCatalog(Catalog(core, Folder("web", "lint")))
	w.Approve(200)
	run("repo:core", Report{Seen: Lint("renamed", "mended"), TakeOver: From("repo:api", "renamed", "mended", "missed")})
	run("repo:web", Report{
		Seen: LintIn("web", "moved", "stricter", "fresh"), NewlyReported: []string{"stricter"}, Versions: map[string]string{"lint": "2.0"},
	})
	return w
}

// Nested returns a workspace with no run, whose scopes take their files from the ones around them.
func Nested() *Workspace {
	rest := Folder(".", "lint")
	rest.ID = "repo:rest"
	catalog := Catalog(Folder("api", "lint"), Folder("api/auth", "lint"), Folder("api/auth/keys", "lint"), Folder("api/db", "lint"), rest)
	catalog.Nested = true
	return New(Start, 2, catalog)
}

// Story returns a small workspace with every kind of record. Its findings are
// named for what happens to them in repo:api:
//
//	            RR-1  RR-4          RR-5      RR-6
//	kept        new   still open    still     still open
//	patched     new   fixed
//	claimed     new   unverified    unverif.  gone, unverified
//	vanished    new   unexplained   unexpl.   gone, unexplained
//	untested    new   not checked   still     still open
//	waived      new   decided       -         gone, unexplained: the waiver lapsed
//	regressed   new   fixed         reopened  gone, unexplained: the fix is invalidated
//	late              new           still     still open
//
// RR-2 reviews repo:web, and RR-3 reviews page:/. RR-5 and RR-6 are manual.
func Story() *Workspace {
	home := rules.Scope{
		ID: "page:/", Kind: rules.SitePage, Selector: "/", Checks: []string{"contrast"},
		Interval: 30, Churn: rules.Churn{Measure: "changed renders", Cap: 1},
	}
	w := New(Start, 2, Catalog(Folder("api", "lint", "tests"), Folder("web", "lint"), home))
	w.Config = &rules.Config{Format: 1, Title: "The story", Scopes: map[string]rules.ScopeConfig{"repo:api": {Owner: "api team"}}}
	untested := Finding{"tests", "untested", rules.Details{Severity: rules.P1, Title: "A test fails"}}
	w.Approve(200)

	w.Pick(nil)
	w.Run("repo:api", Report{Seen: append(Lint("kept", "patched", "claimed", "vanished", "waived", "regressed"), untested)})
	w.Run("repo:web", Report{Seen: Lint("elsewhere")})
	w.Verify(w.Fix("patched"), rules.Worker)
	w.Verify(w.Fix("regressed"), rules.Person)
	w.Fix("claimed")
	w.Close("waived", rules.WontFix, "It goes with the old client.", 18)

	w.Wait(7)
	w.Pick(map[string]float64{"repo:api": 50, "repo:web": 10})
	w.Run("page:/", Report{Version: "site build 7"})
	w.Run("repo:api", Report{Seen: Lint("kept", "waived", "late"), NotRun: map[string]string{"tests": "The database did not start."}})

	w.Wait(7)
	w.Run("repo:api", Report{Manual: true, Seen: append(Lint("kept", "late", "regressed"), untested)})
	w.ReviewCoverage(30)
	w.ReviewOwnChange("branch tidy-errors", "lint", "slipped", "api/errors.go", "README.md")

	w.Wait(7)
	w.Run("repo:api", Report{Manual: true, Seen: append(Lint("kept", "late"), untested)})
	return w
}
