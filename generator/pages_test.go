package generator_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func TestPagesOfTheStory(t *testing.T) {
	s, api := build(t, sample.Story()), permalink.Scope("repo:api")

	s.has("index.html", "h1, .lead", "Reviews are behind", "2 of 3 scopes are fresh", "takes 1.2 reviews a week, and 2 are scheduled")
	s.has("index.html", "#open", "8", "Present 4", "Gone, unconfirmed 4", "Not checked 0")
	s.has("index.html", "#recent", "New 1", "Reopened 1", "Fixed 2", "Baseline 8")
	s.has("index.html", "#attention", "1 scope past the interval: repo:web", "4 findings stopped appearing")
	s.has("index.html", "#next-pick", "repo:web 7 days overdue, with 10 changed lines.", "Due in 14 days, with churn not measured and 1 open P0 or P1.")
	s.has("index.html", "#serious tbody", "P1 A test fails", "api team repo:api 21 days")
	s.has("index.html", "#pulse", "Last run 2026-03-23, today: RR-6", "Broken checks None", "Approval Ends 2026-09-18, in 179 days")
	s.count("index.html", "#remedy, #start", 0)

	s.has("scopes.html", "#scopes tbody tr:first-child", "repo:web Overdue RR-2 21 days 14 days 2026-03-16 1 0 0")
	s.has(api, ".lead, #about", "Due in 14 days", "Due 2026-04-06", "Owner api team")
	s.has(api, "#findings tbody tr:first-child", "Still open P1 A test fails")
	s.count(api, "#findings tbody tr", 7)
	s.count(api, "#runs tbody tr", 4)

	s.has("runs/RR-1.html", "h1", "A baseline of 7 findings")
	s.has("runs/RR-4.html", "h1, .lead", "1 new finding, 2 fixed, in a partial review | Partial It leaves 5 open: 2 present, 2 gone and unconfirmed, 1 not checked.")
	s.has("runs/RR-4.html", "#about", "approval AP-1", "Version commit ")
	s.has("runs/RR-4.html", "[rel=prev], [rel=next], .notice", "Previous: RR-1 | Next: RR-5", "tests did not run")
	s.has("runs/RR-5.html", "h1, #arrived", "1 reopened finding", "Undoes: fixed in RR-4")
	s.count("runs/RR-4.html", "details[open], details #arrived", 0)
	s.has("runs/RR-4.html", "#checks", "tests Not run The database did not start.", "lint Fail")
	s.has("runs/RR-4.html", "#follow-ups", "findings-to-fixes.verify-fix", "findings-to-fixes.reproduce")
	want := []string{"New", "Gone, unverified", "Gone, unexplained", "Not checked", "Fixed", "Fixed", "Decided, still seen", "Still open"}
	if diff := cmp.Diff(want, s.texts("runs/RR-4.html", "#arrived tbody .tag, #changed tbody .tag, #findings tbody .tag")); diff != "" {
		t.Error(diff)
	}

	s.has("picks/SP-2.html", "#terms tbody tr", "1 page:/ Picked", "2 repo:api Picked 0.500 7 of 14 days 0.250 50 of 200 0.500 1 open 1.250")
	s.has("picks.html", "#terms tbody tr", "0.000 not measured")
	s.has("schedule.html", "main", "AP-1 is valid until 2026-09-18", "every week at 06:00 UTC", "Yes. Keeping up takes 1.2")
	s.has("checks.html", "#gaps, #checks", "Recurring regressed", "Never failing contrast", "tests 0 3 1 2026-03-23, RR-6")
	s.has("coverage-reviews/CR-1.html", "#proposals", "Add a guard against regressed")
	s.has("self-reviews/SR-1.html", "main", "branch tidy-errors", "repo:api", "slipped", "api/errors.go", "review worker")
	s.has("audit.html", "#ledger-agrees, #append-only", "Proved 6 0 0", "Not applied 0 0 0")
}

func TestKeepingUpNamesTheLengthOfAWindow(t *testing.T) {
	for cadence, want := range map[rules.Cadence]string{
		{Every: "P1D", AtUTC: "06:00"}: "0.2 reviews a day, and 1 is scheduled.",
		{Every: "P3D", AtUTC: "06:00"}: "0.6 reviews every 3 days, and 1 is scheduled.",
		{Every: "P2W", AtUTC: "06:00"}: "3.0 reviews every 2 weeks, and 1 is scheduled.",
	} {
		w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("a", "lint"), sample.Folder("b", "lint"), sample.Folder("c", "lint")))
		w.Schedule.Cadence = cadence
		build(t, w).has("schedule.html", "#capacity", want)
	}
}

