package generator_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/notrun"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
)

// replayedProject has ten replayed weeks in RR-1 to RR-18, made on 2026-05-11, and then the reviews RR-19 and RR-20.
func replayedProject() *sample.Workspace {
	w := sample.Replayed(1, 10)
	w.Config.Deadlines = map[rules.Severity]int{rules.P2: 30}
	w.Config.Scopes = map[string]rules.ScopeConfig{"repo:api": {Owner: "api team"}}
	return w
}

const replayNotice = "The history from 2026-03-02 to 2026-05-04 was replayed from past commits on 2026-05-11. No review took place"

func TestASiteSaysWhatWasReplayed(t *testing.T) {
	t.Parallel()
	s := build(t, replayedProject())
	s.has(permalink.Trends, "#replay", replayNotice)
	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public}).requireValid()
		for _, file := range []string{permalink.Home, permalink.Runs, permalink.Scope("repo:api")} {
			s.has(file, "#replay", replayNotice)
		}
		s.has(permalink.Home, "#coverage", "Reviews began on 2026-05-11.")
		s.has(permalink.Runs, ".lead", "20 runs (18 replayed) in the log")
		s.count(permalink.Runs, "#runs tr[data-mark=replayed] .tag.k-replayed", 18)
		s.has(permalink.Run("RR-1"), "#replay", "No review took place on 2026-03-02.", "that date, on 2026-05-11 06:00 UTC")
		s.count(permalink.Run("RR-19"), "#replay, .k-replayed", 0)
		want := `"replay": { "runs": 18, "from": "2026-03-02T06:01:00Z", "to": "2026-05-04T06:02:00Z", "replayed_at": "2026-05-11T06:00:00Z" }`
		if got := strings.Join(strings.Fields(s.files["status.json"]), " "); !strings.Contains(got, want) {
			t.Errorf("status.json lacks %s: %s", want, got)
		}
	}
}

func TestTheHomePageOnTheDayOfAReplay(t *testing.T) {
	t.Parallel()
	w := sample.Replayed(1, 20)
	s := build(t, w)
	s.has(permalink.Home, "h1", "Reviews are up to date")
	s.count(permalink.Home, ".answers + #findings-over-time", 1)
	s.count(permalink.Home, "#coverage-over-time", 0)
	fixed := len(status.In(s.history, status.Fixed))
	s.has(permalink.Home, "#recent", "Since 2026-03-02: ", fmt.Sprintf(" reopened, %d fixed.", fixed))
	s.count(permalink.Home, "#runs tbody tr", 8)
	s.count(permalink.Home, "#runs tbody .k-replayed", 7) // The other review changed nothing.
}

// justReplayed has one replayed run with the given report, and then a review that found nothing.
func justReplayed(past sample.Report) *sample.Workspace {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "types", "tests")))
	w.ReplayedAt = sample.Start.AddDate(0, 0, 7)
	w.Run("repo:api", past)
	w.EndReplay()
	w.Run("repo:api", sample.Report{Manual: true})
	w.SyncLog()
	return w
}

func TestAScheduleThatWasNeverUsedIsOnlyAHint(t *testing.T) {
	t.Parallel()
	s := build(t, justReplayed(sample.Report{}))
	s.has(permalink.Schedule, ".lead", "Not in use", "rota approve")
	s.equal("the hint", s.attributes(permalink.Home, `#coverage a:contains("can be scheduled")`, "href"), permalink.Schedule)
	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public}).requireValid()
		s.equal("the heading", s.texts(permalink.Home, "h1"), "Nothing serious is open. Reviews are up to date")
		s.count(permalink.Home, ".k-fail, .k-warn, .k-declined, #attention li, #next-pick .notice", 0)
		s.count(permalink.Picks, ".notice", 0)
		if !strings.Contains(s.files["status.json"], `"blocked": "approval_needed"`) {
			t.Errorf("status.json no longer says that a pick needs an approval: %s", s.files["status.json"])
		}
	}
}

