package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/rules/audit"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
)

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
	build(t, w).has("index.html", "#pulse, #serious", "Broken checks Unknown", "P1 A test fails", "Untraced")
}

func TestAPartialScopeIsNeverGreen(t *testing.T) {
	w := sample.Story()
	w.Run("repo:api", sample.Report{Manual: true, NotRun: map[string]string{"tests": "It crashed."}})
	s, api := build(t, w), permalink.Scope("repo:api")
	s.has(api, ".lead, #checks", "Fresh, but partial", "tests Not run It crashed. 2026-03-23")
	s.has("index.html", "#pulse", "Broken checks tests")
	s.count(api, ".k-fresh", 0)
	s.has("checks.html", "#checks", "tests Broken")
}

// improving has one fresh scope, in which more findings were fixed than appeared. Nothing serious is open.
func improving() *sample.Workspace {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "scan")))
	w.Approve(100)
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("kept", "mended")})
	w.Verify(w.Fix("mended"), rules.Person)
	w.Wait(1)
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("kept")})
	return w
}

// An alarm is something that happens to [improving], after which the home page must not reassure.
type alarm struct {
	cause           func(*sample.Workspace)
	heading, onHome string
}

func alarms() map[string]alarm {
	run := func(w *sample.Workspace, report sample.Report, more ...sample.Finding) *rules.Run {
		report.Manual, report.Seen = true, append(sample.Lint("kept"), more...)
		return w.Run("repo:api", report)
	}
	hole := sample.Finding{Check: "scan", Fingerprint: "hole", Details: rules.Details{Severity: rules.P0, Title: "A way in"}}
	crashed := sample.Report{NotRun: map[string]string{"scan": "It crashed."}}
	return map[string]alarm{
		"a P0 is present":     {func(w *sample.Workspace) { run(w, sample.Report{}, hole) }, "A serious finding is open", "A way in"},
		"a P0 is not checked": {func(w *sample.Workspace) { run(w, sample.Report{}, hole); run(w, crashed) }, "A serious finding is open", "A way in"},
		"a P0 is gone": {
			func(w *sample.Workspace) { run(w, sample.Report{}, hole); run(w, sample.Report{}) }, "A serious finding is open", "A way in",
		},
		"the waiver of a P0 has lapsed": {func(w *sample.Workspace) {
			run(w, sample.Report{}, hole)
			w.Close("hole", rules.WontFix, "For now.", 1)
			run(w, sample.Report{}, hole)
			w.Wait(3)
		}, "A serious finding is open", "A way in"},
		"a finding has no severity": {
			func(w *sample.Workspace) {
				run(w, sample.Report{}, sample.Finding{Check: "scan", Fingerprint: "unrated"})
			},
			"cannot be ruled out", "1 with no severity",
		},
		"a finding is late": {
			func(w *sample.Workspace) {
				w.Config = &rules.Config{Deadlines: map[rules.Severity]int{rules.P2: 2}}
				w.Wait(3)
			},
			"A finding is late", "1 finding is past the deadline",
		},
		"a check did not run": {func(w *sample.Workspace) { run(w, crashed) }, "not complete", "with a check missing"},
		"the schedule is declined": {
			func(w *sample.Workspace) { w.Wait(1); w.Approve(100).Decision = rules.Declined }, "until a person approves", "declined the schedule",
		},
		"the job has stopped":    {func(w *sample.Workspace) { w.Wait(15) }, "Reviews have stopped", "over two windows ago"},
		"only people start runs": {func(w *sample.Workspace) { w.Wait(15); run(w, sample.Report{}) }, "is not running", "Check its CI job"},
		"the last run is unproven": {
			func(w *sample.Workspace) { run(w, sample.Report{}).Catalog.Store = "elsewhere" }, "but unproven", "could not prove 1 point",
		},
		"an incident is open": {func(w *sample.Workspace) {
			sample.Add(w, &rules.Incident{Act: w.Header("owner"), ScopeID: "repo:api", Level: rules.S2, Note: "It went down."})
		}, "An incident is open", "It went down"},
	}
}

func (a alarm) site(t *testing.T) *site {
	t.Helper()
	w := improving()
	a.cause(w)
	return buildWithProvenance(t, w)
}

func TestTheHomePageReassuresOnlyWhenAllIsWell(t *testing.T) {
	t.Parallel()
	well := build(t, improving())
	well.equal("its answers", well.texts(permalink.Home, ".answer.k-pass"),
		"Yes: more were fixed than appeared", "Nothing serious is open", "Reviews are keeping up")

	for name, alarm := range alarms() {
		t.Run(name, func(t *testing.T) {
			s := alarm.site(t)
			s.has(permalink.Home, "h1", alarm.heading)
			s.has(permalink.Home, "main", alarm.onHome)
			s.count(permalink.Home, "#recent .k-pass, #worst .k-pass", 0)
			answers := s.texts(permalink.Home, "h1, .answer, #attention .tag, #attention .empty")
			s.rebuild(generator.Options{Public: true})
			if name != "an incident is open" { // Its tag differs.
				s.equal("the public site's answers", s.texts(permalink.Home, "h1, .answer, #attention .tag, #attention .empty"), answers...)
			}
		})
	}
}

