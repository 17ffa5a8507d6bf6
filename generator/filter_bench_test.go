package generator_test

import (
	"fmt"
	"slices"
	"testing"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
	"github.com/rota/rota/rules/audit"
)

// BenchmarkFilterFiftyThousand times Chromium until it has painted the rows that pass a filter. It also gives the
// CPU time of the page's main thread, which says more on a busy machine.
func BenchmarkFilterFiftyThousand(b *testing.B) {
	site := "file://" + buildFor(b, sample.Daily(1, 10, 5000, 0, 1))
	tab := browser.Open(b)
	// painted gives the time at which the first frame with an answer has been drawn.
	browser.Call(tab, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: `
		const painted = () => new Promise(function look(resolve) {
			const answered = () => location.search && / of 50000 rows/.test(` + rowStatus + `);
			requestAnimationFrame(() => answered() ? setTimeout(() => resolve(performance.now())) : look(resolve));
		});
		const opened = location.search && painted();`})
	typed := func(text string) string {
		return fmt.Sprintf(`((box, start) => (box.value = %q, box.dispatchEvent(new Event("input")), painted().then(end => end - start)))
			(document.querySelector("[name=q]"), performance.now())`, text)
	}
	for _, c := range []struct{ name, query, timed string }{
		{"open an address", "?state=open&severity=P1&severity=P2&path=pkg", "opened"},
		{"open an address with text", "?q=part3", "opened"},
		{"first change", "", typed("part3")},
		{"later change", "?q=part1", typed("part3")},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times, cpu []float64
			for b.Loop() {
				tab.Visit(site + "/status.json") // A file, so that the page gets the same process.
				start := tab.CPUTime()
				tab.Visit(site + "/findings.html" + c.query)
				if c.timed != "opened" {
					browser.Evaluate[bool](tab, `Promise.resolve(opened).then(() => new Promise(idle => requestIdleCallback(() => idle(true))))`)
					start = tab.CPUTime()
				}
				times = append(times, browser.Evaluate[float64](tab, c.timed))
				cpu = append(cpu, float64((tab.CPUTime() - start).Milliseconds()))
			}
			slices.Sort(times)
			slices.Sort(cpu)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2], "median-ms")
			b.ReportMetric(cpu[len(cpu)/2], "cpu-ms")
		})
	}
}

func buildFor(b *testing.B, w *sample.Workspace) string {
	b.Helper()
	records, err := workspace.Open(testenv.Dir(b, w.Files()))
	if err != nil {
		b.Fatal(err)
	}
	history, problems, err := audit.Run(records, audit.Options{SpansOnly: true})
	if history == nil {
		b.Fatal(err, problems)
	}
	dir := b.TempDir()
	if _, err := generator.Build(history, dir, generator.Options{}); err != nil {
		b.Fatal(err)
	}
	return dir
}
