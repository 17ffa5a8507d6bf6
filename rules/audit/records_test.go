package audit_test

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

var formatCases = []testCase{
	{name: "an unknown field in the catalog", want: "schema", says: "scopes[0].colour", files: editing("catalog.json", `"kind"`, `"colour": 1, "kind"`)},
	{name: "a log that does not parse", want: "schema", files: editing("log.json", "{", "")},
	{name: "a run id that is a path", want: "schema", files: editing("log.json", `"RR-6"`, `"../RR-6"`)},
	{name: "an invalid approval blames no run", want: "schema", files: editing("approvals/AP-1.json", `"approved"`, `"maybe"`)},
	{name: "an invalid ledger line blames no run", want: "schema", files: editing("ledger.jsonl", `"ref"`, `"commit"`)},
	{name: "invalid evidence", want: "schema", files: editing("evidence/RR-6.json", `"seen_now"`, `"seen"`)},
	{name: "a record as both JSON and YAML", want: "ids-unique", files: func(f files) { f["runs/RR-2.yaml"] = f["runs/RR-2.json"] }},
	{name: "a catalog as both JSON and YAML", want: "ids-unique", files: func(f files) { f["catalog.yml"] = f["catalog.json"] }},
	{
		name: "ids that differ by case", want: "ids-unique",
		files: func(f files) {
			f["picks/other.json"] = bytes.Replace(f["picks/SP-2.json"], []byte("SP-2"), []byte("sp-2"), 1)
		},
	},
	{
		name: "a scope listed twice", want: "ids-unique approval-current:warn", says: "repeats scopes[1].scope_id",
		records: func(w *story) { w.SetCatalog(sample.Catalog(append(w.Catalog.Scopes, w.Catalog.Scopes[1])...)) },
	},
	{name: "an exact repeat in the ledger is ignored", files: func(f files) { f["ledger/again.jsonl"] = f["ledger.jsonl"] }},
}

var logCases = []testCase{
	{
		name: "an entry before the last", want: "log-in-order",
		records: func(w *story) {
			w.Run("repo:web", sample.Report{Manual: true}).ReviewedAt = rules.At(w.Now.Add(-time.Hour))
			w.SyncLog()
		},
	},
	{name: "a log older than its last entry", want: "log-in-order", records: func(w *story) { w.Log.AsOf = rules.At(w.Now.Add(-time.Second)) }},
	{
		name: "a retired scope", want: "scope-known:warn approval-current:warn",
		records: func(w *story) { w.SetCatalog(sample.Catalog(w.Catalog.Scopes[:2]...)) },
	},
	{name: "fewer open findings", want: "coverage-recomputes", records: func(w *story) { w.Log.OpenFindings-- }},
	{name: "an overdue scope hidden", want: "coverage-recomputes", says: `["repo:web"]`, records: func(w *story) { w.Log.Coverage.Overdue = nil }},
	{
		name: "the catalog edited with no pin saved", records: func(w *story) { w.Catalog.Version = "2" },
		want: "approval-current:warn coverage-recomputes:unproven checks-accounted:unproven ranks-recompute:unproven counts-recompute:unproven",
	},
	{name: "runs with no log", want: "log-present", says: "has 6 runs", files: removing("log.json")},
	{name: "no run file", want: "run-file-present:unproven", files: removing("runs/RR-6.json")},
	{
		name: "no run file in the middle", files: removing("runs/RR-5.json", "evidence/RR-5.json"),
		want: "run-file-present:unproven nothing-dropped:unproven counts-recompute:unproven",
	},
	{
		name: "a run that is not logged", want: "run-logged:warn",
		files: func(f files) {
			f["runs/RR-7.json"] = bytes.Replace(f["runs/RR-6.json"], []byte("RR-6"), []byte("RR-7"), 1)
		},
	},
	{
		name: "an entry edited under a pick", want: "log-pin-holds",
		records: func(w *story) { w.Runs["RR-2"].TargetVersion, w.Log.Entries[1].TargetVersion = "v2", "v2" },
	},
	{name: "a pin past the end of the log", want: "log-pin-holds", records: func(w *story) { w.CoverageReviews[0].Log.Version = 50 }},
}

