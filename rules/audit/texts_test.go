package audit_test

import (
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func TestTextsAndReasonsAreThoseOfTheHistorysTime(t *testing.T) {
	t.Parallel()
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.AllAsChanges = true
	type known struct {
		rule        rules.RuleText
		description string
		doubt       rules.Doubt
	}
	want := map[time.Time]known{}
	review := func(text rules.RuleText, description string, seen ...string) {
		w.RuleTexts = map[string]rules.RuleText{"L1": text}
		findings := sample.Lint(append(seen, "a", "b", "c", "d")...)
		findings[len(seen)].Description = description
		w.Run("repo:api", sample.Report{Manual: true, Seen: findings})
		want[w.Now] = known{rule: rules.RuleText{Summary: text.Summary}, description: description}
	}
	for range 5 { // The audit then looks only at what changes.
		review(rules.RuleText{Summary: "Old"}, "First", "gone")
	}
	review(rules.RuleText{Summary: "New", URL: "https://good.example@bad.example"}, "Second")
	w.Settle("repo:api", "gone", rules.Unsettled{Doubt: rules.Moved})
	want[w.Now] = known{rules.RuleText{Summary: "New"}, "Second", rules.Moved}
	review(rules.RuleText{Summary: "New"}, "Second")

	files := map[string]string{}
	for name, content := range w.Files() {
		files[name] = string(content)
	}
	records := open(t, testenv.Dir(t, files))
	for at, want := range want {
		for _, spansOnly := range []bool{false, true} {
			h, problems := run(t, records, audit.Options{AsOf: at, SpansOnly: spansOnly})
			if h == nil {
				t.Fatal(problems)
			}
			got := known{rule: h.RuleText("lint", "L1"), description: h.Findings()[1].Last().Details.Description}
			if why, _ := h.Unsettled(h.Findings()[0]); why != nil {
				got.doubt = why.Doubt
			}
			if got != want || h.Public().RuleText("lint", "L1") != (rules.RuleText{}) {
				t.Errorf("as of %s: got %+v, want %+v", at, got, want)
			}
		}
	}
}
