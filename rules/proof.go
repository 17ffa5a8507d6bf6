package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Proof records one full run of the standards' fixtures and the features' mutants.
type Proof struct {
	ID       string `json:"proof_id,omitzero"`
	Number   int    `json:"number"`            // one more than the previous one's
	Previous string `json:"previous,omitzero"` // the proof that the ratchets compared it with
	At       Time   `json:"at"`
	By       string `json:"by"`
	Role     Role   `json:"role"`
	Version  string `json:"target_version"`
	Log      Pin    `json:"log_ref"`

	// Unrepeatable lists the checks whose fixed findings need a guard (a mutant or a
	// standard), because no tool would report them again.
	Unrepeatable []string        `json:"unrepeatable_checks"`
	Standards    []StandardProof `json:"standards"`
	Features     []FeatureProof  `json:"features"`
	Gaps         []Gap           `json:"gaps"`
	Loosened     string          `json:"loosened,omitzero"` // a person's reason for violating a ratchet
}

// WantID computes the id that the proof should have. It is a digest,
// because proofs are made on branches, where serial numbers would collide.
func (p Proof) WantID() string {
	p.ID = ""
	return "PF-" + Digest(p)[:10]
}

// CompareProofs orders proofs, oldest first.
//
// Deprecated: For rota's own use.
func CompareProofs(a, b *Proof) int {
	return cmp.Or(a.At.UTC().Compare(b.At.UTC()), cmp.Compare(a.Number, b.Number), strings.Compare(a.ID, b.ID))
}

// Feature returns the result for the feature with this id, or nil. The receiver may be nil.
func (p *Proof) Feature(id string) *FeatureProof {
	if p == nil {
		return nil
	}
	return find(p.Features, func(f FeatureProof) bool { return f.ID == id })
}

// Standard returns the result for the standard with this id, or nil. The receiver may be nil.
func (p *Proof) Standard(id string) *StandardProof {
	if p == nil {
		return nil
	}
	return find(p.Standards, func(s StandardProof) bool { return s.ID == id })
}

// Proves reports whether a check caught a mutant or a negative fixture, and missed
// no fixture and no control.
func (p *Proof) Proves(check string) (proven bool) {
	if p == nil {
		return false
	}
	for _, s := range p.Standards {
		if s.Check == check && len(s.Trials) > 0 {
			if !s.Holds() {
				return false
			}
			proven = true
		}
	}
	for _, f := range p.Features {
		for _, m := range f.Mutants {
			if m.Control && m.Verdict == Survived && slices.Contains(f.Checks, check) {
				return false
			}
			proven = proven || m.Verdict == Caught && slices.Contains(m.Attempt.Checks, check)
		}
	}
	return proven
}

// Guards reports whether a mutant or a standard names the finding.
//
// Deprecated: For rota's own use.
func (p *Proof) Guards(fingerprint string) bool {
	id := FindingID(fingerprint)
	names := func(guard string) bool { return guard == fingerprint || strings.EqualFold(guard, id) }
	for _, f := range p.Features {
		if slices.ContainsFunc(f.Mutants, func(m MutantProof) bool { return slices.ContainsFunc(m.Guards, names) }) {
			return true
		}
	}
	return slices.ContainsFunc(p.Standards, func(s StandardProof) bool { return slices.ContainsFunc(s.Guards, names) })
}

// A Gap is something that could break again without a check noticing.
type Gap struct {
	Kind    GapKind `json:"kind"`
	Feature string  `json:"feature,omitzero"`
	Name    string  `json:"name,omitzero"` // the id of the mutant, the finding or the incident
}

// GapKind says what is missing.
type GapKind string

// The kinds of gap.
const (
	NoCheck           GapKind = "no_check"
	NoMutant          GapKind = "no_mutant"
	MutantNotCaught   GapKind = "mutant_not_caught"
	FindingUnguarded  GapKind = "finding_unguarded"
	IncidentUnguarded GapKind = "incident_unguarded"
)

