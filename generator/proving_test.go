package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/internal/badge"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// proofsWithProblems ends with a proof in which a control survives, a baseline is
// missed and a fixture goes unreported.
func proofsWithProblems() *sample.Workspace {
	w := sample.Story().WithProofs()
	proof := w.Prove(sample.ProofOutcome{Loosen: "The index is being rebuilt.", Numbers: map[string]float64{"query_ms": 1200.5}, Attempts: map[string][]rules.Attempt{
		"plain": {{Ending: rules.Clean}}, "subtle": {{Ending: rules.NotApplied, Evidence: "subtle.patch does not apply"}},
	}})
	proof.Standards[0].Trials[3].Result = rules.Pass
	proof.ID = proof.WantID()
	return w
}

func TestThePagesOfAProof(t *testing.T) {
	w := sample.Story().WithProofs()
	s := build(t, w)
	s.requireValid()
	s.has(permalink.Standards, "main", "A citation is not a certification", "1 of 1 control that rota can try held in the last proof.")
	s.has(permalink.Standards, "#controls tbody tr", "SEC-1 By lint, as L1 Safe commands Version 2, 2025-01-31 Holds Its check was right in 4 trials", "shell(text)", "The kept finding")
	if row := s.texts(permalink.Standards, "#controls tbody tr")[0]; strings.Contains(row, "patched") || strings.Contains(row, "A test fails") {
		t.Error("a finding that is fixed, or another check's, is listed:", row)
	}
	commit := w.Proofs[1].Version[len("commit "):][:9]
	s.has(permalink.Features, ".lead", "2 of 3 features passed the last proof, 1 was skipped. There are 2 gaps,")
	s.has(permalink.Features, "#features tbody tr", "Passes tests "+commit+" 2 of 2 0", "a mutant that does not compile can look caught", "Skipped It has no check.")
	s.has(permalink.Features, "#gaps tbody tr", "No check help", "Finding unguarded The regressed finding")
	s.has(permalink.Features, "#baselines tbody tr", "Met 640 max: 900, margin: 0.1 2 cores It has improved: tighten it to max: 640")
	s.has(permalink.Features, "#gaps-over-time tbody tr", "1 0 1 1 | ", "1 0 0 1")
	s.has(permalink.Features, "#baseline-1 tbody tr", "950 900 Met", "640 900 Met")
	s.has(permalink.Features, "#mutants tbody tr", "Guards against: The patched finding")

	s = build(t, proofsWithProblems())
	s.has(permalink.Standards, "#controls", "Does not hold The check missed fixtures/bad.go in repo:web.")
	s.has(permalink.Features, "#features", "Fails tests Cause: check. the control plain survived")
	s.has(permalink.Features, "#mutants", "Survived The check missed even this obvious fault.", "Broken mutant subtle.patch does not apply")
	s.has(permalink.Features, "#baselines", "Missed 1200.5")
	s.has(permalink.Features, "#proofs", "Loosened By project owner: The index is being rebuilt.")

	w.Proofs = nil
	s = build(t, w)
	s.requireValid()
	s.has(permalink.Features, "main", "No proof is saved")
	s.count(permalink.Features, "#features .k-pass, #mutants .k-pass, figure", 0)
}

func TestACheckThatNeverFailedIsProvenOrNot(t *testing.T) {
	w := sample.Story().WithProofs()
	build(t, w).has(permalink.Checks, "#checks tbody tr", "contrast Never failed, not proven", "lint Proven", "tests Proven")
	w.Features.Features[1].Checks = []string{"contrast"}
	w.Prove(sample.ProofOutcome{})
	s := build(t, w)
	s.has(permalink.Checks, "#checks tbody tr", "contrast Never failed, but proven")
	s.has(permalink.Checks, "#gaps", "the last proof shows that it can")
	if strings.Contains(s.files[permalink.Checks], "Plant a fault") {
		t.Error("it proposes a mutant for a check that is already proven")
	}
}