var runCases = []testCase{
	{name: "a count that is not the run's", want: "counts-match", records: func(w *story) { w.Log.Entries[5].Counts.Fixed++ }},
	{name: "a version that is not the run's", want: "counts-match", records: func(w *story) { w.Log.Entries[5].TargetVersion = "v2" }},
	{name: "a run file under another's name", want: "counts-match", records: func(w *story) { w.Runs["RR-6"].ID = "RR-60" }},
	{name: "the same instant spelled otherwise", files: editing("runs/RR-6.json", "06:06:00Z", "08:06+02:00")},
	{name: "a wrong carried", want: "carried-recomputes", records: func(w *story) { w.Runs["RR-6"].Carried++ }},
	{
		name: "a finding listed twice", want: "one-class-each",
		records: func(w *story) {
			diff := &w.Runs["RR-6"].Diff
			diff.StillOpen = append(diff.StillOpen, diff.StillOpen[0])
			w.SyncLog()
		},
	},
	{
		name: "the wrong run before", want: "previous-run-matches",
		records: func(w *story) {
			w.Runs["RR-6"].PreviousRunRef, w.Evidence["RR-6"].PreviousRun = new("RR-4"), new("RR-4")
		},
	},
	{
		name: "a later run that calls itself the first", want: "previous-run-matches nothing-dropped",
		records: func(w *story) {
			w.Runs["RR-6"].FirstRun, w.Runs["RR-6"].PreviousRunRef, w.Evidence["RR-6"].PreviousRun = true, nil, nil
			w.Forge("RR-6")
		},
	},
	{
		name: "a log that begins in the middle", want: "previous-run-matches:unproven nothing-dropped:unproven",
		records: func(w *story) {
			w.Runs["RR-2"].FirstRun, w.Runs["RR-2"].PreviousRunRef = false, new("RR-0")
			w.Evidence["RR-2"].PreviousRun, w.Evidence["RR-2"].PreviousOpen = new("RR-0"), []rules.OpenFinding{{Fingerprint: "elsewhere", Check: "lint"}}
			w.Forge("RR-2")
		},
	},
	{
		name: "a check of no scope, both run and not run", want: "checks-accounted", says: "a second time",
		records: func(w *story) {
			r, e := w.Runs["RR-6"], w.Evidence["RR-6"]
			r.ChecksRun, e.ChecksRun = append(r.ChecksRun, rules.CheckRun{Check: "old", Result: rules.Pass, OutputSHA256: rules.Digest("")}), append(e.ChecksRun, "old")
			r.ChecksNotRun = []rules.CheckNotRun{{Check: "old", Reason: "Gone."}}
			e.ChecksNotRun = r.ChecksNotRun
		},
	},
	{
		name: "a missed check left out", want: "checks-accounted",
		records: func(w *story) { w.Runs["RR-4"].ChecksNotRun, w.Evidence["RR-4"].ChecksNotRun = nil, nil },
	},
}

var approvalCases = []testCase{
	{name: "an approval that is not on file", want: "approval-covers", records: func(w *story) { w.Runs["RR-2"].ApprovalRef = "approval AP-10" }},
	{
		name: "a run after the expiry", want: "approval-covers approval-current:warn", says: "(approval_expired, new_approval_needed)",
		records: func(w *story) { w.Approvals[0].Expires = w.Runs["RR-3"].ReviewedAt },
	},
	{
		name: "a scope that is not approved", want: "approval-covers within-approval ranks-recompute",
		records: func(w *story) { w.Approvals[0].Scopes = w.Approvals[0].Scopes[:2] },
	},
	{
		name: "a run that ignores a later decline", want: "approval-covers:warn",
		records: func(w *story) {
			decline := w.Approve(100)
			decline.Decision, decline.DecidedAt = rules.Declined, w.Runs["RR-4"].ReviewedAt
		},
	},
	{
		name: "a run that names that decline too", want: "approval-covers",
		records: func(w *story) {
			decline := w.Approve(100)
			decline.Decision, decline.DecidedAt = rules.Declined, w.Runs["RR-4"].ReviewedAt
			w.Runs["RR-4"].ApprovalRef += " and AP-2"
		},
	},
	{
		name: "a bare entry long after the expiry", files: removing("runs/RR-7.json"),
		want: "approval-covers:warn approval-current:warn run-file-present:unproven",
		records: func(w *story) {
			w.Wait(300)
			w.Run("repo:api", sample.Report{})
		},
	},
	{name: "14 days left", records: func(w *story) { w.Approve(14) }},
	{name: "13 days left", want: "approval-current:warn", records: func(w *story) { w.Approve(13) }},
	{name: "a schedule changed since", want: "approval-current:warn", says: "earlier schedule", records: func(w *story) { w.Schedule.ScopesPerWindow++ }},
	{name: "an activated schedule", want: "schedule-is-proposal schema approval-current:warn", records: func(w *story) { w.Schedule.Activation = "active" }},
	{name: "a schedule that needs nobody", want: "schedule-is-proposal schema approval-current:warn", records: func(w *story) { w.Schedule.ApprovalNeeded = false }},
}

