// Package prove shows that checks can fail: it runs them on the standards' fixtures and
// the features' mutants, in a temporary copy of the working tree. Package rules says
// what an outcome means. The review loop does not depend on it.
package prove

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Prover tries the checks of a reviewer's workspace, in the reviewer's temporary checkout.
type Prover struct{ *review.Reviewer }

// A Request says what to prove.
type Request struct {
	Features []string // none for all
	Base     string   // if not "", the features that changed since the merge base with it
	Save     bool
	Loosen   string // a person's reason to accept a violated ratchet
}

// A Result is a proof, which has an id if it was saved.
type Result struct {
	Proof       *rules.Proof
	Problems    []audit.Problem
	MissingTool error // why a feature could not be tried on this machine, or nil
}

// Run makes a proof, compares it with the last, and saves it if that is wanted and no
// ratchet is violated.
func (p Prover) Run(ctx context.Context, req Request) (result Result, err error) {
	s := p.Store
	if err := s.Actor.RequirePerson("loosen a ratchet"); err != nil && req.Loosen != "" {
		return result, err
	}
	features, err := p.choose(ctx, req)
	if err != nil {
		return result, err
	}
	proof, err := p.prove(ctx, features)
	if err != nil {
		return result, err
	}
	proof.By, proof.Role, proof.Loosened = s.Actor.Label(), s.Actor.Role, req.Loosen
	result = Result{Proof: proof, MissingTool: policy.ToolsPresent(proof)}

	var violations []rules.RatchetViolation
	compare := func(h *audit.History) {
		proof.Gaps = gaps(h, proof)
		if result.MissingTool == nil {
			violations = policy.Ratchets(proof, h.NewestProof())
		}
	}
	if req.Save && result.MissingTool == nil {
		err = s.Update(ctx, func(tx *store.Tx) error {
			compare(tx.History)
			if violations == nil {
				tx.AddProof(proof)
			}
			return nil
		})
	} else {
		compare(s.History)
	}
	result.Problems = problemsOf(s.Records, proof, violations)
	return result, err
}

// FeatureIDs returns the ids in features.yaml.
func FeatureIDs(h *audit.History) (ids []string) {
	for _, feature := range cmp.Or(h.Features(), new(rules.Features)).Features {
		ids = append(ids, feature.ID)
	}
	return ids
}

func (p Prover) choose(ctx context.Context, req Request) ([]rules.Feature, error) {
	all, ids := cmp.Or(p.Store.History.Features(), new(rules.Features)), FeatureIDs(p.Store.History)
	if req.Base != "" {
		return p.affected(ctx, all, req.Base)
	}
	for _, name := range req.Features {
		if len(ids) == 0 {
			return nil, fmt.Errorf("there is no feature %q; list the features in features.yaml, in the workspace", name)
		} else if !slices.Contains(ids, name) {
			return nil, fmt.Errorf("features.yaml has no feature %q; %s", name, phrase.Instead(name, ids))
		}
	}
	unnamed := func(f rules.Feature) bool { return len(req.Features) > 0 && !slices.Contains(req.Features, f.ID) }
	return slices.DeleteFunc(slices.Clone(all.Features), unnamed), nil
}

// prove tries every standard and some features. The proof lists the other
// features too, with no verdict, and with their mutants as they were last seen.
// It has no gaps yet.
func (p Prover) prove(ctx context.Context, features []rules.Feature) (*rules.Proof, error) {
	defer p.Progress("")
	proof := p.Store.History.CurrentProof()
	for i := range proof.Features {
		proof.Features[i].Judgement, proof.Features[i].Attempts, proof.Features[i].Numbers = rules.Judgement{}, nil, nil
	}
	version, err := p.Repo.CopyVersion(ctx)
	if err != nil {
		return nil, err
	}
	proof.Version = string(version)
	if proof.Unrepeatable, err = p.unrepeatable(); err != nil {
		return nil, err
	}
	// A misspelt name should not be found only after the slow part.
	resolved := make([]*runnable, len(features))
	for i, feature := range features {
		if resolved[i], err = p.resolve(feature); err != nil {
			return nil, err
		}
	}
	for i := range proof.Standards {
		if proof.Standards[i].Trials, err = p.trials(ctx, p.Store.History.Standards().Rules[i]); err != nil {
			return nil, err
		}
	}
	for _, feature := range resolved {
		if *proof.Feature(feature.ID), err = feature.prove(ctx); err != nil {
			return nil, err
		}
	}
	return proof, nil
}

func (p Prover) unrepeatable() (unrepeatable []string, err error) {
	names := slices.Collect(maps.Keys(p.Store.History.Config().Checks))
	for _, scope := range p.Store.History.CatalogScopes() {
		names = append(names, scope.Checks...)
	}
	slices.Sort(names)
	checks, err := review.Checks(names, p.Store.History.Config())
	for _, c := range checks {
		if !c.Repeatable() {
			unrepeatable = append(unrepeatable, c.Name)
		}
	}
	return unrepeatable, err
}

// gaps returns the gaps of a proof. A mutant of a feature that was not run is
// a gap only if the last saved proof says so.
func gaps(h *audit.History, proof *rules.Proof) []rules.Gap {
	return slices.DeleteFunc(h.GapsOf(proof), func(gap rules.Gap) bool {
		unknown := gap.Kind == rules.MutantNotCaught && proof.Feature(gap.Feature).Verdict == ""
		return unknown && (h.NewestProof() == nil || !slices.Contains(h.NewestProof().Gaps, gap))
	})
}

// affected returns the features that the change since the merge base with ref
// may have broken, committed or not.
func (p Prover) affected(ctx context.Context, features *rules.Features, ref string) ([]rules.Feature, error) {
	version, err := p.Repo.CopyVersion(ctx)
	if err != nil {
		return nil, err
	}
	_, changed, err := p.ChangedPaths(ctx, ref, version)
	return features.Affected(changed, p.Repo.All), err
}

const (
	missesNegative = "check-misses-negative"
	flagsPositive  = "check-flags-positive"
)

// problemsOf returns the fixtures that came out wrong and the ratchets that are violated,
// each at its line in the records.
func problemsOf(records *rules.Records, proof *rules.Proof, violations []rules.RatchetViolation) (problems []audit.Problem) {
	add := func(rule, file, field, format string, args ...any) {
		line := records.Locate(file, []string{field})[0]
		message := fmt.Sprintf(format, args...)
		problems = append(problems, audit.Problem{Rule: rule, Severity: audit.Block, File: file, Line: line, Message: message})
	}
	for i, row := range proof.Standards {
		for _, t := range row.Trials {
			switch file, field := records.Standards.Path, fmt.Sprintf("rules[%d]", i); {
			case t.Holds():
			case t.Kind == rules.Negative:
				add(missesNegative, file, field, "%s does not report %s of %s, put at %s in %s; fix its config there, or the fixture",
					row.Check, t.Fixture, row.ID, t.At, t.Scope)
			default:
				add(flagsPositive, file, field, "%s reports %s of %s in %s (%s); fix the check, or the fixture",
					row.Check, t.Fixture, row.ID, t.Scope, t.Evidence)
			}
		}
	}
	file := cmp.Or(records.Features.Path, "features.yaml")
	for _, v := range violations {
		field := "features"
		if i := slices.IndexFunc(proof.Features, func(f rules.FeatureProof) bool { return f.ID == v.Feature }); i >= 0 {
			field = fmt.Sprintf("features[%d].baselines.%s", i, v.Baseline)
		}
		add(v.Ratchet, file, field, "%s; fix that, or have a person accept it with --save --loosen NOTE", v.Why)
	}
	return problems
}
