package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rota/rota/rules"
)

func TestAFeaturesVerdictFollowsFromItsAttempts(t *testing.T) {
	type attempts = []rules.Attempt
	clean, found := rules.Attempt{Ending: rules.Clean}, rules.Attempt{Ending: rules.Found}
	busy := rules.Attempt{Ending: rules.Found, Triage: &rules.Triage{Cause: rules.CauseEnvironment, Action: rules.Rerun}}
	offline := rules.Attempt{Ending: rules.CouldNotRun, Triage: &rules.Triage{Cause: rules.CauseEnvironment, Action: rules.Skip}}
	for name, c := range map[string]struct {
		attempts attempts
		mutant   rules.Attempt
		want     string
	}{
		"all is well":                        {attempts{clean}, found, "pass  caught"},
		"it is broken":                       {attempts{found}, found, "fail product broken"},
		"it does not compile":                {attempts{{Ending: rules.NotBuilt}}, found, "fail product broken"},
		"the check crashes":                  {attempts{{Ending: rules.CouldNotRun}}, found, "fail check broken"},
		"no tool":                            {attempts{{Ending: rules.ToolMissing}}, found, "skipped environment broken"},
		"triage skips":                       {attempts{offline}, found, "skipped environment broken"},
		"the rerun passes":                   {attempts{busy, clean}, found, "flaky environment caught"},
		"the rerun fails":                    {attempts{busy, busy}, found, "fail environment broken"},
		"a second rerun":                     {attempts{busy, busy, clean}, found, "fail environment broken"},
		"a rerun that triage does not allow": {attempts{found, clean}, found, "fail product broken"},
		"a survivor":                         {attempts{clean}, clean, "fail check survived"},
		"a flaky survivor":                   {attempts{busy, clean}, clean, "fail check survived"},
		"a stale patch":                      {attempts{clean}, rules.Attempt{Ending: rules.NotApplied}, "fail check broken"},
		"a catch by accident":                {attempts{clean}, busy, "fail environment broken"},
		"nothing tried":                      {nil, found, "skipped check broken"},
	} {
		f := rules.FeatureProof{Checks: []string{"tests"}, Attempts: c.attempts, Mutants: []rules.MutantProof{{Attempt: c.mutant}}}
		if got := fmt.Sprintf("%s %s %s", f.Judge().Verdict, f.Judge().Cause, f.VerdictOn(f.Mutants[0])); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestBaselines(t *testing.T) {
	most, least := rules.Baseline{Max: new(900.0), Margin: 0.1}, rules.Baseline{Min: new(1.1), Margin: 0.1}
	for _, c := range []struct {
		baseline rules.Baseline
		value    float64
		meets    bool
		tighter  string
	}{
		{most, 990, true, ""}, {most, 990.01, false, ""}, {most, 810, true, ""}, {most, 809, true, "max: 809, margin: 0.1"},
		{least, 0.99, true, ""}, {least, 0.98, false, ""}, {least, 2, true, "min: 2, margin: 0.1"},
		{rules.Baseline{Max: new(-10.0), Margin: 0.5}, -5, true, ""},
		{rules.Baseline{Max: new(0.0)}, 1, false, ""},
		{rules.Baseline{Min: new(1.0), Max: new(9.0)}, 5, true, ""},
	} {
		tighter, ok := c.baseline.Tightened(c.value)
		if c.baseline.Meets(c.value) != c.meets || ok != (c.tighter != "") || ok && (tighter.String() != c.tighter || tighter.Looser(c.baseline)) {
			t.Errorf("{%s} and %v: meets %t, and tightens to {%s}", c.baseline, c.value, c.baseline.Meets(c.value), tighter)
		}
	}
	for _, looser := range []rules.Baseline{{}, {Max: new(901.0)}, {Max: new(900.0), Margin: 0.2}, {Max: new(800.0), Margin: 0.5}, least} {
		if !looser.Looser(most) {
			t.Errorf("{%s} is not reported as looser than {%s}", looser, most)
		}
	}
	if most.Looser(most) || !(rules.Baseline{Min: new(1.0), Margin: 0.1}).Looser(least) {
		t.Error("a baseline is looser than itself, or a lower minimum is not")
	}
}

func TestAffectedFallsBackToTheFolderAndThenToAll(t *testing.T) {
	features := rules.Features{Features: []rules.Feature{
		{ID: "a", Sources: []string{"rules/a*.go"}}, {ID: "b", Sources: []string{"rules/b.go"}}, {ID: "c", Sources: []string{"cmd"}},
	}}
	files := strings.Fields("rules/a.go rules/b.go rules/shared.go cmd/main.go go.mod")
	for changed, want := range map[string]string{
		"": "", "rules/a.go": "a", "rules/a_deleted.go cmd/new/x.go": "ac", "rules/shared.go": "ab", "go.mod": "abc", "rules/below/x.go": "abc",
	} {
		got := ""
		for _, f := range features.Affected(strings.Fields(changed), files) {
			got += f.ID
		}
		if got != want {
			t.Errorf("%q affects %q, want %q", changed, got, want)
		}
	}
}

func TestACheckIsProvenByACatchUnlessItAlsoMisses(t *testing.T) {
	trial := func(kind rules.CaseKind, result rules.Result) []rules.Trial {
		return []rules.Trial{{Kind: kind, Result: result}}
	}
	caught := func(check string) rules.MutantProof {
		return rules.MutantProof{Verdict: rules.Caught, Attempt: rules.Attempt{Checks: []string{check}}}
	}
	proof := &rules.Proof{
		Standards: []rules.StandardProof{
			{Check: "lint", Trials: trial(rules.Negative, rules.Fail)}, {Check: "manual"},
			{Check: "deaf", Trials: trial(rules.Negative, rules.Pass)}, {Check: "deaf", Trials: trial(rules.Negative, rules.Fail)},
		},
		Features: []rules.FeatureProof{
			{Checks: []string{"tests", "idle"}, Mutants: []rules.MutantProof{caught("tests")}},
			{Checks: []string{"blind"}, Mutants: []rules.MutantProof{caught("blind"), {Control: true, Verdict: rules.Survived}}},
		},
	}
	for check, want := range map[string]bool{"lint": true, "tests": true, "manual": false, "deaf": false, "idle": false, "blind": false} {
		if proof.Proves(check) != want {
			t.Errorf("Proves(%s) is %t", check, !want)
		}
	}
}

func TestRatchets(t *testing.T) {
	proof := func(gaps int, most, measured float64) *rules.Proof {
		return &rules.Proof{Gaps: make([]rules.Gap, gaps), Features: []rules.FeatureProof{{
			ID: "a", Checks: []string{"tests"}, Attempts: []rules.Attempt{{Ending: rules.Clean}},
			Baselines: map[string]rules.Baseline{"ms": {Max: &most}}, Numbers: map[string]float64{"ms": measured},
		}}}
	}
	last := proof(2, 10, 10)
	for _, c := range []struct {
		now, last *rules.Proof
		want      string
	}{
		{last, last, ""}, {proof(1, 9, 9), last, ""}, {proof(9, 99, 99), nil, ""},
		{proof(3, 10, 10), last, rules.GapsOnlyFall},
		{proof(2, 11, 10), last, rules.BaselinesOnlyTighten},
		{proof(2, 10, 11), nil, rules.BaselinesOnlyTighten},
		{new(rules.Proof), last, rules.BaselinesOnlyTighten},
	} {
		got := ""
		for _, violation := range c.now.RatchetViolations(c.last) {
			got += violation.Ratchet
		}
		if got != c.want {
			t.Errorf("%+v after %+v violates %q, want %q", c.now, c.last, got, c.want)
		}
	}
}
