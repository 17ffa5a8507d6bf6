package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outline lists what a report says, a line for each thing.
func outline(r Report) (lines []string) {
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Places, " ", f.Title))
	}
	for _, f := range r.Suppressed {
		lines = append(lines, fmt.Sprint("suppressed ", f.Rule, " ", f.Places))
	}
	for _, a := range r.Attempts {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(a.Ending, " [", a.File, "] ", a.ID, " ", a.Reason)))
	}
	if r.Failure != "" {
		lines = append(lines, r.Failure)
	}
	return lines
}

func TestReportsOfJavaScriptTools(t *testing.T) {
	const checked = "Check time:   0.10s\nTotal time:   0.20s\n"
	for name, test := range map[string]struct {
		format Format
		text   string
		want   []string // nil if the report is refused
	}{
		"ESLint's plain list": {"eslint", `[{"filePath": "a.js", "messages": [
			{"ruleId": "eqeqeq", "severity": 2, "message": "Use ===.", "line": 3},
			{"ruleId": null, "severity": 1, "message": "File ignored by default."},
			{"ruleId": null, "severity": 2, "fatal": true, "message": "Parsing error", "line": null}],
			"suppressedMessages": [{"ruleId": "semi", "line": 4}]}]`,
			[]string{"P2 eqeqeq [{a.js 3}] Use ===.", "P2 parse-error [{a.js 0}] Parsing error", "suppressed semi [{a.js 4}]"}},
		"a plugin's odd metadata": {"eslint", `{"metadata": {"rulesMeta": {"x/y": {"docs": "none"}, "x/z": null}},
			"results": [{"filePath": "a.js", "messages": [{"ruleId": "x/y", "severity": 1, "message": "Odd.", "line": 1}]}]}`,
			[]string{"P3 x/y [{a.js 1}] Odd."}},
		"ESLint's SARIF": {"eslint", `{"version": "2.1.0", "runs": [{"results": [{"ruleId": "semi", "message": {"text": "Add one."}}]}]}`,
			[]string{"P2 semi [] Add one."}},
		"another tool's object": {"eslint", `{"findings": []}`, nil},
		"another tool's list":   {"eslint", `[{"path": "a.js"}]`, nil},

		"type errors": {"tsc", "app/(shop)/a.ts(2,7): error TS2322: Wrong.\n  Because b.ts(1,1): error TS1: of this.\n" + checked,
			[]string{"P2 TS2322 [{app/(shop)/a.ts 2}] Wrong."}},
		"a syntax error": {"tsc", "a.ts(1,1): error TS1005: ')' expected.\nTotal time: 0.2s\n",
			[]string{"it checked no types: a.ts(1,1): error TS1005: ')' expected."}},
		"a wrong option": {"tsc", "tsconfig.json(1,2): error TS5023: Unknown option.\n" + checked,
			[]string{"it could not load the project: tsconfig.json(1,2): error TS5023: Unknown option."}},
		"a missing project": {"tsc", "error TS5058: No such path.\n", []string{"it could not load the project: error TS5058: No such path."}},
		"no statistics":     {"tsc", "a.ts(1,1): error TS1005: ')' expected.\n", nil},

		"each ending in Jest": {"jest", `{"testResults": [{"name": "/r/a.js", "status": "failed", "assertionResults": [
			{"ancestorTitles": ["cart", "sum"], "title": "adds", "status": "failed", "failureMessages":
				["\u001b[31mError: no\u001b[39m\nmore\n    at f (/r/node_modules/x.js:1:1)\n    at file:///r/a%20b.js:5:1\n    at g (/r/(x)/c.js:6:1)"]},
			{"title": "later", "status": "todo"}, {"title": "flaky", "status": "passed", "invocations": 2},
			{"title": "flaky in Vitest", "status": "passed", "failureMessages": ["Error"]}]}]}`,
			[]string{
				"P1 test [{/r/a b.js 5} {/r/(x)/c.js 6} {/r/a.js 0}] cart sum adds fails: Error: no", "failed [/r/a.js] cart sum adds",
				"skipped [/r/a.js] later", "retried [/r/a.js] flaky", "retried [/r/a.js] flaky in Vitest",
			}},
		"a file that does not load": {"jest", `{"testResults": [{"name": "a.js", "status": "failed",
			"message": "  ● Test suite failed to run\n\n    Jest has advice.\n\n    SyntaxError: bad\n"}]}`,
			[]string{"broken [a.js] a.js tests could not run: a.js: SyntaxError: bad"}},
		"an interrupted run": {"jest", `{"testResults": [], "wasInterrupted": true}`, []string{"the tests were interrupted"}},
		"no results":         {"jest", `{}`, nil},

		"Mocha's hooks and retries": {"mocha", `{"passes": [{"title": "a", "fullTitle": "s a", "file": "a.js", "currentRetry": 1}],
			"pending": [{"title": "b", "fullTitle": "s b", "file": "a.js"}], "failures": [
			{"title": "\"before each\" hook", "fullTitle": "s \"before each\" hook", "file": "a.js", "err": {"message": "no"}},
			{"title": "\"before all\" hook", "fullTitle": "\"before all\" hook", "file": "a.js", "err": {"stack": "Error: none"}}]}`,
			[]string{
				"retried [a.js] s a", "skipped [a.js] s b", `broken [a.js] s "before each" hook tests could not run: s "before each" hook: no`,
				`broken [] "before all" hook tests could not run: "before all" hook: Error: none`,
			}},
		"no lists": {"mocha", `{"stats": {}}`, nil},
	} {
		got, err := Parse(test.format, []byte(test.text))
		if diff := cmp.Diff(test.want, outline(got)); diff != "" || (err != nil) != (test.want == nil) {
			t.Errorf("%s: %v; -want +got:\n%s", name, err, diff)
		}
	}
}
