// Bench times whole rota processes on generated workspaces. It compares them with
// Hugo, and with the time that it takes just to read the inputs and copy
// the outputs. It prints the tables of docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var suites = map[string]func(*bench){
	"hugo": compareWithHugo, "portfolio": manyProjects, "replay": replayTwoYears, "scale": atScale, "steady": steadyState,
	"years": overYears,
}

func main() {
	log.SetFlags(0)
	standIn()
	b := new(bench)
	flag.StringVar(&b.rota, "rota", "rota", "the `program` to time")
	flag.StringVar(&b.hugo, "hugo", "hugo", "the `program` to compare it with")
	flag.StringVar(&b.dir, "dir", filepath.Join(".cache", "bench"), "keep the workspaces in this `folder`")
	flag.StringVar(&b.repository, "repository", "", "for the suite replay, a `clone` of a project that uses ruff")
	flag.IntVar(&b.rounds, "rounds", 5, "take the median of this many rounds")
	flag.Parse()

	// A child process inherits its parent's peak memory figure, so steps that need much memory run as children too.
	switch args := flag.Args(); flag.Arg(0) {
	case "generate":
		must(generate(args[1], args[2]))
	case "generate-portfolio":
		generatePortfolio(args[1])
	case "build-in-turn":
		buildInTurn(args[1], args[2])
	case "copy":
		must(readAndCopy(args[1], args[2], args[3]))
	case "lint":
		lintEachCommit(args[1], args[2])
	default:
		if len(args) == 0 {
			args = []string{"hugo", "scale", "steady", "years"}
		}
		for _, name := range args {
			if suites[name] == nil {
				log.Fatalf("there is no suite %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(suites)), ", "))
			}
			suites[name](b)
		}
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func compareWithHugo(b *bench) {
	usual := b.workspace(usualShape)
	workspace := filepath.Join(usual, ".review")
	out, built := filepath.Join(b.dir, "out"), filepath.Join(b.dir, "built")
	rota := func(args ...string) []string { return append([]string{b.rota, "-C", workspace}, args...) }
	fresh := func() { must(os.RemoveAll(out)) }
	// What a command wrote is undone, so that each round starts with the same records.
	undo := func() {
		run("git", "-C", usual, "reset", "-q", "--hard")
		run("git", "-C", usual, "clean", "-fdq", ".review")
	}

	undo()
	must(errors.Join(os.RemoveAll(built), os.Setenv("SOURCE_DATE_EPOCH", epochOf(usual)), os.Setenv("ROTA_BY", "bench")))
	run(rota("build", "--out", built)...)
	hugo := []string{b.hugo, "--quiet", "--noBuildLock", "--source", filepath.Join(usual, "hugo"), "--destination", absolute(out)}
	b.table("10,000 runs", "÷ Hugo",
		job{"Hugo", func() { undo(); fresh() }, hugo},
		job{"`rota build`", fresh, rota("build", "--strict", "--out", out)},
		job{"Reading and copying only", fresh, []string{self(), "copy", workspace, built, out}},
		job{"`rota build`, with nothing to write", nil, rota("build", "--strict", "--out", built)},
		job{"`rota check`", nil, rota("check", "--strict")},
		job{"`rota show`", nil, rota("show")},
		job{"`rota fix`", undo, rota("fix", "--scope", benchScope, "--ref", "HEAD")},
		job{"`rota run`", undo, rota("run", benchScope)},
	)
	fmt.Printf("After that one more run: %s\n", run(rota("build", "--out", built)...).stdout)
	undo()
}

func overYears(b *bench) {
	check := func(shape string) []string {
		return []string{b.rota, "-C", filepath.Join(b.workspace(shape), ".review"), "check", "--strict", "--as-of", "log"}
	}
	b.table("`rota check` of", "÷ the first", job{"10,000 small runs", nil, check(usualShape)}, job{"Two years", nil, check(yearsShape)})
}

func atScale(b *bench) {
	outOf := func(s shape) string { return filepath.Join(b.dir, "out-"+s.name) }
	var jobs []job
	for _, s := range shapes {
		workspace := filepath.Join(b.workspace(s.name), ".review")
		build := []string{b.rota, "-C", workspace, "build", "--strict", "--as-of", "log", "--out", outOf(s)}
		jobs = append(jobs, job{s.title, func() { must(errors.Join(os.RemoveAll(outOf(s)), readAll(workspace))) }, build})
	}
	b.table("`rota build` of", "÷ the first", jobs...)
	fmt.Println("| Workspace | Files read | Files written | Largest page |\n|---|---|---|---|")
	for _, s := range shapes {
		records := sizeOf(filepath.Join(b.workspace(s.name), ".review"))
		site := sizeOf(outOf(s))
		fmt.Printf("| %s | %s | %s | %.0f kB |\n", s.title, records, site, site.largestPage/1e3)
	}
}
