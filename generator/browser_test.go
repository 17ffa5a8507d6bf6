package generator_test

import (
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/static"
)

func browser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, timedOut := context.WithTimeout(context.Background(), 2*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); quit(); timedOut() })
	return ctx
}

func evaluate[T any](ctx context.Context, t *testing.T, expression string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// The page's own policy makes an inline script or an outside request a console error.
func TestChartsBecomeInteractiveInABrowser(t *testing.T) {
	if _, err := fs.Stat(static.FS, "assets/echarts"); err != nil {
		testenv.Lack(t, "ECharts, which make fetches")
	}
	ctx, s := browser(t), build(t, hostileStory())
	server := httptest.NewServer(http.StripPrefix("/some/prefix/", http.FileServer(http.Dir(s.dir))))
	defer server.Close()
	console := chromedp.Console(ctx)

	for _, base := range []string{"file://" + s.dir + "/", server.URL + "/some/prefix/"} {
		for page, want := range map[string]string{"index.html": "Fresh", permalink.Scope(hostile): "Still open"} {
			if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 2000), chromedp.Navigate(base+page)); err != nil {
				t.Fatal(err)
			}
			centre := evaluate[[]float64](ctx, t, `(b => [b.x + b.width * 0.4, b.y + b.height / 2])(document.querySelector(".interactive svg").getBoundingClientRect())`)
			if err := chromedp.Do(ctx, chromedp.MouseEvent("mouseMoved", centre[0], centre[1])); err != nil {
				t.Fatal(err)
			}
			tooltip, err := chromedp.Run(ctx, chromedp.Poll[string](`document.querySelector(".interactive > div + div")?.textContent`))
			if err != nil || !strings.Contains(tooltip, want) {
				t.Errorf("%s%s: the tooltip is %q, %v", base, page, tooltip, err)
			}
			if evaluate[bool](ctx, t, `document.querySelector("svg.columns").checkVisibility()`) {
				t.Errorf("%s%s shows both drawings", base, page)
			}
		}
	}

	evaluate[bool](ctx, t, `(console.log("the end"), true)`)
	for message, err := range console {
		if err != nil {
			t.Fatal(err)
		} else if message.Text == "the end" {
			break
		}
		t.Error("the console says:", message)
	}
}

func TestChartsDrawWithNoScript(t *testing.T) {
	ctx, s := browser(t), build(t, hostileStory())
	if err := os.RemoveAll(s.dir + "/assets/echarts"); err != nil {
		t.Fatal(err)
	}
	const painted = `[...document.querySelectorAll("figure")].map(f => [...f.querySelectorAll("rect")].filter(r =>
		r.getBoundingClientRect().height > 1 && getComputedStyle(r).fill != "rgb(0, 0, 0)").length)`
	for page, figures := range map[string]int{"index.html": 2, "scopes.html": 1, permalink.Scope(hostile): 1, "picks/SP-1.html": 1} {
		if err := chromedp.Do(ctx, chromedp.EmulateViewport(375, 800), chromedp.Navigate("file://"+s.dir+"/"+page)); err != nil {
			t.Fatal(err)
		}
		if got := evaluate[[]int](ctx, t, painted); len(got) != figures || slices.Contains(got, 0) {
			t.Errorf("%s: the figures paint %v shapes", page, got)
		}
		if width := evaluate[int](ctx, t, `document.documentElement.scrollWidth`); width > 375 {
			t.Errorf("%s is %d pixels wide on a screen of 375", page, width)
		}
	}
}
