package show_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func audited(t *testing.T, w *sample.Workspace) *audit.History {
	t.Helper()
	records, err := workspace.Open(testenv.Dir(t, w.Files()))
	if err != nil {
		t.Fatal(err)
	}
	h, problems, err := audit.Run(records, audit.Options{})
	if h == nil {
		t.Fatal(err, problems)
	}
	return h
}

// says requires each text in a view, whatever the space between its words.
func says(t *testing.T, view show.View, format show.Format, want ...string) {
	t.Helper()
	var out strings.Builder
	if err := show.Write(&out, format, view); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, text := range want {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from:\n%s", text, &out)
		}
	}
}

func TestARunsTextCountsOnceAndItsJSONKeepsTheLogsCounts(t *testing.T) {
	h := audited(t, sample.Reorganized())
	run := func(n int) show.Run { return show.RunOf(h, h.Reviews()[n-1]) }
	says(t, run(3), show.Text, "The moved finding (has since moved to repo:web, in RR-4)")
	says(t, run(3), show.JSON, `"fingerprint": "moved", "scope_id": "repo:api"`, `"moved_to": "repo:web", "moved_by": "RR-4"`)
	says(t, run(4), show.Text, "0 new, 0 reopened, 2 fixed, 1 taken over", "(moved from repo:api)", "(code corrected)", "(code deleted)")
	says(t, run(4), show.JSON, `"moved_from": "repo:api"`, `"code": "deleted"`)
	says(t, run(5), show.Text, "repo:core: 0 new, 1 reopened, 0 fixed, 3 taken over; 3 open")
	says(t, run(5), show.JSON, `"counts": { "new": 2, "still_open": 0`, `"first_run": true`, `"taken_over": 3`)
	says(t, run(6), show.Text, "1 new, 0 reopened, 0 fixed, 1 newly reported", rules.FindingID("stricter")+" newly reported")
	says(t, run(6), show.JSON, `"counts": { "new": 2`, `"newly_reported": true`, `"newly_reported": 1`)
}

func TestAFindingIsShownWhereItIsNow(t *testing.T) {
	w := sample.Reorganized()
	finding := func(fingerprint string) show.FindingHistory {
		h := audited(t, w)
		i := slices.IndexFunc(h.Findings(), func(f *audit.Finding) bool { return f.Fingerprint == fingerprint })
		return show.FindingHistoryOf(h, h.Findings()[i], nil)
	}
	says(t, finding("moved"), show.Text, "where web/main.go:10 scope repo:web", "RR-1 new", "RR-4 still open, moved from repo:api to repo:web")
	says(t, finding("moved"), show.JSON, `"line": 10, "moved_from": "repo:api"`)
	says(t, finding("deleted"), show.Text, "code deleted")
	says(t, finding("dropped"), show.Text, "Or: rota close "+rules.FindingID("dropped")+" --reason rule_retired --note TEXT")

	w.Close("dropped", rules.RuleRetired, "No such rule.", 0)
	w.Run("repo:web", sample.Report{Manual: true, Seen: sample.LintIn("web", "dropped")})
	says(t, finding("dropped"), show.Text, "class still_open", "closed it as rule_retired: No such rule. (ended: RR-7 saw it again)")
}

func TestNewlyReportedFindingsDoNotCrowdOutANewOne(t *testing.T) {
	w := sample.Reorganized()
	var many []string
	for i := range 30 {
		many = append(many, fmt.Sprint("old", i))
	}
	seen := sample.Lint(append([]string{"renamed", "mended", "missed"}, append(many, "real")...)...)
	w.Run("repo:core", sample.Report{Manual: true, Seen: seen, NewlyReported: many, Versions: map[string]string{"lint": "2.0"}})
	h := audited(t, w)
	view := new(show.Runs).Add(h, "repo:core", h.Scope("repo:core").Last(), func(string) string { return "" }, "")
	says(t, view, show.Text, "1 new, 0 reopened, 0 fixed, 30 newly reported", "The real finding", "and 27 more")
}
