package sample

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// A ProofOutcome lists how a proof differs from a perfect one, in which every check passes
// and catches every mutant.
type ProofOutcome struct {
	Attempts map[string][]rules.Attempt // by feature id, or by mutant id
	Numbers  map[string]float64
	Loosen   string // the reason for loosening the ratchet, if any
}

// Prove records a proof of the workspace's standards and features.
func (w *Workspace) Prove(outcome ProofOutcome) *rules.Proof {
	proof := &rules.Proof{
		Number: len(w.Proofs) + 1, At: rules.At(w.Now), By: "review job", Role: rules.Worker, Log: w.logPinner.Pin(),
		Version: "commit " + rules.Digest(w.Now.Format(time.DateOnly))[:40], Loosened: outcome.Loosen,
	}
	if outcome.Loosen != "" {
		proof.By, proof.Role = "project owner", rules.Person
	}
	if len(w.Proofs) > 0 {
		proof.Previous = w.Proofs[len(w.Proofs)-1].ID
	}
	for _, name := range slices.Sorted(maps.Keys(w.Config.Checks)) {
		if !*cmp.Or(w.Config.Checks[name].Repeatable, new(true)) {
			proof.Unrepeatable = append(proof.Unrepeatable, name)
		}
	}
	for _, row := range w.Standards.Rules {
		proof.Standards = append(proof.Standards, w.proveStandard(row))
	}
	for _, feature := range w.Features.Features {
		tried := outcome.proveFeature(feature)
		proof.Features = append(proof.Features, tried)
		proof.Gaps = append(proof.Gaps, tried.Gaps()...)
	}
	for _, fingerprint := range w.needGuards(proof.Unrepeatable...) {
		if !proof.Guards(fingerprint) {
			proof.Gaps = append(proof.Gaps, rules.Gap{Kind: rules.FindingUnguarded, Name: rules.FindingID(fingerprint)})
		}
	}
	proof.ID = proof.WantID()
	w.Proofs = append(w.Proofs, proof)
	return proof
}

// needGuards returns the findings of some checks that were ever fixed or reopened.
func (w *Workspace) needGuards(checks ...string) []string {
	var seen []string
	closed, checkOf := map[string]bool{}, map[string]string{}
	for _, state := range w.scopes {
		for _, f := range state.tracked {
			checkOf[f.Fingerprint] = f.Check
		}
	}
	for _, entry := range w.Log.Entries {
		for row := range w.Runs[entry.RunID].Rows() {
			if !slices.Contains(checks, checkOf[row.Fingerprint]) {
				continue
			}
			if !slices.Contains(seen, row.Fingerprint) {
				seen = append(seen, row.Fingerprint)
			}
			closed[row.Fingerprint] = closed[row.Fingerprint] || row.Class == rules.Fixed || row.Class == rules.Reopened
		}
	}
	return slices.DeleteFunc(seen, func(fingerprint string) bool { return !closed[fingerprint] })
}

func (w *Workspace) proveStandard(row rules.Standard) rules.StandardProof {
	proof := rules.StandardProof{ID: row.ID, Check: row.Check, Guards: row.Guards}
	for _, scope := range w.Catalog.Scopes {
		for _, c := range row.Cases {
			if slices.Contains(scope.Checks, row.Check) {
				trial := rules.Trial{Scope: scope.ID, Kind: c.Kind, Fixture: c.Path(), At: cmp.Or(row.At, c.Path()), Result: c.Expect}
				proof.Trials = append(proof.Trials, trial)
			}
		}
	}
	return proof
}

func (outcome ProofOutcome) proveFeature(feature rules.Feature) rules.FeatureProof {
	proof := feature.Untried()
	if len(feature.Checks) > 0 {
		proof.Attempts = outcome.Attempts[feature.ID]
		if proof.Attempts == nil {
			proof.Attempts = []rules.Attempt{{Ending: rules.Clean}}
		}
		proof.Blunt = feature.Build == ""
		proof.Numbers = map[string]float64{}
	}
	for key := range feature.Baselines {
		proof.Numbers[key] = outcome.Numbers[key]
	}
	for i := range proof.Mutants {
		m := &proof.Mutants[i]
		m.Attempt = rules.Attempt{Ending: rules.Found, Checks: feature.Checks, Evidence: "A test fails"}
		if outcome.Attempts[m.ID] != nil {
			m.Attempt = outcome.Attempts[m.ID][0]
		}
		m.Verdict = proof.VerdictOn(*m)
	}
	proof.Judgement = proof.Judge()
	return proof
}

// WithProofs adds to [Story] a standard, three features and two proofs. The check
// "lint" is made unrepeatable, so that its fixed findings need guards: "patched" has
// one, and "regressed" is a gap. The mutant "subtle" survives only the first proof,
// and the feature "help" has no check.
func (w *Workspace) WithProofs() *Workspace {
	w.Config.SourceHosts = []string{"standards.example"}
	w.Config.Checks = map[string]rules.CheckConfig{"lint": {Repeatable: new(false)}}
	source := &rules.Source{Name: "Safe commands", URL: "https://standards.example/1", Version: "2", Date: "2025-01-31", Status: "current"}
	w.Standards = &rules.Standards{Format: 1, Controls: []string{"SEC-1"}, Rules: []rules.Standard{{
		ID: "SEC-1", Check: "lint", Finding: "L1", At: "api/fixture.go", Guards: []string{"waived"}, Source: source,
		Cases: []rules.Case{
			{Kind: rules.Positive, Expect: rules.Pass, Assert: "an argv is accepted", Fixture: "fixtures/ok.go"},
			{Kind: rules.Negative, Expect: rules.Fail, Assert: "a shell is reported", Fixture: "fixtures/bad.go"},
		},
	}}}
	w.Fixtures = map[string]string{"fixtures/ok.go": "// SEC-1\nrun(argv)\n", "fixtures/bad.go": "// SEC-1\nshell(text)\n"}
	busy := rules.Triage{Symptom: "address already in use", Cause: rules.CauseEnvironment, Action: rules.Rerun}
	openDoor := rules.Mutant{ID: "open-door", Patch: "mutants/open-door.patch"}
	w.Features = &rules.Features{Format: 1, Triage: []rules.Triage{busy}, Features: []rules.Feature{
		{
			ID: "search", Sources: []string{"api/search*.go"}, Access: "GET /search", Build: "compiles", Checks: []string{"tests"},
			Mutants: []rules.Mutant{
				{ID: "plain", Patch: "mutants/plain.patch", Control: true, Guards: []string{rules.FindingID("patched")}},
				{ID: "subtle", Patch: "mutants/subtle.patch"},
			},
			Baselines: map[string]rules.Baseline{"query_ms": {Max: new(900.0), Margin: 0.1, Condition: "2 cores"}},
		},
		{ID: "login", Sources: []string{"web/login"}, Checks: []string{"smoke"}, Mutants: []rules.Mutant{openDoor}},
		{ID: "help", Sources: []string{"web/help"}},
	}}
	failed := rules.Attempt{Ending: rules.Found, Checks: []string{"tests"}, Evidence: "listen: address already in use", Triage: &busy}
	w.Prove(ProofOutcome{Numbers: map[string]float64{"query_ms": 950}, Attempts: map[string][]rules.Attempt{
		"search": {failed, {Ending: rules.Clean}},
		"subtle": {{Ending: rules.Clean}},
	}})
	w.Wait(1)
	w.Prove(ProofOutcome{Numbers: map[string]float64{"query_ms": 640}})
	w.updateTotals()
	return w
}
