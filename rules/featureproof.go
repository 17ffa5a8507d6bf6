package rules

import (
	"cmp"
	"slices"
)

// A FeatureProof is the result of proving one feature. It copies what it needs from
// features.yaml, so that it can be audited after that file has changed.
type FeatureProof struct {
	ID     string   `json:"id"`
	Checks []string `json:"checks"`
	// Blunt means that there is no build step and a check has only an exit code, so a
	// mutant that does not compile would look caught.
	Blunt bool `json:"blunt,omitzero"`

	Judgement
	Attempts  []Attempt           `json:"attempts"` // with no mutant: one, and perhaps a rerun
	Mutants   []MutantProof       `json:"mutants"`
	Baselines map[string]Baseline `json:"baselines,omitempty"`
	Numbers   map[string]float64  `json:"numbers,omitempty"`
}

// A Judgement is a feature's verdict, and unless that is a pass, the reason.
type Judgement struct {
	Verdict  FeatureVerdict `json:"verdict"`
	Cause    Cause          `json:"cause,omitzero"`
	Evidence string         `json:"evidence,omitzero"`
}

// FeatureVerdict is the outcome of proving a feature.
type FeatureVerdict string

// The verdicts on a feature. Only the first is a success.
const (
	Passed  FeatureVerdict = "pass"
	Failed  FeatureVerdict = "fail"
	Flaky   FeatureVerdict = "flaky" // it passed on the rerun that triage allowed
	Skipped FeatureVerdict = "skipped"
)

// A MutantProof is the result for one mutant.
type MutantProof struct {
	ID      string        `json:"id"`
	Control bool          `json:"control,omitzero"`
	Guards  []string      `json:"guards,omitzero"`
	Verdict MutantVerdict `json:"verdict"`
	Attempt Attempt       `json:"attempt"`
}

// MutantVerdict says whether a feature's checks caught a mutant.
type MutantVerdict string

// The verdicts on a mutant.
const (
	Caught   MutantVerdict = "caught"
	Survived MutantVerdict = "survived"
	Broken   MutantVerdict = "broken" // it proves nothing either way
)

// An Attempt is one run of a feature's build and checks.
type Attempt struct {
	Ending   Ending   `json:"ending"`
	Checks   []string `json:"checks,omitzero"`   // the checks that caused this ending
	Evidence string   `json:"evidence,omitzero"` // a line that one of them printed
	Triage   *Triage  `json:"triage,omitzero"`   // the row that matched the output
}

// Ending says how far an attempt got.
type Ending string

// The endings of an attempt.
const (
	Clean       Ending = "clean"
	Found       Ending = "found" // a check reported a finding
	NotTried    Ending = "not_tried"
	NotApplied  Ending = "not_applied"
	NotBuilt    Ending = "not_built"
	CouldNotRun Ending = "could_not_run"
	ToolMissing Ending = "tool_missing"
)

// Allows reports whether the attempt failed and matched a triage row with this action.
//
// Deprecated: For rota's own use.
func (a Attempt) Allows(action Action) bool {
	return a.Ending != Clean && a.Triage != nil && a.Triage.Action == action
}

// OfMutant returns the verdict on a mutant after this attempt. A failure is a catch
// only if triage does not blame something other than the product.
//
// Deprecated: For rota's own use.
func (a Attempt) OfMutant() MutantVerdict {
	switch {
	case a.Ending == Clean:
		return Survived
	case a.Ending == Found && (a.Triage == nil || a.Triage.Cause == CauseProduct):
		return Caught
	}
	return Broken
}

// cause returns why an attempt with no mutant failed.
func (a Attempt) cause() Cause {
	switch {
	case a.Triage != nil:
		return a.Triage.Cause
	case a.Ending == Found, a.Ending == NotBuilt:
		return CauseProduct
	case a.Ending == ToolMissing:
		return CauseEnvironment
	}
	return CauseCheck
}

// decidingAttempt returns the attempt that counts: the first, or the one rerun.
func (f FeatureProof) decidingAttempt() Attempt {
	switch {
	case len(f.Checks) == 0 || len(f.Attempts) == 0:
		return Attempt{Ending: NotTried, Evidence: "it has no check"}
	case len(f.Attempts) > 1 && f.Attempts[0].Allows(Rerun):
		return f.Attempts[1]
	}
	return f.Attempts[0]
}

// Works reports whether the feature's checks passed with no mutant. If they did not,
// a failure with a mutant proves nothing.
//
// Deprecated: For rota's own use.
func (f FeatureProof) Works() bool { return f.decidingAttempt().Ending == Clean }

// VerdictOn returns the verdict that follows for one of the feature's mutants.
//
// Deprecated: For rota's own use.
func (f FeatureProof) VerdictOn(m MutantProof) MutantVerdict {
	if !f.Works() {
		return Broken
	}
	return m.Attempt.OfMutant()
}

// Judge returns the verdict that follows from the attempts.
//
// Deprecated: For rota's own use.
func (f FeatureProof) Judge() Judgement {
	switch last := f.decidingAttempt(); {
	case last.Ending == NotTried, last.Ending == ToolMissing, last.Allows(Skip):
		return Judgement{Skipped, last.cause(), last.Evidence}
	case last.Ending != Clean:
		return Judgement{Failed, last.cause(), last.Evidence}
	}
	// A surviving control explains every other survivor, so it is reported first.
	controlSurvived := func(m MutantProof) bool { return m.Control && f.VerdictOn(m) == Survived }
	notCaught := func(m MutantProof) bool { return f.VerdictOn(m) != Caught }
	if m := cmp.Or(find(f.Mutants, controlSurvived), find(f.Mutants, notCaught)); m != nil {
		return m.failure()
	}
	if first := f.Attempts[0]; first.Ending != Clean {
		return Judgement{Flaky, first.cause(), first.Evidence}
	}
	return Judgement{Verdict: Passed}
}

func (m MutantProof) failure() Judgement {
	switch a := m.Attempt; {
	case a.Ending == Clean && m.Control:
		return Judgement{Failed, CauseCheck, "the control " + m.ID + " survived: the check cannot see this"}
	case a.Ending == Clean:
		return Judgement{Failed, CauseCheck, "the mutant " + m.ID + " survived"}
	case a.Triage != nil:
		return Judgement{Failed, a.Triage.Cause, "the mutant " + m.ID + " is broken: " + a.Evidence}
	default:
		return Judgement{Failed, CauseCheck, "the mutant " + m.ID + " is broken: " + a.Evidence}
	}
}

// Mutant returns the result for the mutant with this id, or nil. The receiver may be nil.
func (f *FeatureProof) Mutant(id string) *MutantProof {
	if f == nil {
		return nil
	}
	return find(f.Mutants, func(m MutantProof) bool { return m.ID == id })
}

func find[T any](list []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return &list[i]
	}
	return nil
}

// Untried returns the proof of a feature before anything is run.
//
// Deprecated: For rota's own use.
func (f Feature) Untried() FeatureProof {
	proof := FeatureProof{ID: f.ID, Checks: f.Checks, Baselines: f.Baselines}
	for _, m := range f.Mutants {
		proof.Mutants = append(proof.Mutants, MutantProof{m.ID, m.Control, m.Guards, Broken, Attempt{Ending: NotTried}})
	}
	return proof
}
