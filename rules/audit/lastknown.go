package audit

import (
	"cmp"

	"github.com/rota/rota/rules"
)

// A lastKnown value is what evidence last recorded. After a run with no file or no
// evidence it may be stale, and a difference from it is then only unproven.
type lastKnown[T any] struct {
	value T
	stale bool
}

func (r lastKnown[T]) severity() Severity {
	if r.stale {
		return Unproven
	}
	return Block
}

// reporters returns the checks that last reported a finding.
func (f *Finding) reporters() lastKnown[[]string] {
	return lastKnown[[]string]{f.checks.value, f.checks.stale || !f.fullyTracked()}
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
			f.checks, step.Check = lastKnown[[]string]{value: checks}, checks[0]
			continue
		case step.Class.Present() || step.Class == rules.DecidedSeen:
			f.checks.stale = true
		case f.checks.value == nil && step.Row.Check != "":
			f.checks = lastKnown[[]string]{value: []string{step.Row.Check}}
		}
		step.Check = cmp.Or(step.Row.Check, claimed[f.Fingerprint], step.Check)
	}
}

// foldVersions keeps each check's last version. It forgets the version of a check that
// the run lists as changed, unless the evidence has the new one.
func (e *entry) foldVersions() {
	versions := e.Scope.versions
	if e.Run != nil {
		for _, check := range e.Run.ChecksChanged {
			delete(versions, check)
		}
	}
	if e.evidence == nil {
		for check, version := range versions {
			versions[check] = lastKnown[string]{version.value, true}
		}
		return
	}
	for _, check := range e.evidence.ChecksRun {
		if version, given := e.evidence.CheckVersions[check]; given {
			versions[check] = lastKnown[string]{value: version}
		}
	}
}
