package store

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Tx gathers the records of one [Store.Update]. Its Add methods fill in ids, pins
// and times.
type Tx struct {
	History *audit.History // without the new records
	Actor   policy.Actor
	Now     time.Time

	records rules.Records             // with the new records
	runs    []rules.RunFiles          // whole
	written map[string]rules.RunFiles // see [Store.written]
	// Each group is written whole or not at all, and in this order. The groups
	// before any one are a valid workspace without it.
	groups [][]file
	err    error
}

// AdvanceTo moves the transaction's time on to t, if that is later.
func (tx *Tx) AdvanceTo(t time.Time) {
	if t.After(tx.Now) {
		tx.Now = t
	}
}

func (tx *Tx) fail(err error) { tx.err = errors.Join(tx.err, err) }

func (tx *Tx) encode(record any, options ...json.Options) []byte {
	content, err := json.Marshal(record, append(options, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))...)
	tx.fail(err)
	return append(content, '\n')
}

var indented = jsontext.WithIndent("  ")

// Encode returns a record's file, as a [Tx] writes it.
func Encode(record any) ([]byte, error) {
	var tx Tx
	content := tx.encode(record, indented)
	return content, tx.err
}

// validate reads a record back by its kind's schema. The history gets the result, and
// so has just what a later command will read.
func (tx *Tx) validate(kind *format.Kind, f file, line int) rules.File[any] {
	read, err := kind.Decode(f.content, format.JSON, max(line, 1))
	tx.fail(err)
	for _, fault := range read.Faults {
		tx.fail(fmt.Errorf("%s would be invalid: %s %s", f.path, fault.Field, fault.Message))
	}
	read.Path, read.Line = f.path, line
	return read
}

// stage returns a record as the file FOLDER/NAME.json, and as it reads back.
func (tx *Tx) stage(name string, record any) (file, rules.File[any]) {
	kind := format.KindOf(record)
	f := file{path.Join(kind.Path, name+".json"), tx.encode(compact.OnFile(record), indented)}
	return f, tx.validate(kind, f, 0)
}

// Add writes a record that has a file to itself.
func (tx *Tx) Add(name string, record any) {
	f, read := tx.stage(name, record)
	format.KindOf(record).Add(&tx.records, read)
	tx.groups = append(tx.groups, []file{f})
}

// AddLines writes ledger lines, which have their ids, as one new file.
func (tx *Tx) AddLines(lines []*rules.Line) {
	if len(lines) == 0 {
		return
	}
	for _, line := range lines {
		tx.AdvanceTo(line.At.UTC())
	}
	kind := format.KindOf(lines[0])
	f := file{path: fmt.Sprintf("%s/%s-%s.jsonl", kind.Path, tx.Now.UTC().Format("20060102T150405Z"), rules.Digest(lines)[:10])}
	for i, line := range lines {
		text := tx.encode(line)
		kind.Add(&tx.records, tx.validate(kind, file{f.path, text}, i+1))
		f.content = append(f.content, text...)
	}
	tx.groups = append(tx.groups, []file{f})
}

func (tx *Tx) commit(root *os.Root) error {
	if tx.err != nil || len(tx.groups) == 0 {
		return tx.err
	}
	if err := tx.extendHistory(); err != nil {
		return err
	}
	for _, group := range tx.groups {
		if err := write(root, group); err != nil {
			return err
		}
	}
	return nil
}

// extendHistory comes before the write, so that a run which fails the audit is never on file.
func (tx *Tx) extendHistory() error {
	records := tx.records
	records.Runs = func([]string) iter.Seq2[rules.RunFiles, error] {
		return func(yield func(rules.RunFiles, error) bool) {
			for _, files := range tx.runs {
				if !yield(files, nil) {
					return
				}
			}
		}
	}
	problems, err := tx.History.Extend(&records, Stamp(tx.Now).UTC())
	if i := slices.IndexFunc(problems, func(p audit.Problem) bool { return p.Fails(false) }); i >= 0 {
		return &RuleError{problems[i]}
	}
	return err
}
