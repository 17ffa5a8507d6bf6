package cli

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/internal/testenv/browser"
)

// serving runs rota serve on a free port until the test ends, and returns its address.
func serving(t *testing.T, dir string, args ...string) string {
	t.Helper()
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	ctx, stop := context.WithCancel(context.Background())
	stdout, printed := io.Pipe()
	cmd, done := serveCommand(&dir), make(chan error)
	cmd.SetArgs(append(args, "--addr", ":0", "--as-of", "log"))
	cmd.SetOut(printed)
	cmd.SetErr(io.Discard)
	go func() {
		err := cmd.ExecuteContext(ctx)
		printed.CloseWithError(err)
		done <- err
	}()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
		if left, _ := filepath.Glob(filepath.Join(temp, "rota-*")); left != nil {
			t.Error("serve left", left)
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	if address == "" {
		t.Fatalf("serve printed %q: %v", line, err)
	}
	return address
}

func request(t *testing.T, method, address, host string) (status int, body string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	r.Host = host
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

func TestServeReloadsAndKeepsTheLastGoodSite(t *testing.T) {
	w := sample.Story()
	dir := testenv.Dir(t, w.Files())
	tab, address := browser.Open(t), serving(t, dir)
	tab.SetClock(w.Now)
	tab.Visit(address + "runs/RR-6.html")
	const shown = `document.querySelector(".site").textContent + ": " + document.querySelector("h1").textContent + ", " + !!document.querySelector("#rota-failure")`
	tab.Await(shown, "The story: 1 finding vanished, 1 otherwise changed, false")

	run := filepath.Join(dir, "runs", "RR-6.json")
	good := testenv.Read(t, run)
	testenv.Write(t, run, bytes.Replace(good, []byte(`"carried"`), []byte(`"<x-y>"`), 1))
	testenv.Write(t, filepath.Join(dir, "rota.yaml"), "title: Renamed")
	tab.Await(shown, "The story: 1 finding vanished, 1 otherwise changed, true")
	tab.Await(`/RR-6.json:\d+: block: schema: .*<x-y>/.test(document.querySelector("#rota-failure").textContent)`, "true")

	testenv.Write(t, run, good)
	tab.Await(shown, "Renamed: 1 finding vanished, 1 otherwise changed, false")

	// The page of a record that is not there yet appears when it is, even in a new folder.
	tab.Visit(address + "pages/team/notes.html")
	tab.Await(`document.title`, "No such page")
	testenv.Write(t, filepath.Join(dir, "content", "team", "notes.md"), "# Ours")
	tab.Await(shown, "Renamed: Ours, false")

	if err := os.Remove(filepath.Join(dir, "catalog.json")); err != nil {
		t.Fatal(err)
	}
	tab.Await(shown, "Renamed: Ours, true")
}

func TestServeServesTheSiteAndNothingElse(t *testing.T) {
	address := serving(t, testenv.Dir(t, sample.Story().Files()))
	for _, c := range []struct {
		method, path, host string
		want               int
	}{
		{"GET", "", "", 200}, {"HEAD", "status.json", "localhost:1", 200}, {"GET", "assets/site.js", "[::1]:1", 200},
		{"GET", "catalog.json", "", 404}, {"GET", "runs/RR-1.json", "", 404}, {"GET", ".rota-files", "", 404},
		{"GET", "runs", "", 404}, {"GET", "runs/", "", 404}, {"GET", "runs/../.rota-files", "", 404},
		{"POST", "", "", 405}, {"GET", "", "reviews.example", 403},
	} {
		if got, _ := request(t, c.method, address+c.path, c.host); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestServeStartsOnBrokenRecordsAndKeepsThemOffAPublicSite(t *testing.T) {
	files := sample.Story().Files()
	good := files["runs/RR-6.json"]
	files["runs/RR-6.json"] = bytes.ReplaceAll(good, []byte(`"kept"`), []byte(`"secret"`))
	dir := testenv.Dir(t, files)
	if _, page := request(t, "GET", serving(t, dir), ""); !strings.Contains(page, "secret") {
		t.Error("the page does not show the problem:", page)
	}
	address := serving(t, dir, "--public")
	if _, page := request(t, "GET", address, ""); !strings.Contains(page, "the audit failed") || strings.Contains(page, "secret") {
		t.Error("the public page is", page)
	}

	testenv.Write(t, filepath.Join(dir, "runs", "RR-6.json"), good)
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if _, page := request(t, "GET", address, ""); strings.Contains(page, "Reviews are behind") {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the fixed records were not built:", page)
		}
	}
	if status, _ := request(t, "GET", address+"findings.html", ""); status != http.StatusNotFound {
		t.Error("the public site's findings.html gives", status)
	}
}

func TestSlowServeRebuildsForAFixtureAndForCodeowners(t *testing.T) {
	w := sample.Story()
	w.WithProofs()
	top := t.TempDir()
	for path, content := range w.Files() {
		testenv.Write(t, filepath.Join(top, ".review", path), content)
	}
	tab, address := browser.Open(t), serving(t, filepath.Join(top, ".review"))
	tab.SetClock(w.Now)
	tab.Visit(address + "owners.html")
	const shown = `document.querySelector("main").textContent.includes("@acme/core") + ", " + !!document.querySelector("#rota-failure")`
	tab.Await(shown, "false, false")

	testenv.Write(t, filepath.Join(top, ".github", "CODEOWNERS"), "* @acme/core\n")
	tab.Await(shown, "true, false")
	testenv.Write(t, filepath.Join(top, ".review", "standards", "fixtures", "bad.go"), "")
	tab.Await(shown, "true, true")
}
