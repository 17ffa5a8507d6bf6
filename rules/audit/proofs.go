package audit

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
)

var featureProvable = rule[placed[rules.Feature]]{
	Rule{"feature-provable", Block, "A feature's sources are globs, and each of its baselines has a max or a min that some number could meet."},
	func(p *pass, f placed[rules.Feature]) {
		for i, glob := range f.value.Sources {
			if !doublestar.ValidatePattern(glob) {
				p.report(f.at.at("sources[%d]", i), "is %q, which is not a glob; close its brackets and braces", glob)
			}
		}
		for _, key := range sortedKeys(f.value.Baselines) {
			switch b := f.value.Baselines[key]; {
			case b.Max == nil && b.Min == nil:
				p.report(f.at.at("baselines.%s", key), "bounds nothing; give it a max or a min")
			case b.Max != nil && b.Min != nil && *b.Min > *b.Max:
				p.report(f.at.at("baselines.%s", key), "has its min above its max; swap them")
			}
		}
	},
}

// A savedProof is a proof, with those that it should have been held to.
type savedProof struct {
	*rules.Proof
	at       spot
	previous *rules.Proof // the one that it names
	before   *rules.Proof // the last that was saved before it, on any branch
	log      rules.Pin    // the true pin of as many entries as it names
}

var proofRules = []rule[savedProof]{
	{
		Rule{"proof-holds", Block, "Hashing a proof gives the id that it bears, the proof that it follows is on file, and only a person loosened it."},
		func(p *pass, s savedProof) {
			if want := s.WantID(); s.ID != want {
				p.report(s.at.at("proof_id"), "is %q, but the proof gives %s; proofs are never edited, so restore it and save a new one", s.ID, want)
			}
			if s.Loosened != "" && s.Role != rules.Person {
				p.report(s.at.at("loosened"), "is given by a %s, but only a person may loosen a ratchet"+restore, s.Role)
			}
			switch {
			case s.Previous == "":
				equal(p, s.at.at("number"), s.Number, 1)
			case s.previous != nil:
				equal(p, s.at.at("number"), s.Number, s.previous.Number+1)
			case p.proofsFaulty:
				p.decide(cannotTell)
			default:
				p.report(s.at.at("previous"), "is %s, but no earlier proof has that id"+restore, s.Previous)
			}
		},
	},
	{
		Rule{"verdicts-recompute", Block, "In a proof, each verdict on a mutant or a feature follows from the attempts that it records."},
		func(p *pass, s savedProof) {
			for i, f := range s.Features {
				at := s.at.at("features[%d]", i)
				for j, m := range f.Mutants {
					equal(p, at.at("mutants[%d].verdict", j), m.Verdict, f.VerdictOn(m))
				}
				equal(p, at.at("verdict"), f.Verdict, f.Judge().Verdict)
				equal(p, at.at("cause"), f.Cause, f.Judge().Cause)
			}
		},
	},
	{
		Rule{"gaps-recompute", Block, "A proof's gaps follow from its features, its guards and the runs that were logged when it was saved. Unproven when the log no longer begins with those runs. It warns when it leaves out an incident that had been closed with no guard."},
		func(p *pass, s savedProof) {
			kinds := []rules.GapKind{rules.NoCheck, rules.NoMutant, rules.MutantNotCaught, rules.FindingUnguarded}
			if s.log != s.Log {
				p.reportAs(Unproven, s.at.at("log_ref"), "names runs that this log does not begin with, so the findings that lacked a guard cannot be counted again")
				kinds = kinds[:len(kinds)-1]
			}
			listed := func(gaps []rules.Gap) []string {
				return mapped(slices.DeleteFunc(slices.Clone(gaps), func(g rules.Gap) bool { return !slices.Contains(kinds, g.Kind) }), rules.Gap.String)
			}
			p.sameList(s.at.at("gaps"), listed(s.Gaps), listed(p.History.gapsAmong(s.Log.Version-1, s.Proof)))
			p.incidentGapsListed(s)
		},
	},
	ratchet(rules.GapsOnlyFall, "A proof has no more gaps than the one that it follows"),
	ratchet(rules.BaselinesOnlyTighten, "A proof meets its baselines, and none is looser than in the one that it follows, or gone"),
}

func ratchet(id, holds string) rule[savedProof] {
	return rule[savedProof]{
		Rule{id, Block, holds + ", unless a person loosened it. It warns when the proof is weaker than one that another branch saved before it."},
		func(p *pass, s savedProof) {
			if s.Loosened != "" {
				p.decide(notApplied)
				return
			}
			own := policy.Ratchets(s.Proof, s.previous)
			for _, slip := range own {
				if slip.Ratchet == id {
					p.report(s.at, "is weaker than it may be: %s"+restore, slip.Why)
				}
			}
			for _, slip := range s.RatchetViolations(s.before) {
				if slip.Ratchet == id && !slices.Contains(own, slip) {
					p.reportAs(Warn, s.at, "was not compared with the proof saved before it: %s; save one that is as strong", slip.Why)
				}
			}
		},
	}
}

// provingRules are those of standards, features and proofs.
func provingRules() []Rule {
	return slices.Concat(standardsManual(), []Rule{featureProvable.Rule}, manual(proofRules))
}

func (a *auditor) checkFeatures() {
	file := a.records.Features
	if file.Valid() == nil {
		return
	}
	features := idSet{}
	for i, feature := range file.Record.Features {
		at, mutants := spotOf(file).at("features[%d]", i), idSet{}
		features.claim(a, feature.ID, at.at("id"))
		for j, mutant := range feature.Mutants {
			mutants.claim(a, mutant.ID, at.at("mutants[%d].id", j))
		}
		featureProvable.apply(a, placed[rules.Feature]{at, feature})
	}
}

func (a *auditor) checkProofs(pins map[int]rules.Pin) {
	earlier := map[string]*rules.Proof{}
	var before *rules.Proof
	for _, proof := range a.History.proofs {
		done := a.about(&proof.Problems)
		r := proof.Record
		applyAll(a, proofRules, savedProof{r, spot{file: proof.File}, earlier[r.Previous], before, pins[r.Log.Version]})
		done()
		earlier[r.ID], before = r, r
	}
}
