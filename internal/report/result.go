package report

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/rota/rota/rules"
)

var resultLine = regexp.MustCompile(`^RESULT\s+(\S+)\s+(PASS|FAIL)(\s.*)?$`)

var resultEndings = map[string]Ending{"PASS": Passed, "FAIL": Failed, "SKIP": Skipped}

// parseResult reads a script's FAIL lines, and the RESULT line which shows that
// the script finished. The text before a colon is the test's name.
func parseResult(text []byte) (Report, error) {
	lines := strings.Split(strings.TrimSpace(string(Plain(text))), "\n")
	last := lines[len(lines)-1]
	result := resultLine.FindStringSubmatch(last)
	if result == nil {
		return Report{}, errors.New("its last line is not RESULT NAME PASS or RESULT NAME FAIL")
	}
	report := Report{Numbers: numbers(result[3])}
	test := func(line string) Test {
		name, _, _ := strings.Cut(strings.TrimLeft(line[len("FAIL"):], ": \t"), ":")
		name = strings.TrimSpace(name)
		return Test{ID: result[1] + " " + name, Name: name}
	}
	for _, line := range lines {
		if strings.HasPrefix(line, "FAIL") {
			report.Findings = append(report.Findings, Finding{Title: line, Rule: result[1], Test: test(line), Severity: rules.P2})
		}
		for word, ending := range resultEndings {
			if strings.HasPrefix(line, word) {
				report.Attempts = append(report.Attempts, Attempt{Test: test(line), Ending: ending})
			}
		}
	}
	if result[2] == "FAIL" && report.Findings == nil {
		report.Findings = []Finding{{Title: last, Rule: result[1], Severity: rules.P2}}
	}
	return report, nil
}

// numbers returns those of the key=value pairs whose values are numbers.
func numbers(pairs string) map[string]float64 {
	found := map[string]float64{}
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		if n, err := strconv.ParseFloat(value, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			found[key] = n
		}
	}
	return found
}
