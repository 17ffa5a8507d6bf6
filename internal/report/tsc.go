package report

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/rota/rota/rules"
)

var _ = define("tsc", parseTSC)

var (
	tscDiagnostic = regexp.MustCompile(`^(?:(\S.*?)\((\d+),\d+\): )?(?:error|warning) (TS\d+): (.*)`)
	tscTime       = regexp.MustCompile(`(?m)^(Check|Total) time: `)
)

// parseTSC reads what tsc prints with --pretty false and --extendedDiagnostics. After a syntax error or a
// wrong option it checks no types in any file, and only the missing "Check time" shows that.
func parseTSC(text []byte) (Report, error) {
	var report Report
	first, continued := "", false
	for line := range strings.Lines(string(Plain(text))) {
		line = strings.TrimRight(line, "\n")
		if continued && strings.HasPrefix(line, " ") {
			last := &report.Findings[len(report.Findings)-1]
			last.Message = cmp.Or(last.Message, last.Title) + "\n" + line
			continue
		}
		continued = false
		m := tscDiagnostic.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		first = cmp.Or(first, line)
		if m[1] == "" || strings.HasSuffix(m[1], ".json") {
			report.Failure = cmp.Or(report.Failure, "it could not load the project: "+line)
			continue
		}
		report.Findings = append(report.Findings, Finding{Title: m[4], Rule: m[3], Places: at(m[1], number(m[2])), Severity: rules.P2})
		continued = true
	}
	times := map[string]bool{}
	for _, m := range tscTime.FindAllSubmatch(text, -1) {
		times[string(m[1])] = true
	}
	switch {
	case times["Check"]:
		return report, nil
	case times["Total"] || report.Failure != "":
		unchecked := "it checked no types: " + cmp.Or(first, "the project has no file, or has noCheck")
		return Report{Failure: cmp.Or(report.Failure, unchecked)}, nil
	}
	return Report{}, errors.New("it does not say whether types were checked; give tsc --extendedDiagnostics")
}
