package generator_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
)

func TestPagesOfTheStory(t *testing.T) {
	s, api := build(t, sample.Story()), permalink.Scope("repo:api")

	s.has("index.html", "h1, #coverage", "Reviews are behind", "2 of 3 scopes are fresh", "takes 1.2 reviews a week, and 2 are scheduled")
	s.has("index.html", "#open", "8", "Present 4", "Gone, unconfirmed 4", "Not checked 0")
	s.has("index.html", "#recent", "1 new, 1 reopened, 1 fixed", "8 in a baseline")
	s.has("index.html", "#attention", "1 scope past the interval: repo:web", "4 findings stopped appearing")
	s.has("index.html", "#next-pick", "repo:web 7 days overdue, with 10 changed lines.", "Due in 14 days, with churn not measured and 1 open P0 or P1.")
	s.has("index.html", "#serious tbody", "P1 A test fails", "Present api team 21 days")
	s.has("index.html", "#pulse", "Last run 2026-03-23, today: RR-6", "Broken checks None", "Approval Ends 2026-09-18, in 179 days")
	s.count("index.html", "#remedy, #start", 0)

	s.has("scopes.html", "#scopes tbody tr:first-child", "repo:web Overdue RR-2 21 days 14 days 2026-03-16 1 0 0")
	s.has(api, ".lead, #about", "Due in 14 days", "Due 2026-04-06", "Owner api team")
	s.has(api, "#findings tbody tr:first-child", "Still open P1 A test fails")
	s.count(api, "#findings tbody tr", 7)
	s.count(api, "#runs tbody tr", 4)

	s.has("runs/RR-1.html", "h1", "A baseline of 7 findings")
	s.has("runs/RR-4.html", "h1, .lead", "1 new finding, 2 fixed, 2 vanished", "Partial In total it leaves 5 open: 2 present, 2 gone and")
	s.has("runs/RR-4.html", "#about", "approval AP-1", "Version commit ")
	s.has("runs/RR-4.html", "[rel=prev], [rel=next], .notice", "Previous: RR-1 | Next: RR-5", "tests did not run")
	s.has("runs/RR-5.html", "h1, #arrived", "1 reopened finding", "Undoes: fixed in RR-4")
	s.count("runs/RR-4.html", "details[open], details #arrived", 0)
	s.has("runs/RR-4.html", "#checks", "tests Not run The database did not start.", "lint Fail")
	s.has("runs/RR-4.html", "#follow-ups", "verify the fix", "Try to reproduce it")
	want := []string{"New", "Fixed", "Fixed", "Gone, unverified", "Gone, unexplained", "Decided, still seen", "Not checked", "Still open"}
	if diff := cmp.Diff(want, s.texts("runs/RR-4.html", "tr[id] .tag")); diff != "" {
		t.Error(diff)
	}

	s.has("picks/SP-2.html", "#terms tbody tr", "1 page:/ Picked", "2 repo:api Picked 0.500 7 of 14 days 0.250 50 of 200 0.500 1 open 1.250")
	s.has("picks.html", "#terms tbody tr", "0.000 not measured")
	s.has("schedule.html", "main", "AP-1 is valid until 2026-09-18", "every week at 06:00 UTC", "Yes. Keeping up takes 1.2")
	s.has("checks.html", "#gaps, #checks", "Recurring The regressed finding", "Never failing contrast", "tests 0 3 1 2026-03-23, RR-6")
	s.has("coverage-reviews/CR-1.html", "#proposals", "Add a guard against The regressed finding")
	s.has("self-reviews/SR-1.html", "main", "branch tidy-errors", "repo:api", "slipped", "api/errors.go", "review worker")
	s.has("audit.html", "#ledger-agrees, #append-only", "Proved 6 0 0", "Not applied 0 0 0")
}

func TestTheUnprovenIsNeverShownAsAPass(t *testing.T) {
	w := sample.Story()
	w.Runs["RR-4"].Catalog.Store = "elsewhere"
	delete(w.Runs, "RR-6")
	s := build(t, w)
	s.requireValid()
	s.has("audit.html", "#ledger-agrees", "Unproven 4 2 0")
	s.has("audit.html", "#fixed-verified", "Unproven 5 1 0")
	s.has("index.html", "#attention, #recent", "could not prove 2 points", "0 fixed", "1 fixed but unproven")
	if !strings.Contains(s.files["badges/coverage.json"], "1 unproven") || !strings.Contains(s.files[permalink.ScopeBadge("repo:api")+".json"], "fresh, unproven") {
		t.Error("a badge does not say that a run is unproven")
	}
	s.has("runs/RR-6.html", ".lead, .notice", "Unproven", "no run file")
	s.has("findings.html", ".notice", "is missing 7 open findings")
	s.has(findingPage("kept"), ".lead, #why", "Untraced", "Nothing shows that it was fixed")
	s.has(permalink.Scope("repo:api"), "#checks", "lint Unproven RR-6 has no run file. 2026-03-16")
	for _, file := range []string{"runs/RR-4.html", "findings.html", findingPage("patched")} {
		s.has(file, ".tag", "Fixed, unproven")
		s.count(file, ".k-fixed", 0)
	}
}
