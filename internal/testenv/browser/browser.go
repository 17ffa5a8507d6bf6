// Package browser drives a real Chromium, or Firefox, for tests.
package browser

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rota/rota/internal/testenv"
)

// A Tab is the one tab of a browser that lasts as long as a test.
type Tab struct {
	context.Context
	t testing.TB
}

// Open starts a browser with a desktop's screen.
func Open(tb testing.TB) Tab {
	tb.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(tb, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	tb.Cleanup(cancel)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	tb.Cleanup(closeTab)
	tab := Tab{ctx, tb}
	tab.Do(chromedp.EmulateViewport(1280, 800))
	Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return tab
}

// Do takes steps, and ends the test if one fails.
func (tab Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab, steps...); err != nil {
		tab.t.Fatal(err)
	}
}

// Call sends a command of the DevTools protocol.
func Call[P, R any](tab Tab, command cdp.Command[P, R], params P) {
	tab.t.Helper()
	if _, err := chromedp.Call(tab, command, params); err != nil {
		tab.t.Fatal(err)
	}
}

// Visit loads a page.
func (tab Tab) Visit(address string) {
	tab.t.Helper()
	tab.Do(chromedp.Navigate(address))
}

// Press types keys into whatever has the focus.
func (tab Tab) Press(keys string) {
	tab.t.Helper()
	for _, key := range keys {
		// As from a real keyboard, the text comes with the press, so that a page can cancel both.
		events := kb.Encode(key)
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = []*input.DispatchKeyEventParams{events[0], events[2]}
		}
		for _, event := range events {
			Call(tab, input.DispatchKeyEvent, *event)
		}
	}
}

// Emulate sets the medium, "screen" or "print", and the scheme, "light" or "dark".
func (tab Tab) Emulate(medium, scheme string) {
	tab.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium, Features: features})
}

// SetClock makes pages loaded from here on believe that it is a certain time.
func (tab Tab) SetClock(now time.Time) {
	tab.t.Helper()
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprint("Date.now = () => ", now.UnixMilli())}
	Call(tab, page.AddScriptToEvaluateOnNewDocument, script)
}

// Evaluate returns the value of a JavaScript expression, or of its promise.
func Evaluate[T any](tab Tab, expression string) T {
	tab.t.Helper()
	value, err := chromedp.Run(tab, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		tab.t.Fatalf("%.200s: %v", expression, err)
	}
	return value
}

// Await waits, across page loads, until a JavaScript expression gives want, as a string.
func (tab Tab) Await(expression, want string) {
	tab.t.Helper()
	await(tab.t, expression, want, func(expression string) (string, error) {
		return chromedp.Run(tab, chromedp.Evaluate[string](expression))
	})
}

func await(tb testing.TB, expression, want string, evaluate func(string) (string, error)) {
	tb.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		got, err := evaluate("String(" + expression + ")")
		if err == nil && got == want {
			return
		} else if time.Now().After(deadline) {
			tb.Fatalf("%s is %q, want %q: %v", expression, got, want, err)
		}
	}
}

// CPUTime returns the CPU time that the main thread of the page's process has used.
func (tab Tab) CPUTime() time.Duration {
	tab.t.Helper()
	Call(tab, performance.Enable, performance.EnableParams{})
	result, err := chromedp.Call(tab, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		tab.t.Fatal(err)
	}
	i := slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ThreadTime" })
	return time.Duration(result.Metrics[i].Value * float64(time.Second))
}

// Downloads makes the browser save what it downloads in a new folder.
func (tab Tab) Downloads() Downloads {
	tab.t.Helper()
	dir := tab.t.TempDir()
	Call(tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	return Downloads{tab.t, dir}
}

// Downloads is the folder in which a browser saves files.
type Downloads struct {
	t   testing.TB
	dir string
}

// Take waits for a file, removes it, and returns its content.
func (d Downloads) Take(name string) string {
	d.t.Helper()
	path := filepath.Join(d.dir, name)
	await(d.t, name, "saved", func(string) (string, error) {
		// A browser writes under another name, and may keep an empty file in the place of the real one.
		files, _ := os.ReadDir(d.dir)
		if info, err := os.Stat(path); err != nil || info.Size() == 0 || len(files) > 1 {
			return "missing", err
		}
		return "saved", nil
	})
	content := testenv.Read(d.t, path)
	if err := os.Remove(path); err != nil {
		d.t.Fatal(err)
	}
	return string(content)
}

// Quiet fails the test if, by its end, a page has written to the console. A
// violation of a page's Content-Security-Policy does so, as does a missing file.
func (tab Tab) Quiet() {
	console := chromedp.Console(tab)
	tab.t.Cleanup(func() {
		const end = "the end of the test"
		Evaluate[bool](tab, `(console.log("`+end+`"), true)`)
		for message, err := range console {
			if err != nil {
				tab.t.Error(err)
			}
			if err != nil || message.Text == end {
				break
			}
			tab.t.Error("the console says:", message)
		}
	})
}
