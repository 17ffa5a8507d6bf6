package audit_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func proven(edit func(w *story)) func(*story) { return func(w *story) { edit(w.WithProofs()) } }

func inRow(edit func(row *rules.Standard)) func(*story) {
	return proven(func(w *story) { edit(&w.Standards.Rules[0]) })
}

func citing(url string) func(*story) { return inRow(func(r *rules.Standard) { r.Source.URL = url }) }

func trying(fixture string) func(*story) {
	return inRow(func(r *rules.Standard) { r.Cases[1].Fixture = fixture })
}

func badFixture(text string) func(*story) {
	return proven(func(w *story) { w.Fixtures["fixtures/bad.go"] = text })
}

var standardsCases = []testCase{
	{name: "fixtures with no catalog", want: "missing-catalog", records: proven(func(w *story) { w.Standards = nil })},
	{name: "an empty catalog", want: "missing-catalog", records: proven(func(w *story) { w.Standards = new(rules.Standards) })},
	{name: "a control with no row", want: "missing-rule-case", records: proven(func(w *story) { w.Standards.Controls = []string{"SEC-1", "SEC-2"} })},
	{name: "a control listed twice", want: "duplicate-rule", records: proven(func(w *story) { w.Standards.Controls = []string{"SEC-1", "SEC-1"} })},
	{name: "a row given twice", want: "duplicate-rule fixture-reused", records: proven(func(w *story) { w.Standards.Rules = slices.Repeat(w.Standards.Rules, 2) })},
	{name: "no source", want: "missing-source", records: inRow(func(r *rules.Standard) { r.Source = nil })},
	{name: "a nameless source", want: "missing-source", records: inRow(func(r *rules.Standard) { r.Source.Name = " " })},
	{name: "no version", want: "missing-version", records: inRow(func(r *rules.Standard) { r.Source.Version = "" })},
	{name: "no url", want: "missing-source-url", records: citing("")},
	{name: "no date", want: "missing-source-date", records: inRow(func(r *rules.Standard) { r.Source.Date = "" })},
	{name: "an impossible date", want: "missing-source-date", records: inRow(func(r *rules.Standard) { r.Source.Date = "2025-02-30" })},
	{name: "a withdrawn source", want: "withdrawn-source", records: inRow(func(r *rules.Standard) { r.Source.Status = "withdrawn" })},
	{name: "a source with no status", want: "withdrawn-source", records: inRow(func(r *rules.Standard) { r.Source.Status = "" })},
	{name: "plain HTTP", want: "source-url-not-allowlisted", records: citing("http://standards.example/1")},
	{name: "a host below a listed one", want: "source-url-not-allowlisted", records: citing("https://www.standards.example/1")},
	{name: "a host that starts as a listed one", want: "source-url-not-allowlisted", records: citing("https://standards.example.org/1")},
	{name: "a listed host as the user", want: "source-url-not-allowlisted", records: citing("https://standards.example@example.org/1")},
	{name: "no rota.yaml to list hosts", want: "source-url-not-allowlisted", records: proven(func(w *story) { w.Config = nil })},
	{name: "no positive case", want: "missing-positive-case", records: inRow(func(r *rules.Standard) { r.Cases = r.Cases[1:] })},
	{name: "no negative case", want: "missing-negative-case", records: inRow(func(r *rules.Standard) { r.Cases = r.Cases[:1] })},
	{name: "a third kind of case", want: "bad-case-kind missing-negative-case", records: inRow(func(r *rules.Standard) { r.Cases[1].Kind = "neutral" })},
	{name: "a negative case that passes", want: "verdict-mismatch", records: inRow(func(r *rules.Standard) { r.Cases[1].Expect = rules.Pass })},
	{name: "no assertion", want: "missing-assert", records: inRow(func(r *rules.Standard) { r.Cases[0].Assert = "" })},
	{name: "no fixture named", want: "missing-fixture", records: trying("")},
	{name: "an absent fixture", want: "missing-fixture", records: trying("fixtures/absent.go")},
	{name: "a folder for a fixture", want: "missing-fixture", records: trying("fixtures")},
	{name: "a fixture outside standards", want: "missing-fixture", records: trying("../features.json")},
	{name: "an empty fixture", want: "missing-fixture", records: badFixture("")},
	{name: "a fixture of no rule", want: "fixture-not-bound-to-rule", records: badFixture("shell(text)\n")},
	{name: "a fixture of a longer id", want: "fixture-not-bound-to-rule", records: badFixture("// SEC-10\n")},
	{name: "one fixture spelled twice", want: "fixture-reused", records: trying(`./fixtures\ok.go`)},
	{name: "a copy saved on Windows", want: "fixture-not-distinct", records: badFixture("\ufeff// SEC-1\r\nrun(argv)\r\n")},
	{name: "a misspelt key of a standard", want: "schema", records: proven(func(*story) {}), files: editing("standards/cases.json", `"finding"`, `"findings"`)},
	{name: "words in capitals", records: inRow(func(r *rules.Standard) {
		r.Source.Status, r.Source.URL, r.Cases[0].Kind, r.Cases[0].Expect = "Current", "https://Standards.example/1", "Positive", "PASS"
	})},
}

// reproving edits the last proof, and gives it the id that then fits.
func reproving(edit func(p *rules.Proof)) func(*story) {
	return proven(func(w *story) {
		edit(w.Proofs[1])
		w.Proofs[1].ID = w.Proofs[1].WantID()
	})
}

func thenProving(ms float64, loosen string, edit func(search *rules.Feature)) func(*story) {
	return proven(func(w *story) {
		edit(&w.Features.Features[0])
		w.Prove(sample.ProofOutcome{Numbers: map[string]float64{"query_ms": ms}, Loosen: loosen})
	})
}

