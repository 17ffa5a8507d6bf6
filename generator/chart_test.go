package generator_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/static"
)

func TestChartsHaveTheirNumbersBesideThem(t *testing.T) {
	s, api := build(t, sample.Story()), permalink.Scope("repo:api")
	s.has("index.html", "#coverage-over-time tbody tr", "2026-03-02 2 0 0 0 1", "2026-03-09 2 1 0 0 0", "2026-03-16 3 0 0 0 0", "2026-03-17 2 0 1 0 0")
	s.has("index.html", "#findings-over-time tbody tr", "2026-03-09 3 2 1", "2026-03-23 4 4 0")
	s.has(api, "#history tbody tr", "2026-03-09 RR-4 1 1 0 1 1 1 2")
	s.has("scopes.html", "#weeks tr", "Scope 2026-03-02 2026-03-09 2026-03-16 2026-03-23", "repo:api 7 5 6 7")
	s.equal("where RR-4 leads", s.attributes(api, "#history tbody tr:nth-child(2) a", "href"),
		"../runs/RR-4.html", "../runs/RR-4.html#new", "../runs/RR-4.html#fixed")
	s.count("scopes.html", "#weeks svg rect", 6)
	s.count("picks/SP-2.html", "#terms svg rect", 5)

	// The drawing, the table and the options of a time series hold the same numbers.
	for file, id := range map[string]string{"index.html": "#findings-over-time", api: "#history"} {
		var options struct {
			XAxis  []struct{ Data []string }
			Series []struct{ Data []struct{ Value int } }
		}
		figure := s.page(file).Find(id)
		if err := json.Unmarshal([]byte(figure.Find(`script[type="application/json"]`).Text()), &options); err != nil {
			t.Fatal(err)
		}
		rows := s.texts(file, id+" tbody tr")
		if len(rows) != len(options.XAxis[0].Data) {
			t.Fatalf("%s: %d rows for the points %v", id, len(rows), options.XAxis)
		}
		for i, label := range options.XAxis[0].Data {
			var heights []string
			for _, series := range options.Series {
				label += " " + strconv.Itoa(series.Data[i].Value)
				heights = append(heights, strconv.Itoa(series.Data[i].Value))
			}
			var drawn []string
			for _, rect := range figure.Find("svg g, svg a").Eq(i).Find("rect").EachIter() {
				drawn = append(drawn, rect.AttrOr("height", ""))
			}
			if label != rows[i] || !slices.Equal(drawn, slices.DeleteFunc(heights, func(h string) bool { return h == "0" })) {
				t.Errorf("%s: the options say %q, the table %q and the drawing %v", id, label, rows[i], drawn)
			}
		}
	}
}

func TestSlowChartsBecomeInteractive(t *testing.T) {
	if _, err := fs.Stat(static.FS, "assets/echarts"); err != nil {
		testenv.Missing(t, "ECharts, which make fetches")
	}
	s := build(t, hostileStory())
	tab := s.tab()
	for _, base := range s.bases() {
		for page, want := range map[string]string{"index.html": "Present", permalink.Scope(hostile): "Still open"} {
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

// pointIn scrolls to an element, and returns a point near its middle.
func pointIn(tab browser.Tab, selector string) (x, y float64) {
	const point = `(e => (e.scrollIntoView({block: "center"}), b = e.getBoundingClientRect(), [b.x + b.width * 0.4, b.y + b.height / 2]))`
	at := browser.Evaluate[[]float64](tab, fmt.Sprintf("%s(document.querySelector(%q))", point, selector))
	return at[0], at[1]
}

func hover(tab browser.Tab, selector string) {
	x, y := pointIn(tab, selector)
	tab.Do(chromedp.MouseEvent("mouseMoved", x, y))
}

func click(tab browser.Tab, selector string) { tab.Do(chromedp.MouseClickXY(pointIn(tab, selector))) }

func TestSlowAScopesChartKeepsFixedApartAndLeadsToItsRuns(t *testing.T) {
	if _, err := fs.Stat(static.FS, "assets/echarts"); err != nil {
		testenv.Missing(t, "ECharts, which make fetches")
	}
	s, api := build(t, sample.Story()), permalink.Scope("repo:api")
	tab := s.tab()
	// Only RR-4 fixed anything, and it has the first column with a part that is still open.
	const apart = `(([fixed, open]) => Math.abs(fixed.bottom - open.bottom) < 1 && fixed.left > open.right - 1)([%q, %q].map(selector =>
		[...document.querySelectorAll(selector)].map(e => e.getBoundingClientRect()).find(box => box.height > 1)))`
	const fixed, stillOpen = `.interactive path[fill="#3c9a66"]`, `.interactive path[fill="#4a7cc2"]`
	tab.Visit(s.onDisk() + api)
	tab.Await(fmt.Sprintf(apart, fixed, stillOpen), "true")
	click(tab, ".legend .k-fixed input")
	tab.Await(count(fixed), "0")
	click(tab, ".interactive svg") // in the second of four columns
	tab.Await(`location.pathname.split("/").pop()`, "RR-4.html")

	testenv.Write(t, filepath.Join(s.dir, "assets", "echarts", "echarts.common.min.js"), "")
	tab.Visit(s.onDisk() + api)
	tab.Await(fmt.Sprintf(apart, ".columns .k-fixed", ".columns .k-still_open"), "true")
	click(tab, ".columns .k-fixed")
	tab.Await(`location.pathname.split("/").pop()`, "RR-4.html")
}

func TestSlowSeriesDifferUnderTheBanner(t *testing.T) {
	s := build(t, sample.Story())
	tab := s.tab()
	tab.SetClock(s.history.AsOf().AddDate(1, 0, 0))
	const alike = `[...document.querySelectorAll(".legend")].filter(legend =>
		new Set([...legend.children].map(key => getComputedStyle(key, "::before").backgroundColor)).size < legend.children.length).length`
	for _, scheme := range []string{"light", "dark"} {
		tab.Emulate("screen", scheme)
		for _, page := range s.kinds() {
			if strings.Contains(s.files[page], "legend") {
				tab.Visit(s.onDisk() + page)
				tab.Await(count(".banner")+` + " " + `+alike, "1 0")
			}
		}
	}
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
	tab.Await(textOf(".columns a:hover > title"), "2026-03-02 RR-1\nNew: 1")
	tab.Visit(s.onDisk() + "scopes.html")
	hover(tab, ".heat rect")
	tab.Await(textOf(".heat rect:hover > title"), "2026-03-02: 0 open")
}

func TestSlowTheBannerUsesTheReadersClock(t *testing.T) {
	s := build(t, sample.Story())
	tab, twoWindows := s.tab(), s.history.AsOf().AddDate(0, 0, 14)
	const green = `getComputedStyle(document.querySelector("dd.k-pass, .tag.k-fixed"), "::before").backgroundColor == "rgb(60, 154, 102)"`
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
