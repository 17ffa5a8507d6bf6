package check

import (
	"slices"
	"testing"

	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/internal/testenv"
)

func TestWhatMissingTypesCauseInACheckoutIsNoFinding(t *testing.T) {
	dir := testenv.Dir(t, map[string]string{"a.ts": "test(expect)\n"})
	for name, c := range map[string]struct {
		redirect       *Redirect
		reported, want []string
		status         Status
	}{
		"today":                {nil, []string{"TS2304", "TS2593"}, []string{"TS2304", "TS2593"}, Complete},
		"types are missing":    {new(Redirect), []string{"TS2304", "TS2593"}, nil, NotRun},
		"with a real error":    {new(Redirect), []string{"TS2304", "TS2322", "TS2593"}, []string{"TS2322"}, Partial},
		"no types are missing": {new(Redirect), []string{"TS2304"}, []string{"TS2304"}, Complete},
	} {
		files := []string{"a.ts"}
		col := resolve(t, config{Use: "tsc"}).newCollector(Target{Dir: dir, Files: files, Tree: files, Redirect: c.redirect})
		for _, rule := range c.reported {
			col.addFinding(report.Finding{Title: "Wrong", Rule: rule, Places: []report.Place{{Path: "a.ts", Line: 1}}})
		}
		outcome := col.outcome()
		var got []string
		for _, f := range outcome.Findings {
			got = append(got, f.Rule)
		}
		if outcome.Status != c.status || !slices.Equal(got, c.want) {
			t.Errorf("%s: it is %s with %v, want %s with %v", name, outcome.Status, got, c.status, c.want)
		}
	}
}
