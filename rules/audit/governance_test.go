package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func judged(then func(w *story)) func(*story) { return func(w *story) { then(w.WithGovernance()) } }

func last[T rules.Record](w *story) T {
	all := sample.RecordsOf[T](w)
	return all[len(all)-1]
}

// forged edits the last record of a kind, and gives it the id that follows.
func forged[T rules.Record](edit func(T)) func(*story) {
	return judged(func(w *story) {
		record := last[T](w)
		edit(record)
		record.Head().ID = record.WantID()
	})
}

// redrawn forges a draw that no judgement names.
func redrawn(edit func(*rules.Draw)) func(*story) {
	return func(w *story) {
		d := w.Draw(10, 30)
		edit(d)
		d.ID = d.WantID()
	}
}

var governanceCases = []testCase{
	{name: "an edited sign-off", want: "act-id-holds", records: judged(func(w *story) { last[*rules.Signoff](w).Files["web/more.js"] = rules.Digest(1) })},
	{name: "an incident with its level lowered", want: "act-id-holds", records: judged(func(w *story) { last[*rules.Incident](w).Level = rules.S3 })},
	{name: "a worker's sign-off", want: "schema", records: forged(func(s *rules.Signoff) { s.Role = rules.Worker })},
	{name: "a mistyped key", want: "schema", says: ".pub", records: judged(func(w *story) { w.Register.Reviewers[0].Keys[0] = "ssh-ed25519 AAAA" })},
	{name: "a risk glob left open", want: "schema", records: judged(func(w *story) { w.Config.Risk[0].Files = "api/{a,b" })},

	{name: "a profile lowered", want: "change-recomputes", says: "high", records: forged(func(p *rules.ChangeSubmission) { p.Risk.Profile = rules.MicroRisk })},
	{name: "a file left out of a snapshot", want: "change-recomputes", records: forged(func(p *rules.ChangeSubmission) { p.Files = p.Files[1:] })},
	{name: "a review of no snapshot", want: "change-recomputes", records: forged(func(r *rules.ChangeReview) { r.Snapshot = rules.Digest(1) })},
	{name: "a review of no change", want: "change-recomputes", records: forged(func(r *rules.ChangeReview) { r.Change = "CH-0" })},
	{name: "a review by the author", want: "change-recomputes change-step-counts:warn", records: forged(func(r *rules.ChangeReview) { r.By = "Author@example.org" })},
	{name: "a worker's redesign", want: "change-recomputes change-step-counts:warn", records: forged(func(d *rules.ChangeDecision) { d.Role = rules.Worker })},
	{name: "an approval after a change was sent back twice", want: "change-step-counts:warn", says: "circuit_breaker", records: forged(func(d *rules.ChangeDecision) { d.Route = "deferred" })},

	{name: "sign-offs with no history", want: "signoff-proven:unproven", shallow: true, records: judged(func(*story) {})},
	{name: "a waiver past a new limit", want: "waiver-holds:warn", says: "waiver_too_long", records: judged(func(w *story) { w.Config.Waivers.MaxDays = 29 })},
	{name: "a waiver of a never rule", want: "waiver-holds:warn", says: "not_waivable", records: judged(func(w *story) { w.Config.Waivers.Never = []string{"L*"} })},

	{name: "a draw that spares a fix", want: "draw-recomputes", records: redrawn(func(d *rules.Draw) { d.Strata[0].Drawn = nil })},
	{name: "a draw from other days", want: "draw-recomputes", says: "no such verification", records: redrawn(func(d *rules.Draw) { d.Days = 1 })},
	{name: "a draw doubled for nothing", want: "draw-recomputes", records: redrawn(func(d *rules.Draw) { d.Strata[0].DoubledBy = []string{"SJ-0"} })},
	{name: "a draw that spares a worker", want: "draw-recomputes:warn", records: redrawn(func(d *rules.Draw) { d.Strata = nil })},
	{name: "a judgement by the fixer", want: "judgement-holds", records: forged(func(a *rules.SampleJudgement) { a.By = "Fix Worker" })},
	{name: "a judgement of another draw", want: "judgement-holds", records: forged(func(a *rules.SampleJudgement) { a.Draw = "SD-0" })},
	{name: "a judgement of another worker", want: "judgement-holds", records: forged(func(a *rules.SampleJudgement) { a.Verifier = "someone" })},
	{name: "a minor defect that invalidates", want: "judgement-holds", records: forged(func(a *rules.SampleJudgement) { a.Defect = rules.Minor })},
	{name: "a judgement removed after its run", want: "ledger-agrees nothing-dropped", records: judged(func(w *story) {
		w.Records = slices.DeleteFunc(w.Records, func(a rules.Record) bool { return a.Folder() == "sample-judgements" })
	})},
	{name: "a judgement that a run did not have", want: "defect-reopens:warn", records: func(w *story) {
		a := w.Judge(sample.Reviewer, line(w, rules.Verification, "patched").ID, rules.Major, "")
		a.At = rules.At(w.Now.AddDate(0, 0, -1))
		a.ID = a.WantID()
	}},
	{name: "an overturned verification used again", want: "defect-reopens:warn ledger-agrees", records: judged(func(w *story) {
		claim := rules.VerificationClaim{Fingerprint: "patched", VerificationRef: line(w, rules.Verification, "patched").ID, VerifiedBy: rules.ByDifferentWorker}
		w.Evidence["RR-7"].Verifications = append(w.Evidence["RR-7"].Verifications, claim)
		w.Forge("RR-7")
	})},
	{name: "a suspended worker's verification", want: "verifier-trusted:warn", records: func(w *story) {
		for i := range 10 {
			w.Verify(w.Fix(fmt.Sprint("other ", i)), rules.Worker)
		}
		for _, id := range w.Draw(10, 0).Strata[0].Drawn {
			w.Judge(sample.Reviewer, id, rules.Major, "")
		}
		w.Verify(w.Fix("one more"), rules.Worker)
	}},
	{
		name: "a worker ends its own suspension", want: "resume-holds", says: "cannot end their own suspension",
		records: forged(func(r *rules.Resume) { r.By = strings.ToUpper(r.Verifier) }),
	},
	{name: "the same, with no draw or judgement on file", want: "resume-holds", records: func(w *story) {
		sample.Add(w, &rules.Resume{Act: w.Header(sample.Reviewer), Verifier: sample.Reviewer})
	}},

	{name: "an S1 closed with nothing said", want: "closure-holds", records: forged(func(p *rules.Postmortem) { p.NoGuard = "" })},
	{name: "a closure of no incident", want: "closure-holds no-open-s1:warn", records: forged(func(p *rules.Postmortem) { p.Incident = "IN-0" })},
	{name: "a guard that is gone", want: "closure-holds:warn", records: forged(func(p *rules.Postmortem) { p.Guard, p.NoGuard = "SEC-9", "" })},
	{name: "a proof that leaves out an incident", want: "gaps-recompute:warn", records: judged(func(w *story) { w.WithProofs().Run("repo:web", sample.Report{Manual: true}) })},
}

