package audit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func classesByFinding(h *audit.History) map[string]string {
	all := map[string]string{}
	for _, f := range h.Findings() {
		var classes []string
		for _, step := range f.Steps {
			classes = append(classes, string(step.Class))
		}
		all[f.Fingerprint] = strings.Join(classes, " ")
	}
	return all
}

func finding(h *audit.History, fingerprint string) *audit.Finding {
	return h.Findings()[slices.IndexFunc(h.Findings(), func(f *audit.Finding) bool { return f.Fingerprint == fingerprint })]
}

func TestHistoryFollowsEachFinding(t *testing.T) {
	w := sample.Story()
	w.Close("vanished", rules.Duplicate, "As kept.", 0)
	w.Run("repo:api", sample.Report{Manual: true, NotRun: map[string]string{"lint": "It crashed."}})
	h, _ := auditOf(t, w, audit.Options{})
	want := map[string]string{
		"kept":      "new still_open still_open still_open not_checked",
		"patched":   "new fixed",
		"claimed":   "new gone_unverified gone_unverified gone_unverified not_checked",
		"vanished":  "new gone_unexplained gone_unexplained gone_unexplained decided_unseen",
		"untested":  "new not_checked still_open still_open gone_unexplained",
		"waived":    "new decided_seen gone_unexplained not_checked",
		"regressed": "new fixed reopened gone_unexplained not_checked",
		"late":      "new still_open still_open not_checked",
		"elsewhere": "new",
	}
	if diff := cmp.Diff(want, classesByFinding(h)); diff != "" {
		t.Error(diff)
	}
	if !finding(h, "kept").Baseline() || finding(h, "late").Baseline() || !h.Scope("repo:api").Partial() || h.Scope("repo:web").Partial() {
		t.Error("a baseline or a partial scope is misjudged")
	}
}

func TestHistoryShowsOnlyWhatHadHappened(t *testing.T) {
	w := sample.Story()
	h, _ := auditOf(t, w, audit.Options{AsOf: w.Runs["RR-4"].ReviewedAt.UTC()})
	if last := h.Scope("repo:api").Last(); len(h.Reviews()) != 4 || last.RunID != "RR-4" || last.Next != nil {
		t.Errorf("the history has %d runs and ends with %+v", len(h.Reviews()), last)
	}
	if got := classesByFinding(h)["regressed"]; got != "new fixed" || h.InvalidatedBy(h.Ledger("regressed")[0]) != nil || len(h.CoverageReviews()) != 0 {
		t.Errorf("the history knows the future: %s", got)
	}

	h, _ = auditOf(t, w, audit.Options{AsOf: sample.Start.Add(-1)})
	if len(h.Reviews())+len(h.Findings())+len(h.Picks())+len(h.Approvals())+len(h.Ledger("patched")) > 0 {
		t.Error("the history has records from before the first")
	}

	w.Runs["RR-6"].Carried++
	if h, _ := auditOf(t, w, audit.Options{AsOf: sample.Start}); h != nil {
		t.Error("a later record went unaudited")
	}
}

func TestALapseShowsBeforeTheNextRun(t *testing.T) {
	w := sample.Story()
	for days, want := range map[int]bool{18: false, 19: true, 22: false} { // RR-6, on day 21, takes it back.
		h, _ := auditOf(t, w, audit.Options{AsOf: sample.Start.AddDate(0, 0, days)})
		if got := h.Lapsed(finding(h, "waived")) != nil; got != want {
			t.Errorf("on day %d, lapsed is %t", days, got)
		}
	}
}

func TestAFindingLostInARunWithNoFileIsNotFixed(t *testing.T) {
	w := sample.Story()
	delete(w.Runs, "RR-4")
	h, _ := auditOf(t, w, audit.Options{})
	if f := finding(h, "patched"); !f.Untraced() || f.Open() || f.Last().Class == rules.Fixed {
		t.Errorf("patched is %s, untraced %t", f.Last().Class, f.Untraced())
	}
	if !h.Reviews()[3].Partial() {
		t.Error("the evidence on file says that RR-4 missed a check")
	}
	for _, tally := range h.Tallies() {
		if slices.Contains([]string{"fixed-verified", "ledger-agrees", "counts-match"}, tally.ID) && (tally.Unproven != 1 || tally.Proved != 5) {
			t.Errorf("%+v", tally)
		}
	}
}

func TestNextPickSaysWhatWasNotMeasured(t *testing.T) {
	w := sample.Story()
	w.Evidence["RR-2"].Details = nil
	h, _ := auditOf(t, w, audit.Options{})
	pressures := func(next audit.NextPick) map[string]rules.Pressure {
		all := map[string]rules.Pressure{}
		for _, c := range next.Candidates {
			all[c.ScopeID] = c.Pressure()
		}
		return all
	}

	// Only repo:web has had no run since the latest pick, so only its churn there still holds.
	next := h.NextPick(map[string]float64{"page:/": 0.5})
	want := map[string]rules.Pressure{"page:/": {Churn: 0.5}, "repo:web": {Churn: 10}, "repo:api": {OpenHigh: 1}}
	if diff := cmp.Diff(want, pressures(next)) + cmp.Diff(map[string]bool{"repo:api": true}, next.ChurnUnknown); diff != "" || len(next.OpenHighUnknown) > 0 {
		t.Error(diff, next.OpenHighUnknown)
	}

	w.Picks = nil
	h, _ = auditOf(t, w, audit.Options{})
	if diff := cmp.Diff(map[string]bool{"repo:web": true}, h.NextPick(nil).OpenHighUnknown); diff != "" {
		t.Error(diff)
	}
}
