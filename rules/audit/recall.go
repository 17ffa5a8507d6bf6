package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rota/rota/rules"
)

// A recollection is what evidence last said of something. After a run with no
// file or no evidence it may be out of date, and to differ from it is then
// unproven rather than false.
type recollection[T any] struct {
	value T
	stale bool
}

func (r recollection[T]) severity() Severity {
	if r.stale {
		return Unproven
	}
	return Block
}

// reporters returns the checks that last reported a finding.
func (f *Finding) reporters() recollection[[]string] {
	return recollection[[]string]{f.checks.value, f.checks.stale || !f.unbroken()}
}

// foldChecks notes which checks reported each finding of the run.
func (e *entry) foldChecks() {
	reported, claimed := map[string][]string{}, map[string]string{}
	if e.evidence != nil {
		for _, check := range e.evidence.ChecksRun {
			for _, fingerprint := range e.evidence.SeenNow[check] {
				reported[fingerprint] = append(reported[fingerprint], check)
			}
		}
		for _, open := range e.evidence.PreviousOpen {
			claimed[open.Fingerprint] = open.Check
		}
	}
	for i := range e.Steps {
		step, f := &e.Steps[i], e.Steps[i].Finding
		switch checks := reported[f.Fingerprint]; {
		case checks != nil:
			f.checks, step.Check = recollection[[]string]{value: checks}, checks[0]
			continue
		case step.Class.Present() || step.Class == rules.DecidedSeen:
			f.checks.stale = true
		case f.checks.value == nil && step.Row.Check != "":
			f.checks = recollection[[]string]{value: []string{step.Row.Check}}
		}
		step.Check = cmp.Or(step.Row.Check, claimed[f.Fingerprint], step.Check)
	}
}

// foldVersions keeps each check's last version. One that the run calls changed,
// without saying to what, is forgotten.
func (e *entry) foldVersions() {
	versions := e.Scope.versions
	if e.Run != nil {
		maps.DeleteFunc(versions, func(check string, _ recollection[string]) bool { return slices.Contains(e.Run.ChecksChanged, check) })
	}
	if e.evidence == nil {
		for check, version := range versions {
			versions[check] = recollection[string]{version.value, true}
		}
		return
	}
	for _, check := range e.evidence.ChecksRun {
		if version, given := e.evidence.CheckVersions[check]; given {
			versions[check] = recollection[string]{value: version}
		}
	}
}