func TestOnlyAPrivateSiteWithProofsMentionsThem(t *testing.T) {
	example := buildDir(t, testenv.Root(t, "testdata", "example"), audit.Options{})
	example.has(permalink.More, "main", "Standards", "Features")
	for what, s := range map[string]*site{"plain": build(t, sample.Story()), "public": example.rebuild(generator.Options{Public: true})} {
		for file, text := range s.files {
			for _, word := range []string{"standards.", "features.", "mutant", "Never failed, not proven", "missing-catalog"} {
				if !strings.HasPrefix(file, "assets/") && strings.Contains(file+text, word) {
					t.Errorf("%s of a %s site has %q", file, what, word)
				}
			}
		}
	}
}

func TestTheFeaturesBadgeIsGreenOnlyWhenEverythingIsProven(t *testing.T) {
	whole := func(fate sample.ProofOutcome, then func(*sample.Workspace)) *sample.Workspace {
		w := sample.Story().WithProofs()
		w.Features.Features, w.Standards.Rules[0].Guards, fate.Loosen = w.Features.Features[:2], []string{"regressed"}, "For the test."
		w.Prove(fate)
		then(w)
		return w
	}
	asIs := func(*sample.Workspace) {}
	flaky := sample.ProofOutcome{Attempts: map[string][]rules.Attempt{"login": sample.Story().WithProofs().Proofs[0].Features[0].Attempts}}
	for want, w := range map[string]*sample.Workspace{
		"green 2/2 features, 1/1 standards, 0 gaps":                  whole(sample.ProofOutcome{}, asIs),
		"yellow 1/2 features, 1/1 standards, 0 gaps":                 whole(flaky, asIs),
		"yellow 2/2 features, 1/1 standards, 1 gap":                  whole(sample.ProofOutcome{}, func(w *sample.Workspace) { w.Standards.Rules[0].Guards = nil }),
		"yellow 2/2 features, 0/1 standards, 0 gaps":                 whole(sample.ProofOutcome{}, func(w *sample.Workspace) { w.Standards.Rules[0].Check = "tests" }),
		"red 2/2 features, 1/1 standards, 1 baseline missed, 0 gaps": whole(sample.ProofOutcome{Numbers: map[string]float64{"query_ms": 991}}, asIs),
		"red 1/3 features, 0/1 standards, 1 baseline missed, 4 gaps": proofsWithProblems(),
		"lightgrey no proof":                                         whole(sample.ProofOutcome{}, func(w *sample.Workspace) { w.Proofs = nil }),
	} {
		if b := badge.Features(audited(t, testenv.Dir(t, w.Files()), audit.Options{})); fmt.Sprint(b.Color, " ", b.Message) != want {
			t.Errorf("got %+v, want %s", b, want)
		}
	}
}

// provenWith has one text in every field of the standards and the features.
func provenWith(text string) *sample.Workspace {
	w := sample.Story().WithProofs()
	row, f := &w.Standards.Rules[0], &w.Features.Features[0]
	row.Finding, row.Source.Name, row.Source.Version, row.Cases[0].Assert = text, text, text, text
	row.Source.URL += `"><x-y>`
	w.Fixtures["fixtures/ok.go"] += text
	f.ID, f.Access, f.Checks, f.Mutants[1].ID, f.Mutants[1].Guards = text, text, []string{text}, text+"m", []string{text}
	f.Baselines = map[string]rules.Baseline{text: {Min: new(-1e300), Max: new(1.7e308), Condition: text}}
	w.Prove(sample.ProofOutcome{Loosen: text, Attempts: map[string][]rules.Attempt{text + "m": {{Ending: rules.NotBuilt, Evidence: text}}}})
	return w
}

func TestTheTextOfAProofStaysText(t *testing.T) {
	s := build(t, provenWith(hostile))
	s.requireValid()
	for _, file := range []string{permalink.Standards, permalink.Features} {
		s.count(file, `x-y, em, script:not([src]):not([type="application/json"])`, 0)
		s.has(file, "tbody", hostile)
		if strings.Contains(s.files[file], "NaN") || strings.Contains(s.files[file], "Inf") {
			t.Error(file, "has an invalid number")
		}
	}
}
