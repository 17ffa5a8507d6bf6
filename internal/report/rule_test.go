package report

import (
	"testing"

	"github.com/rota/rota/rules"
)

func TestWhatAReportSaysOfARule(t *testing.T) {
	t.Parallel()
	sarif := func(rule string) string {
		return `{"runs": [{"tool": {"driver": {"rules": [{"id": "R", ` + rule + `}, {"id": "unused", "helpUri": "https://a"}]}},
			"results": [{"ruleId": "R", "message": {"text": "m"}}]}]}`
	}
	for name, test := range map[string]struct {
		format Format
		text   string
		want   rules.RuleText
	}{
		"a summary with placeholders": {
			SARIF, sarif(`"shortDescription": {"text": "{name} is unused"}, "help": {"text": "{name} is unused"},
			"fullDescription": {"text": "## What\nFinds unused\nnames. They cost.\n\n## Why"}, "helpUri": "https://a/R"`),
			rules.RuleText{Summary: "Finds unused names.", Description: "## What\nFinds unused\nnames. They cost.\n\n## Why", URL: "https://a/R"},
		},
		"help that starts with the summary": {
			SARIF, sarif(`"shortDescription": {"text": "Add is late"}, "help": {"text": "t", "markdown": "` + "`Add`" + ` is late\n\nMore."}`),
			rules.RuleText{Summary: "Add is late", Description: "More."},
		},
		"the same twice":  {SARIF, sarif(`"shortDescription": {"text": "A"}, "fullDescription": {"text": "A"}`), rules.RuleText{Summary: "A"}},
		"the wrong types": {SARIF, sarif(`"shortDescription": "A", "help": [], "helpUri": {}`), rules.RuleText{}},
		"content of a rule": {
			CodeClimate, `[{"check_name": "R", "content": {"body": "Short. Long."}}, {"check_name": "R", "content": {"body": "Short. Long."}}]`,
			rules.RuleText{Summary: "Short.", Description: "Short. Long."},
		},
		"content of each issue": {
			CodeClimate, `[{"check_name": "R", "content": {"body": "One"}}, {"check_name": "R", "content": {"body": "Two"}}]`, rules.RuleText{},
		},
		"a list of rules": {JSON, `{"rules": ["R"], "findings": [{"title": "t", "rule": "R", "description": ["d"]}]}`, rules.RuleText{}},
	} {
		got, err := Parse(test.format, []byte(test.text))
		if err != nil || got.Rules["R"] != test.want || len(got.Rules) > 1 {
			t.Errorf("%s: got %+v, %v", name, got.Rules, err)
		}
	}
}

func TestATracebackIsNotATestsMessage(t *testing.T) {
	t.Parallel()
	for failure, want := range map[junitFailure]string{
		{Message: "assert 1 == 2", Text: "def test():\n>   assert one() == 2"}:           "",
		{Text: "Traceback (most recent call last):\n  File \"a.py\", line 1\n    one()"}: "",
		{Message: goFailure, Text: "=== RUN   T\n    a_test.go:7: no\n--- FAIL: T (1s)"}: "    a_test.go:7: no\n",
		{Text: "Error: expect(a).toBe(b)\n\nExpected: 3\n    at Object.x (a.test.js:3)"}: "Error: expect(a).toBe(b)\n\nExpected: 3\n",
	} {
		if got := failure.output(); got != want {
			t.Errorf("%+v gives %q", failure, got)
		}
	}
}
