package review

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Fix records that the store's actor fixed findings. Ref is a commit, or other words
// for the fix.
func Fix(ctx context.Context, s *store.Store, which Selection, ref string) ([]*rules.Line, error) {
	if err := s.Actor.RequireName(); err != nil {
		return nil, err
	}
	if commit, err := s.Git().Commit(ctx, ref); err == nil {
		ref = string(revision.AtCommit(commit))
	}
	return addLines(ctx, s, which, "fix", func(tx *store.Tx, f *audit.Finding) (*rules.Line, error) {
		if status.Of(tx.History, f).Fixed() {
			return nil, doesNotApply("%s found %s fixed already; if it is back, run its scope first", f.Last().Review.RunID, f.ID)
		}
		return newLine(tx, f, rules.Line{Type: rules.Fix, By: s.Actor.Name, Ref: ref}), nil
	})
}

// Verify records that the store's actor checked someone else's fixes.
func Verify(ctx context.Context, s *store.Store, which Selection, level rules.Level) ([]*rules.Line, error) {
	if err := s.Actor.RequireName(); err != nil {
		return nil, err
	}
	by, same := s.Actor, SamePerson(ctx, s)
	trusted := by.Role != rules.Worker
	return addLines(ctx, s, which, "verify", func(tx *store.Tx, f *audit.Finding) (*rules.Line, error) {
		if !trusted {
			if err := policy.Verifier(tx.History.Sampling(), by.Name, tx.Now); err != nil {
				return nil, err
			}
			trusted = true
		}
		current := status.Of(tx.History, f)
		fix, _ := current.Fix()
		switch {
		case current.Fixed():
			return nil, doesNotApply("%s found %s fixed already", f.Last().Review.RunID, f.ID)
		case fix == nil:
			return nil, doesNotApply("%s has no fix to verify; record one with rota fix %[1]s --ref COMMIT", f.ID)
		case fix.RefusesVerifier(by.Name) != "" || same(fix.By, by.Name):
			const why = "%q made the fix %s of %s, so someone else must verify it"
			return nil, policy.Refuse(rules.DistinctReviewerRequired, why, fix.By, fix.ID, f.ID)
		}
		return newVerification(tx, f, fix, by, level), nil
	})
}

// Close records a person's decision, which has its Reason, its Note and any Until.
func Close(ctx context.Context, s *store.Store, which Selection, decision rules.Line) ([]*rules.Line, error) {
	if err := s.Actor.RequirePerson("close a finding without a fix"); err != nil {
		return nil, err
	}
	decision.Type, decision.By = rules.Decision, s.Actor.Name
	return addLines(ctx, s, which, "close", func(tx *store.Tx, f *audit.Finding) (*rules.Line, error) {
		h, line := tx.History, newLine(tx, f, decision)
		if line.Lapsed(line.At.UTC()) {
			return nil, fmt.Errorf("--until is %s, which has passed", line.Until)
		}
		if line.Reason == rules.RuleRetired {
			if err := requireRetired(h, f); err != nil {
				return nil, err
			}
		}
		if refusal, why := h.Config().Waivers.Refuses(line, f.Last().Details.Rule, h.Register()); refusal != "" {
			return nil, policy.Refuse(refusal, "%s: %s", f.ID, why)
		}
		return line, nil
	})
}

// Reopen records that a person withdraws the decisions that are in force on findings.
func Reopen(ctx context.Context, s *store.Store, which Selection, note string) ([]*rules.Line, error) {
	if err := s.Actor.RequirePerson("withdraw a decision"); err != nil {
		return nil, err
	}
	which.Decided = true
	return addLines(ctx, s, which, "reopen", func(tx *store.Tx, f *audit.Finding) (*rules.Line, error) {
		current := status.Of(tx.History, f)
		decision := current.Decision()
		switch {
		case decision != nil:
			line := rules.Line{Type: rules.Withdrawal, At: decision.At, By: s.Actor.Name, Decision: decision.ID, Note: note}
			return newLine(tx, f, line), nil
		case current.Open():
			return nil, doesNotApply("%s is open already, with no decision to withdraw", f.ID)
		case current.Fixed():
			return nil, doesNotApply("%s found %s fixed, which is no decision; a run reopens it if it is back", f.Last().Review.RunID, f.ID)
		}
		return nil, doesNotApply("the decision that closed %s is not in this ledger; a run that sees it counts it as open", f.ID)
	})
}

// SamePerson returns a test of whether two names are one person's, through .mailmap.
func SamePerson(ctx context.Context, s *store.Store) func(a, b string) bool {
	repo, people := s.Git(), map[string]git.Person{}
	return func(a, b string) bool {
		for _, name := range []string{a, b} {
			if _, asked := people[name]; !asked {
				maps.Copy(people, repo.People(ctx, []string{name}))
			}
		}
		return rules.SameName(a, b) || people[a].Is(people[b])
	}
}

// A notApplicable error says that a command is not for a finding. That stops it if the
// finding was named, and skips the finding if a filter chose it.
type notApplicable struct{ error }

func (e notApplicable) Unwrap() error { return e.error }

func doesNotApply(format string, args ...any) error {
	return notApplicable{fmt.Errorf(format, args...)}
}

// addLines writes a line for each of the findings: all or none.
func addLines(
	ctx context.Context, s *store.Store, which Selection, command string, lineFor func(*store.Tx, *audit.Finding) (*rules.Line, error),
) (lines []*rules.Line, err error) {
	err = s.Update(ctx, func(tx *store.Tx) error {
		findings, err := which.Findings(tx.History)
		if err != nil {
			return err
		}
		whyNone, have := errors.New("no finding passes the filters; rota show takes the same ones"), map[string]bool{}
		if which.Decided {
			whyNone = errors.New("no finding that passes the filters has a decision in force")
		}
		for _, f := range findings {
			line, err := lineFor(tx, f)
			if _, skip := errors.AsType[notApplicable](err); skip && len(which.Names) == 0 {
				whyNone = fmt.Errorf("%s applies to none of the findings that pass the filters: %w", command, err)
			} else if err != nil {
				return err
			} else if !have[line.ID] {
				lines, have[line.ID] = append(lines, line), true
			}
		}
		if len(lines) == 0 {
			return whyNone
		}
		tx.AddLines(lines)
		return nil
	})
	return lines, err
}

// newLine completes a line for a finding. Within one second the higher id would
// win, so a line that replaces another of that second is dated the next. A withdrawal's id is above any decision's.
func newLine(tx *store.Tx, f *audit.Finding, line rules.Line) *rules.Line {
	at := tx.Now
	if line.At.UTC().After(at) {
		at = line.At.UTC()
	}
	for _, earlier := range tx.History.Ledger(f.Fingerprint) {
		replaces := earlier.Type == line.Type && earlier.Fix == line.Fix || earlier.Type == rules.Withdrawal && line.Type == rules.Decision
		if replaces && !earlier.At.UTC().Before(at) {
			at = earlier.At.UTC().Add(time.Second)
		}
	}
	line.Fingerprint, line.At = f.Fingerprint, store.Stamp(at)
	line.ID = line.WantID()
	return &line
}

// newVerification returns a line that verifies a fix, and is no earlier than it.
func newVerification(tx *store.Tx, f *audit.Finding, fix *rules.Line, by policy.Actor, level rules.Level) *rules.Line {
	return newLine(tx, f, rules.Line{Type: rules.Verification, At: fix.At, By: by.Name, Role: by.Role, Fix: fix.ID, Level: level})
}
