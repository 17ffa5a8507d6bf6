package generator_test

import (
	"testing"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

func flakyReadings(t *testing.T) []reading {
	t.Helper()
	// Each has a letter for each run: x if the run sees it. No test runs in the fourth.
	tests := map[string]string{
		"thrice":  "x.x-x.x.x.",
		"twice":   "x..-x.xxxx",
		"once":    "x..-xxxxxx",
		"steady":  "xxx-xxxxxx",
		"settled": "xxx-xxxx..",
	}
	const lint = "x.x.x.x.x."
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "tests")))
	for run := range len(lint) {
		report := sample.Report{Manual: true}
		for name, runs := range tests {
			details := rules.Details{Severity: rules.P1, Title: name + " fails", Rule: "test"}
			details.Marks.Test = rules.Digest(name)[:16]
			switch runs[run] {
			case 'x':
				report.Seen = append(report.Seen, sample.Finding{Check: "tests", Fingerprint: name, Details: details})
			case '-':
				report.NotRun = map[string]string{"tests": "It timed out."}
			}
		}
		if lint[run] == 'x' {
			report.Seen = append(report.Seen, sample.Lint("no test")...)
		}
		w.Wait(1)
		w.Run("repo:api", report)
	}
	w.Settle("repo:api", "settled", rules.Unsettled{Doubt: rules.FlakyTest, Detail: "It passes only on a retry."})
	s, calm := buildWithProvenance(t, w), build(t, sample.Story())
	return []reading{
		s.reads(permalink.Trends, "#flaky tbody tr",
			"^thrice fails repo:api Gone, unexplained 3 times 2026-03-11 RR-9$", "^twice fails repo:api Present 2 times 2026-03-12 RR-10$",
			"^settled fails .* 0 times 2026-03-10 RR-8 Flaky It passes only on a retry"),
		calm.reads(permalink.Trends, "#flaky p", "^No test's failure has come back twice"),
	}
}
