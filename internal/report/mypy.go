package report

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/rota/rota/rules"
)

// Mypy is mypy's usual text. Its JSON is not used, because that has no summary by which to tell a clean run from none.
var Mypy = define("mypy", parseMypy)

var (
	mypyLine    = regexp.MustCompile(`^(\S.*?)(?::(\d+)(?::\d+){0,3})?: (error|note): (.*?)(?:  \[([a-z0-9-]+)\])?$`)
	mypySummary = regexp.MustCompile(`(?m)^(?:Success: no issues found in \d+ source file|Found (\d+) errors? in \d+ files? \((.*)\)$)`)
)

// parseMypy reads each error as a finding, and the notes on its line as the rest of its message.
func parseMypy(text []byte) (Report, error) {
	text = Plain(text)
	var report Report
	for line := range strings.SplitSeq(string(text), "\n") {
		m := mypyLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		places := at(m[1], number(m[2]))
		if m[3] == "error" {
			report.Findings = append(report.Findings, Finding{Title: m[4], Rule: m[5], Places: places, Severity: rules.P2})
		} else if n := len(report.Findings); n > 0 && report.Findings[n-1].Places[0] == places[0] {
			report.Findings[n-1].addNote(m[4])
		}
	}
	summary := mypySummary.FindSubmatch(text)
	switch {
	case summary == nil:
		return Report{}, errors.New("it does not end with mypy's summary")
	case strings.Contains(string(summary[2]), "prevented further checking") && len(report.Findings) > 0:
		// Only the error that stopped it is certain to be listed, and no other can be told from it.
		last := report.Findings[len(report.Findings)-1]
		return Report{Failure: "an error stopped it: " + last.Places[0].Path + ": " + last.Title}, nil
	case number(string(summary[1])) > len(report.Findings):
		return Report{}, fmt.Errorf("it counts %s errors, but lists %d", summary[1], len(report.Findings))
	}
	return report, nil
}

// addNote adds a line to a finding's message, which starts with its title.
func (f *Finding) addNote(note string) {
	if f.Message == "" {
		f.Message = f.Title
	}
	f.Message += "\n" + note
}
