package generator_test

import (
	"strings"
	"testing"

	"github.com/rota/rota/rules/audit"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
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
	s.has("checks.html", "#checks", "tests Missed its last run")
}

func TestSlowTheOverviewsKeyFactsFitOnTheFirstScreen(t *testing.T) {
	w := sample.Story()
	w.Schedule.ScopesPerWindow = 1
	serious := sample.Lint("a", "b", "c", "d", "e", "f")
	for i := range serious {
		serious[i].Severity, serious[i].Title = rules.P0, strings.Repeat("A long title. ", 20)
	}
	w.Run("repo:web", sample.Report{Manual: true, Seen: serious})
	s := build(t, w)
	s.has("index.html", "#remedy, #serious", "Raise scopes_per_window from 1 to 2", "No owner repo:web 0 days", "See all 7 serious findings")
	tab := s.tab()
	tab.Visit(s.onDisk() + "index.html")
	tab.Await(`["#remedy", "#recent", "#pulse", "#serious table", "#next-pick ol"].filter(s => document.querySelector(s).getBoundingClientRect().bottom > innerHeight)`, "")
}
