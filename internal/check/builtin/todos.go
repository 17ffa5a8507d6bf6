package builtin

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/rules"
)

var (
	marker = regexp.MustCompile(`\b(?:TODO|FIXME)\b`)
	// What starts a comment. A single character such as # must not be part of a word or a URL.
	commentStart = regexp.MustCompile(`(?:^|[^:/])//|/\*|<!--|\{[#-]|\(\*|(?:^|\s)(?:#|--|;|%)|^\s*(?:\*|"""|'''|\.\. |REM )`)
	quoted       = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|\\B'(?:[^'\\\\]|\\\\.)*'")
	// Within a sentence, only "TODO:" and "TODO(name)" count.
	labelled   = regexp.MustCompile(`^\w+(?::|\([^)]+\))`)
	commentEnd = regexp.MustCompile(`\s*(?:\*/|-->|[#-]\}|\*\)|"""|''').*$`)
)

// todos finds TODO and FIXME comments. Both have the same rule, so that changing
// one into the other does not count as a fix.
func todos(in Input, file string, text []byte) []report.Finding {
	if !hasMarker(text) {
		return nil
	}
	prose := slices.Contains([]string{".md", ".markdown"}, path.Ext(file))
	var findings []report.Finding
	n := 0
	for line := range bytes.Lines(text) {
		const minified = 2000
		n++
		if len(line) > minified || !hasMarker(line) {
			continue
		}
		if note := noteIn(strings.TrimSpace(string(line)), prose); note != "" {
			severity := rules.P3
			if strings.HasPrefix(note, "FIXME") {
				severity = rules.P2
			}
			places := []report.Place{{Path: file, Line: n}}
			findings = append(findings, report.Finding{Title: note, Rule: "todo", Places: places, Severity: severity})
		}
	}
	if findings != nil && in.LineTimes != nil {
		written := in.LineTimes(file)
		for i, f := range findings {
			if line := f.Places[0].Line; line <= len(written) {
				findings[i].Title += since(written[line-1], in.Now)
			}
		}
	}
	return findings
}

func hasMarker(text []byte) bool {
	return bytes.Contains(text, []byte("TODO")) || bytes.Contains(text, []byte("FIXME"))
}

// noteIn returns a line's comment from its marker on, or "".
func noteIn(line string, prose bool) string {
	comment, ok := commentIn(line, prose)
	for _, m := range marker.FindAllStringIndex(comment, -1) {
		before, note := comment[:m[0]], comment[m[0]:]
		first := strings.Trim(before, " \t/*#!;%-@") == ""
		label := labelled.MatchString(note)
		if ok && (first || label && strings.HasSuffix(before, " ")) || before == "" && label {
			return fmt.Sprintf("%.200s", commentEnd.ReplaceAllString(note, ""))
		}
	}
	return ""
}

// commentIn returns what follows the start of a comment, or else the whole line,
// which may be within a comment that started above.
func commentIn(line string, prose bool) (string, bool) {
	code := line
	if !strings.HasPrefix(line, `"""`) && !strings.HasPrefix(line, "'''") {
		code = quoted.ReplaceAllStringFunc(line, func(s string) string { return strings.Repeat("_", len(s)) })
	}
	if prose { // where # and * start headings and lists
		if i := strings.Index(code, "<!--"); i >= 0 {
			return line[i+len("<!--"):], true
		}
	} else if m := commentStart.FindStringIndex(code); m != nil {
		return line[m[1]:], true
	}
	return line, false
}

// since says when a line was written. An age would change the finding every day.
func since(written, now time.Time) string {
	if written.IsZero() || now.IsZero() {
		return ""
	} else if written.After(now) { // Git dates a line that is not committed by the real clock.
		written = now
	}
	return " (since " + written.UTC().Format(time.DateOnly) + ")"
}
