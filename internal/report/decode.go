package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html/charset"
)

var errTruncated = errors.New("it is truncated")

var kindNames = map[reflect.Kind]string{
	reflect.String: "text in quotes", reflect.Int: "a whole number", reflect.Bool: "true or false", reflect.Slice: "a list",
}

// decodeJSON reads the first value of text, and ignores whatever follows it.
func decodeJSON(text []byte, into any) error {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("```")) {
		return errors.New("remove the Markdown fence around it")
	}
	err := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true)), into)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errTruncated
	}
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		before := text[:min(int(bad.ByteOffset), len(text))]
		return fmt.Errorf("line %d: %w", 1+bytes.Count(before, []byte("\n")), bad.Err)
	}
	if bad, ok := errors.AsType[*json.SemanticError](err); ok && bad.GoType != nil {
		return fmt.Errorf("%s must be %s", cmp.Or(bad.JSONPointer, "it"), cmp.Or(kindNames[bad.GoType.Kind()], "an object"))
	}
	return err
}

// decodeJSONLines reads each line that starts a JSON object, and passes over what else a build prints.
func decodeJSONLines[T any](text []byte) (values []T, err error) {
	for line := range bytes.Lines(text) {
		if !bytes.HasPrefix(line, []byte("{")) {
			continue
		}
		var value T
		if err := decodeJSON(line, &value); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// A looseText is a string or a number. Any other value reads as "", and is no reason to refuse a report.
type looseText string

func (t *looseText) UnmarshalJSON(value []byte) error {
	kind := jsontext.Value(value).Kind()
	if kind == jsontext.KindString {
		return json.Unmarshal(value, (*string)(t), jsontext.AllowInvalidUTF8(true))
	}
	if kind == jsontext.KindNumber {
		*t = looseText(value)
	}
	return nil
}

// A loose value is read if it has the right type. Otherwise it is zero, and is no reason to refuse a report.
type loose[T any] struct{ value T }

func (l *loose[T]) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &l.value, jsontext.AllowInvalidUTF8(true)) != nil {
		*l = loose[T]{}
	}
	return nil
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

// asUTF8 decodes XML by its declaration. Valid UTF-8 is left alone: a byte order mark
// overrules the declaration, and [Text] has already followed that.
func asUTF8(text []byte) ([]byte, error) {
	declared := declaredEncoding.FindSubmatch(text)
	if declared == nil || utf8.Valid(text) {
		return bytes.ToValidUTF8(text, []byte("\uFFFD")), nil
	}
	encoding, _ := charset.Lookup(string(declared[1]))
	if encoding == nil {
		return nil, fmt.Errorf("its encoding %q is unknown; save it as UTF-8", declared[1])
	}
	return encoding.NewDecoder().Bytes(text)
}

// decodeXML reads the first element of text.
func decodeXML(text []byte, into any) error {
	text, err := asUTF8(text)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err = decoder.Decode(into)
	if errors.Is(err, io.EOF) {
		return errors.New("it holds no XML")
	}
	if bad, ok := errors.AsType[*xml.SyntaxError](err); ok && strings.HasPrefix(bad.Msg, "unexpected EOF") {
		return errTruncated
	}
	return err
}

// number returns 0 for text that is not a number: tools write "undefined" for a line.
func number(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0
	}
	return max(n, 0)
}