var pickCases = []testCase{
	{name: "a wrong score", want: "ranks-recompute", says: "candidates[1].score", records: func(w *story) { *w.Picks[1].Candidates[1].Score += 0.001 }},
	{name: "no score, and not urgent", want: "ranks-recompute", records: func(w *story) { w.Picks[1].Candidates[1].Score = nil }},
	{name: "a candidate left out", want: "ranks-recompute", records: func(w *story) { w.Picks[1].Candidates = w.Picks[1].Candidates[:2] }},
	{name: "churn that would change the order", want: "ranks-recompute", records: func(w *story) { w.Picks[1].Candidates[2].Churn = 1000 }},
	{
		name: "an urgent scope may have no score",
		records: func(w *story) {
			w.Wait(40)
			w.Pick(nil)
			w.Picks[2].Candidates[0].Score = nil
		},
	},
	{name: "a pick of another store is evaluated as of its time", records: func(w *story) { w.Picks[1].Log.Store, w.Picks[1].Log.Version = "other", 9 }},
	{
		name: "more picked than a window takes", want: "within-approval ranks-recompute",
		records: func(w *story) { w.Picks[1].Picked = append(w.Picks[1].Picked, "repo:web") },
	},
	{
		name: "a pick before any approval", want: "within-approval:unproven",
		records: func(w *story) { w.Picks[0].AsOf = rules.At(sample.Start.Add(-time.Hour)) },
	},
	{name: "a scheduled run out of turn", want: "run-was-picked:warn", records: func(w *story) { w.Run("repo:web", sample.Report{}) }},
	{
		name: "one scope replaces one that logged nothing",
		records: func(w *story) {
			w.Run(w.Pick(nil)[0], sample.Report{})
			w.Run("repo:api", sample.Report{})
		},
	},
}

var reviewCases = []testCase{
	{name: "self-approval", want: "never-self-approved schema", records: func(w *story) { w.SelfReviews[0].SelfApproval = true }},
	{name: "handed to nobody", want: "never-self-approved", records: func(w *story) { w.SelfReviews[0].HandedTo = " " }},
	{name: "a failure with no finding", want: "own-findings-recorded", records: func(w *story) { w.SelfReviews[0].OwnFindings = nil }},
	{name: "a touched scope left out", want: "scopes-recompute:warn", records: func(w *story) { w.SelfReviews[0].ChangedPaths[1] = "web/app.js" }},
	{name: "a recurrence hidden", want: "counts-recompute", says: "regressed", records: func(w *story) { w.CoverageReviews[0].Recurring = nil }},
	{name: "a quiet check hidden", want: "counts-recompute", records: func(w *story) { w.CoverageReviews[0].NeverFailing = nil }},
	{
		name: "a run later on a review's last day is not in it",
		records: func(w *story) {
			w.ReviewCoverage(30)
			w.Run("page:/", sample.Report{Manual: true, Seen: []sample.Finding{{Check: "contrast", Fingerprint: "faint"}}})
		},
	},
}

var sinceCases = []testCase{
	{name: "records added", since: true, records: func(w *story) { w.Fix("kept"); w.Run("repo:web", sample.Report{Manual: true}) }},
	{
		name: "records saved in another way", since: true,
		files: func(f files) {
			f["runs/RR-2.yaml"], f["ledger/moved.jsonl"] = f["runs/RR-2.json"], f["ledger.jsonl"]
			removing("runs/RR-2.json", "ledger.jsonl")(f)
		},
	},
	{name: "a run edited since", since: true, want: "append-only", records: func(w *story) { w.Runs["RR-2"].ReviewedBy = "another" }},
	{name: "evidence edited since", since: true, want: "append-only", files: editing("evidence/RR-1.json", `"P1"`, `"P3"`)},
	{name: "an approval extended since", since: true, want: "append-only", files: editing("approvals/AP-1.json", `"expires": "2026`, `"expires": "2036`)},
	{name: "a pick removed since", since: true, want: "append-only", says: "removed", records: func(w *story) { w.Picks = w.Picks[1:] }},
	{
		name: "the last run removed since, all else updated", since: true, want: "append-only", says: "entries[5]",
		records: func(w *story) { w.Log.Entries = w.Log.Entries[:5]; w.SyncLog() }, files: removing("runs/RR-6.json", "evidence/RR-6.json"),
	},
	{
		name: "a ledger line removed since", since: true, want: "append-only ledger-agrees",
		records: func(w *story) {
			w.Ledger = slices.DeleteFunc(w.Ledger, func(l *rules.Line) bool { return strings.HasPrefix(l.ID, "DC-") })
		},
	},
}
