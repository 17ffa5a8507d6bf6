package generator_test

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules/audit"
)

// phoneFaults lists what a reader with a narrow screen would miss, once all is unfolded. Only code may scroll sideways.
const phoneFaults = `(() => {
	document.querySelectorAll("details").forEach(d => d.open = true);
	const faults = [], width = document.documentElement.clientWidth;
	const note = (what, found) => found[0] && faults.push(what + ": " + found[0].outerHTML.slice(0, 200));
	const shown = (selector) => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
	if (document.documentElement.scrollWidth > width) faults.push("the page is " + document.documentElement.scrollWidth + " pixels wide");
	note("it scrolls sideways", shown("main *:not(pre, .code, .code *, input, select, svg *)")
		.filter(e => e.scrollWidth > e.clientWidth + 1 && ["auto", "scroll"].includes(getComputedStyle(e).overflowX)));
	note("it is off screen", shown(":is(td, th, .legend li, .tag):not(.code *)").filter(e => e.getBoundingClientRect().right > width + 1));
	note("a number has no label", shown("td.n:not(.bare)").filter(e => !e.closest("table").tHead?.checkVisibility() && !/\w/.test(
		getComputedStyle(e, "::before").content.replace(/^(none|normal)$/, ""))));
	if (new Set(shown(".masthead nav a").map(a => a.offsetTop)).size > 1) faults.push("the navigation takes several rows");
	return faults;
})()`

var tableClass = regexp.MustCompile(`<table class="?([\w -]+?)"?( data|>)`)

// pagesWithEveryTable returns one page of each kind, and the largest page that has each kind of table.
func (s *site) pagesWithEveryTable() []string {
	largest := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		for _, match := range tableClass.FindAllStringSubmatch(s.files[file], -1) {
			if path.Ext(file) == ".html" && len(s.files[file]) > len(s.files[largest[match[1]]]) {
				largest[match[1]] = file
			}
		}
	}
	pages := slices.AppendSeq(s.kinds(), maps.Values(largest))
	slices.Sort(pages)
	return slices.Compact(pages)
}

func TestSlowNoPageHidesAnythingFromAPhone(t *testing.T) {
	wide := strings.Repeat("W", 60)
	example := buildDir(t, testenv.Root(t, "testdata", "example"), audit.Options{})
	sites := map[string]*site{
		"the example":            example,
		"long words":             build(t, storyOf(wide), "content/code.md", "    "+strings.Repeat("W", 20000)),
		"long words in proofs":   build(t, provenWith(wide)),
		"long words from people": buildWithProvenance(t, governanceWithProblems(wide)),
		"moves":                  build(t, sample.Reorganized()),
		"a public site":          build(t, sample.Story()).rebuild(generator.Options{Public: true}),
	}
	tab := example.tab()
	check := func(name string, s *site, pages ...string) {
		for _, page := range pages {
			tab.Visit(s.onDisk() + page)
			for _, fault := range browser.Evaluate[[]string](tab, phoneFaults) {
				t.Errorf("%s, %s: %s", name, page, fault)
			}
		}
	}
	tab.Do(chromedp.EmulateViewport(390, 800))
	for name, s := range sites {
		check(name, s, s.pagesWithEveryTable()...)
	}
	tab.Do(chromedp.EmulateViewport(360, 800))
	check("at 360 pixels", example, "index.html", "findings.html?rule="+wide)
	tab.Await(count(".masthead nav a"), "7")

	// The labels need no script, and follow the columns that a scope's page leaves out.
	browser.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	for _, page := range []string{"runs.html", permalink.Scope("repo:api")} {
		check("without scripts", example, page)
		tab.Await(`[...document.querySelectorAll(".runs-table tbody tr:first-child .n")].map(cell =>
			getComputedStyle(cell, "::before").content.includes(cell.closest("table").tHead.rows[0].cells[cell.cellIndex].textContent))
			.reduce((a, b) => a && b)`, "true")
	}
}
