package audit

import (
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// proving is the part of a history that shows that the checks can fail.
type proving struct {
	standards *rules.Standards
	fixtures  map[string]rules.Fixture
	features  *rules.Features
	proofs    []*Audited[rules.Proof]
	newest    *rules.Proof
}

func (h *History) loadProving(r *rules.Records) {
	h.standards, h.fixtures = r.Standards.Valid(), r.Fixtures
	h.features = r.Features.Valid()
	h.proofs = audited(r.Proofs, h.proofs)
	slices.SortFunc(h.proofs, func(a, b *Audited[rules.Proof]) int { return rules.CompareProofs(a.Record, b.Record) })
	h.newest = h.LastProof()
}

// Standards returns standards/cases.yaml, or nil.
func (h *History) Standards() *rules.Standards { return h.standards }

// Fixture returns the fixture of one of the standards' cases.
func (h *History) Fixture(c rules.Case) rules.Fixture { return h.fixtures[c.Path()] }

// Features returns features.yaml, or nil.
func (h *History) Features() *rules.Features { return h.features }

// Proofs returns the saved proofs, oldest first.
func (h *History) Proofs() []*Audited[rules.Proof] { return h.proofs }

// LastProof returns the last of the proofs, or nil.
func (h *History) LastProof() *rules.Proof {
	if len(h.proofs) == 0 {
		return nil
	}
	return h.proofs[len(h.proofs)-1].Record
}

// NewestProof returns the proof to compare the next one with, or nil. It may be later
// than the history, so that a slow clock cannot bypass a ratchet.
//
// Deprecated: For rota's own use.
func (h *History) NewestProof() *rules.Proof { return h.newest }

// IsGuard reports whether a name is that of a standard, or of a mutant that the
// last proof caught. A mutant is named by its id, or as FEATURE/ID.
//
// Deprecated: For rota's own use.
func (h *History) IsGuard(name string) bool {
	current := h.CurrentProof()
	for _, f := range current.Features {
		if m := f.Mutant(strings.TrimPrefix(name, f.ID+"/")); m != nil && m.Verdict == rules.Caught {
			return true
		}
	}
	return current.Standard(name) != nil
}

// CurrentProof returns the current standards and features with their results in the
// last proof, and the gaps that follow now. A row that the proof did not try has no
// verdict. The result is not a record, and the caller may change it.
func (h *History) CurrentProof() *rules.Proof {
	last, current := h.LastProof(), new(rules.Proof)
	if last != nil {
		current.Unrepeatable = slices.Clone(last.Unrepeatable)
	}
	for _, name := range sortedKeys(h.config.Checks) {
		repeatable := h.config.Checks[name].Repeatable
		if repeatable != nil && !*repeatable && !slices.Contains(current.Unrepeatable, name) {
			current.Unrepeatable = append(current.Unrepeatable, name)
		}
	}
	if h.standards != nil {
		for _, row := range h.standards.Rules {
			now := rules.StandardProof{ID: row.ID, Check: row.Check, Guards: row.Guards}
			if was := last.Standard(row.ID); was != nil && was.Check == row.Check {
				now.Trials = was.Trials
			}
			current.Standards = append(current.Standards, now)
		}
	}
	if h.features != nil {
		for _, feature := range h.features.Features {
			current.Features = append(current.Features, withLastResult(feature, last.Feature(feature.ID)))
		}
	}
	current.Gaps = h.GapsOf(current)
	return current
}

// withLastResult returns a feature with its result in an earlier proof, unless its checks have changed.
func withLastResult(feature rules.Feature, was *rules.FeatureProof) rules.FeatureProof {
	now := feature.Untried()
	if was == nil || !sameSet(was.Checks, now.Checks) {
		return now
	}
	now.Blunt, now.Judgement, now.Attempts, now.Numbers = was.Blunt, was.Judgement, was.Attempts, was.Numbers
	for i, m := range now.Mutants {
		if tried := was.Mutant(m.ID); tried != nil {
			now.Mutants[i].Verdict, now.Mutants[i].Attempt = tried.Verdict, tried.Attempt
		}
	}
	return now
}

// GapsOf returns the gaps that a proof has as of the history's time.
//
// Deprecated: For rota's own use.
func (h *History) GapsOf(proof *rules.Proof) []rules.Gap {
	return append(h.gapsAmong(len(h.reviews), proof), h.incidentGaps(h.asOf)...)
}

// gapsAmong returns the gaps that follow from a proof and the log's first n
// entries. No later run changes them, so a saved proof stays valid.
func (h *History) gapsAmong(n int, proof *rules.Proof) (gaps []rules.Gap) {
	for _, f := range proof.Features {
		gaps = append(gaps, f.Gaps()...)
	}
	if len(proof.Unrepeatable) == 0 {
		return gaps
	}
	needsGuard := func(s *Span) bool {
		return s.Review.index < n && (s.Class == rules.Fixed || s.Class == rules.Reopened) && slices.Contains(proof.Unrepeatable, s.Check)
	}
	for _, f := range h.findings {
		gap := rules.Gap{Kind: rules.FindingUnguarded, Name: f.ID}
		if slices.ContainsFunc(f.Spans, needsGuard) && !proof.Guards(f.Fingerprint) && !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}
