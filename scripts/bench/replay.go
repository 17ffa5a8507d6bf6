package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// replayTwoYears compares rota replay on a Python repository with running ruff once on each first-parent commit.
func replayTwoYears(b *bench) {
	if b.repository == "" {
		log.Fatal("the suite replay needs -repository, a clone of a project that uses ruff")
	}
	clone, plain := filepath.Join(b.dir, "replayed"), filepath.Join(b.dir, "linted")
	fresh := func(dir string) {
		must(os.RemoveAll(dir))
		run("git", "clone", "--quiet", "--", b.repository, dir)
	}
	fresh(plain)
	seconds, err := strconv.ParseInt(strings.TrimSpace(run("git", "-C", plain, "log", "-1", "--format=%ct").stdout), 10, 64)
	must(err)
	must(os.Setenv("SOURCE_DATE_EPOCH", fmt.Sprint(seconds+1)))
	since := time.Unix(seconds, 0).UTC().AddDate(-2, 0, 0).Format(time.DateOnly)

	workspace := filepath.Join(clone, ".review")
	initialize := func() {
		fresh(clone)
		run(b.rota, "init", "-C", workspace)
		catalog := filepath.Join(workspace, "catalog.yaml")
		text, err := os.ReadFile(catalog)
		must(err)
		must(os.WriteFile(catalog, otherPresets.ReplaceAll(text, nil), 0o666)) //nolint:gosec // The folder is our own.
	}
	b.table("Two years", "÷ the first",
		job{"Checking out each commit, and running ruff", func() { fresh(plain) }, []string{self(), "lint", plain, since}},
		job{"`rota replay`", initialize, []string{b.rota, "replay", "-C", workspace, "--since", since}},
	)
	run(b.rota, "check", "--strict", "-C", workspace)
	fmt.Print(run(b.rota, "replay", "-C", workspace).stdout) // It has nothing left to do, and sums up.
}

// otherPresets matches the checks that init gives a Python project besides ruff and the built-in ones.
var otherPresets = regexp.MustCompile(`, (mypy|pytest|zizmor|shellcheck|markdownlint|gitleaks)\b`)

// lintEachCommit checks out each first-parent commit since a date, and runs ruff with that commit's own configuration.
func lintEachCommit(dir, since string) {
	commits := run("git", "-C", dir, "rev-list", "--first-parent", "--reverse", "--since="+since, "HEAD").stdout
	for commit := range strings.FieldsSeq(commits) {
		run("git", "-C", dir, "checkout", "--quiet", commit)
		ruff := exec.Command("ruff", "check", "--no-cache", "--no-fix", "--exit-zero", "--quiet") //nolint:noctx // The user stops it.
		ruff.Dir = dir
		must(ruff.Run())
	}
}
