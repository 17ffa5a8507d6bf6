package generator_test

import (
	"fmt"
	"strings"
	"testing"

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
		tab.Await(`document.querySelector("dialog a")?.href`, base+permalink.Scope(hostile))
		tab.Await(`document.querySelector("dialog a").firstChild.data + `+count("x-y"), hostile+"0")
	}
}

func TestSlowFiltersAndSortingCoverEveryRow(t *testing.T) {
	w := sample.Story()
	var names []string
	for i := range 600 {
		names = append(names, fmt.Sprint("many-", i))
	}
	seen := sample.Lint(names...)
	seen[0].Severity, seen[0].Title = rules.P3, hostile
	w.Run("repo:web", sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	// Only a numbered page has these rows.
	s.count("findings.html", `tr[data-severity="P3"], tr[data-class="Fixed"]`, 0)

	tab := s.tab()
	const titles = `[...document.querySelectorAll("tbody .finding > a:first-child")].map(a => a.textContent)`
	for _, base := range s.bases() {
		tab.Visit(base + "findings.html")
		tabTo(t, tab, "[name=severity]")
		tab.Press("P3")
		tab.Await(titles+` + location.search + `+count("x-y"), hostile+"?severity=P30")
		tab.Await(textOf(".filters [role=status]"), "1 of 609 rows")

		tabTo(t, tab, ".filters button")
		tab.Press(kb.Enter)
		tab.Await(count("tbody tr")+" + location.search", "500")
		tabTo(t, tab, "th:nth-child(2) button")
		tab.Press(kb.Enter + kb.Enter)
		tab.Await(titles+`[0] + location.search + document.querySelector("[aria-sort]").ariaSort`, hostile+"?sort=-severitydescending")
		browser.Evaluate[bool](tab, `document.querySelector(".more").focus(), true`)
		tab.Press(kb.Enter)
		tab.Await(count("tbody tr"), "609")
	}

	base := s.onDisk()
	for query, want := range map[string]string{
		"owner=api+team&class=Fixed":               "The patched finding",
		"check=tests":                              "A test fails",
		"scope=repo:web&state=Gone%2C+unconfirmed": "The elsewhere finding",
		"q=MANY-59+main&sort=-finding&severity=P2": "The many-599 finding",
		"owner=nobody":                             "undefined",
	} {
		tab.Visit(base + "findings.html?" + query)
		tab.Await(titles+`[0] + " " + document.querySelector(".pager").hidden`, want+" true")
	}
	tab.Visit(base + "runs/RR-7.html?arrived.severity=P3")
	tab.Await(count("#arrived tbody tr")+` + " " + `+count("#arrived .copy button, #arrived .anchor"), "1 3")
}
