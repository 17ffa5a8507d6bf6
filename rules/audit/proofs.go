package audit

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
)

var featureProvable = newRule("feature-provable", Block,
	"A feature's sources are valid globs, and each of its baselines has a max or a min that a number can meet.",
	func(p *pass, f rules.Feature) {
		for i, glob := range f.Sources {
			if !doublestar.ValidatePattern(glob) {
				p.report(p.at("sources[%d]", i), "is %q, which is not a glob; close its brackets and braces", glob)
			}
		}
		for _, key := range sortedKeys(f.Baselines) {
			switch b := f.Baselines[key]; {
			case b.Max == nil && b.Min == nil:
				p.report(p.at("baselines.%s", key), "has no bound; give it a max or a min")
			case b.Max != nil && b.Min != nil && *b.Min > *b.Max:
				p.report(p.at("baselines.%s", key), "has its min above its max; swap them")
			}
		}
	})

// A savedProof is a proof, with the proofs to compare it with.
type savedProof struct {
	*rules.Proof
	previous *rules.Proof // the one that it names
	before   *rules.Proof // the last that was saved before it, on any branch
}

var proofRules = []rule[savedProof]{
	newRule("proof-holds", Block,
		"A proof's id matches its digest, the previous proof is on file, and only a person loosened it.",
		func(p *pass, s savedProof) {
			if want := s.WantID(); s.ID != want {
				p.report(p.at("proof_id"),
					"is %q, but the proof's digest gives %s; proofs are never edited, so restore it and save a new one", s.ID, want)
			}
			if s.Loosened != "" && s.Role != rules.Person {
				p.report(p.at("loosened"), "is given by a %s, but only a person may loosen a ratchet"+restore, s.Role)
			}
			switch {
			case s.Previous == "":
				equal(p, p.at("number"), s.Number, 1)
			case s.previous != nil:
				equal(p, p.at("number"), s.Number, s.previous.Number+1)
			case p.proofsInvalid:
				p.decide(cannotTell)
			default:
				p.report(p.at("previous"), "is %s, but no earlier proof has that id"+restore, s.Previous)
			}
		}),
	newRule("verdicts-recompute", Block, "In a proof, each verdict on a mutant or a feature follows from the attempts that it records.",
		func(p *pass, s savedProof) {
			for i, f := range s.Features {
				at := p.at("features[%d]", i)
				for j, m := range f.Mutants {
					equal(p, at.at("mutants[%d].verdict", j), m.Verdict, f.VerdictOn(m))
				}
				equal(p, at.at("verdict"), f.Verdict, f.Judge().Verdict)
				equal(p, at.at("cause"), f.Cause, f.Judge().Cause)
			}
		}),
	newRule("gaps-recompute", Block,
		`A proof's gaps follow from its features, its guards and the runs that were logged when it was saved. Unproven if the log no
		longer starts with those runs. It warns if the proof leaves out an incident that had been closed with no guard.`,
		func(p *pass, s savedProof) {
			kinds := []rules.GapKind{rules.NoCheck, rules.NoMutant, rules.MutantNotCaught, rules.FindingUnguarded}
			if p.logPins[s.Log.Version] != s.Log {
				p.reportAs(Unproven, p.at("log_ref"),
					"names runs that this log does not start with, so unguarded findings cannot be recounted; "+
						"after a merge, run rota repair")
				kinds = kinds[:len(kinds)-1]
			}
			listed := func(gaps []rules.Gap) []string {
				unknown := func(g rules.Gap) bool { return !slices.Contains(kinds, g.Kind) }
				return mapped(slices.DeleteFunc(slices.Clone(gaps), unknown), rules.Gap.String)
			}
			p.sameList(p.at("gaps"), listed(s.Gaps), listed(p.History.gapsAmong(s.Log.Version-1, s.Proof)))
			p.incidentGapsListed(s)
		}),
	ratchet(rules.GapsOnlyFall, "A proof has no more gaps than the previous proof"),
	ratchet(rules.BaselinesOnlyTighten, "A proof meets its baselines, and none was loosened or removed since the previous proof"),
}

func ratchet(id, holds string) rule[savedProof] {
	const exceptions = ", unless a person loosened it. It warns if the proof is weaker than one that another branch saved before it."
	return newRule(id, Block, holds+exceptions,
		func(p *pass, s savedProof) {
			if s.Loosened != "" {
				p.decide(notApplied)
				return
			}
			own := policy.Ratchets(s.Proof, s.previous)
			for _, violation := range own {
				if violation.Ratchet == id {
					p.report(p.location, "is weaker than allowed: %s"+restore, violation.Why)
				}
			}
			for _, violation := range s.RatchetViolations(s.before) {
				if violation.Ratchet == id && !slices.Contains(own, violation) {
					p.reportAs(Warn, p.location, "was not compared with the proof saved before it: %s; save one that is as strong",
						violation.Why)
				}
			}
		})
}

func (a *auditor) checkFeatures() {
	file := a.records.Features
	if file.Valid() == nil {
		return
	}
	features := idSet{}
	for i, feature := range file.Record.Features {
		at, mutants := locationOf(file).at("features[%d]", i), idSet{}
		features.claim(a, feature.ID, at.at("id"))
		for j, mutant := range feature.Mutants {
			mutants.claim(a, mutant.ID, at.at("mutants[%d].id", j))
		}
		featureProvable.apply(a, at, feature)
	}
}

func (a *auditor) checkProofs() {
	earlier := map[string]*rules.Proof{}
	var before *rules.Proof
	for _, proof := range a.History.proofs {
		done := a.attachTo(&proof.Problems)
		r := proof.Record
		applyAll(a, proofRules, location{file: proof.File}, savedProof{r, earlier[r.Previous], before})
		done()
		earlier[r.ID], before = r, r
	}
}
