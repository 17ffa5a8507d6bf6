package compact

import (
	"fmt"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// lists are the part of a record of type T that a file may give as changes.
type lists[T any] interface {
	// carry makes the changes that follow from the record itself, and that its successor need not list.
	carry(*progress)
	// apply makes the changes that the successor lists.
	apply(stored *T, p *progress)
	// fill returns a stored record with its lists, or if only is not nil, with their items of those fingerprints.
	fill(stored *T, only []string) *T
	// changesTo returns a whole successor as it is stored, if changes can describe it.
	changesTo(whole *T, base rules.Base) (stored *T, ok bool)
	// size returns a number of bytes that the lists take at least in JSON.
	size() int
}

// A recordType is that of runs or of evidence. Each has its own chain, so that a run does not need its evidence.
type recordType[T any] struct {
	folder string
	lists  func(whole *T) lists[T]
	header func(*T) header
}

type header struct {
	scope    string
	previous *string     // names the scope's previous run
	base     *rules.Base // nil if the record is whole
}

// headerOf returns the header of a file. It is zero unless the file is valid.
func (t recordType[T]) headerOf(file rules.File[T]) header {
	if file.Valid() == nil {
		return header{}
	}
	return t.header(file.Record)
}

// progress follows the changes of one file as they are applied.
type progress struct {
	touched []string // fingerprints, some more than once
	failure *rules.Unresolved
}

func (p *progress) touch(fingerprints ...string) { p.touched = append(p.touched, fingerprints...) }

func (p *progress) fail(field, format string, args ...any) {
	if p.failure == nil {
		message := fmt.Sprintf(format, args...) + "; restore the records from git, or after a merge run rota repair"
		p.failure = &rules.Unresolved{Fault: rules.Fault{Field: "changes." + field, Message: message}}
	}
}

func (p *progress) notInBase(field, fingerprint string) {
	p.fail(field, "names %q, which is not in that list", fingerprint)
}

// A link is one file of a chain.
type link[T any] struct {
	file    rules.File[T] // as stored, and with no record if it is unresolved
	lists   lists[T]      // nil if the file has them
	touched []string
	carry   *progress // once its lists are ready for the changes of a successor
	lost    string    // if it is not valid, the first file of its chain that is not, and why
}

// follow returns the link of a file. It takes the lists of the base, which is the link of
// the run that baseName names. The only error is that the record exceeds the limit on input.
func (t recordType[T]) follow(name string, file rules.File[T], baseName string, base *link[T]) (link[T], error) {
	own := t.headerOf(file)
	switch {
	case !file.Present():
		return link[T]{lost: fmt.Sprintf("%s/%s.json, which is missing; rota repair brings it back if git has it", t.folder, name)}, nil
	case file.Valid() == nil:
		return link[T]{file: file, lost: file.Path + ", which is not valid"}, nil
	case own.base == nil:
		return link[T]{file: file}, nil
	}

	file.Base = own.base.RunID
	var p progress
	switch {
	case own.previous == nil || !rules.Names(*own.previous, own.base.RunID) || own.base.RunID != baseName:
		p.fail("base.run_id", "is %s, which is not the previous run", own.base.RunID)
	case base == nil:
		p.fail("base.run_id", "is %s, which leads back to this run, or to a loop", own.base.RunID)
	case base.lost != "":
		missing := rules.Unresolved{Fault: rules.Fault{Field: "changes.base", Message: "rests on " + base.lost}, Missing: true}
		return unresolved(file, &missing, base.lost), nil
	case t.header(base.file.Record).scope != own.scope:
		p.fail("base.run_id", "is %s, which is a run of another scope", own.base.RunID)
	case base.digest() != own.base.SHA256:
		p.fail("base.sha256", "is not the digest of %s, so one of the two was edited", base.file.Path)
	default:
		next := link[T]{file: file, lists: t.carried(base)}
		p = *base.carry
		next.lists.apply(file.Record, &p)
		next.touched = p.touched
		if next.lists.size() > format.MaxJSONBytes {
			return next, fmt.Errorf("%s: written in full, the file %w", file.Path, format.TooLarge(format.MaxJSONBytes))
		} else if p.failure == nil {
			return next, nil
		}
	}
	return unresolved(file, p.failure, file.Path+", which does not agree with its own base"), nil
}

func unresolved[T any](file rules.File[T], why *rules.Unresolved, lost string) link[T] {
	file.Record, file.Unresolved = nil, why
	return link[T]{file: file, lost: lost}
}

// carried returns the lists that the changes of a link's successor apply to. They are then no longer the link's own.
func (t recordType[T]) carried(l *link[T]) lists[T] {
	if l.lists == nil {
		l.lists = t.lists(l.file.Record)
	}
	if l.carry == nil {
		l.carry = &progress{touched: make([]string, 0, len(l.touched))}
		l.lists.carry(l.carry)
	}
	return l.lists
}

func (l *link[T]) digest() string {
	if l.file.Digest == "" {
		l.file.Digest = Digest(l.file.Record)
	}
	return l.file.Digest
}

// filled returns the link's file with its lists; see [lists.fill].
func (l *link[T]) filled(only []string) rules.File[T] {
	file := l.file
	if l.lists != nil {
		file.Record, file.Digest = l.lists.fill(file.Record, only), ""
	}
	return file
}

// successor returns a whole record as changes from a link.
func (t recordType[T]) successor(name string, base *link[T], whole *T) (stored *T, ok bool) {
	if base.lost != "" {
		return nil, false
	}
	return t.carried(base).changesTo(whole, rules.Base{RunID: name, SHA256: base.digest()})
}
