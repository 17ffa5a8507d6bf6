package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv/browser"
)

const firstResult = `document.querySelector("dialog a")?.href`

func TestSlowSearchByKeyboard(t *testing.T) {
	s := build(t, hostileStory())
	tab := s.tab()
	for _, base := range s.bases() {
		tab.Visit(base + "picks/SP-1.html")
		browser.Evaluate[bool](tab, `rota.built.then(() => true)`)
		tab.Await(count(`script[src*="/search/"]`), "0")

		tab.Press("/rr-2" + kb.Enter)
		tab.Await(`document.readyState + " " + location.href`, "complete "+base+"runs/RR-2.html")

		tab.Press("/no such thing")
		tab.Await(textOf("dialog [role=status]"), "0 results.")
		tab.Press(kb.Escape + "/PLAIN main.go" + kb.ArrowDown + kb.Enter)
		tab.Await(`document.readyState + " " + location.href`, "complete "+base+findingPage("plain"))

		tabTo(t, tab, ".opener")
		tab.Press(kb.Enter + "</script> scope")
		tab.Await(firstResult, base+permalink.Scope(hostile))
		tab.Await(`document.querySelector("dialog a").firstChild.data + `+count("x-y"), hostile+"0")
	}
}

func TestSlowSearchRanksAndReachesEveryKindOfResult(t *testing.T) {
	// The check's name, which no result shows, matches "sim" in every finding.
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "simple-lint")))
	var seen []sample.Finding
	for i := range 70 {
		f := sample.Lint(fmt.Sprint("f", i))[0]
		f.Check = "simple-lint"
		seen = append(seen, f)
	}
	seen[10].Title, seen[69].Rule = "Simplify it", "SIM102"
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	tab := s.tab()
	tab.Visit(s.onDisk() + "index.html")
	tab.Press("/SIM")
	tab.Await(`[...document.querySelectorAll("dialog a")].slice(0, 5).map(a => a.firstChild.data)`,
		"SIM102,The f69 finding,L1,Simplify it,The f0 finding")
	tab.Await(textOf("dialog [role=status]"), "The first 30 of 72 results.")
	tab.Press(strings.Repeat(kb.ArrowDown, 31))
	tab.Await(count("dialog a")+" + document.activeElement.firstChild.data", "60The f27 finding")
	focus(tab, "dialog .more")
	tab.Press(kb.Enter)
	tab.Await(textOf("dialog [role=status]")+" + "+count("dialog a"), "72 results.72")
	tab.Press("1x" + kb.ArrowDown + kb.Backspace + kb.ArrowDown + "0")
	tab.Await(`document.querySelector("dialog input").value + `+count("dialog a"), "SIM102")

	s = buildWithProvenance(t, governanceWithProblems("Some words."))
	change, incident := s.history.Changes()[0].ID, s.history.Incidents()[0].ID
	tab.SetClock(s.history.AsOf())
	tab.Visit(s.onDisk() + "runs/RR-1.html")
	for typed, want := range map[string]string{
		change:        permalink.Change(change),
		incident:      permalink.Incidents + "#" + incident,
		"L1":          permalink.Rule("lint", "L1"),
		"api team":    permalink.Owner("api team"),
		"api/main.go": "findings.html?path=api%2Fmain.go&state=open",
	} {
		tab.Press("/" + typed)
		tab.Await(firstResult, s.onDisk()+want)
		tab.Press(kb.Escape)
	}
}
