package repair

import (
	"bytes"
	"crypto/sha256"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// A record is a file that a command wrote, or a line of the ledger. It is shared, and never changed.
type record struct {
	kind *format.Kind
	path string
	text []byte
	// value points to what it holds, and is nil if it breaks its format. A run and its evidence are without their lists.
	value  any
	id     string
	at     time.Time // zero if its kind has no time
	digest string    // without a serial id, except that of a run
	base   string    // the digest of the record from which it is stored as changes, or ""
}

// A key tells one record from another, whatever its file's name and layout.
type key string

// A keySet says which records are accounted for.
type keySet map[key]bool

func keyOf(digest string) key { return key(digest[:12]) }

func (r *record) key() key { return keyOf(r.digest) }

// earlierKeys returns, for evidence, the keys that its run had before it was recorded again. The record may be nil.
func (r *record) earlierKeys() (keys []key) {
	if r == nil {
		return nil
	}
	if evidence, ok := r.value.(*rules.Evidence); ok {
		for _, earlier := range evidence.RecordedBefore {
			keys = append(keys, keyOf(earlier.SHA256))
		}
	}
	return keys
}

// name returns what to call the record in a message.
func (r *record) name() string {
	if r.id == "" {
		return r.path
	}
	return r.id
}

var (
	logKind      = format.KindOf(new(rules.Log))
	runKind      = format.KindOf(new(rules.Run))
	evidenceKind = format.KindOf(new(rules.Evidence))
	approvalKind = format.KindOf(new(rules.Approval))
)

// kindAt returns the kind of record that a file holds, or nil if no command writes that file.
func kindAt(file string) *format.Kind {
	if name := path.Base(file); !workspace.IsRecord(file) || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
		return nil
	}
	top, _, _ := strings.Cut(withoutExtension(file), "/")
	kind := format.Kinds[slices.IndexFunc(format.Kinds, func(k *format.Kind) bool { return k.Path == top })]
	if (kind.Layout == format.Lines) != strings.EqualFold(path.Ext(file), ".jsonl") {
		return nil
	}
	return kind
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

func stem(file string) string { return withoutExtension(path.Base(file)) }

// serialID returns the id of a record that is numbered, so that two branches can give two records one id. Otherwise it returns nil.
func serialID(value any) *string {
	switch value := value.(type) {
	case *rules.Approval:
		return &value.ID
	case *rules.Pick:
		return &value.ID
	case *rules.CoverageReview:
		return &value.ID
	}
	return nil
}

// logPin returns the part of the log that a record rests on, or nil.
func logPin(value any) *rules.Pin {
	switch value := value.(type) {
	case *rules.Pick:
		return &value.Log
	case *rules.CoverageReview:
		return &value.Log
	case *rules.Proof:
		return &value.Log
	}
	return nil
}

type parseKey struct {
	path string
	sum  [sha256.Size]byte
}

// parse returns the records in a file. Most files are the same on every side, so it reads each once.
func (r *repairer) parse(file string, content []byte) []*record {
	kind := kindAt(file)
	if kind == nil {
		return nil
	}
	cached := parseKey{file, sha256.Sum256(content)}
	if r.parsed[cached] != nil {
		return r.parsed[cached]
	}
	var records []*record
	if text, err := format.RecordText(nil, content); err != nil || kind.Layout != format.Lines {
		records = []*record{newRecord(kind, file, content)}
	} else {
		for line := range bytes.Lines(text) {
			if len(bytes.TrimSpace(line)) > 0 {
				records = append(records, newRecord(kind, file, line))
			}
		}
	}
	r.parsed[cached] = records
	return records
}

func newRecord(kind *format.Kind, file string, text []byte) *record {
	r := &record{kind: kind, path: file, text: text}
	read := r.decode()
	if read.Valid() == nil {
		r.digest = rules.Digest(text)
		return r
	}
	r.value, r.id, r.at = *read.Record, kind.ID(read), kind.Time(read)
	if id := serialID(r.value); id != nil {
		*id = ""
		defer func() { *id = r.id }()
	}
	r.digest = compact.Digest(r.value)
	switch value := r.value.(type) {
	case *rules.Run:
		r.value = &rules.Run{
			ID: value.ID, ScopeID: value.ScopeID, TargetVersion: value.TargetVersion, Catalog: value.Catalog, ReviewedBy: value.ReviewedBy,
			ReplayedAt: value.ReplayedAt,
		}
		if value.Changes != nil {
			r.base = value.Changes.Base.SHA256
		}
		r.id, r.at = value.ID, value.ReviewedAt.UTC()
	case *rules.Evidence:
		r.value = &rules.Evidence{ChecksRun: value.ChecksRun, RecordedBefore: value.RecordedBefore}
		if value.Changes != nil {
			r.base = value.Changes.Base.SHA256
		}
	case *rules.Proof:
		r.at = value.At.UTC()
	case *rules.CoverageReview:
		r.at = value.Window.To.UTC()
	}
	return r
}

// decode reads the record's text into a new value. That has no record if the text is not valid, or is past a limit.
func (r *record) decode() rules.File[any] {
	text, err := format.RecordText(nil, r.text)
	if err != nil {
		return rules.File[any]{}
	}
	syntax := format.JSON
	if !strings.HasPrefix(strings.ToLower(path.Ext(r.path)), ".json") {
		syntax = format.YAML
	}
	file, err := r.kind.Decode(text, syntax, 1)
	if err != nil {
		return rules.File[any]{}
	}
	return file
}

// copyOfValue returns a value that may be changed. The record must be valid.
func (r *record) copyOfValue() any { return *r.decode().Record }
