package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rota/rota/internal/sample"
)

// The steady project has one scope, in which each file has unused imports. Some more are suppressed after the first run.
const (
	steadyFiles      = 100
	steadyImports    = 20
	steadySuppressed = 20
	steadyRuns       = 60
)

const steadyCatalog = `catalog_id: SC-1
target: A steady project
version: 1
scopes:
  - {scope_id: "repo:src", kind: repo_path, selector: src, checks: [ruff], max_interval_days: 7, churn: {measure: changed lines, cap: 300}}
`

const steadyConfig = `format: 2
repo_url: https://github.com/example/steady
checks:
  ruff: {use: ruff}
`

// A project is a git repository with a workspace and a clock.
type project struct {
	*bench
	root string
	now  time.Time
}

func (p *project) command(args ...string) []string {
	return append([]string{p.rota, "-C", filepath.Join(p.root, ".review")}, args...)
}

// nextDay commits the records and a change outside the scope, and then runs the scope.
func (p *project) nextDay() {
	p.now = p.now.AddDate(0, 0, 1)
	date := p.now.Format(time.RFC3339)
	must(errors.Join(os.Setenv("GIT_AUTHOR_DATE", date), os.Setenv("GIT_COMMITTER_DATE", date)))
	must(os.Setenv("SOURCE_DATE_EPOCH", strconv.FormatInt(p.now.Unix(), 10)))
	must(write(filepath.Join(p.root, "NEWS"), []byte(date)))
	commitAll(p.root)
	run(p.command("run", "repo:src", "--settle")...)
}

func (p *project) writeSources(suppress bool) {
	for i := range steadyFiles {
		var text strings.Builder
		for j := range steadyImports {
			fmt.Fprintf(&text, "import module_%d_%d\n", i, j)
		}
		if i < steadySuppressed {
			fmt.Fprintf(&text, "import other_%d%s\n", i, map[bool]string{true: "  # noqa: F401"}[suppress])
		}
		must(write(filepath.Join(p.root, "src", fmt.Sprintf("file%d.py", i)), []byte(text.String())))
	}
}

var filesWritten = regexp.MustCompile(`(\d+) written`)

// build builds the site, and returns its size and how many files it wrote.
func (p *project) build(out string) (bytes float64, written int) {
	report := run(p.command("build", "--strict", "--out", out)...).stdout
	match := filesWritten.FindStringSubmatch(report)
	if match == nil {
		log.Fatalf("rota build did not say how many files it wrote: %s", report)
	}
	written, err := strconv.Atoi(match[1])
	must(err)
	return sizeOf(out).bytes, written
}

// steadyState measures runs in which nothing changed, with the real ruff.
func steadyState(b *bench) {
	dir := absolute(filepath.Join(b.dir, "steady"))
	in := func(name string) string { return filepath.Join(dir, name) }
	p := &project{b, in("project"), sample.Start}
	must(errors.Join(os.RemoveAll(dir), os.Setenv("ROTA_BY", "bench")))
	calls := countCalls("ruff", in("bin"))
	for name, text := range map[string]string{
		".review/catalog.yaml": steadyCatalog, ".review/rota.yaml": steadyConfig, "ruff.toml": "lint.select = [\"F401\"]\n",
	} {
		must(write(filepath.Join(p.root, name), []byte(text)))
	}
	git(p.root, "init", "-q")
	for _, suppress := range []bool{false, true} {
		p.writeSources(suppress)
		p.nextDay()
	}
	workspace := filepath.Join(p.root, ".review")
	must(os.CopyFS(in("before"), os.DirFS(workspace)))

	siteBefore, _ := p.build(in("site"))
	siteSize, mostAdded, mostWritten := siteBefore, 0.0, 0
	for range steadyRuns {
		p.nextDay()
		size, written := p.build(in("site"))
		siteSize, mostAdded, mostWritten = size, max(mostAdded, size-siteSize), max(mostWritten, written)
	}
	stored := sizeOf(workspace).bytes - sizeOf(in("before")).bytes
	b.table("`rota check`", "÷ before",
		job{"Before", nil, []string{b.rota, "-C", in("before"), "check", "--strict"}},
		job{fmt.Sprintf("After %d runs", steadyRuns), nil, p.command("check", "--strict")},
	)

	commitAll(p.root)
	git(p.root, "clone", "-q", ".", in("clone"))
	p.root = in("clone")
	before := calls()
	p.nextDay()
	fmt.Println("| A run in which nothing changed | |\n|---|---|")
	fmt.Printf("| Calls of the linter with `--settle`, in a fresh clone | %d |\n", calls()-before)
	fmt.Printf("| Added to the workspace, mean | %.1f kB |\n", stored/steadyRuns/1e3)
	fmt.Printf("| Added to the site, mean and most | %.1f kB, %.1f kB |\n", (siteSize-siteBefore)/steadyRuns/1e3, mostAdded/1e3)
	fmt.Printf("| Files of the site written, most | %d |\n\n", mostWritten)
}

// The variables by which this program, started under the name of a tool, finds that tool and the file of its calls.
const (
	toolVariable  = "ROTA_BENCH_TOOL"
	callsVariable = "ROTA_BENCH_CALLS"
)

// countCalls puts this program first on the PATH under the name of a tool, and returns a count of its calls.
func countCalls(name, dir string) (calls func() int) {
	tool, err := exec.LookPath(name)
	must(err)
	file := filepath.Join(dir, "calls")
	must(errors.Join(write(file, nil), os.Symlink(self(), filepath.Join(dir, name))))
	must(errors.Join(os.Setenv(toolVariable, absolute(tool)), os.Setenv(callsVariable, file)))
	must(os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH")))
	return func() int { return int(sizeOf(file).bytes) }
}

// standIn runs the tool and exits, if this program was started under the tool's name.
func standIn() {
	tool := os.Getenv(toolVariable)
	if tool == "" || filepath.Base(os.Args[0]) != filepath.Base(tool) {
		return
	}
	file, err := os.OpenFile(os.Getenv(callsVariable), os.O_APPEND|os.O_WRONLY, 0) //nolint:gosec // The file is our own.
	must(err)
	_, err = file.WriteString(".")
	must(errors.Join(err, file.Close()))
	cmd := exec.Command(tool, os.Args[1:]...) //nolint:gosec,noctx // It is the tool that rota asked for.
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		must(err)
	}
	os.Exit(cmd.ProcessState.ExitCode())
}
