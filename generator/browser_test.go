package generator_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/static"
)

// tab opens a browser whose clock is the site's, and whose console must stay
// empty. The pages' policy makes an inline script or an outside request write there.
func (s *site) tab() browser.Tab {
	s.t.Helper()
	tab := browser.Open(s.t)
	tab.Quiet()
	tab.SetClock(s.history.AsOf())
	return tab
}

func (s *site) onDisk() string { return "file://" + s.dir + "/" }

// bases are the site's address on disk, and under a prefix on a server.
func (s *site) bases() []string {
	server := httptest.NewServer(http.StripPrefix("/some/prefix/", http.FileServer(http.Dir(s.dir))))
	s.t.Cleanup(server.Close)
	return []string{s.onDisk(), server.URL + "/some/prefix/"}
}

// kinds returns one page of each kind: all at the top of the site, and the
// largest in each folder. So a kind that is added later is tested too.
func (s *site) kinds() []string {
	largest := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		kind, _, _ := strings.Cut(file, "/")
		if path.Ext(file) == ".html" && len(s.files[file]) > len(s.files[largest[kind]]) {
			largest[kind] = file
		}
	}
	return slices.Sorted(maps.Values(largest))
}

func textOf(selector string) string { return "document.querySelector(`" + selector + "`)?.textContent" }
func count(selector string) string  { return "document.querySelectorAll(`" + selector + "`).length" }

// tabTo presses Tab until an element has the focus.
func tabTo(t *testing.T, tab browser.Tab, selector string) {
	t.Helper()
	for range 100 {
		tab.Press(kb.Tab)
		if browser.Evaluate[bool](tab, "document.activeElement.matches(`"+selector+":focus-visible`)") {
			return
		}
	}
	t.Fatal("Tab does not reach", selector)
}

func TestSlowEachKindOfPageIsAccessibleAndFitsAPhone(t *testing.T) {
	axe, err := os.ReadFile(testenv.Root(t, ".cache", "axe-core", "axe.min.js"))
	if err != nil {
		testenv.Missing(t, "axe-core, which make test fetches")
	}
	s := build(t, storyWithProblems())
	tab := s.tab()
	// Each page is loaded once and fully expanded. The light theme is checked wide, and the dark one narrow.
	checkPage := func(what string) {
		t.Helper()
		browser.Evaluate[bool](tab, string(axe)+`;document.querySelectorAll("details").forEach(d => d.open = true); true`)
		for scheme, width := range map[string]int64{"light": 1280, "dark": 375} {
			tab.Emulate("screen", scheme)
			tab.Do(chromedp.EmulateViewport(width, 800))
			tab.Await(`document.documentElement.scrollWidth <= `+fmt.Sprint(width), "true")
			for _, fault := range browser.Evaluate[[]string](tab, `axe.run({preload: false, resultTypes: ["violations"]}).then(r => r.violations
				.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`) {
				t.Errorf("%s, %s: %s", what, scheme, fault)
			}
		}
		// Colour is never the only signal: a coloured element has text, or is part of a chart that has a table.
		tab.Await(`[...document.querySelectorAll("[class*='k-']:not(figure:has(table) rect)")].filter(e => !e.textContent.trim()).length`, "0")
	}
	for _, page := range append(s.kinds(), "runs/RR-7.html", findingPage("vanished")) {
		tab.Visit(s.onDisk() + page)
		checkPage(page)
	}

	tab.SetClock(s.history.AsOf().AddDate(1, 0, 0))
	tab.Visit(s.onDisk() + "findings.html?severity=P2&sort=scope")
	tab.Await(count(".banner, [aria-sort]"), "2")
	checkPage("a stale and filtered page")
	tab.Press("/finding")
	tab.Await(count("dialog a")+" > 3", "true")
	checkPage("the search")

	tab.Visit(build(t, sample.New(sample.Start, 1, sample.Story().Catalog)).onDisk() + "index.html")
	checkPage("a site with no run")
	tab.Visit(s.rebuild(generator.Options{Public: true}).onDisk() + "index.html")
	checkPage("a public site")

	long := newBacklog(60)
	long.suppress(2)
	long.nextDay()
	tab.Visit(build(t, long.Workspace).onDisk() + "runs/RR-2.html#" + rules.FindingID("f0"))
	tab.Await(count("tr:target"), "1")
	checkPage("a run with too many rows to list")

	proofs := build(t, proofsWithProblems())
	tab.SetClock(proofs.history.AsOf())
	for _, page := range []string{permalink.Standards, permalink.Features, permalink.Checks} {
		tab.Visit(proofs.onDisk() + page)
		checkPage(page + " with proofs")
	}
	people := buildWithProvenance(t, governanceWithProblems("Some words."))
	tab.SetClock(people.history.AsOf())
	for _, page := range people.governancePages() {
		tab.Visit(people.onDisk() + page)
		checkPage(page + " with governance records")
	}
}

