package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

// decodeXML reads the first element of text.
func decodeXML(text []byte, into any) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, []byte("\uFFFD"))))
	// Text has decoded it already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	err := decoder.Decode(into)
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
