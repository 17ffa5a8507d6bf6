// Package store is the only code that writes records. A writer takes the
// workspace's lock, looks again if anything changed since it was read, and adds
// its files in an order that a crash cannot turn into a faulty workspace.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Store is a workspace that passed the audit, open for writing.
type Store struct {
	dir   string
	clock func() time.Time
	stamp string // of the files as they were read, or last written
	*State
}

// State is what a workspace held when it was last looked at.
//
// The audit is not run again for a store's own writes, so History lags behind
// them. Entries and LastPick do not, which is all that the next scope needs.
type State struct {
	History  *audit.History
	LastPick *rules.Pick // or nil

	records *rules.Records
	log     rules.Log
	latest  time.Time // of the records that the clock must not fall behind
}

// A AuditError error holds the problems of a workspace that fails the audit, to
// which nothing is added.
type AuditError struct{ Problems []audit.Problem }

func (*AuditError) Error() string { return "the workspace fails the audit" }

// A Blocked error is a rule's refusal of a command.
type Blocked struct {
	Reason rules.Refusal
	Why    string // and what to do next
}

func (b *Blocked) Error() string { return string(b.Reason) + ": " + b.Why }

// Block returns a [Blocked] error.
func Block(reason rules.Refusal, format string, args ...any) error {
	return &Blocked{reason, fmt.Sprintf(format, args...)}
}

// Open reads and audits the workspace in dir.
func Open(dir string, clock func() time.Time) (*Store, error) {
	defer RLock(dir)()
	s := &Store{dir: dir, clock: clock}
	if err := s.read(); err != nil {
		return nil, err
	}
	return s, nil
}

// Dir returns the workspace's folder.
func (s *Store) Dir() string { return s.dir }

// Entries returns the log's entries.
func (s *State) Entries() []rules.Entry { return slices.Clip(s.log.Entries) }

func (s *Store) read() error {
	stamp := stampOf(s.dir) // First, so that a write during the reading shows as a change.
	records, err := workspace.Open(s.dir)
	if err != nil {
		return err
	}
	now := Present(records, s.clock())
	if err := checkClock(records, now); err != nil {
		return err
	}
	history, problems, err := audit.Run(records, audit.Options{AsOf: now})
	if err != nil {
		return err
	} else if history == nil {
		return &AuditError{problems}
	}

	state := &State{History: history, records: records, log: rules.Log{ID: "RL-1"}, latest: now}
	if log := records.Log.Record; log != nil {
		state.log = *log
	}
	if picks := history.Picks(); len(picks) > 0 {
		state.LastPick = picks[len(picks)-1].Record
	}
	s.State, s.stamp = state, stamp
	return nil
}

// Update calls change with the workspace locked and the state up to date, then
// writes what it added. If change fails, nothing is written.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) (err error) {
	unlock, err := lock(ctx, s.dir)
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", s.dir, err)
	}
	defer func() { err = errors.Join(err, unlock()) }()
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return err
	}
	defer root.Close()

	if err := undoPending(root); err != nil {
		return fmt.Errorf("cannot clear up after an interrupted command in %s: %w", s.dir, err)
	}
	if stampOf(s.dir) != s.stamp {
		if err := s.read(); err != nil {
			return err
		}
	}
	tx := &Tx{State: *s.State, Now: s.Now()}
	if err := change(tx); err != nil {
		return err
	}
	if err := tx.commit(root); err != nil {
		s.stamp = "" // Some of it may have been written.
		return fmt.Errorf("cannot write to %s: %w", s.dir, err)
	}
	s.State, s.stamp = &tx.State, stampOf(s.dir)
	s.latest = tx.Now
	return nil
}
