package generator_test

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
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

func TestLinkPreviewsBadgesAndFeeds(t *testing.T) {
	s, api := build(t, storyWithProblems()), permalink.Scope("repo:api")
	s.requireValid()
	s.equal("the preview", s.attributes("runs/RR-5.html", `meta[property^="og:"]`, "content"), "The story", "RR-5: repo:api",
		"1 reopened finding. It leaves 6 open: 4 present, 2 gone and unconfirmed, 0 not checked.", "https://example.org/reviews/runs/RR-5.html")
	s.equal("the badge", s.texts(api, "#badge .copy"),
		"[![Review status](https://example.org/reviews/badges/scopes/repo-api-9a9115.svg)](https://example.org/reviews/"+api+")")

	s = build(t, sample.Story())
	s.has(api, "#badge", "Set base_url")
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

	browser.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	tab.Visit(s.onDisk() + "runs/RR-4.html" + id)
	tab.Await(`document.querySelector("#findings a[href*='scopes/']").getBoundingClientRect().bottom < innerHeight`, "true")
}
