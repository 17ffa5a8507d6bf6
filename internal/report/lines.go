package report

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
)

var (
	// An indented line, or one that starts "12 |", quotes the source.
	located = regexp.MustCompile(`^(?:([\w.-]+): )?((?:[A-Za-z]:[\\/])?[^\s:|][^:|]*):(\d+)(?::\d+)?(?::\s*|\s+)(\S)`)
	level   = regexp.MustCompile(`^(?i:(?:fatal )?(error|warning|note|info|information|style|performance|portability))` +
		`(?::\s*|\s+([A-Z]+\d))`)
	code      = regexp.MustCompile(`^(?:([A-Z]+\d+)(?:/\S+|\[\w+\])?:?|([a-z]+(?:-[a-z]+)+):)\s+(?:\[\*\] )?`)
	ruleID    = regexp.MustCompile(`^[-@]?[A-Za-z][\w@./=+,-]*$`)
	hourOfDay = regexp.MustCompile(`(^|[\s\[T])\d\d?$`)
	colour    = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]")
)

// Plain returns text without a terminal's colours.
func Plain(text []byte) []byte {
	if bytes.IndexByte(text, '\x1b') < 0 {
		return text
	}
	return colour.ReplaceAll(text, nil)
}

// parseLines reads path:line[:column][:] message, and ignores other lines.
func parseLines(text []byte) (Report, error) {
	if bytes.IndexByte(text, 0) >= 0 {
		return Report{}, errors.New("it is not UTF-8 text") // or it would look like a report with no findings
	}
	var report Report
	var heading, folder string
	for line := range strings.FieldsFuncSeq(string(Plain(text)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(line, "# ") {
			heading, folder = line, ""
			continue
		}
		m := located.FindStringSubmatchIndex(line)
		if m == nil {
			continue
		}
		path := line[m[4]:m[5]]
		if hourOfDay.MatchString(path) || strings.HasPrefix(path, "In file included from ") {
			continue
		}
		if dir := "./" + path[:strings.LastIndexAny(path, `/\`)+1]; folder == "" {
			folder = dir
		} else if dir != folder {
			heading = ""
		}
		finding := parseMessage(strings.TrimSpace(line[m[8]:]))
		finding.Printed, finding.Heading = line, heading
		finding.Places = at(path, number(line[m[6]:m[7]]))
		if m[2] >= 0 && finding.Rule == "" { // the line starts with the program's name, as in "vet: a.go:1:2: …"
			finding.Rule = line[m[2]:m[3]]
		}
		report.Findings = append(report.Findings, finding)
	}
	return report, nil
}

func parseMessage(message string) Finding {
	finding := Finding{Severity: severity("")}
	if m := level.FindStringSubmatch(message); m != nil {
		finding.Severity = severity(m[1])
		message = message[len(m[0])-len(m[2]):]
	}
	finding.Title, finding.Rule = cutTrailingRule(message)
	if m := code.FindStringSubmatch(message); m != nil && finding.Rule == "" {
		finding.Title, finding.Rule = message[len(m[0]):], m[1]+m[2]
	}
	return finding
}

func cutTrailingRule(message string) (title, rule string) {
	for _, pair := range [][2]string{{" [", "]"}, {" (", ")"}} {
		if rest, ok := strings.CutSuffix(message, pair[1]); ok {
			if i := strings.LastIndex(rest, pair[0]); i >= 0 && ruleID.MatchString(rest[i+2:]) {
				return rest[:i], rest[i+2:]
			}
		}
	}
	return message, ""
}