func bounded(b rules.Baseline) func(*rules.Feature) {
	return func(f *rules.Feature) { f.Baselines = map[string]rules.Baseline{"query_ms": b} }
}

var proofCases = []testCase{
	{name: "a feature given twice", want: "ids-unique", records: proven(func(w *story) { w.Features.Features[1].ID = "search" })},
	{name: "a mutant given twice", want: "ids-unique", records: proven(func(w *story) { w.Features.Features[0].Mutants[1].ID = "plain" })},
	{name: "a source that is not a glob", want: "feature-provable", records: proven(func(w *story) { w.Features.Features[0].Sources = []string{"api/{a"} })},
	{name: "a baseline with no bound", want: "feature-provable", records: proven(func(w *story) { bounded(rules.Baseline{})(&w.Features.Features[0]) })},
	{name: "an edited proof", want: "proof-holds", records: proven(func(w *story) { w.Proofs[1].By = "someone else" })},
	{name: "a lost proof", want: "proof-holds", says: "no earlier proof", records: proven(func(w *story) { w.Proofs = w.Proofs[1:] })},
	{name: "a worker loosens", want: "proof-holds", records: reproving(func(p *rules.Proof) { p.Loosened = "why not" })},
	{name: "a survivor called caught", want: "verdicts-recompute", records: reproving(func(p *rules.Proof) { p.Features[0].Mutants[1].Attempt.Ending = rules.Clean })},
	{name: "a skip called a pass", want: "verdicts-recompute", records: reproving(func(p *rules.Proof) { p.Features[2].Verdict = rules.Passed })},
	{name: "a feature's gap dropped", want: "gaps-recompute", records: reproving(func(p *rules.Proof) { p.Gaps = p.Gaps[1:] })},
	{name: "a finding's gap dropped", want: "gaps-recompute", records: reproving(func(p *rules.Proof) { p.Gaps = p.Gaps[:1] })},
	{name: "a proof of another log", want: "gaps-recompute:unproven", records: reproving(func(p *rules.Proof) { p.Log.Version += 5 })},
	{name: "more gaps", want: "gaps-only-fall", says: "from 2", records: thenProving(640, "", func(f *rules.Feature) { f.Mutants = nil })},
	{name: "more gaps, loosened", records: thenProving(640, "The mutants are being rewritten.", func(f *rules.Feature) { f.Mutants = nil })},
	{name: "a missed baseline", want: "baselines-only-tighten", records: thenProving(991, "", func(*rules.Feature) {})},
	{name: "a higher maximum", want: "baselines-only-tighten", records: thenProving(640, "", bounded(rules.Baseline{Max: new(901.0)}))},
	{name: "a dropped baseline", want: "baselines-only-tighten", says: "removed", records: thenProving(640, "", func(f *rules.Feature) { f.Baselines = nil })},
	{name: "a lower maximum", records: thenProving(640, "", bounded(rules.Baseline{Max: new(640.0)}))},
	{name: "a weaker proof from another branch", want: "gaps-only-fall:warn", records: proven(func(w *story) {
		w.Wait(1)
		p := w.Prove(sample.ProofOutcome{Attempts: map[string][]rules.Attempt{"subtle": {{Ending: rules.Clean}}}})
		p.Previous, p.Number = w.Proofs[0].ID, 2
		p.ID = p.WantID()
	})},
}

func TestOnlyAWorkspaceWithProofsTalliesTheirRules(t *testing.T) {
	history, problems := auditOf(t, sample.Story().WithProofs(), audit.Options{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	plain, _ := auditOf(t, sample.Story(), audit.Options{})
	added := history.Tallies()[len(plain.Tallies()):]
	if len(added) != 24 || added[0].ID != "missing-catalog" {
		t.Errorf("proving adds %v", added)
	}
	for _, tally := range added {
		if tally.Proved == 0 {
			t.Errorf("%s proved nothing", tally.ID)
		}
	}
}

func TestALaterGapIsShownAndKeepsProofsValid(t *testing.T) {
	w := sample.Story().WithProofs()
	w.Verify(w.Fix("kept"), rules.Person)
	w.Run("repo:api", sample.Report{Manual: true})
	w.Features.Features[1].Mutants = append(w.Features.Features[1].Mutants, rules.Mutant{ID: "untried", Patch: "p"})
	history, problems := auditOf(t, w, audit.Options{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	want := fmt.Sprintf("[the mutant login/untried is not caught help has no check nothing guards %s nothing guards %s]", rules.FindingID("kept"), rules.FindingID("regressed"))
	if got := fmt.Sprint(history.CurrentProof().Gaps); got != want || len(history.LastProof().Gaps) != 2 {
		t.Errorf("the gaps are %s, and were %v", got, history.LastProof().Gaps)
	}
}

func TestAGuardIsAStandardOrACaughtMutant(t *testing.T) {
	w := sample.Story().WithProofs()
	now, _ := auditOf(t, w, audit.Options{})
	for name, want := range map[string]bool{"SEC-1": true, "subtle": true, "search/subtle": true, "login/subtle": false, "search": false, "": false} {
		if now.IsGuard(name) != want {
			t.Errorf("IsGuard(%q) is %t", name, !want)
		}
	}
	then, _ := auditOf(t, w, audit.Options{AsOf: w.Now.Add(-time.Hour)})
	if then.IsGuard("subtle") || len(then.Proofs()) != 1 || then.NewestProof().Number != 2 {
		t.Error("the later proof counts before its time, or is lost to the ratchets")
	}
}