func TestADecidedFindingIsStillSeenOnlyIfTheLastRunSawIt(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("a", "lint")))
	w.Run("repo:a", sample.Report{Manual: true, Seen: sample.Lint("f")})
	w.Close("f", rules.WontFix, "It is harmless.", 0)
	w.Run("repo:a", sample.Report{Manual: true, Seen: sample.Lint("f")})
	build(t, w).has(findingPage("f"), ".lead, #why", "Decided, still seen", "RR-2 saw it, as has any run since, but a decision had closed it.")

	w.Run("repo:a", sample.Report{Manual: true})
	s := build(t, w)
	s.has(findingPage("f"), "#why", "RR-2 saw it while a decision had closed it. Later runs missed it or could not look.")
	s.has(findingPage("f"), "#timeline", "Decided, still seen RR-2")
	s.equal("the status", s.texts(findingPage("f"), ".lead .tag"), "Decided, not seen", "Baseline")
	for _, file := range []string{permalink.Findings, permalink.CSV, permalink.Search("findings", 1)} {
		if text := s.files[file]; !strings.Contains(text, "Decided, not seen") || strings.Contains(text, "still seen") {
			t.Errorf("%s has the wrong status", file)
		}
	}
}

func TestTheHomePageSaysWhenTheJobHasStopped(t *testing.T) {
	w := sample.Story()
	dir := testenv.Dir(t, w.Files())
	for days, want := range map[int][]string{
		14:  {"2026-03-23, 14 days ago: RR-6", "in 165 days"},
		15:  {"2026-03-23, over two windows ago: RR-6"},
		170: {"Ends 2026-09-18, in 9 days. Approval ending."},
		180: {"Ended 2026-09-18"},
	} {
		s := buildDir(t, dir, audit.Options{AsOf: w.Now.AddDate(0, 0, days)})
		s.requireValid()
		s.has("index.html", "#pulse", want...)
	}
	delete(w.Runs, "RR-6")
	build(t, w).has("index.html", "#pulse, #serious", "Broken checks Unknown for 1 scope", "None is known", "No severity is recorded for 3 present findings")
}

func TestATimelineJoinsRunsOfOneClass(t *testing.T) {
	w := sample.Story()
	s := build(t, w)
	s.equal("while it goes on", s.texts(findingPage("kept"), "#timeline tbody tr"),
		"2026-03-02 to now Present RR-1 onwards", "2026-03-02 New RR-1 Part of the scope's baseline")

	w.Run("repo:api", sample.Report{Manual: true})
	want := []string{
		"2026-03-23 to now Gone, unexplained RR-7 onwards",
		"2026-03-09 to 2026-03-23 Still open RR-4 to RR-6, 3 runs",
		"2026-03-02 New RR-1 Part of the scope's baseline",
	}
	if diff := cmp.Diff(want, build(t, w).texts(findingPage("kept"), "#timeline tbody tr")); diff != "" {
		t.Error(diff)
	}
	want = []string{"Gone, unexplained", "Reopened", "Fixed", "Verification", "Fix recorded", "New"}
	if diff := cmp.Diff(want, s.texts(findingPage("regressed"), "#timeline tbody .tag")); diff != "" {
		t.Error(diff)
	}
	s.has(findingPage("regressed"), "#timeline", "Invalidated: RR-5 saw the finding again.")
	s.has(findingPage("waived"), "#timeline", "Won't fix, by project owner, until 2026-03-20: It goes with the old client.")
	s.has(findingPage("vanished"), ".lead, #why", "Gone, unexplained", "so it stays open")
	s.count(findingPage("vanished"), ".k-fixed", 0)
}

func TestARunShowsTheDetailsOfItsTime(t *testing.T) {
	w := sample.Story()
	moved := sample.Lint("kept")
	moved[0].Title, moved[0].Line = "Reworded", 99
	w.Run("repo:api", sample.Report{Manual: true, Seen: moved})
	s, row := build(t, w), "#"+rules.FindingID("kept")
	s.has("runs/RR-6.html", row, "The kept finding", "api/main.go:10")
	s.has("runs/RR-7.html", row, "Reworded", "api/main.go:99")
	s.has(findingPage("kept"), "h1, #about", "Reworded", "api/main.go:99")
}

func TestOneFingerprintInTwoScopes(t *testing.T) {
	w := sample.Story()
	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.Lint("vanished")})
	s := build(t, w)
	s.requireValid()
	s.has(findingPage("vanished"), ".lead, #why", "In repo:api", "In repo:web", "RR-4 did not see it, nor has any run since", "RR-7 saw it for the first time")
}