func TestSlowLongWordsDoNotWidenAPhonesPage(t *testing.T) {
	s := build(t, storyOf(strings.Repeat("W", 60)), "content/code.md", "    "+strings.Repeat("W", 20000))
	tab := s.tab()
	tab.Do(chromedp.EmulateViewport(375, 800))
	proofs := build(t, provenWith(strings.Repeat("W", 60))).onDisk()
	pages := []string{proofs + permalink.Standards, proofs + permalink.Features}
	people := buildWithProvenance(t, governanceWithProblems(strings.Repeat("W", 60)))
	for _, page := range people.governancePages() {
		pages = append(pages, people.onDisk()+page)
	}
	for _, page := range s.kinds() {
		pages = append(pages, s.onDisk()+page)
	}
	for _, page := range pages {
		tab.Visit(page)
		if width := browser.Evaluate[int](tab, `document.querySelectorAll("details").forEach(d => d.open = true); document.documentElement.scrollWidth`); width > 375 {
			t.Errorf("%s is %d pixels wide", page, width)
		}
		tab.Await(`[...document.querySelectorAll("body *:not(table, .scroll:has(> table))")]
			.filter(e => e.scrollWidth > e.clientWidth && getComputedStyle(e).overflowX == "auto").map(e => e.className)`, "")
	}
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

func TestSlowChartsBecomeInteractive(t *testing.T) {
	if _, err := fs.Stat(static.FS, "assets/echarts"); err != nil {
		testenv.Missing(t, "ECharts, which make fetches")
	}
	s := build(t, hostileStory())
	tab := s.tab()
	for _, base := range s.bases() {
		for page, want := range map[string]string{"index.html": "Fresh", permalink.Scope(hostile): "Still open"} {
			tab.Visit(base + page)
			// Text that reaches a chart from the records must stay text, whatever the records allow today.
			browser.Evaluate[bool](tab, fmt.Sprintf(`echarts.getInstanceByDom(document.querySelector(".interactive")).setOption({xAxis: [{data: [%q]}]}), true`, hostile))
			hover(tab, ".interactive svg")
			tab.Await(fmt.Sprintf(`[%q, %q].every(t => %s.includes(t))`, want, hostile, textOf(".interactive > div + div")), "true")
			tab.Await(count("x-y"), "0")
			tab.Await(`document.querySelector("svg.columns").checkVisibility()`, "false")
		}
	}
}

func hover(tab browser.Tab, selector string) {
	at := browser.Evaluate[[]float64](tab, "(e => (e.scrollIntoView({block: `center`}), b = e.getBoundingClientRect(), [b.x + b.width * 0.4, b.y + b.height / 2]))"+
		"(document.querySelector(`"+selector+"`))")
	tab.Do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
}

func TestSlowChartsDrawAndAreHoveredWithoutECharts(t *testing.T) {
	s := build(t, hostileStory())
	testenv.Write(t, filepath.Join(s.dir, "assets", "echarts", "echarts.common.min.js"), "")
	tab := s.tab()
	const painted = `[...document.querySelectorAll("figure")].filter(f => [...f.querySelectorAll("rect")].some(r =>
		r.getBoundingClientRect().height > 1 && getComputedStyle(r).fill != "rgb(0, 0, 0)")).length`
	for page, figures := range map[string]string{"index.html": "2", "scopes.html": "1", permalink.Scope(hostile): "1", "picks/SP-1.html": "1"} {
		tab.Visit(s.onDisk() + page)
		tab.Await(painted, figures)
	}
	tab.Visit(s.onDisk() + permalink.Scope(hostile))
	hover(tab, ".columns rect")
	tab.Await(textOf(".columns g:hover > title"), "2026-03-02 RR-1\nNew: 1")
	tab.Visit(s.onDisk() + "scopes.html")
	hover(tab, ".heat rect")
	tab.Await(textOf(".heat rect:hover > title"), "2026-03-02: 0 open")
}

func TestSlowPagesReadWithoutScriptsAndPrintUnfolded(t *testing.T) {
	s := build(t, sample.Story())
	tab := s.tab()
	browser.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	visible := func(selector string) string { return "document.querySelector(`" + selector + "`).checkVisibility()" }
	for _, page := range s.kinds() {
		tab.Visit(s.onDisk() + page)
		tab.Await(`[...document.querySelectorAll(":is(h1, table, svg):not(details *, svg *)")].every(e => e.checkVisibility())`, "true")
		tab.Await(count("button, input, select"), "0") // which would do nothing
	}
	tab.Visit(s.onDisk() + "runs/RR-4.html")
	tab.Await(visible("#findings table"), "false")
	tab.Emulate("print", "dark")
	tab.Do(chromedp.EmulateViewport(720, 1000)) // A4, without its margins
	tab.Await(visible("#findings table"), "true")
	tab.Await(`getComputedStyle(document.body).color`, "rgb(29, 35, 41)")
	for _, page := range s.kinds() {
		tab.Visit(s.onDisk() + page)
		if width := browser.Evaluate[int](tab, `document.documentElement.scrollWidth`); width > 720 {
			t.Errorf("%s prints %d pixels wide", page, width)
		}
	}
}

func TestSlowTheBannerUsesTheReadersClock(t *testing.T) {
	s := build(t, sample.Story())
	tab, twoWindows := s.tab(), s.history.AsOf().AddDate(0, 0, 14)
	const green = `getComputedStyle(document.querySelector(".k-pass, .k-fixed"), "::before").backgroundColor == "rgb(60, 154, 102)"`
	for _, base := range s.bases() {
		for _, page := range []string{"index.html", "runs/RR-4.html"} {
			tab.SetClock(twoWindows)
			tab.Visit(base + page)
			browser.Evaluate[bool](tab, `rota.built.then(() => true)`)
			tab.Await(count(".banner")+`+" "+(`+green+`)`, "0 true")
			tab.SetClock(twoWindows.Add(time.Minute))
			tab.Visit(base + page)
			tab.Await(textOf(".banner")+`.includes("out of date. It shows the state on 2026-03-23, 14 days ago")+" "+(`+green+`)`, "true false")
			tab.Await(count(`.interactive [fill="#3c9a66"]`), "0")
		}
	}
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
