package generator_test

import (
	"strings"
	"testing"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

func TestSARIFHasTheTextsOnRecord(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.RuleTexts = map[string]rules.RuleText{"L1": {Summary: "No {x}", Description: "See [a](b).", URL: "https://example.org/L1"}}
	seen := sample.Lint("long")
	seen[0].Details = seen[0].WithTexts(rules.FindingTexts{Message: "All of it", Description: "Why", Suggestion: "How"})
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	got := strings.Join(strings.Fields(build(t, w).files[permalink.SARIF]), " ")
	for _, want := range []string{
		`"shortDescription": { "text": "No {{x}}" }`, `"help": { "text": "See \\[a\\](b)." }`, `"helpUri": "https://example.org/L1"`,
		`"message": { "text": "All of it\n\nWhy\n\nSuggestion: How" }`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in %s", want, got)
		}
	}
}