func TestTheUnprovenIsNeverShownAsAPass(t *testing.T) {
	w := sample.Story()
	w.Runs["RR-4"].Catalog.Store = "elsewhere"
	delete(w.Runs, "RR-6")
	s := build(t, w)
	s.requireValid()
	s.has("audit.html", "#ledger-agrees", "Unproven 4 2 0")
	s.has("audit.html", "#fixed-verified", "Unproven 5 1 0")
	s.has("index.html", "#attention, #recent", "could not prove 2 points", "Fixed 0", "Fixed, unproven 2")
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

func TestAPartialScopeIsNeverGreen(t *testing.T) {
	w := sample.Story()
	w.Run("repo:api", sample.Report{Manual: true, NotRun: map[string]string{"tests": "It crashed."}})
	s, api := build(t, w), permalink.Scope("repo:api")
	s.has(api, ".lead, #checks", "Fresh, but partial", "tests Not run It crashed. 2026-03-23")
	s.has("index.html", "#pulse", "Broken checks 1 check: tests")
	s.count(api, ".k-fresh", 0)
	s.has("checks.html", "#checks", "tests Missed its last run")
}

func TestChartsHaveTheirNumbersBesideThem(t *testing.T) {
	s, api := build(t, sample.Story()), permalink.Scope("repo:api")
	s.has("index.html", "#coverage-over-time tbody tr", "2026-03-02 2 0 0 0 1", "2026-03-09 2 1 0 0 0", "2026-03-16 3 0 0 0 0", "2026-03-17 2 0 1 0 0")
	s.has("index.html", "#findings-over-time tbody tr", "2026-03-09 3 2 1", "2026-03-23 4 4 0")
	s.has(api, "#history tbody tr", "2026-03-09 RR-4 1 1 0 1 1 1 2")
	s.has("scopes.html", "#weeks tr", "Scope 2026-03-02 2026-03-09 2026-03-16 2026-03-23", "repo:api 7 5 6 7")
	s.count("scopes.html", "#weeks svg rect", 6)
	s.count("picks/SP-2.html", "#terms svg rect", 5)

	// The drawing, the table and the options of a time series hold the same numbers.
	for file, id := range map[string]string{"index.html": "#findings-over-time", api: "#history"} {
		var options struct {
			XAxis  []struct{ Data []string }
			Series []struct{ Data []struct{ Value int } }
		}
		figure := s.page(file).Find(id)
		if err := json.Unmarshal([]byte(figure.Find(`script[type="application/json"]`).Text()), &options); err != nil {
			t.Fatal(err)
		}
		rows := s.texts(file, id+" tbody tr")
		if len(rows) != len(options.XAxis[0].Data) {
			t.Fatalf("%s: %d rows for the points %v", id, len(rows), options.XAxis)
		}
		for i, label := range options.XAxis[0].Data {
			var heights []string
			for _, series := range options.Series {
				label += " " + strconv.Itoa(series.Data[i].Value)
				heights = append(heights, strconv.Itoa(series.Data[i].Value))
			}
			var drawn []string
			for _, rect := range figure.Find("svg g").Eq(i).Find("rect").EachIter() {
				drawn = append(drawn, rect.AttrOr("height", ""))
			}
			if label != rows[i] || !slices.Equal(drawn, slices.DeleteFunc(heights, func(h string) bool { return h == "0" })) {
				t.Errorf("%s: the options say %q, the table %q and the drawing %v", id, label, rows[i], drawn)
			}
		}
	}
}

func TestALongTableContinuesOnNumberedPages(t *testing.T) {
	var names []string
	for i := range 201 {
		names = append(names, fmt.Sprint("many/", i))
	}
	seen := sample.Lint(names...)
	seen[200].Severity = rules.P0
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("a", "lint")))
	w.Run("repo:a", sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	s.has("runs/RR-1.html", "#arrived tbody tr:first-child, .pager", "P0 The many/200 finding", "200 of 201 rows")
	s.count("runs/RR-1~arrived-1.html", "tbody tr", 200)
	s.count("runs/RR-1~arrived-2.html", "tbody tr", 1)
}

func TestSlowLongTablesContinueOnNumberedPages(t *testing.T) {
	t.Parallel()
	w := sample.Large(1, 510, 510, 1).Workspace
	var many []string
	for i := range 1001 {
		many = append(many, fmt.Sprint("many/", i))
	}
	seen := sample.Lint(many...)
	seen[1000].Severity = rules.P0
	big := w.Run(w.Catalog.Scopes[0].ID, sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	s.requireValid()

	for file := range s.files {
		if strings.Count(s.files[file], "<tr") > 500 {
			for _, body := range s.page(file).Find("tbody").EachIter() {
				if n := body.Children().Length(); n > 500 {
					t.Errorf("%s has a table of %d rows", file, n)
				}
			}
		}
	}
	s.has("runs.html", "#runs tbody tr:first-child, .pager", "RR-511", "500 of 511 rows")
	s.has("runs~runs-1.html", "tbody tr:first-child", "RR-1 ")
	s.count("runs~runs-2.html", "tbody tr", 11)
	s.has("findings.html", "tbody tr:first-child", "P0 The many/1000 finding")
	s.has(permalink.Run(big.ID), "#arrived tbody tr:first-child", "P0 The many/1000 finding")
	s.count(permalink.Run(big.ID), ".pager a", 6)

	s.has("scopes.html", "#weeks figcaption", "100 of 510 scopes")
	s.count("scopes.html", "#weeks tbody tr", 100)
	s.has("picks/SP-1.html", "#terms figcaption", "first 100 of 510 scopes")
	s.count("picks/SP-1.html", "#terms svg text", 100)
}
