package format

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text returns a file's content as UTF-8, obeying a byte order mark, with every
// line ended by a line feed. Its error is for [Unreadable].
func Text(content []byte) ([]byte, error) { return textIn(nil, content) }

func textIn(buffer, content []byte) ([]byte, error) {
	text, _, err := transform.Append(unicode.BOMOverride(transform.Nop), buffer[:0], content)
	if err != nil {
		return nil, err
	}
	if bytes.ContainsRune(text, '\r') {
		text = []byte(lineEnds.Replace(string(text)))
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		line := firstLine(text, func(l []byte) bool { return !utf8.Valid(l) || bytes.IndexByte(l, 0) >= 0 })
		return nil, &textError{line, "is not UTF-8 text; save it as UTF-8"}
	}
	return text, nil
}

// RecordText is [Text] for a record, and also refuses git's conflict markers. It reuses
// buffer, which may be nil, if the text fits.
func RecordText(buffer, content []byte) ([]byte, error) {
	text, err := textIn(buffer, content)
	marker := []byte("<<<<<<< ")
	if err == nil && bytes.Contains(text, marker) {
		if line := firstLine(text, func(l []byte) bool { return bytes.HasPrefix(l, marker) }); line > 0 {
			return nil, &textError{line, "has git's conflict markers; run rota repair if rota wrote this file, or else finish the merge"}
		}
	}
	return text, err
}

// pasteHint explains what copying from a web page or a chat left in text that does
// not parse, because the parser's own message would mislead.
func pasteHint(text []byte, from int) string {
	if bytes.HasPrefix(text, []byte("```")) {
		return "; remove the Markdown fence around the record"
	}
	if line := firstLine(text, func(l []byte) bool { return bytes.ContainsRune(l, '\u00a0') }); line > 0 {
		return "; line " + strconv.Itoa(from+line-1) + " has a no-break space, which is not a space to the parser"
	}
	return ""
}

func firstLine(text []byte, matches func([]byte) bool) int {
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if matches(line) {
			return n
		}
	}
	return 0
}