func TestTheJudgedStoryIsValidAndEveryRuleChecksIt(t *testing.T) {
	w := sample.Story().WithGovernance()
	h, problems := auditOf(t, w, audit.Options{Provenance: w.Provenance()})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	for _, tally := range h.Tallies() {
		if tally.Proved == 0 && tally.ID != "append-only" {
			t.Errorf("%s proved nothing", tally.ID)
		}
	}
	api, web := h.Scope("repo:api"), h.Scope("repo:web")
	if h.SignoffState(api) != rules.Reviewed || h.SignoffResults(web.ID)[0].Flaw != rules.Overturned || h.Quarantined(web) {
		t.Error(h.SignoffResults(api.ID), h.SignoffResults(web.ID))
	}
	if patched := api.Findings()[slices.IndexFunc(api.Findings(), func(f *audit.Finding) bool { return f.Fingerprint == "patched" })]; patched.Last().Class != rules.GoneUnverified {
		t.Errorf("the overturned fix is %s", patched.Last().Class)
	}
	if gaps := h.CurrentProof().Gaps; len(gaps) != 1 || gaps[0].Kind != rules.IncidentUnguarded {
		t.Errorf("the gaps are %v", gaps)
	}

	// Just after the incident it is open, and its closure is still audited.
	h, problems = auditOf(t, w, audit.Options{Provenance: w.Provenance(), AsOf: last[*rules.Incident](w).At.UTC()})
	if !h.Quarantined(h.Scope("repo:web")) || audit.Passes(problems, true) || problems[0].StopsBuild(true) {
		t.Error(problems)
	}
}

func TestAStandardOrACaughtMutantIsAGuard(t *testing.T) {
	w := sample.Story().WithProofs()
	for _, guard := range []string{"SEC-1", "plain", "search/plain"} {
		incident := sample.Add(w, &rules.Incident{Act: w.Header("monitor"), ScopeID: "repo:api", Level: rules.S1, Note: "It broke."})
		sample.Add(w, &rules.Postmortem{Act: w.Header(sample.Reviewer), Incident: incident.ID, Cause: "No test.", Guard: guard})
	}
	if h, problems := auditOf(t, w, audit.Options{AsOf: w.Now}); len(problems) > 0 || len(h.Incidents()) != 3 {
		t.Error(problems)
	}
}
