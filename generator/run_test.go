package generator_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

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

func TestARunLeadsWithWhatItChanged(t *testing.T) {
	s := build(t, sample.Story())
	for run, want := range map[string]map[string][]string{
		"RR-4": {
			"new": {"late"}, "fixed": {"patched", "regressed"}, "vanished": {"claimed", "vanished"},
			"waived": {"waived"}, "not-checked": {"untested"},
		},
		"RR-5": {"reopened": {"regressed"}, "changed": {"untested"}},
		"RR-6": {"vanished": {"regressed"}, "changed": {"waived"}}, // RR-5 had missed the one whose waiver has lapsed.
	} {
		page := permalink.Run(run)
		s.count(page, ".changes .count", len(want))
		for section, fingerprints := range want {
			s.equal(run+" "+section, s.texts(page, `.changes [href="#`+section+`"]`), fmt.Sprint(len(fingerprints)))
			s.count(page, "section#"+section+" tbody tr", len(fingerprints))
			for _, fingerprint := range fingerprints {
				s.count(page, "section#"+section+" "+rowOf(fingerprint), 1)
			}
		}
	}

	for _, public := range []bool{false, true} {
		s.rebuild(generator.Options{Public: public})
		const headline = "1 new finding, 2 fixed, 2 vanished, 1 waived, 1 not checked, in a partial review"
		s.equal("the heading", s.texts("runs/RR-4.html", "h1"), headline)
		s.equal("the counts", s.texts("runs/RR-4.html", ".changes > div"),
			"New 1", "Reopened 0", "Fixed 2", "Vanished 2", "Moved 0", "Waived 1", "Not checked 1")
		s.count("runs/RR-4.html", `meta[name=description][content^="`+headline+`. "]`, 1)
		for _, feed := range []string{permalink.Feed, permalink.ScopeFeed("repo:api")} {
			if text := s.files[feed]; !strings.Contains(text, headline+"</title>") || !strings.Contains(text, `"text">`+headline+". ") {
				t.Errorf("%s does not repeat the heading: %s", feed, text)
			}
		}
		s.has("runs.html", "tbody tr", "RR-6 2026-03-23 repo:api – – – 1 3 4 –", "RR-5 2026-03-16 repo:api – 1 – – 4 2 –")
		if text := s.files["runs/RR-4.html"]; strings.Contains(text, "findings-to-fixes") {
			t.Error("a next step is not in words:", text)
		}
	}
}

func TestAFindingThatSettlingFollowedHasMovedAndNotVanished(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("followed", "lost")})
	run := w.Run("repo:api", sample.Report{Manual: true})
	w.Evidence[run.ID].Unsettled = map[string]rules.Unsettled{"followed": {Doubt: rules.Moved, Detail: "It is now at web/a.go:3."}}
	s := build(t, w)
	s.has(permalink.Run(run.ID), "h1", "1 finding vanished, 1 moved")
	s.has(permalink.Run(run.ID), "#moved "+rowOf("followed"), "It is now at web/a.go:3.")
}

func TestAFindingVanishesOnce(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "tests")))
	broken := sample.Report{NotRun: map[string]string{"lint": "It crashed."}}
	for _, report := range []sample.Report{{Seen: sample.Lint("a", "b")}, {Seen: sample.Lint("b")}, broken, {}, {}, {}, {}} {
		report.Manual = true
		w.Run("repo:api", report)
	}
	delete(w.Runs, "RR-6")
	delete(w.Evidence, "RR-6")
	s := build(t, w)
	for i, want := range []string{
		"A baseline of 2 findings", "1 finding vanished", "2 findings not checked, in a partial review",
		"1 finding vanished, 1 otherwise changed", "No finding changed", "Nothing new", "No finding changed",
	} {
		s.equal(fmt.Sprint("run ", i+1), s.texts(fmt.Sprintf("runs/RR-%d.html", i+1), "h1"), want)
	}
	s.count("runs/RR-4.html", "#vanished "+rowOf("b"), 1)
	s.equal("what the log knows", s.texts("runs/RR-6.html", ".changes dt"), "New", "Reopened", "Fixed")
}

// The log counts these classes too, and the difference of two runs' rows shows what vanished.
func TestARunsCountsAgreeWithItsRecords(t *testing.T) {
	t.Parallel()
	r := sample.Large(3, 3, 2, 0)
	r.Approve(400)
	for range 25 {
		r.Window()
	}
	s, vanished := build(t, r.Workspace), 0
	seen := map[*audit.Finding]bool{} // by the last run that looked
	for _, review := range s.history.Reviews() {
		want := map[string]int{"new": review.Counted().New, "reopened": review.Counted().Reopened, "fixed": review.Counted().Fixed}
		for _, step := range review.AllSteps() {
			if step.Class.Gone() && seen[step.Finding] {
				want["vanished"]++
			}
			if step.Class != rules.NotChecked {
				seen[step.Finding] = step.Class.Present()
			}
		}
		for _, section := range []string{"new", "reopened", "fixed", "vanished"} {
			s.count(permalink.Run(review.RunID), "section#"+section+" tbody tr", want[section])
		}
		vanished += want["vanished"]
	}
	if vanished == 0 {
		t.Error("nothing vanished")
	}
}

func TestARunKeepsItsReleasedAnchors(t *testing.T) {
	b := newBacklog(2)
	b.suppress(2)
	b.nextDay()
	b.nextDay()
	s := build(t, b.Workspace)
	s.count("runs/RR-1.html", "#arrived, #counts, #follow-ups, #checks, #about", 5)
	s.count("runs/RR-2.html", "#vanished #unsettled, #vanished #findings", 2)
	s.count("runs/RR-3.html", "#findings #unsettled", 1)
}

