package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func open(t *testing.T, dir string) *rules.Records {
	t.Helper()
	records, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func run(t *testing.T, records *rules.Records, options audit.Options) (*audit.History, []audit.Problem) {
	t.Helper()
	history, problems, err := audit.Run(records, options)
	if err != nil {
		t.Fatal(err)
	}
	if (history != nil) != audit.Passes(problems, false) {
		t.Fatalf("there must be a history exactly when nothing blocks: %v", problems)
	}
	return history, problems
}

func auditOf(t *testing.T, w *sample.Workspace, options audit.Options) (*audit.History, []audit.Problem) {
	t.Helper()
	return run(t, open(t, testenv.Dir(t, w.Files())), options)
}

// verdicts lists each rule that reported a problem, once, as "rule" if it blocked and
// otherwise as "rule:severity".
func verdicts(problems []audit.Problem) string {
	var all []string
	for _, p := range problems {
		all = append(all, strings.TrimSuffix(p.Rule+":"+string(p.Severity), ":block"))
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestTheStoryIsValidAndEveryRuleChecksIt(t *testing.T) {
	w := sample.Story()
	history, problems := auditOf(t, w, audit.Options{Since: open(t, testenv.Dir(t, w.Files())), StrictPack: true})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	for _, tally := range history.Tallies() {
		if tally.Proved == 0 || tally.Unproven+tally.Warned > 0 {
			t.Errorf("%s: %d proved, %d unproven, %d warned", tally.ID, tally.Proved, tally.Unproven, tally.Warned)
		}
	}
}

func TestSimulatedRotationsPassStrictly(t *testing.T) {
	for seed, scopes := range map[uint64]int{1: 2, 2: 2, 3: 3, 4: 5, 5: 8, 6: 13} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := sample.Large(seed, scopes, 2, 120).Workspace
			w.ReviewCoverage(200)
			history, problems := auditOf(t, w, audit.Options{})
			if len(problems) > 0 {
				t.Fatal(problems)
			}
			open := 0
			for _, f := range history.Findings() {
				if f.Open() {
					open++
				}
			}
			if open != w.Log.OpenFindings {
				t.Errorf("the history has %d open findings, and the log %d", open, w.Log.OpenFindings)
			}
		})
	}
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	var b strings.Builder
	b.WriteString(`<!-- Generated from rules/audit by "make generate". -->

# Audit rules

A problem has one of three severities.

| Severity | Means | Fails the audit |
|---|---|---|
| block | The records cannot all be true. | always |
| unproven | The rule cannot decide, because a run file, evidence, a pinned catalog, an earlier approval or git history is missing. The site shows it as unproven, never as a pass. | with ` + "`--strict`" + ` |
| warn | Nothing is false, but someone should act. | only ` + "`run-logged`, `no-open-s1` and `deadline-holds`, with `--strict`" + ` |

The tables give each rule's highest severity, and what is true when it passes. [Formats](formats.md) defines the
records, and [How figures are computed](figures.md) the review coverage, rotation and diff that the rules recompute.
`)
	for i, rule := range audit.Rules() {
		heading := map[bool]string{i == 0: "Loop checks\n\nEach checks a single run, even if that run breaks its schema."}[true]
		heading += map[string]string{
			"schema":           "Rules across records",
			"base-holds":       "Large runs\n\nIt applies to a run that is [stored as its changes](formats.md#large-runs).",
			"replay-holds":     "Replayed runs\n\nIt applies to a run that [`rota replay`](formats.md#replayed-runs) made.",
			"withdrawal-holds": "Withdrawals and deadlines\n\nThey apply where a [decision was withdrawn](commands.md#reopen), or there are [deadlines](figures.md#deadlines).",
			"missing-catalog":  "Standards\n\nThey apply where there is a [standards folder](standards.md), and are reported in place of `schema`.",
			"feature-provable": "Features and proofs\n\nThey apply where there are [features or saved proofs](features.md).",
			"act-id-holds":     "Changes, sign-offs, sampling and incidents\n\nThey apply where there are [changes](changes.md), [sign-offs or waivers](signoffs.md), [samples](sampling.md) or [incidents](incidents.md).",
		}[rule.ID]
		if heading != "" {
			fmt.Fprintf(&b, "\n## %s\n\n| Rule | Severity | Holds when |\n|---|---|---|\n", heading)
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", rule.ID, rule.Severity, rule.Doc)
	}
	testenv.Golden(t, testenv.Root(t, "docs", "rules.md"), []byte(b.String()))
}
