// Package store is the only code that writes records. A writer takes the
// workspace's lock, reads again if anything has changed, checks what it is about to
// add, and writes in an order that a crash cannot turn into an invalid workspace.
package store

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Store is a workspace that passed the audit, open for writing.
type Store struct {
	Dir   string
	Actor policy.Actor // who writes
	// The workspace as it was read, with all that the store has written since.
	History *audit.History
	Records *rules.Records

	clock   func() time.Time
	state   string                    // of the files as they were last read or written; see stateOf
	written map[string]rules.RunFiles // the runs that Records cannot read, being newer, by name
}

// An AuditError holds the problems of a workspace that fails the audit. Nothing is
// added to such a workspace.
type AuditError struct{ Problems []audit.Problem }

func (*AuditError) Error() string { return "the workspace fails the audit" }

// A RuleError holds the problem that a new record would have. The record is not written.
type RuleError struct{ audit.Problem }

func (e *RuleError) Error() string {
	return fmt.Sprintf("%s would break the rule %s: %s", e.File, e.Rule, e.Message)
}

// Open reads and audits the workspace in dir.
func Open(dir string, actor policy.Actor, clock func() time.Time) (*Store, error) {
	defer RLock(dir)()
	if err := CheckNotRewriting(dir); err != nil {
		return nil, err
	}
	s := &Store{Actor: actor, Dir: dir, clock: clock}
	if err := s.read(); err != nil {
		return nil, err
	}
	return s, nil
}

// Reopen reads the workspace again, into a store that has another clock.
func (s *Store) Reopen(clock func() time.Time) (*Store, error) { return Open(s.Dir, s.Actor, clock) }

// Git returns the repository of the folder that holds the workspace.
func (s *Store) Git() git.Repo { return git.Above(s.Dir) }

func (s *Store) read() error {
	state := stateOf(s.Dir) // First, so that a write during the reading shows as a change.
	records, err := workspace.Open(s.Dir)
	if err != nil {
		return err
	}
	now := CatchUp(records, s.clock())
	if err := checkClockAfterRuns(records, now); err != nil {
		return err
	}
	history, problems, err := audit.Run(records, audit.Options{AsOf: now, SpansOnly: true})
	if err != nil {
		return err
	} else if history == nil {
		return &AuditError{problems}
	}
	s.History, s.Records, s.state, s.written = history, records, state, nil
	return nil
}

// Update calls change with the workspace locked and the history up to date, then
// writes what it added. If change fails, nothing is written. If the write fails, the
// history is out of date until the next Update.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return exclusively(ctx, s.Dir, func(root *os.Root) error { return s.update(root, change) })
}

func (s *Store) update(root *os.Root, change func(*Tx) error) error {
	if err := CheckNotRewriting(s.Dir); err != nil {
		return err
	}
	if err := undoPending(root); err != nil {
		return fmt.Errorf("cannot clean up after an interrupted command in %s: %w", s.Dir, err)
	}
	if stateOf(s.Dir) != s.state {
		if err := s.read(); err != nil {
			return err
		}
	}

	tx := &Tx{History: s.History, Actor: s.Actor, Now: s.Now(), records: *s.Records, written: s.written}
	if err := change(tx); err != nil {
		return err
	}
	s.state = ""
	if err := tx.commit(root); err != nil {
		return fmt.Errorf("cannot write to %s: %w", s.Dir, err)
	}
	s.Records, s.state, s.written = &tx.records, stateOf(s.Dir), tx.written
	return nil
}
