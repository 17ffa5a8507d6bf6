package export

import (
	"fmt"
	"testing"

	"github.com/rota/rota/rules"
)

func TestNoRunHasMoreResultsThanGitHubTakes(t *testing.T) {
	noTexts := func(string, string) (none rules.RuleText) { return none }
	results := make([]*sarifResult, maxResults+1)
	for i := range results {
		results[i] = &sarifResult{RuleID: "R1"}
		results[i].Fingerprints.ID = fmt.Sprintf("F-%012x", i)
	}
	if runs := runsOf(results[:maxResults], noTexts); len(runs) != 1 || runs[0].Automation.ID != "" {
		t.Errorf("results that fit one run are in %d", len(runs))
	}
	total, categories := 0, map[string]bool{}
	runs := runsOf(results, noTexts)
	for _, run := range runs {
		total += len(run.Results)
		categories[run.Automation.ID] = true
		if len(run.Results) > maxResults || len(run.Tool.Driver.Rules) != 1 {
			t.Errorf("%s has %d results and %d rules", run.Automation.ID, len(run.Results), len(run.Tool.Driver.Rules))
		}
	}
	if total != len(results) || len(runs) > 20 || len(categories) != len(runs) {
		t.Errorf("%d results in %d runs of %d categories", total, len(runs), len(categories))
	}
}