func TestLinkPreviewsBadgesAndFeeds(t *testing.T) {
	s, api := build(t, storyWithProblems()), permalink.Scope("repo:api")
	s.requireValid()
	s.equal("the preview", s.attributes("runs/RR-5.html", `meta[property^="og:"]`, "content"), "The story", "RR-5: repo:api",
		"1 reopened finding, 1 otherwise changed. In total it leaves 6 open: 4 present, 2 gone and unconfirmed, 0 not checked.",
		"https://example.org/reviews/runs/RR-5.html")
	s.equal("the badge", s.texts(api, "#badge .copy"),
		"[![Review status](https://example.org/reviews/badges/scopes/repo-api-9a9115.svg)](https://example.org/reviews/"+api+")")

	s = build(t, sample.Story())
	links := regexp.MustCompile(`\.\./[^"]+`).FindAllString(s.files[permalink.ScopeFeed("repo:web")], -1)
	s.equal("a scope's feed", slices.Sorted(slices.Values(links)), "../runs/RR-2.html", "../"+permalink.Scope("repo:web"))
}

func TestSlowARunsRowsAndCommandsByKeyboard(t *testing.T) {
	s := build(t, sample.Story())
	tab, kept := s.tab(), rules.FindingID("kept")
	tab.Visit(s.onDisk() + "runs/RR-4.html")
	browser.Evaluate[bool](tab, `navigator.clipboard.writeText = async text => { window.copied = text }, true`)
	tabTo(t, tab, ".copy + .copy button")
	tab.Press(kb.Enter)
	tab.Await(`window.copied + " " + `+textOf("footer [role=status]"), "rota fix "+rules.FindingID("late")+" --ref HEAD Copied.")

	tabTo(t, tab, "#findings > summary")
	tab.Press(kb.Enter)
	tabTo(t, tab, "#"+kept+" .anchor")
	tab.Press(kb.Enter)
	tab.Await("location.hash", "#"+kept)
	tab.Visit(s.onDisk() + "index.html")
	tab.Visit(s.onDisk() + "runs/RR-4.html#" + kept)
	tab.Await(`document.querySelector("tr:target").checkVisibility()`, "true")
}

func TestSlowALinkToARowLeadsToTheFindingAsOfThatRun(t *testing.T) {
	b := newBacklog(520)
	b.Config.Format = 0
	b.seen[510].Title, b.seen[510].Line = hostile, 20
	b.nextDay()
	b.seen[510].Line = 30
	b.nextDay()
	b.seen[510].Line = 40
	b.nextDay()
	b.suppress(10)
	b.nextDay()
	b.nextDay()
	s, id := build(t, b.Workspace), "#"+rules.FindingID("f510")
	tab := s.tab()
	const target = `(row => [row.dataset.class, row.querySelector(".finding > a").textContent, row.querySelector(".finding code").textContent,
		row.getBoundingClientRect().top < innerHeight && row.getBoundingClientRect().bottom > 0, document.querySelector("x-y")].join("|"))
		(document.querySelector("tr:target"))`
	for _, base := range s.bases() {
		for page, want := range map[string]string{
			"RR-1.html":                    "New|The f510 finding|api/main.go:10", // on a numbered page
			"RR-1~arrived-1.html":          "New|The f510 finding|api/main.go:10", // on another one
			"RR-2.html":                    "Still open|" + hostile + "|api/main.go:20",
			"RR-3.html":                    "Still open|" + hostile + "|api/main.go:30",
			"RR-3~diff-3.html":             "Still open|" + hostile + "|api/main.go:30",
			"RR-4.html?carried.sort=class": "Still open|" + hostile + "|api/main.go:40",
			"RR-6.html":                    "Gone, unexplained|" + hostile + "|api/main.go:40",
		} {
			tab.Visit(base + "picks.html")
			browser.Evaluate[bool](tab, fmt.Sprintf(`location.assign(%q), true`, base+"runs/"+page+id))
			tab.Await(target, want+"|true|")
		}
	}

	tab.Visit(s.onDisk() + "runs/RR-6.html")
	tab.Await(count(`script[src*="/carried/"], tr[id]`), "0")
	browser.Evaluate[bool](tab, `location.hash = "F-000000000000", true`)
	tab.Await(textOf(".notice"), "This run does not list the finding F-000000000000.")
	browser.Evaluate[bool](tab, `location.hash = "`+id+`", true`)
	tab.Await(textOf("tr:target .note")+`.includes("gained a nolint") + " " + `+count(".notice, tr[id]"), "true 1")
	tabTo(t, tab, ".more")
	tab.Press(kb.Enter)
	tab.Await(count("tr[id]")+` + " " + `+count("#findings .filters select"), "500 1")

	tab.Visit(s.onDisk() + "runs/RR-6.html?diff.class=Gone%2C+unexplained")
	tab.Await(textOf("#findings [role=status]"), "10 of 520 rows")

	tab.Visit(s.onDisk() + "runs/RR-1.html?arrived.q=f510")
	tab.Await(count("#arrived tr[id]"), "1")
	tab.Visit(s.onDisk() + "runs/RR-5.html?unsettled.q=f515#unsettled")
	tab.Await(count("#vanished tr[id]"), "1")

	browser.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.Visit(s.onDisk() + "runs/RR-4.html" + id)
	tab.Await(`document.querySelector("#findings a[href*='scopes/']").getBoundingClientRect().bottom < innerHeight`, "true")
}
