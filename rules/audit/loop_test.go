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

var loopDamage = []damage{
	{name: "a pin that is no digest", want: "scope-pinned schema", records: func(w *story) { w.Runs["RR-2"].Catalog.SHA256 = "latest" }},
	{name: "a blank version", want: "version-recorded", records: func(w *story) { w.Runs["RR-6"].TargetVersion = " "; w.Mend() }},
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
	unfit("checks-listed", "RR-6", func(r *rules.Run) { r.ChecksRun = nil }),
	unfit("checks-listed", "RR-5", func(r *rules.Run) { r.ChecksRun[1].OutputSHA256 = "" }),
	unfit("not-run-listed-apart", "RR-6", func(r *rules.Run) { r.ChecksRun[0].Result = "skipped" }),
	unfit("not-run-explained", "RR-4", func(r *rules.Run) { r.ChecksNotRun[0].Reason = "" }),
	unfit("new-recorded", "RR-4", func(r *rules.Run) { r.Diff.New[0].FindingRef = "" }),
	unfit("fixed-verified", "RR-4", func(r *rules.Run) { r.Diff.Fixed[1].VerificationRef = "" }),
	unfit("verifier-not-fixer", "RR-4", func(r *rules.Run) { r.Diff.Fixed[0].VerifiedBy = "same_worker" }),
	unfit("unverified-gets-verification", "RR-4", func(r *rules.Run) { r.Diff.GoneUnverified[0].FixRef = "" }),
	unfit("unexplained-gets-reproduce", "RR-4", func(r *rules.Run) { r.Diff.GoneUnexplained[0].ProposedVerb = "" }),
	unfit("not-checked-stays-open", "RR-4", func(r *rules.Run) { r.Diff.NotChecked[0].Check = "" }),
	unfit("reopened-names-closure", "RR-5", func(r *rules.Run) { r.Diff.Reopened[0].ClosedRef = "" }),
}

// unfit is damage that breaks a run's schema and exactly one loop check.
func unfit(rule, id string, harm func(*rules.Run)) damage {
	return damage{name: rule + " in " + id, want: rule + " schema", records: func(w *story) { harm(w.Runs[id]) }}
}

func TestLoopChecksSeeWhatTheSchemaRefused(t *testing.T) {
	for want, edit := range map[string][2]string{
		"not-run-listed-apart schema": {`"result": "fail",`, `"result": "fail", "also": {"state": ["unknown"]},`},
		"schema verifier-not-fixer":   {`"verified_by": "person"`, `"verified_by": "person", "verified_by": "self"`},
		"not-run-explained schema":    {`"checks_not_run"`, `"checks_left_out"`},
		"schema":                      {`"result": "fail",`, `"result": "fail", "unknown": "a name is no value",`},
	} {
		damaged := files(sample.Story().Files())
		damaged.edit("runs/RR-4.json", edit[0], edit[1])
		file, locate, err := workspace.ReadRun(filepath.Join(testenv.Dir(t, damaged), "runs", "RR-4.json"))
		if err != nil {
			t.Fatal(err)
		}
		if got := verdicts(audit.RunFile(file, locate, audit.Options{})); got != want {
			t.Errorf("%s: got %q, want %q", edit[1], got, want)
		}
	}
}
