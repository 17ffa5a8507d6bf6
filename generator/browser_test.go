package generator_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules"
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

func focus(tab browser.Tab, selector string) { browser.Evaluate[bool](tab, focusOn(selector)) }
func focusOn(selector string) string {
	return "(document.querySelector(`" + selector + "`).focus(), true)"
}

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

// The light theme is checked wide, and then the dark one narrow.
var screens = []struct {
	scheme string
	width  int64
}{{"light", 1280}, {"dark", 390}}

// requireAccessible expands the open page, and checks it on each screen.
func requireAccessible(t *testing.T, tab browser.Tab, what string) {
	t.Helper()
	axe, err := os.ReadFile(testenv.Root(t, ".cache", "axe-core", "axe.min.js"))
	if err != nil {
		testenv.Missing(t, "axe-core, which make test fetches")
	}
	browser.Evaluate[bool](tab, string(axe)+`;document.querySelectorAll("details").forEach(d => d.open = true); true`)
	for _, screen := range screens {
		tab.Emulate("screen", screen.scheme)
		tab.Do(chromedp.EmulateViewport(screen.width, 800))
		// A failure prints the expression, so its comment names the page.
		tab.Await(fmt.Sprintf("/* %s */ document.documentElement.scrollWidth <= %d", what, screen.width), "true")
		for _, fault := range browser.Evaluate[[]string](tab, `axe.run({preload: false, resultTypes: ["violations"]}).then(r => r.violations
			.filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`) {
			t.Errorf("%s, %s: %s", what, screen.scheme, fault)
		}
	}
	// Colour is never the only signal: a coloured element has text, or is part of a chart that has a table.
	tab.Await(`[...document.querySelectorAll("[class*='k-']:not(figure:has(table) rect)")].filter(e => !e.textContent.trim()).length`, "0")
}

func TestSlowEachKindOfPageIsAccessibleAndFitsAPhone(t *testing.T) {
	s := build(t, storyWithProblems())
	tab := s.tab()
	for _, page := range append(s.kinds(), "runs/RR-7.html", findingPage("vanished")) {
		tab.Visit(s.onDisk() + page)
		requireAccessible(t, tab, page)
	}

	tab.SetClock(s.history.AsOf().AddDate(1, 0, 0))
	tab.Visit(s.onDisk() + "findings.html?severity=P2&sort=scope")
	tab.Await(count(".banner, [aria-sort]"), "2")
	requireAccessible(t, tab, "a stale and filtered page")
	for _, screen := range screens { // A menu stays open when a phone is turned.
		tab.Do(chromedp.EmulateViewport(screen.width, 800))
		focus(tab, "[name=class]")
		tab.Press(kb.Enter)
		tab.Await(count(".menu > :not([hidden]) .choices input")+" > 1", "true")
		requireAccessible(t, tab, fmt.Sprintf("a filter's menu opened at %d px", screen.width))
		tab.Press(kb.Escape)
	}
	tab.Press("/finding")
	tab.Await(count("dialog a")+" > 3", "true")
	requireAccessible(t, tab, "the search")

	tab.Visit(build(t, sample.New(sample.Start, 1, sample.Story().Catalog)).onDisk() + "index.html")
	requireAccessible(t, tab, "a site with no run")
	tab.Visit(s.rebuild(generator.Options{Public: true}).onDisk() + "index.html")
	requireAccessible(t, tab, "a public site")

	long := newBacklog(60)
	long.suppress(2)
	long.nextDay()
	tab.Visit(build(t, long.Workspace).onDisk() + "runs/RR-2.html#" + rules.FindingID("f0"))
	tab.Await(count("tr:target"), "1")
	requireAccessible(t, tab, "a run with too many rows to list")

	proofs := build(t, proofsWithProblems())
	tab.SetClock(proofs.history.AsOf())
	for _, page := range []string{permalink.Standards, permalink.Features, permalink.Checks} {
		tab.Visit(proofs.onDisk() + page)
		requireAccessible(t, tab, page+" with proofs")
	}
	people := buildWithProvenance(t, governanceWithProblems("Some words."))
	tab.SetClock(people.history.AsOf())
	for _, page := range people.governancePages() {
		tab.Visit(people.onDisk() + page)
		requireAccessible(t, tab, page+" with governance records")
	}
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
