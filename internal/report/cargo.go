package report

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// Cargo is what cargo prints with --message-format=json.
var Cargo = define("cargo", parseCargo)

type (
	cargoEvent struct {
		Reason  string         `json:"reason"`
		Success bool           `json:"success"`
		Message rustDiagnostic `json:"message"`
	}
	rustDiagnostic struct {
		Message string `json:"message"`
		Level   string `json:"level"`
		Code    struct {
			Code string `json:"code"`
		} `json:"code"`
		Spans    []rustSpan       `json:"spans"`
		Children []rustDiagnostic `json:"children"`
	}
	rustSpan struct {
		File      string `json:"file_name"`
		Line      int    `json:"line_start"`
		Column    int    `json:"column_start"`
		Primary   bool   `json:"is_primary"`
		Expansion *struct {
			Call rustSpan `json:"span"`
		} `json:"expansion"`
	}
)

// A compiler's error has a code such as E0425, or none. A lint has its name, even if it is denied.
var rustErrorCode = regexp.MustCompile(`^(?:E\d+)?$`)

func parseCargo(text []byte) (Report, error) {
	events, err := decodeJSONLines[cargoEvent](text)
	if err != nil {
		return Report{}, err
	}
	end := slices.IndexFunc(events, func(e cargoEvent) bool { return e.Reason == "build-finished" })
	if end < 0 {
		return Report{}, errors.New("it does not say that the build finished")
	}
	type key struct {
		span          rustSpan
		rule, message string
	}
	var report Report
	seen := map[key]bool{} // A file is compiled once for each target that has it, such as a library and its tests.
	for _, e := range events {
		d, span := e.Message, e.Message.span()
		switch id := (key{span, d.Code.Code, d.Message}); {
		case strings.HasPrefix(d.Level, "error") && rustErrorCode.MatchString(id.rule):
			report.Failure = cmp.Or(report.Failure, "the code does not compile: "+strings.TrimPrefix(span.File+": ", ": ")+d.Message)
		case span.File != "" && !seen[id]:
			seen[id] = true
			d.addTo(&report, span)
		}
	}
	if !events[end].Success {
		report.Failure = cmp.Or(report.Failure, "the build failed, so some code was not checked")
	}
	return report, nil
}

// Cargo gives the workspace's own files by relative paths.
var outsideCargoWorkspace = regexp.MustCompile(`^(?:[/\\<]|[A-Za-z]:)`)

// span returns where a diagnostic is. In a macro of another crate, that is where the macro is called.
func (d rustDiagnostic) span() rustSpan {
	i := slices.IndexFunc(d.Spans, func(s rustSpan) bool { return s.Primary })
	if i < 0 {
		return rustSpan{}
	}
	span := d.Spans[i]
	for span.Expansion != nil && outsideCargoWorkspace.MatchString(span.File) {
		span = span.Expansion.Call
	}
	return rustSpan{File: span.File, Line: span.Line, Column: span.Column}
}

func (d rustDiagnostic) addTo(report *Report, span rustSpan) {
	finding := Finding{Title: d.Message, Rule: d.Code.Code, Places: at(span.File, span.Line), Severity: severity(d.Level)}
	for _, child := range d.Children {
		// The others suggest code, or tell how the lint was turned on, which is said only at its first finding.
		if link, ok := strings.CutPrefix(child.Message, "for further information visit "); ok {
			report.describeRule(finding.Rule, rules.RuleText{URL: link})
		} else if len(child.Spans) == 0 && !strings.Contains(child.Message, "#[") && !strings.HasPrefix(child.Message, "`-") {
			finding.addNote(child.Level + ": " + child.Message)
		}
	}
	report.Findings = append(report.Findings, finding)
}
