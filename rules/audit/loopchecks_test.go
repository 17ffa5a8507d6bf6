package audit_test

import (
	"path/filepath"
	"testing"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var loopCases = []testCase{
	{name: "a pin that is not a digest", want: "scope-pinned schema", records: func(w *story) { w.Runs["RR-2"].Catalog.SHA256 = "latest" }},
	{name: "a blank version", want: "version-recorded", records: func(w *story) { w.Runs["RR-6"].TargetVersion = " "; w.SyncLog() }},
	{name: "a scheduled run with no approval", want: "schedule-approved approval-covers", records: func(w *story) { w.Runs["RR-2"].ApprovalRef = "" }},
	{name: "a manual run that nobody asked for", want: "manual-requested", records: func(w *story) { w.Runs["RR-6"].RequestedBy = "" }},
	{
		name: "a later run with none before", want: "previous-run-named previous-run-matches",
		records: func(w *story) { w.Runs["RR-6"].PreviousRunRef = nil },
	},
	{
		name: "a first run that carries", want: "first-run-only-new carried-recomputes",
		records: func(w *story) { w.Runs["RR-2"].Carried = 1 },
	},
	breaksSchema("checks-listed", "RR-6", func(r *rules.Run) { r.ChecksRun = nil }),
	breaksSchema("checks-listed", "RR-5", func(r *rules.Run) { r.ChecksRun[1].OutputSHA256 = "" }),
	breaksSchema("not-run-listed-apart", "RR-6", func(r *rules.Run) { r.ChecksRun[0].Result = "skipped" }),
	breaksSchema("not-run-explained", "RR-4", func(r *rules.Run) { r.ChecksNotRun[0].Reason = "" }),
	breaksSchema("new-recorded", "RR-4", func(r *rules.Run) { r.Diff.New[0].FindingRef = "" }),
	breaksSchema("fixed-verified", "RR-4", func(r *rules.Run) { r.Diff.Fixed[1].VerificationRef = "" }),
	breaksSchema("verifier-not-fixer", "RR-4", func(r *rules.Run) { r.Diff.Fixed[0].VerifiedBy = "same_worker" }),
	breaksSchema("unverified-gets-verification", "RR-4", func(r *rules.Run) { r.Diff.GoneUnverified[0].FixRef = "" }),
	breaksSchema("unexplained-gets-reproduce", "RR-4", func(r *rules.Run) { r.Diff.GoneUnexplained[0].ProposedVerb = "" }),
	breaksSchema("not-checked-stays-open", "RR-4", func(r *rules.Run) { r.Diff.NotChecked[0].Check = "" }),
	breaksSchema("reopened-names-closure", "RR-5", func(r *rules.Run) { r.Diff.Reopened[0].ClosedRef = "" }),
}

// breaksSchema is a case that breaks a run's schema and exactly one loop check.
func breaksSchema(rule, id string, edit func(*rules.Run)) testCase {
	return testCase{name: rule + " in " + id, want: rule + " schema", records: func(w *story) { edit(w.Runs[id]) }}
}

func TestLoopChecksSeeWhatTheSchemaRefused(t *testing.T) {
	for want, edit := range map[string][2]string{
		"not-run-listed-apart schema": {`"result": "fail",`, `"result": "fail", "also": {"state": ["unknown"]},`},
		"schema verifier-not-fixer":   {`"verified_by": "person"`, `"verified_by": "person", "verified_by": "self"`},
		"not-run-explained schema":    {`"checks_not_run"`, `"checks_left_out"`},
		"schema":                      {`"result": "fail",`, `"result": "fail", "unknown": "a name is no value",`},
	} {
		edited := files(sample.Story().Files())
		edited.edit("runs/RR-4.json", edit[0], edit[1])
		file, locate, err := workspace.ReadRun(filepath.Join(testenv.Dir(t, edited), "runs", "RR-4.json"))
		if err != nil {
			t.Fatal(err)
		}
		if got := verdicts(audit.RunFile(file, locate, audit.Options{})); got != want {
			t.Errorf("%s: got %q, want %q", edit[1], got, want)
		}
	}
}
