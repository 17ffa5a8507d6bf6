package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rota/rota/rules"
)

// Syntax is the language of a file.
type Syntax int

// The syntaxes of a record.
const (
	JSON Syntax = iota
	YAML
)

// A Decoder reads one format into values of type T. It continues after a fault, so
// that the user sees all faults at once, each with its line.
type Decoder[T any] struct {
	format *Format
	root   func() *binding
}

// For returns the decoder of a format. T's json tags must name its fields.
func For[T any](format *Format) Decoder[T] {
	return Decoder[T]{format, sync.OnceValue(func() *binding { return bind(&format.Schema, reflect.TypeFor[T]()) })}
}

// Decode reads a record from UTF-8 text that begins at the given line of its
// file. What is wrong with the text is in the result; the only error is a
// [LimitError].
func (d Decoder[T]) Decode(text []byte, syntax Syntax, firstLine int) (rules.File[T], error) {
	file, err := d.decode(text, syntax, firstLine)
	if fault, ok := errors.AsType[*textError](err); ok {
		file, err = Unreadable[T](fault), nil
		file.Faults[0].Line += firstLine - 1
		file.Faults[0].Message += pasteHint(text, firstLine)
	}
	return file, err
}

func (d Decoder[T]) decode(text []byte, syntax Syntax, firstLine int) (file rules.File[T], err error) {
	if syntax == YAML {
		if text, err = yamlToJSON(text, &d.format.Schema); err != nil {
			return file, err
		}
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	w := &walker{scanner: s.scanner(text), scratch: s, path: make(fieldPath, 0, 8), firstLine: firstLine}
	w.anyCase = syntax == YAML || d.format.Handwritten
	record := new(T)
	isObject := w.PeekKind() == '{'
	if err := w.value(d.root(), reflect.ValueOf(record).Elem()); err != nil {
		return file, w.explain(err)
	}
	if rest := bytes.TrimLeft(text[w.here():], " \t\r\n"); len(rest) > 0 {
		return file, &textError{w.lineAt(len(text) - len(rest)), "has more text after the record; a file holds one record"}
	}
	if isObject {
		file.Record = record
	}
	file.Faults, file.Excess = w.faults, w.excess
	return file, nil
}

// Unreadable returns the file of a record whose text could not be read, given
// the error of [Text].
func Unreadable[T any](err error) rules.File[T] {
	fault := rules.Fault{Line: 1, Message: err.Error()}
	if at, ok := errors.AsType[*textError](err); ok {
		fault.Line = at.line
	}
	return rules.File[T]{Faults: []rules.Fault{fault}}
}

// A textError is a fault that stops the reading of a file.
type textError struct {
	line    int
	message string
}

func (e *textError) Error() string { return e.message }

// A scanner reads JSON tokens and knows their lines.
type scanner struct {
	*jsontext.Decoder
	text           []byte
	offset, breaks int // how far line breaks are counted, and their number
}

// here returns the offset of the end of the last token.
func (s *scanner) here() int { return int(s.InputOffset()) }

func (s *scanner) lineAt(offset int) int {
	if offset >= s.offset {
		s.breaks += bytes.Count(s.text[s.offset:offset], newline)
	} else {
		s.breaks -= bytes.Count(s.text[offset:s.offset], newline)
	}
	s.offset = offset
	return s.breaks + 1
}

var newline = []byte("\n")

// explain rewrites a JSON syntax error for the user.
func (s *scanner) explain(err error) error {
	content := bytes.TrimRight(s.text, " \t\r\n")
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case len(content) == 0:
		return &textError{1, "is empty; restore it from git, or delete it"}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &textError{s.lineAt(len(content)), "is not valid JSON: it ends in the middle of the record; restore the rest"}
	case isSyntax:
		at := min(int(syntax.ByteOffset), len(s.text))
		return &textError{s.lineAt(at), fmt.Sprintf("is not valid JSON: %v%s", syntax.Err, syntaxHint(s.text[at:]))}
	}
	return err
}

// syntaxHint explains two common mistakes: comments and trailing commas, which JSON does not allow.
func syntaxHint(rest []byte) string {
	rest = bytes.TrimLeft(rest, ", \t\r\n")
	switch {
	case bytes.HasPrefix(rest, []byte("/")), bytes.HasPrefix(rest, []byte("#")):
		return "; JSON has no comments, but a record may be YAML"
	case bytes.HasPrefix(rest, []byte("}")), bytes.HasPrefix(rest, []byte("]")):
		return "; look for a trailing comma or an unmatched bracket"
	}
	return ""
}

// The limits on input, all far above real use.
const (
	MaxJSONBytes      = 128 << 20
	MaxYAMLBytes      = 8 << 20 // a YAML tree takes some fifty times its text
	MaxStandardsBytes = 256 << 10
	MaxFixtureBytes   = 8 << 20
	maxDepth          = 64
	maxAliasBytes     = 16 << 20
)

// A LimitError refuses input that exceeds a limit.
type LimitError struct {
	Line  int // 0 for the whole file
	Limit string
}

func (e *LimitError) Error() string { return "exceeds the limit of " + e.Limit }

// TooLarge refuses a file of more than limit bytes.
func TooLarge(limit int64) error {
	if limit < 1<<20 {
		return &LimitError{Limit: fmt.Sprintf("%d KiB for a file of its kind", limit>>10)}
	}
	return &LimitError{Limit: fmt.Sprintf("%d MiB for a file of its kind", limit>>20)}
}

func tooDeep(line int) error {
	return &LimitError{line, fmt.Sprintf("%d levels of nesting", maxDepth)}
}
