package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// TestRule is the rule of every failed test, however it fails.
const TestRule = "test"

// A suite's counts are not read: gotestsum can write zero although a test failed.
type (
	junitSuite struct {
		XMLName xml.Name
		Name    string       `xml:"name,attr"`
		Package string       `xml:"package,attr"`
		File    string       `xml:"file,attr"`
		Suites  []junitSuite `xml:"testsuite"`
		Cases   []junitCase  `xml:"testcase"`
	}
	junitCase struct {
		Name     string         `xml:"name,attr"`
		Class    string         `xml:"classname,attr"`
		File     string         `xml:"file,attr"`
		Line     string         `xml:"line,attr"`
		Failures []junitFailure `xml:"failure"`
		Errors   []junitFailure `xml:"error"`
		Skipped  *struct{}      `xml:"skipped"`
	}
	junitFailure struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr"`
		Text    string `xml:",chardata"`
	}
)

func parseJUnit(text []byte) (Report, error) {
	var root junitSuite
	if err := decodeXML(text, &root); err != nil {
		return Report{}, err
	}
	if name := root.XMLName.Local; name != "testsuites" && name != "testsuite" {
		return Report{}, fmt.Errorf("it starts with <%s>, not <testsuites>", name)
	}
	var report Report
	root.addTo(&report)
	return report, nil
}

func (s junitSuite) addTo(report *Report) {
	for _, c := range s.Cases {
		failures := slices.Concat(c.Failures, c.Errors)
		if len(failures) == 0 {
			if c.Skipped == nil {
				report.Passed = append(report.Passed, c.test())
			}
			continue
		}
		// pytest and gotestsum report code that they could not load as a failed test.
		if failure := failures[0]; failure.Message == "collection failure" || c.Name == "TestMain" {
			last := failure.Text[strings.LastIndex(strings.TrimSpace(failure.Text), "\n")+1:]
			report.Failure = cmp.Or(report.Failure, "tests could not run: "+cmp.Or(c.Class, s.Name)+": "+c.Name+": "+last)
			continue
		}
		for _, failure := range failures {
			finding, ok := s.lint(c, failure)
			if !ok {
				report.Findings = append(report.Findings, s.failed(c, failure))
				break
			}
			report.Findings = append(report.Findings, finding)
		}
	}
	for _, inner := range s.Suites {
		inner.addTo(report)
	}
}

func (c junitCase) test() string { return strings.TrimSpace(c.Class + " " + c.Name) }

var (
	placeAsClass = regexp.MustCompile(`^(.+?\.\w+):(\d+)(?::\d+)?$`)
	lineInText   = regexp.MustCompile(`^line (\d+)`)
	banditText   = regexp.MustCompile(`(?s)^Test ID: (\w+) .*\nLocation .*:(\d+)\s*$`)
)

// lint reads a test case that is really a linter's finding.
func (s junitSuite) lint(c junitCase, failure junitFailure) (Finding, bool) {
	finding := Finding{Title: failure.Message, Severity: severity(failure.Type)}
	if rule, ok := strings.CutPrefix(c.Name, s.Package+"."); ok && s.Package != "" && strings.HasPrefix(s.Name, c.Class) { // ruff, ESLint
		line := c.Line
		if m := lineInText.FindStringSubmatch(failure.Text); m != nil {
			line = m[1]
		}
		finding.Rule, finding.Places = rule, at(s.Name, number(line))
	} else if m := placeAsClass.FindStringSubmatch(c.Class); m != nil { // golangci-lint
		finding.Title = strings.TrimPrefix(failure.Message, c.Class+": ")
		finding.Rule, finding.Places = c.Name, at(m[1], number(m[2]))
	} else if m := banditText.FindStringSubmatch(failure.Text); m != nil {
		finding.Rule, finding.Places = m[1], at(c.Class, number(m[2]))
	}
	return finding, finding.Places != nil
}

// A frame is path:line at the start of a line, where the path may hold spaces,
// or anywhere if it holds none.
var frame = regexp.MustCompile(`(?m)^[ \t]*([^\s:()][^:()\n]*\.\w+):(\d+)(?::[ \t]*(.*))?|([^\s:()"']+\.\w+):(\d+)`)

const maxFrames = 50

// failed describes a failed test. Its places are the frames of its traceback,
// and then whatever the attributes say.
func (s junitSuite) failed(c junitCase, failure junitFailure) Finding {
	var places []Place
	message := failure.Message
	for _, m := range frame.FindAllStringSubmatch(failure.Text, maxFrames) {
		path, line := m[1]+m[4], number(m[2]+m[5])
		if strings.HasSuffix(path, ".go") && !strings.Contains(path, "/") { // Go names a file within its package
			places = append(places, Place{c.Class + "/" + path, line})
		}
		places = append(places, Place{path, line})
		if (message == "" || message == "Failed") && m[3] != "" {
			message = m[3]
		}
	}
	title := cmp.Or(c.Name, "a test") + " fails"
	if message != "" && message != "Failed" {
		title += ": " + message
	}
	places = append(places, at(cmp.Or(c.File, s.File), number(c.Line))...)
	return Finding{Title: title, Rule: TestRule, Places: places, Severity: rules.P1, Test: c.test()}
}