func TestAPublicHomePageCountsWhatItMayNotName(t *testing.T) {
	w := governanceWithProblems("Some words.")
	w.Wait(45)
	s := buildWithProvenance(t, w).rebuild(generator.Options{Public: true})
	s.has(permalink.Home, "#attention", "1 incident is not closed, with 1 past the deadline", "1 worker may not verify fixes",
		"findings are open again, because a decision has ended")
}

func TestOnlyFirstRunsShowNoProgress(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("a", "b")})
	build(t, w).has(permalink.Home, "#recent", "Too early to say", "0 new", "2 in a baseline")
}

func TestSlowTheHomePageSaysWhatIsWrongOnItsFirstScreen(t *testing.T) {
	w := sample.Story()
	w.Schedule.ScopesPerWindow = 1
	serious := sample.Lint("a", "b", "c", "d", "e", "f")
	for i := range serious {
		serious[i].Severity, serious[i].Title = rules.P0, strings.Repeat("A long title. ", 20)
	}
	w.Run("repo:web", sample.Report{Manual: true, Seen: serious})
	s := build(t, w)
	s.has(permalink.Home, "#coverage, #worst", "Raise scopes_per_window from 1 to 2", "7 serious findings are open")
	tab := s.tab()
	const belowTheScreen = `[...document.querySelectorAll(%q)].filter(e => e.getBoundingClientRect().bottom > innerHeight).length`
	tab.Visit(s.onDisk() + permalink.Home)
	tab.Await(fmt.Sprintf(belowTheScreen, ".answers > *, #serious tbody tr:first-child, #open .big"), "0")

	// The findings are all different, and the count leads to just those.
	tab.Await(`new Set([...document.querySelectorAll("#serious tbody tr")].map(row => row.innerText)).size`, "5")
	tab.Do(chromedp.Click("#worst .answer a"))
	tab.Await(`[...document.querySelectorAll("tbody .severity")].map(cell => cell.textContent)`, "P0,P0,P0,P0,P0,P0,P1")

	tab.Do(chromedp.EmulateViewport(390, 760))
	tab.Visit(s.onDisk() + permalink.Home)
	tab.Await(fmt.Sprintf(belowTheScreen, ".answer"), "0")
	for name, alarm := range alarms() {
		s := alarm.site(t)
		tab.SetClock(s.history.AsOf())
		for _, public := range []bool{false, true} {
			tab.Visit(s.rebuild(generator.Options{Public: public}).onDisk() + permalink.Home)
			if heading := browser.Evaluate[string](tab, textOf("h1")); !strings.Contains(heading, alarm.heading) {
				t.Errorf("%s, but the heading is %q", name, heading)
			}
		}
	}
}

func TestTheWorstFindingsAreVariedAndSeriousWaiversAreCounted(t *testing.T) {
	t.Parallel()
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	var seen []sample.Finding
	for _, name := range []string{"waived", "lapsed", "recent", "a", "b", "c", "d", "e"} {
		seen = append(seen, found(name, rules.P0, "R1", "api/a"))
	}
	seen = append(seen, found("mild", rules.P3, "R3", "api/a"), found("rare", rules.P0, "R2", "api/a"))
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	w.Close("waived", rules.WontFix, "For good.", 0)
	w.Close("lapsed", rules.WontFix, "For now.", 1)
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	w.Wait(3)
	w.Close("recent", rules.WontFix, "For good.", 0)
	s := buildWithProvenance(t, w)

	s.has(permalink.Home, "#worst", "8 serious findings are open", "1 of the serious ones was waived since the last run.",
		"1 serious finding is waived, and still in the code.")
	s.has(permalink.Home, "#serious tbody tr:nth-child(-n+2)", "The rare finding")
	s.count(permalink.Home, `#serious tr:contains("The recent finding")`, 0)
	for _, page := range []string{permalink.Home, permalink.Findings} {
		s.has(page, "#open", "Open, not in the totals 1")
	}
	s.equal("the order", s.texts(permalink.Findings, "tbody tr:nth-child(n+8) .finding > a:not(.anchor)"),
		"The lapsed finding", "The mild finding", "The waived finding")
}

func TestLatestRunsPreferThoseThatChangedSomething(t *testing.T) {
	t.Parallel()
	var scopes []rules.Scope
	for i := range 12 {
		scopes = append(scopes, sample.Folder(fmt.Sprint("part", i), "lint"))
	}
	w := sample.New(sample.Start, 1, sample.Catalog(scopes...))
	for _, seen := range [][]sample.Finding{nil, sample.Lint("late")} {
		w.Run(scopes[0].ID, sample.Report{Manual: true, Seen: seen})
		for _, scope := range scopes[1:] {
			w.Run(scope.ID, sample.Report{Manual: true})
		}
	}
	s := build(t, w)
	s.equal("the runs", s.texts(permalink.Home, "#runs tbody td:first-child"),
		"RR-24", "RR-23", "RR-22", "RR-21", "RR-20", "RR-19", "RR-18", "RR-13")
}
