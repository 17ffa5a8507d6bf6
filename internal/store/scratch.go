package store

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Scratch is a workspace in a temporary folder, on which a repair is tried. It need not
// pass the audit, takes no lock and does not survive a crash.
type Scratch struct {
	Files   Files
	Records *rules.Records // as of the last Audit or Update

	root    *os.Root
	history *audit.History            // nil if the files have changed since
	written map[string]rules.RunFiles // see [Store.written]
}

// NewScratch returns a workspace of these files, which the caller must close.
func NewScratch(files Files) (*Scratch, error) {
	dir, err := os.MkdirTemp("", "rota-scratch-")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	s := &Scratch{Files: Files{}, root: root}
	for name, content := range files {
		if err := s.Put(name, content); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close removes the folder.
func (s *Scratch) Close() {
	s.root.Close()
	_ = os.RemoveAll(s.root.Name()) // A leftover temporary folder changes no result.
}

// Put adds or replaces a file.
func (s *Scratch) Put(name string, content []byte) error {
	s.Files[name], s.history = content, nil
	if err := s.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return s.root.WriteFile(name, content, 0o600)
}

// Remove removes a file.
func (s *Scratch) Remove(name string) error {
	delete(s.Files, name)
	s.history = nil
	return s.root.Remove(name)
}

// Audit reads the files and audits them as of their log's time. The history is nil if a problem blocks.
func (s *Scratch) Audit() (_ *audit.History, problems []audit.Problem, err error) {
	if s.Records, err = workspace.Open(s.root.Name()); err != nil {
		return nil, nil, err
	}
	s.written = nil
	s.history, problems, err = audit.Run(s.Records, audit.Options{SpansOnly: true})
	return s.history, problems, err
}

// Update is [Store.Update] at a time of the caller's choice, which is not before the last run.
func (s *Scratch) Update(at time.Time, change func(*Tx) error) error {
	if s.history == nil {
		if history, problems, err := s.Audit(); err != nil {
			return err
		} else if history == nil {
			return &AuditError{problems}
		}
	}
	tx := &Tx{History: s.history, Now: at, records: *s.Records, written: s.written}
	s.history = nil
	if err := tx.extendHistory(); err != nil { // With nothing added, this only sets its time.
		return err
	}
	if err := errors.Join(change(tx), tx.err); err != nil {
		return err
	}
	if err := tx.extendHistory(); err != nil {
		return err
	}
	if err := s.putGroups(tx); err != nil {
		return err
	}
	s.history, s.Records, s.written = tx.History, &tx.records, tx.written
	return nil
}

// AddLines adds ledger lines, which have their ids, as one new file. It does not audit them.
func (s *Scratch) AddLines(lines []*rules.Line) error {
	var tx Tx
	tx.AddLines(lines)
	if tx.err != nil {
		return tx.err
	}
	return s.putGroups(&tx)
}

func (s *Scratch) putGroups(tx *Tx) error {
	for _, f := range slices.Concat(tx.groups...) {
		if err := s.Put(f.path, f.content); err != nil {
			return err
		}
	}
	return nil
}

// FreeID returns the next serial id for a record of this one's kind, as of the last Audit.
func (s *Scratch) FreeID(record any, prefix string) string {
	return nextID(strings.ToUpper(prefix), (&Tx{records: *s.Records}).taken(record))
}
