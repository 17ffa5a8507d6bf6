// Replay measures settling on the history of a Python repository, for docs/identity.md.
//
//	go run ./scripts/replay -rota BINARY -dir NEW_FOLDER REPOSITORY SELECTOR...
//
// It clones the repository, makes a scope of each selector, and runs rota with all of ruff's
// rules along the first-parent history. Then it has ruff itself count each fixed finding's rule.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rota/rota/rules"
)

var (
	rota    = flag.String("rota", "rota", "the binary to measure")
	dir     = flag.String("dir", "", "where to clone the repository; if that exists, only its records are measured")
	commits = flag.Int("commits", 300, "how many commits to replay")
	every   = flag.Int("every", 5, "how many commits there are from one run to the next")
)

// ruff ignores the repository's own configuration, so that the rules are the same at every commit.
var ruff = []string{"ruff", "check", "--isolated", "--no-cache", "--select=ALL", "--target-version=py39"}

func main() {
	flag.Parse()
	if *dir == "" || flag.NArg() < 2 {
		log.Fatal("give -dir, a repository and at least one selector")
	}
	if _, err := os.Stat(*dir); err != nil {
		started := time.Now()
		replay(flag.Arg(0), flag.Args()[1:])
		fmt.Println("replayed in", time.Since(started).Round(time.Second))
	}
	measure()
}

func replay(repository string, selectors []string) {
	check(os.MkdirAll(*dir, 0o777))
	run("git", "clone", "--quiet", repository, ".")
	writeWorkspace(selectors)
	history := strings.Fields(run("git", "rev-list", "--first-parent", "--max-count="+strconv.Itoa(*commits+1), "HEAD"))
	slices.Reverse(history)
	for i, commit := range history {
		if i%*every == 0 || i == len(history)-1 {
			run("git", "checkout", "--quiet", commit)
			// It exits 2 for a scope that has no files at this commit.
			runAllowing(2, *rota, "run", "--all", "--settle", "--by=replay")
		}
	}
	run(*rota, "check", "--strict")
}

func writeWorkspace(selectors []string) {
	catalog := rules.Catalog{ID: "SC-1", Target: "Replay", Version: "1"}
	for i, selector := range selectors {
		scope := rules.Scope{ID: "scope-" + strconv.Itoa(i+1), Kind: rules.RepoPath, Selector: selector, Interval: 7}
		scope.Checks = []string{"ruff"}
		scope.Churn.Measure, scope.Churn.Cap = "lines", 100
		catalog.Scopes = append(catalog.Scopes, scope)
	}
	config := rules.Config{Format: 2, Checks: map[string]rules.CheckConfig{"ruff": {
		Use: "ruff", Run: slices.Concat(ruff, []string{"--output-format=sarif", "{files}"}), Config: []string{"none"},
		IgnoreSuppressions: []string{"--ignore-noqa"},
	}}}
	check(os.Mkdir(filepath.Join(*dir, ".review"), 0o777))
	check(os.WriteFile(filepath.Join(*dir, ".review", ".gitignore"), []byte("*\n"), 0o666))
	for name, record := range map[string]any{"catalog.json": catalog, "rota.yaml": config} {
		text, err := json.Marshal(record)
		check(err)
		check(os.WriteFile(filepath.Join(*dir, ".review", name), text, 0o666))
	}
}

func run(argv ...string) string { return runAllowing(0, argv...) }

// runAllowing runs a command in the clone. It must end with 0 or the code.
func runAllowing(code int, argv ...string) string {
	cmd := exec.Command(argv[0], argv[1:]...) //nolint:gosec,noctx // The user names the programs, and stops them.
	cmd.Dir = *dir
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if exit.ExitCode() != code {
			log.Fatalf("%s: %v\n%s%s", cmd, err, out, exit.Stderr)
		}
		os.Stderr.Write(exit.Stderr) //nolint:errcheck // It is only a note.
		return string(out)
	}
	check(err)
	return string(out)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
