package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rota/rota/internal/report"
)

func TestResultReports(t *testing.T) {
	for text, want := range map[string]string{ //nolint:gosec // PASS is no password.
		"RESULT e2e PASS": "[] [] map[]",
		"\ufeffPASS login\r\n\x1b[32mRESULT e2e PASS\x1b[0m ms=1.5e3 host=a n=NaN\r\n\r\n": "[] [e2e login] map[ms:1500]",
		"FAIL login: 500\n  FAIL quoted\nFAIL: cart\nRESULT e2e FAIL n=-2":                 "[e2e login e2e cart] [] map[n:-2]",
		"FAIL login\nRESULT e2e PASS":        "[e2e login] [] map[]",
		"RESULT e2e FAIL":                    "[] [] map[] and one finding with no test",
		"FAIL login":                         "its last line is not RESULT",
		"RESULT e2e PASS\npanic: at the end": "its last line is not RESULT",
		"RESULT e2e PASSED":                  "its last line is not RESULT",
	} {
		r, err := report.Parse(report.Result, report.Text([]byte(text)))
		var tests, passed []string
		for _, a := range r.Attempts {
			if a.Ending == report.Passed {
				passed = append(passed, a.ID)
			}
		}
		for _, f := range r.Findings {
			tests = append(tests, f.Test.ID)
		}
		got := fmt.Sprint(tests, passed, r.Numbers)
		if len(tests) == 1 && tests[0] == "" {
			got += " and one finding with no test"
		}
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s and %v, want %s", text, got, err, want)
		}
	}
}
