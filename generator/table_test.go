package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
)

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
	s.count("runs/RR-1~new-1.html", "tbody tr", 200)
	s.count("runs/RR-1~new-2.html", "tbody tr", 1)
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

// longRun is the story with one more run, RR-7, which has 600 new findings. Only a numbered page has the row of many-0.
func longRun() *sample.Workspace {
	w := sample.Story()
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprint("many-", i))
	}
	seen := sample.Lint(names...)
	for i := range seen {
		seen[i].Rule = fmt.Sprint("L", i%500)
	}
	seen[0].Severity, seen[0].Title = rules.P3, hostile
	w.Run("repo:web", sample.Report{Manual: true, Seen: seen})
	return w
}

func TestSlowSortingAndLinksToRowsCoverEveryRow(t *testing.T) {
	s := build(t, longRun())
	tab := s.tab()
	for _, base := range s.bases() {
		tab.Visit(base + "findings.html")
		focus(tab, "main .more")
		tab.Press(kb.Enter)
		tab.Await(count("tbody tr"), "200")
		focus(tab, "th:nth-child(2) button")
		tab.Press(kb.Enter + kb.Enter)
		tab.Await(titles+`[0] + location.search + document.querySelector("[aria-sort]").ariaSort`, hostile+"?sort=-severitydescending")
	}

	// RR-1 and RR-2 are of one day, as are RR-3 and RR-4, and RR-6 and RR-7.
	base := s.onDisk()
	const runs = `[...document.querySelectorAll(".runs-table tbody td:first-child > a:first-child")].map(a => a.textContent.slice(3)).join("")`
	for order, want := range map[string]string{"date": "1234567", "-date": "7654321"} {
		tab.Visit(base + "runs.html?sort=" + order)
		tab.Await(count("[aria-sort]")+" + ' ' + "+runs, "1 "+want)
	}
	tab.Do(chromedp.EmulateViewport(390, 800))
	tab.Visit(base + "runs.html")
	focus(tab, "[name=sort]")
	tab.Press("Date")
	tab.Await(runs, "1234567")

	// Each link is copied from a row, and opened afresh.
	for _, query := range []string{"new.sort=-finding", "new.sort=finding", "new.q=many-5", "arrived.severity=P2&arrived.sort=-severity"} {
		for _, row := range []string{":first-child", ":last-child"} {
			tab.Visit(base + "runs/RR-7.html?" + query)
			tab.Await(count(".new-table:not([aria-busy])"), "1")
			link := browser.Evaluate[string](tab, "document.querySelector(`.new-table tbody tr"+row+" .anchor`).href")
			tab.Visit(base + "runs.html")
			tab.Visit(link)
			_, id, _ := strings.Cut(link, "#")
			tab.Await(targetOnScreen, id)
		}
	}
	for _, query := range []string{"", "?new.severity=P2", "?new.sort=severity"} { // None of these shows that row.
		tab.Visit(base + "runs/RR-7.html" + query + "#" + rules.FindingID("many-0"))
		tab.Await(targetOnScreen, rules.FindingID("many-0"))
	}
}

const targetOnScreen = `(row => row.getBoundingClientRect().top >= 0 && row.getBoundingClientRect().bottom <= innerHeight && row.id)
	(document.querySelector("tr:target"))`
