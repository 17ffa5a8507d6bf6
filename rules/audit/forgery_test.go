package audit_test

import (
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

// forging edits the last run's evidence, and updates the run, its counts and the
// log to match, so that only a rule across records can tell.
func forging(edit func(w *story, e *rules.Evidence)) func(*story) {
	return func(w *story) {
		edit(w, w.Evidence["RR-6"])
		w.Forge("RR-6")
	}
}

func claimFixed(e *rules.Evidence, fingerprint, fix, verification string, by rules.Verifier) {
	e.Fixes = append(e.Fixes, rules.FixClaim{Fingerprint: fingerprint, FixRef: fix})
	e.Verifications = append(e.Verifications, rules.VerificationClaim{Fingerprint: fingerprint, VerificationRef: verification, VerifiedBy: by})
}

// backdated has the last run call "vanished" fixed, on ledger lines that the
// forger wrote with valid ids.
func backdated(edit func(fix, verification *rules.Line)) func(*story) {
	return forging(func(w *story, e *rules.Evidence) {
		before := rules.At(w.Now.Add(-time.Hour))
		fix := rules.Line{Type: rules.Fix, Fingerprint: "vanished", At: before, By: "fix worker", Ref: "commit abc"}
		verification := rules.Line{Type: rules.Verification, Fingerprint: "vanished", At: before, By: "another", Role: rules.Worker}
		edit(&fix, &verification)
		fixID := w.Record(fix).ID
		if verification.Fix == "" {
			verification.Fix = fixID
		}
		claimFixed(e, "vanished", fixID, w.Record(verification).ID, rules.ByDifferentWorker)
	})
}

func forget(e *rules.Evidence, fingerprint string) {
	e.PreviousOpen = slices.DeleteFunc(e.PreviousOpen, func(f rules.OpenFinding) bool { return f.Fingerprint == fingerprint })
}

func moveToLint(e *rules.Evidence) {
	e.PreviousOpen[slices.IndexFunc(e.PreviousOpen, func(f rules.OpenFinding) bool { return f.Fingerprint == "untested" })].Check = "lint"
}

func closeAs(e *rules.Evidence, fingerprint, ref string, reason rules.Reason) {
	e.ClosedBefore = append(e.ClosedBefore, rules.Closure{Fingerprint: fingerprint, ClosedRef: ref, Reason: reason})
}

var inventedFix = forging(func(_ *story, e *rules.Evidence) {
	claimFixed(e, "vanished", "FX-0123456789", "VF-0123456789", rules.ByPerson)
})

var invalidatedFix = forging(func(w *story, e *rules.Evidence) {
	claimFixed(e, "regressed", line(w, rules.Fix, "regressed").ID, line(w, rules.Verification, "regressed").ID, rules.ByPerson)
})

var ledgerCases = []testCase{
	{name: "a true fix and verification", records: backdated(func(_, _ *rules.Line) {})},
	{name: "a vanished finding moved to fixed", want: "ledger-agrees", says: "no such fix", records: inventedFix},
	{name: "the same, with the evidence deleted", want: "ledger-agrees diff-recomputes:unproven", records: inventedFix, files: removing("evidence/RR-6.json")},
	{
		name: "the same, in another store", want: "ledger-agrees:unproven",
		records: func(w *story) { inventedFix(w); w.Runs["RR-6"].Catalog.Store = "elsewhere" },
	},
	{
		name: "another finding's fix", want: "ledger-agrees", says: "no such fix",
		records: forging(func(w *story, e *rules.Evidence) {
			claimFixed(e, "vanished", line(w, rules.Fix, "patched").ID, line(w, rules.Verification, "patched").ID, rules.ByDifferentWorker)
		}),
	},
	{name: "a fix that a reopening invalidated", want: "ledger-agrees", says: "invalidated when RR-5", records: invalidatedFix},
	{
		name: "the same, with the reopening run deleted", says: "already closed", records: invalidatedFix, files: removing("runs/RR-5.json"),
		want: "ledger-agrees ledger-agrees:unproven run-file-present:unproven nothing-dropped:unproven counts-recompute:unproven",
	},
	{
		name: "a fix that a run with no file may have invalidated", says: "RR-5 may have invalidated", files: removing("runs/RR-5.json"),
		want:    "ledger-agrees:unproven run-file-present:unproven nothing-dropped:unproven counts-recompute:unproven",
		records: backdated(func(fix, v *rules.Line) { fix.At = rules.At(sample.Start.AddDate(0, 0, 10)); v.At = fix.At }),
	},
	{
		name: "a reopening of what was never fixed", want: "ledger-agrees", says: "no run found",
		records: forging(func(_ *story, e *rules.Evidence) {
			e.SeenNow["lint"] = append(e.SeenNow["lint"], "fresh")
			closeAs(e, "fresh", "fixed long ago", rules.Resolved)
		}),
	},
	{
		name: "a fix that a later one replaced", want: "ledger-used:warn", says: "is a later fix",
		records: func(w *story) {
			w.Record(rules.Line{Type: rules.Fix, Fingerprint: "vanished", At: rules.At(w.Now.Add(-time.Minute)), By: "one", Ref: "again"})
			backdated(func(_, _ *rules.Line) {})(w)
		},
	},
	{
		name: "a decision that a later one replaced", want: "ledger-used:warn", says: "has lapsed",
		records: forging(func(w *story, e *rules.Evidence) {
			old := w.Record(rules.Line{Type: rules.Decision, Fingerprint: "waived", At: rules.At(sample.Start), By: "owner", Reason: rules.WontFix, Note: "For good."})
			closeAs(e, "waived", old.ID, rules.WontFix)
		}),
	},
	{name: "the fixer verifies", want: "ledger-agrees", says: "distinct_reviewer_required", records: backdated(func(_, v *rules.Line) { v.By = "Fix Worker" })},
	{name: "another role than the row says", want: "ledger-agrees", says: "made by a person", records: backdated(func(_, v *rules.Line) { v.Role = rules.Person })},
	{name: "a verification of another fix", want: "ledger-agrees", says: "and not FX-", records: backdated(func(_, v *rules.Line) { v.Fix = "FX-other" })},
	{
		name: "verified before it was fixed", want: "ledger-agrees", says: "earlier than the fix",
		records: backdated(func(_, v *rules.Line) { v.At = rules.At(sample.Start) }),
	},
	{
		name: "verified after the run", want: "ledger-agrees", says: "after this run",
		records: backdated(func(_, v *rules.Line) { v.At = rules.At(v.At.UTC().AddDate(0, 0, 1)) }),
	},
	{
		name: "an open finding closed as resolved", want: "ledger-agrees", says: "no run found",
		records: forging(func(_ *story, e *rules.Evidence) { closeAs(e, "vanished", "fixed in RR-5", rules.Resolved) }),
	},
	{
		name: "an invented decision", want: "ledger-agrees", says: "no such decision",
		records: forging(func(_ *story, e *rules.Evidence) { closeAs(e, "vanished", "DC-0123456789", rules.WontFix) }),
	},
	{
		name: "a lapsed decision", want: "ledger-agrees", says: "lapsed",
		records: forging(func(w *story, e *rules.Evidence) {
			closeAs(e, "waived", line(w, rules.Decision, "waived").ID, rules.WontFix)
		}),
	},
	{name: "a decision's reason changed", want: "ledger-agrees", records: func(w *story) { w.Evidence["RR-4"].ClosedBefore[0].Reason = rules.Duplicate }},
	{
		name: "a renewed waiver keeps its finding closed",
		records: forging(func(w *story, e *rules.Evidence) {
			w.Record(rules.Line{Type: rules.Decision, Fingerprint: "waived", At: w.Runs["RR-5"].ReviewedAt, By: "owner", Reason: rules.FalsePositive, Note: "For good."})
			forget(e, "waived")
		}),
	},
	{name: "a ledger line edited", want: "ledger-id-holds", records: func(w *story) { line(w, rules.Decision, "waived").Note = "Reworded." }},
	{
		name: "one id for two lines", want: "ledger-id-holds ids-unique",
		files: func(f files) {
			first, _, _ := strings.Cut(string(f["ledger.jsonl"]), "\n")
			f["ledger/edited.jsonl"] = []byte(strings.Replace(first, "commit", "change", 1))
		},
	},
	{
		name: "a verified fix left unused", want: "ledger-used:warn",
		records: func(w *story) {
			fix, before := line(w, rules.Fix, "claimed"), rules.At(w.Now.Add(-time.Hour))
			w.Record(rules.Line{Type: rules.Verification, Fingerprint: "claimed", At: before, By: "another", Role: rules.Worker, Fix: fix.ID})
		},
	},
}

var evidenceCases = []testCase{
	{name: "no evidence", want: "diff-recomputes:unproven", files: removing("evidence/RR-6.json")},
	{name: "another scope's evidence", want: "diff-recomputes", records: func(w *story) { w.Evidence["RR-6"].ScopeID = "repo:web" }},
	{name: "evidence of another run before", want: "diff-recomputes", records: func(w *story) { w.Evidence["RR-6"].PreviousRun = new("RR-4") }},
	{name: "evidence of other checks", want: "diff-recomputes", records: func(w *story) { w.Evidence["RR-4"].ChecksNotRun = nil }},
	{
		name: "a reported finding left out of the run", want: "diff-recomputes", says: `is missing "unlisted"`,
		records: func(w *story) { w.Evidence["RR-6"].SeenNow["lint"] = []string{"kept", "late", "unlisted"} },
	},
	{
		name: "a row in the wrong class", want: "diff-recomputes", says: "classifies as gone_unexplained",
		records: func(w *story) { w.Evidence["RR-6"].SeenNow["lint"] = []string{"kept"} },
	},
	{
		name: "a row with no evidence for it", want: "diff-recomputes", says: "neither seen",
		records: func(w *story) { w.Evidence["RR-2"].SeenNow = nil },
	},
	{name: "the wrong follow-up", want: "diff-recomputes", records: func(w *story) { w.Runs["RR-6"].Diff.GoneUnexplained[0].ProposedVerb = "ignore" }},
	{
		name: "free text and order may differ",
		records: func(w *story) {
			diff := w.Runs["RR-5"].Diff
			diff.StillOpen[0].FindingRef, diff.Reopened[0].ClosedRef = "ticket 7", "the spring clean-up"
			slices.Reverse(diff.StillOpen)
		},
	},
	{name: "a pass with findings", want: "diff-recomputes", says: "is pass", records: func(w *story) { w.Runs["RR-6"].ChecksRun[0].Result = rules.Pass }},
	{name: "a new version recorded as the old", want: "diff-recomputes", records: func(w *story) { w.Evidence["RR-6"].CheckVersions["lint"] = "2.0" }},
	{name: "a partial report that closes", want: "diff-recomputes", records: func(w *story) { w.Evidence["RR-6"].ChecksPartial = []string{"lint"} }},
	{
		name: "a finding moved to a check that ran", want: "diff-recomputes", says: `"tests" last reported`,
		records: func(w *story) { moveToLint(w.Evidence["RR-4"]); w.Forge("RR-4") },
	},
	{
		name: "the same, known only from a row that was not checked", want: "diff-recomputes diff-recomputes:unproven", says: `"tests" last reported`,
		records: func(w *story) { moveToLint(w.Evidence["RR-5"]) }, files: removing("evidence/RR-1.json"),
	},
	{
		name: "a finding may have changed checks in a run with no file", says: `"tests" last reported`, files: removing("runs/RR-5.json"),
		want: "diff-recomputes:unproven run-file-present:unproven nothing-dropped:unproven counts-recompute:unproven",
		records: func(w *story) {
			w.Evidence["RR-6"].SeenNow["tests"] = nil
			w.Run("repo:api", sample.Report{Manual: true})
			for _, id := range []string{"RR-6", "RR-7"} {
				moveToLint(w.Evidence[id])
				w.Forge(id)
			}
		},
	},
	{
		name: "fixed in a partial run, with no evidence of its check", want: "diff-recomputes:unproven", says: "no evidence shows",
		files: removing("evidence/RR-1.json"),
	},
	{
		name: "a version may have changed in a run with no evidence", want: "diff-recomputes:unproven", says: `to "2.0"`,
		records: func(w *story) { w.Evidence["RR-6"].CheckVersions["lint"] = "2.0" }, files: removing("evidence/RR-5.json"),
	},
	{
		name: "a finding made up behind a decision that holds", want: "nothing-dropped", says: "did not leave open",
		records: forging(func(w *story, e *rules.Evidence) {
			w.Close("made-up", rules.WontFix, "Later.", 0)
			e.PreviousOpen = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: "made-up", Check: "lint"})
		}),
	},
	{name: "a finding dropped", want: "nothing-dropped", says: "RR-5 left open", records: forging(func(_ *story, e *rules.Evidence) { forget(e, "vanished") })},
	{name: "a lapsed waiver not open again", want: "nothing-dropped", says: "lapsed", records: forging(func(_ *story, e *rules.Evidence) { forget(e, "waived") })},
	{name: "an old finding called new", want: "nothing-dropped", says: "not new", records: forging(func(_ *story, e *rules.Evidence) { forget(e, "kept") })},
	{
		name: "a finding dropped, and the evidence deleted", want: "nothing-dropped diff-recomputes:unproven",
		records: forging(func(_ *story, e *rules.Evidence) { forget(e, "vanished") }), files: removing("evidence/RR-6.json"),
	},
	{
		name: "findings dropped, and the run before deleted", says: "accounts for 5 of the 6",
		want:    "nothing-dropped run-file-present:unproven counts-recompute:unproven",
		records: forging(func(_ *story, e *rules.Evidence) { forget(e, "vanished"); forget(e, "waived") }), files: removing("runs/RR-5.json"),
	},
	{
		name: "a new finding recorded as old", want: "nothing-dropped", says: "did not leave open",
		records: forging(func(_ *story, e *rules.Evidence) {
			e.PreviousOpen, e.SeenNow["lint"] = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: "fresh", Check: "lint"}), append(e.SeenNow["lint"], "fresh")
		}),
	},
	{
		name: "one fix counted twice", want: "nothing-dropped ledger-agrees", says: "only as reopened",
		records: forging(func(w *story, e *rules.Evidence) {
			e.PreviousOpen = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: "patched", Check: "lint"})
			claimFixed(e, "patched", line(w, rules.Fix, "patched").ID, line(w, rules.Verification, "patched").ID, rules.ByDifferentWorker)
		}),
	},
}
