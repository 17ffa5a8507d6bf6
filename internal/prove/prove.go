// Package prove shows that checks can fail: it gives them the standards' fixtures
// and the features' mutants, in a temporary copy of the working tree. It writes
// no record, and what an outcome means is for package rules to say.
package prove

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Prover tries the checks of one workspace.
type Prover struct {
	*source.Past
	Workspace string // its folder
	History   *audit.History
	Now       time.Time
	Progress  func(doing string)
}

// Prove tries every standard and some features. The proof lists the other
// features too, with no verdict, and with their mutants as they were last seen.
// It has no gaps yet.
func (p Prover) Prove(ctx context.Context, features []rules.Feature) (*rules.Proof, error) {
	proof := p.History.CurrentProof()
	for i := range proof.Features {
		proof.Features[i].Judgement, proof.Features[i].Attempts, proof.Features[i].Numbers = rules.Judgement{}, nil, nil
	}
	version, err := p.Copied(ctx)
	if err != nil {
		return nil, err
	}
	proof.Version = string(version)
	if proof.Unrepeatable, err = p.unrepeatable(); err != nil {
		return nil, err
	}
	// A misspelt name should not come to light only after the slow part.
	benches := make([]*bench, len(features))
	for i, feature := range features {
		if benches[i], err = p.benchOf(feature); err != nil {
			return nil, err
		}
	}
	for i := range proof.Standards {
		if proof.Standards[i].Trials, err = p.trials(ctx, p.History.Standards().Rules[i]); err != nil {
			return nil, err
		}
	}
	for _, b := range benches {
		if *proof.Feature(b.ID), err = b.prove(ctx); err != nil {
			return nil, err
		}
	}
	return proof, nil
}

func (p Prover) unrepeatable() ([]string, error) {
	names := slices.Collect(maps.Keys(p.History.Config().Checks))
	for _, scope := range p.History.CatalogScopes() {
		names = append(names, scope.Checks...)
	}
	var unrepeatable []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		c, err := check.Resolve(name, p.History.Config())
		if err != nil {
			return nil, err
		} else if !c.Repeatable() {
			unrepeatable = append(unrepeatable, name)
		}
	}
	return unrepeatable, nil
}

// Gaps returns the gaps of a proof as a history stands. A mutant of a feature
// that was not run is one only if the last saved proof says so.
func Gaps(h *audit.History, proof *rules.Proof) []rules.Gap {
	return slices.DeleteFunc(h.GapsOf(proof), func(gap rules.Gap) bool {
		unknown := gap.Kind == rules.MutantNotCaught && proof.Feature(gap.Feature).Verdict == ""
		return unknown && (h.NewestProof() == nil || !slices.Contains(h.NewestProof().Gaps, gap))
	})
}

// Affected returns the features that the change since the merge base with ref
// may have broken, committed or not.
func (p Prover) Affected(ctx context.Context, features *rules.Features, ref string) ([]rules.Feature, error) {
	base, err := p.Repo.MergeBase(ctx, ref)
	if err != nil {
		return nil, err
	}
	version, err := p.Copied(ctx)
	if err != nil {
		return nil, err
	}
	changes, err := p.Repo.Changes(ctx, base, version.Tree())
	var changed []string
	for _, change := range changes {
		if !p.InWorkspace(change.Path) {
			changed = append(changed, change.Path)
		}
	}
	return features.Affected(changed, p.All()), err
}
