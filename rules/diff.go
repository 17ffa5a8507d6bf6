package rules

import (
	"maps"
	"slices"
)

// Sort puts each finding of the evidence in its class, and returns the run's
// diff and its decided_seen. A finding that is not seen is fixed only if its
// check ran unchanged, a fix is on record, and someone else verified that fix.
//
// A finding that is handed over and not seen is not checked. A first run carries
// nothing, so it lists one that is seen as new, unless a decision has closed it.
func (e *Evidence) Sort() (diff Diff, decidedSeen []Row) {
	var run Run
	all := e.allFacts()
	for i, f := range all {
		class := f.class()
		if class == StillOpen && run.Diff.StillOpen == nil { // Most rows go here, so allocate once.
			run.Diff.StillOpen = make([]Row, 0, len(all)-i)
		}
		if list := run.List(class); list != nil {
			*list = append(*list, f.row(class))
		}
	}
	return run.Diff, run.DecidedSeen
}

// facts is what the evidence says about one finding.
type facts struct {
	fingerprint  string
	seen         bool
	open         *OpenFinding
	checked      bool // its check ran, unchanged
	closure      *Closure
	fix          *FixClaim
	verification *VerificationClaim
}

// allFacts returns the facts of each finding that is seen now or was open before.
func (e *Evidence) allFacts() []facts {
	size := max(len(e.PreviousOpen), len(e.Details)) + 4
	all, index := make([]facts, 0, size), make(map[string]int, size)
	add := func(fingerprint string) *facts {
		i, ok := index[fingerprint]
		if !ok {
			i, all = len(all), append(all, facts{fingerprint: fingerprint})
			index[fingerprint] = i
		}
		return &all[i]
	}
	for _, check := range slices.Sorted(maps.Keys(e.SeenNow)) {
		for _, fingerprint := range e.SeenNow[check] {
			add(fingerprint).seen = true
		}
	}
	handed := make(map[string]bool, len(e.Handovers))
	for _, handover := range e.Handovers {
		handed[handover.Fingerprint] = true
	}
	if e.PreviousRun == nil {
		for i, closure := range e.ClosedBefore {
			if at, ok := index[closure.Fingerprint]; ok && handed[closure.Fingerprint] && closure.Reason != Resolved {
				all[at].closure = &e.ClosedBefore[i]
			}
		}
		return all
	}
	for i, open := range e.PreviousOpen {
		f := add(open.Fingerprint)
		f.open = &e.PreviousOpen[i]
		f.checked = slices.Contains(e.ChecksRun, open.Check) && !slices.Contains(e.ChecksChanged, open.Check) && !handed[open.Fingerprint]
	}
	for i, closure := range e.ClosedBefore {
		if at, ok := index[closure.Fingerprint]; ok {
			all[at].closure = &e.ClosedBefore[i]
		}
	}
	for i, fix := range e.Fixes {
		if at, ok := index[fix.Fingerprint]; ok {
			all[at].fix = &e.Fixes[i]
		}
	}
	for i, verification := range e.Verifications {
		if at, ok := index[verification.Fingerprint]; ok && verification.VerifiedBy.Independent() {
			all[at].verification = &e.Verifications[i]
		}
	}
	return all
}

// class is the diff rule: the first case that matches decides.
func (f facts) class() Class {
	closed, verified := f.closure != nil, f.fix != nil && f.verification != nil
	switch {
	case f.seen && closed && f.closure.Reason != Resolved:
		return DecidedSeen
	case f.seen && (closed || f.open != nil && verified):
		return Reopened
	case f.seen && f.open != nil:
		return StillOpen
	case f.seen:
		return New
	case closed:
		return DecidedUnseen
	case !f.checked:
		return NotChecked
	case verified:
		return Fixed
	case f.fix != nil:
		return GoneUnverified
	default:
		return GoneUnexplained
	}
}

func (f facts) row(class Class) Row {
	row := Row{Fingerprint: f.fingerprint}
	switch class {
	case New, StillOpen:
		row.FindingRef = FindingID(f.fingerprint)
	case Reopened:
		row.ProposedVerb = class.FollowUp()
		if f.closure != nil {
			row.ClosedRef = f.closure.ClosedRef
		} else {
			row.ClosedRef = f.verification.VerificationRef
		}
	case GoneUnverified:
		row.FixRef, row.ProposedVerb = f.fix.FixRef, class.FollowUp()
	case GoneUnexplained:
		row.ProposedVerb = class.FollowUp()
	case NotChecked:
		row.Check = f.open.Check
	case Fixed:
		row.FixRef = f.fix.FixRef
		row.VerificationRef, row.VerifiedBy = f.verification.VerificationRef, f.verification.VerifiedBy
	case DecidedSeen, DecidedUnseen:
		row.DecisionRef = f.closure.ClosedRef
	}
	return row
}