func TestTheHomePageSaysWhySeriousFindingsCannotBeRuledOut(t *testing.T) {
	t.Parallel()
	unrated := sample.Lint("unrated")
	unrated[0].Severity = ""
	for _, c := range []struct {
		reviews, because string
		edit             func(*sample.Workspace)
	}{
		{"Reviews have stopped", "reviews have stopped", func(w *sample.Workspace) { w.Wait(15) }},
		{"Reviews are up to date, but not complete", "types did not run in full", func(w *sample.Workspace) {
			w.Run("repo:api", sample.Report{Manual: true, NotRun: map[string]string{"types": "It crashed."}})
		}},
		{"Reviews are up to date", "1 open finding has no severity", func(w *sample.Workspace) {
			w.Run("repo:api", sample.Report{Manual: true, Seen: unrated})
		}},
		{"Reviews are on time, but the schedule will not run", "reviews are on time, but the schedule", func(w *sample.Workspace) {
			w.Approve(9).Decision = rules.Declined
		}},
	} {
		w := justReplayed(sample.Report{})
		c.edit(w)
		w.SyncLog()
		s := build(t, w)
		s.has(permalink.Home, "h1", "Serious findings cannot be ruled out. "+c.reviews)
		s.has(permalink.Home, "#worst", "That is because "+c.because)
		s.count(permalink.Home, `#worst p:contains("That is because") a:not(.term)`, 1)
	}
}

func TestTestsThatAReplayLeftOutDoNotMakeItsRunPartial(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		past    sample.Report
		partial int
	}{
		{sample.Report{NotRun: map[string]string{"tests": notrun.TestsLeftOut}}, 0},
		{sample.Report{NotRun: map[string]string{"tests": notrun.TestsLeftOut, "types": "It crashed."}}, 1},
		{sample.Report{NotRun: map[string]string{"tests": notrun.TestsLeftOut}, Partial: []string{"types"}}, 1},
	} {
		s, run := build(t, justReplayed(c.past)), permalink.Run("RR-1")
		for _, public := range []bool{false, true} {
			s.rebuild(generator.Options{Public: public})
			s.has(run, ".notice", "The tests did not run: rota replay leaves out tests unless it is given --tests.")
			for _, selector := range []string{".lead .k-partial", `h1:contains("partial")`, `.notice:contains("partial: types did not")`} {
				s.count(run, selector, c.partial)
			}
			s.count(permalink.Runs, "#runs tbody .k-partial", c.partial)
			s.count(permalink.Home, "#runs tbody .k-partial", c.partial)
		}
	}
}

func TestASiteWithNoReplayDoesNotMentionOne(t *testing.T) {
	t.Parallel()
	for file, text := range build(t, sample.Story()).files {
		isPage := strings.HasSuffix(file, ".html") && !strings.HasPrefix(file, "pages/")
		if (isPage || file == "status.json") && strings.Contains(strings.ToLower(text), "replay") {
			t.Errorf("%s does", file)
		}
	}
}

func TestReplayedRunsAreNotDrawnOrCountedAsReviews(t *testing.T) {
	t.Parallel()
	w := replayedProject()
	w.Wait(1)
	w.SyncLog()
	s := build(t, w)
	s.equal("coverage", s.texts(permalink.Home, "#coverage-over-time tbody tr"), "2026-05-11 2 0 0 0 0", "2026-05-12 2 0 0 0 0")
	s.count(permalink.Scopes, "#weeks .drawing rect", 2)
	s.equal("the checks", s.texts(permalink.Checks, "#checks tbody td.n"), "0", "2", "0", "1", "0", "0")
	for feed, want := range map[string]int{permalink.Feed: 2, permalink.ScopeFeed("repo:api"): 1, permalink.OwnerFeed("api team"): 0} {
		if text, ok := s.files[feed]; !ok || strings.Count(text, "<entry>") != want {
			t.Errorf("%s has %d entries, want %d", feed, strings.Count(text, "<entry>"), want)
		}
	}
}

