package governance

import (
	"context"
	"fmt"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Draw completes and records a sample, which has its seed and its sizes.
func Draw(ctx context.Context, s *store.Store, d *rules.Draw) error {
	return add(ctx, s, d, func(h *audit.History) error {
		ledger := rules.Ledger{}
		for _, f := range h.Findings() {
			ledger[f.Fingerprint] = h.Ledger(f.Fingerprint)
		}
		d.Stratify(ledger, h.Sampling())
		return nil
	})
}

// Judge completes and records a person's judgement of a finding's verified fix.
func Judge(ctx context.Context, s *store.Store, finding string, j *rules.SampleJudgement) error {
	if err := s.Actor.RequirePerson("judge a sample"); err != nil {
		return err
	}
	return add(ctx, s, j, func(h *audit.History) error {
		found, err := review.Find(h, []string{finding})
		if err != nil {
			return err
		}
		j.Fingerprint = found[0].Fingerprint
		return policy.Judgement(j, h.Ledger(j.Fingerprint), h.Sampling(), review.SamePerson(ctx, s))
	})
}

// Resume records a person's decision to end a worker's suspension.
func Resume(ctx context.Context, s *store.Store, r *rules.Resume) error {
	if err := s.Actor.RequirePerson("resume a worker"); err != nil {
		return err
	}
	return add(ctx, s, r, func(h *audit.History) error {
		if !h.Sampling().Suspended(r.Verifier, r.At.UTC()) {
			return fmt.Errorf("%q is not suspended; rota sample report says who is", r.Verifier)
		}
		return policy.Resume(r)
	})
}
