// Package governance records people's judgement: reviews of changes, sign-offs,
// sampling and incidents. It gathers the facts from git and the history, asks package
// policy, and has the store write. The review loop does not depend on it.
package governance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// add writes one record, after complete has checked it and filled it in under the lock.
func add(ctx context.Context, s *store.Store, record rules.Record, complete func(h *audit.History) error) error {
	return s.Update(ctx, func(tx *store.Tx) (err error) {
		if *record.Head(), err = tx.Header(); err != nil {
			return err
		}
		if err := complete(tx.History); err != nil {
			return err
		}
		tx.AddRecord(record)
		return nil
	})
}

// byID returns the one record whose id is name or begins with it, in upper or lower
// case, and with or without its prefix.
func byID[T any](records []T, id func(T) string, noun, name string) (found T, err error) {
	typed := strings.ToLower(strings.TrimSpace(name))
	matches := slices.DeleteFunc(slices.Clone(records), func(r T) bool {
		whole := strings.ToLower(id(r))
		_, digits, _ := strings.Cut(whole, "-")
		return typed == "" || !strings.HasPrefix(whole, typed) && !strings.HasPrefix(digits, typed)
	})
	switch len(matches) {
	case 0:
		return found, fmt.Errorf("no %s has the id %q; pull the records if someone else made it", noun, name)
	case 1:
		return matches[0], nil
	}
	return found, fmt.Errorf("%q matches both %s and %s; give more of the id", name, id(matches[0]), id(matches[1]))
}

// OpenIncident records an incident. Anyone may.
func OpenIncident(ctx context.Context, s *store.Store, incident *rules.Incident) error {
	return add(ctx, s, incident, func(h *audit.History) error {
		_, err := review.KnownScopes(h.CatalogScopes(), []string{incident.ScopeID})
		return err
	})
}

// CloseIncident records a person's postmortem of the incident with this id, or this start of an id.
func CloseIncident(ctx context.Context, s *store.Store, id string, p *rules.Postmortem) error {
	if err := s.Actor.RequirePerson("close an incident"); err != nil {
		return err
	}
	return add(ctx, s, p, func(h *audit.History) error {
		incident, err := byID(h.Incidents(), func(i *audit.Incident) string { return i.ID }, "incident", id)
		if err != nil {
			return err
		}
		p.Incident = incident.ID
		return policy.Postmortem(incident.Incident, incident.Postmortem(), p, h.IsGuard)
	})
}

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