func TestChartsOfFindingsKeepTheReplayedPeriodAndMarkIt(t *testing.T) {
	t.Parallel()
	s := build(t, replayedProject())
	for _, c := range []struct {
		file, id         string
		points, replayed int
	}{
		{permalink.Home, "#findings-over-time", 11, 10}, {permalink.Scope("repo:web"), "#history", 9, 8}, {permalink.Trends, "#months", 3, 3},
	} {
		labels := s.texts(c.file, c.id+" tbody th")
		for i, label := range labels {
			if len(labels) != c.points || strings.HasSuffix(label, ", replayed") != (i < c.replayed) {
				t.Fatalf("%s has the points %q, want %d of which %d are replayed", c.id, labels, c.points, c.replayed)
			}
		}
		s.count(c.file, c.id+" .drawing .band", 1)
		s.has(c.file, c.id+" .legend", "Replayed")
	}
	s.equal("the band's width", s.attributes(permalink.Home, "#findings-over-time .band", "width"), "83.33%") // 10 of 12 slots
	s.has(permalink.Home, "#findings-over-time script", `"markArea":{"data":[[{"name":"Replayed","xAxis":0},{"xAxis":9}]]}`)
}

func TestSlowTheInteractiveChartNamesTheReplayedPeriod(t *testing.T) {
	s := build(t, replayedProject())
	tab := s.tab()
	tab.Visit(s.onDisk() + permalink.Home)
	const drawn = `document.querySelector("#findings-over-time .interactive").textContent.includes("Replayed")`
	tab.Await(drawn, "true")
	browser.Evaluate[bool](tab, `(document.querySelector("#findings-over-time .legend input").click(), true)`)
	if !browser.Evaluate[bool](tab, drawn) {
		t.Error("hiding a series hides the band")
	}
}

func TestAFindingsPageTellsReplayedDatesApart(t *testing.T) {
	t.Parallel()
	w := replayedProject()
	w.Close("oldest", rules.WontFix, "Not now.", 0)
	w.Withdraw(w.Ledger[len(w.Ledger)-1], "Now.")
	w.SyncLog()
	s, oldest := build(t, w), findingPage("oldest")
	s.has(oldest, "#about", "Open since 2026-03-02, in a replayed run", "Deadline 2026-06-10 06:00 UTC, counted from the replay")
	s.equal("its dates", s.texts(oldest, "#timeline td.when"), "2026-05-11", "2026-05-11",
		"2026-03-23 to now replayed until 2026-05-04", "2026-03-09 to 2026-03-16 replayed", "2026-03-02 replayed")
	for _, when := range s.texts(findingPage(w.Ledger[0].Fingerprint), "#timeline tr:has(.k-ledger) td.when") {
		if !strings.HasSuffix(when, " replayed") {
			t.Errorf("a line that the replay wrote is dated %q", when)
		}
	}

	rows, err := csv.NewReader(strings.NewReader(s.files["findings.csv"])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	cell := func(name string) string { return rows[1][slices.Index(rows[0], name)] }
	s.equal("its cells", []string{cell("fingerprint"), cell("first_listed"), cell("replayed_at"), cell("late")},
		"oldest", "2026-03-02", "2026-05-11", "false")
}

func TestAnInterruptedReplayIsNoReview(t *testing.T) {
	t.Parallel()
	s := build(t, sample.Replaying(1, 10))
	s.requireValid()
	s.has(permalink.Home, "h1", "Nothing has been reviewed yet")
	s.has(permalink.Home, "#replay, #coverage, #pulse", "not those of today's code", "0 of 2 scopes", "rota replay goes on", "None yet")
	s.count(permalink.Home, "#coverage-over-time, .answer.k-pass", 0)
	s.count(permalink.Scopes, "#weeks, #scopes .k-fresh", 0)
	s.has(permalink.Scope("repo:api"), ".lead, #about", "Never reviewed", "its figures are those of 2026-05-04", "Due Now")
	s.has(permalink.Checks, "#checks", "lint Replayed 0 0 0")
}