// String says what is missing.
func (g Gap) String() string {
	switch g.Kind {
	case NoCheck:
		return g.Feature + " has no check"
	case NoMutant:
		return g.Feature + " has no mutant"
	case MutantNotCaught:
		return "the mutant " + g.Feature + "/" + g.Name + " is not caught"
	default:
		return "nothing guards " + g.Name
	}
}

// Gaps returns the feature's gaps. Having neither checks nor mutants counts as one gap.
//
// Deprecated: For rota's own use.
func (f FeatureProof) Gaps() (gaps []Gap) {
	switch {
	case len(f.Checks) == 0:
		gaps = append(gaps, Gap{Kind: NoCheck, Feature: f.ID})
	case len(f.Mutants) == 0:
		gaps = append(gaps, Gap{Kind: NoMutant, Feature: f.ID})
	}
	for _, m := range f.Mutants {
		if m.Verdict != Caught {
			gaps = append(gaps, Gap{MutantNotCaught, f.ID, m.ID})
		}
	}
	return gaps
}

// The ids of the ratchets: the rules that keep a proof from being weaker than the one before.
const (
	GapsOnlyFall         = "gaps-only-fall"
	BaselinesOnlyTighten = "baselines-only-tighten"
)

// A RatchetViolation is one way in which a proof is weaker than allowed.
//
// Deprecated: For rota's own use.
type RatchetViolation struct {
	Ratchet           string
	Feature, Baseline string // of a baseline
	Why               string
}

// RatchetViolations applies the ratchets. If last is nil, it only checks that the baselines are met.
//
// Deprecated: For rota's own use.
func (p *Proof) RatchetViolations(last *Proof) (violations []RatchetViolation) {
	for _, f := range p.Features {
		for _, key := range slices.Sorted(maps.Keys(f.Baselines)) {
			if why := f.Misses(key); why != "" {
				violations = append(violations, RatchetViolation{BaselinesOnlyTighten, f.ID, key, why})
			}
		}
	}
	if last == nil {
		return violations
	}
	for _, was := range last.Features {
		now := cmp.Or(p.Feature(was.ID), new(FeatureProof))
		for _, key := range slices.Sorted(maps.Keys(was.Baselines)) {
			if baseline := now.Baselines[key]; baseline.Looser(was.Baselines[key]) {
				why := fmt.Sprintf("%s of %s was {%s} in %s, and is now %s", key, was.ID, was.Baselines[key], last.ID, baseline.describe())
				violations = append(violations, RatchetViolation{BaselinesOnlyTighten, was.ID, key, why})
			}
		}
	}
	if len(p.Gaps) > len(last.Gaps) {
		why := fmt.Sprintf("the gaps rose from %d in %s to %d", len(last.Gaps), last.ID, len(p.Gaps))
		if added := find(p.Gaps, func(g Gap) bool { return !slices.Contains(last.Gaps, g) }); added != nil {
			why += ": " + added.String()
		}
		violations = append(violations, RatchetViolation{Ratchet: GapsOnlyFall, Why: why})
	}
	return violations
}

func (b Baseline) describe() string {
	if b.Max == nil && b.Min == nil {
		return "removed"
	}
	return "{" + b.String() + "}"
}

// Misses says how the feature missed one of its baselines, or returns "". A number that
// passing checks do not report is a miss; otherwise leaving it out would meet the baseline.
//
// Deprecated: For rota's own use.
func (f FeatureProof) Misses(key string) string {
	switch value, measured := f.Numbers[key]; {
	case !f.Works():
	case !measured:
		return fmt.Sprintf("%s of %s has a baseline, but no RESULT line gave it a number", key, f.ID)
	case !f.Baselines[key].Meets(value):
		return fmt.Sprintf("%s of %s is %s, which misses {%s}", key, f.ID, formatNumber(value), f.Baselines[key])
	}
	return ""
}
