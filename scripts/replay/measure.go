package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// measure counts each time that a finding went from its file, by what came of it. It prints
// the findings that are left open, and the fixes after which ruff reports their rule no less often.
func measure() {
	records, err := workspace.Open(filepath.Join(*dir, ".review"))
	check(err)
	history, problems, err := audit.Run(records, audit.Options{})
	check(err)
	if history == nil {
		log.Fatal(problems)
	}
	went, toRead := map[string]int{}, 0
	for _, f := range history.Findings() {
		for i, step := range f.Steps {
			switch {
			case step.Class == rules.Fixed:
				went["fixed, "+string(step.Code)]++
				if commit := commitID.FindString(step.Row.FixRef); !fell(commit, step.Details.Rule) {
					toRead++
					describe("READ "+commit[:10], step)
				}
			case step.Class == rules.Reopened:
				describe("REOPENED", step)
			case i > 0 && step.Details.Path != f.Steps[i-1].Details.Path:
				went["followed"]++
			}
		}
		if last := f.Last(); last.Class.Open() && !last.Class.Present() {
			doubt := cmp.Or(last.Unsettled, &rules.Unsettled{Doubt: rules.Doubt(last.Class)})
			went["open, "+string(doubt.Doubt)]++
			describe(fmt.Sprintf("OPEN %s %.10s %s", doubt.Doubt, doubt.Commit, doubt.Detail), last)
		}
	}
	fmt.Println(len(history.Reviews()), "runs,", len(history.Findings()), "findings; went:", went, "fixes to read:", toRead)
}

var commitID = regexp.MustCompile(`[0-9a-f]{40}`)

func describe(what string, step *audit.Step) {
	d := step.Details
	fmt.Printf("%s | %s %s:%d %s %s\n", what, step.Finding.ID, d.Path, d.Line, d.Rule, d.Title)
}

func fell(commit, rule string) bool { return countsAt(commit)[rule] < countsAt(commit + "^")[rule] }

var counts = map[string]map[string]int{}

// countsAt returns how often ruff reports each rule in the whole repository, with suppressions off.
func countsAt(commit string) map[string]int {
	if counts[commit] == nil {
		run("git", "checkout", "--quiet", commit)
		var findings []struct{ Code string }
		report := run(slices.Concat(ruff, []string{"--ignore-noqa", "--exit-zero", "--output-format=json"})...)
		check(json.Unmarshal([]byte(report), &findings))
		counts[commit] = map[string]int{}
		for _, f := range findings {
			counts[commit][f.Code]++
		}
	}
	return counts[commit]
}
