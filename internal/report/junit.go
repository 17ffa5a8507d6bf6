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

const unnamedTest = "a test"

type (
	junitSuite struct {
		XMLName xml.Name
		Name    string       `xml:"name,attr"`
		Package string       `xml:"package,attr"`
		File    string       `xml:"file,attr"`
		Suites  []junitSuite `xml:"testsuite"`
		Cases   []junitCase  `xml:"testcase"`
		junitFailures

		// A count of zero proves nothing: gotestsum can write it although a test failed.
		FailureCount string `xml:"failures,attr"`
		ErrorCount   string `xml:"errors,attr"`
	}
	junitCase struct {
		Name    string    `xml:"name,attr"`
		Class   string    `xml:"classname,attr"`
		File    string    `xml:"file,attr"`
		Line    string    `xml:"line,attr"`
		Status  string    `xml:"status,attr"`
		Result  string    `xml:"result,attr"`
		Skipped *struct{} `xml:"skipped"`
		junitFailures
		Others []struct{ XMLName xml.Name } `xml:",any"`
	}
	junitFailures struct {
		Failures []junitFailure `xml:"failure"`
		Errors   []junitFailure `xml:"error"`
	}
	junitFailure struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr"`
		Text    string `xml:",chardata"`
	}
)

func (f junitFailures) all() []junitFailure { return slices.Concat(f.Failures, f.Errors) }

// summary returns the message, or else the last line of the text.
func (f junitFailure) summary() string {
	if f.Message != "" && f.Message != collectionFailure && f.Message != goFailure {
		return f.Message
	}
	text := strings.TrimSpace(f.Text)
	return text[strings.LastIndex(text, "\n")+1:]
}

// Messages that say nothing of the cause.
const (
	collectionFailure = "collection failure" // from pytest
	goFailure         = "Failed"
)

func parseJUnit(text []byte) (Report, error) {
	var root junitSuite
	if err := decodeXML(text, &root); err != nil {
		return Report{}, err
	}
	if name := root.XMLName.Local; name != "testsuites" && name != "testsuite" {
		return Report{}, fmt.Errorf("it starts with <%s>, not <testsuites>", name)
	}
	reader := junitReader{pytest: root.Name == "pytest tests"}
	reader.addSuite(root, Test{})
	return reader.Report, nil
}

type junitReader struct {
	Report
	pytest   bool // the report is known to be pytest's, whatever its suites are called
	troubles int  // the failures, errors and retries so far
}

// addSuite reads a suite. The test has what the suites around it say.
func (r *junitReader) addSuite(s junitSuite, around Test) {
	if s.XMLName.Local == "testsuite" { // The name of <testsuites> is that of the run.
		around.Suite = strings.TrimSpace(around.Suite + "\n" + s.Name)
	}
	around.File = cmp.Or(s.File, around.File)
	before := r.troubles
	listed := map[Test]bool{}
	for _, c := range s.Cases {
		test := around
		test.Class, test.Name, test.File = c.Class, c.Name, cmp.Or(c.File, around.File)
		test.ID = cmp.Or(strings.TrimSpace(c.Class+" "+c.Name), s.Name, unnamedTest)
		// pytest's names are unique, and its plugins for retries list each failed attempt as if it had passed.
		again := listed[test] && (r.pytest || s.Name == "pytest")
		listed[test] = true
		r.addCase(s, c, test, again)
	}
	for _, inner := range s.Suites {
		r.addSuite(inner, around)
	}

	own := s.all()
	if len(own) == 0 && r.troubles == before && number(s.FailureCount)+number(s.ErrorCount) > 0 {
		own = []junitFailure{{Message: "it counts failures or errors, but lists none"}}
	}
	if len(own) > 0 {
		around.ID, around.Class = cmp.Or(s.Name, "a suite"), s.Name
		r.addBroken(around, around.ID, own[0])
	}
}

func (r *junitReader) addCase(s junitSuite, c junitCase, test Test, again bool) {
	ending, failures := c.ending(), c.all()
	if ending == Passed && again {
		ending = Retried
	}
	if ending == Failed || ending == Retried {
		r.troubles++
	}
	if ending != Failed {
		r.Attempts = append(r.Attempts, Attempt{Test: test, Ending: ending})
		return
	}
	if len(failures) == 0 { // Only its status says so.
		failures = []junitFailure{{}}
	}
	// pytest and gotestsum report code that they could not load as a failed test.
	if failures[0].Message == collectionFailure || c.Name == "TestMain" {
		r.addBroken(test, cmp.Or(c.Class, s.Name)+": "+c.Name, failures[0])
		return
	}
	for _, failure := range failures {
		finding, ok := s.lint(c, failure)
		if !ok {
			finding = failed(test, number(c.Line), failure)
			r.Findings = append(r.Findings, finding)
			r.Attempts = append(r.Attempts, Attempt{Test: test, Ending: Failed, Places: finding.Places})
			return
		}
		r.Findings = append(r.Findings, finding)
	}
}

func (r *junitReader) addBroken(test Test, name string, failure junitFailure) {
	r.troubles++
	reason := "tests could not run: " + name + ": " + failure.summary()
	r.Attempts = append(r.Attempts, Attempt{Test: test, Ending: Broken, Places: failed(test, 0, failure).Places, Reason: reason})
}

// What runners such as CTest, GoogleTest and Ginkgo write as a status or a result, and the elements for earlier attempts.
var (
	failedStatus  = regexp.MustCompile(`(?i)\b(fail(ed|ure)?|error(ed)?|panicked|timed?.?out|aborted|interrupted)\b`)
	skippedStatus = regexp.MustCompile(`(?i)\b(skip(ped)?|disabled|not.?(run|executed)|suppressed|ignored|pending|untested|undefined)\b`)
	retryElements = []string{"flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun"}
)

func (c junitCase) ending() Ending {
	status := c.Status + " " + c.Result
	switch {
	case len(c.all()) > 0:
		return Failed
	case c.Skipped != nil || skippedStatus.MatchString(status):
		return Skipped
	case failedStatus.MatchString(status):
		return Failed
	}
	for _, other := range c.Others {
		if slices.Contains(retryElements, other.XMLName.Local) {
			return Retried
		}
	}
	return Passed
}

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

var pythonFrame = regexp.MustCompile(`File "([^"\n]+)", line (\d+)`)

// fixtureError finds the cause in pytest's message about a fixture that it cannot supply, which first quotes the test.
var fixtureError = regexp.MustCompile(`(?s)^failed on setup with "file [^\n]*, line \d+\b.*?\nE +([^\n]+)`)

const maxFrames = 50

// failed describes a failed test. Its places are the frames of its traceback,
// and then whatever the attributes say.
func failed(test Test, line int, failure junitFailure) Finding {
	var places []Place
	message := failure.Message
	if m := fixtureError.FindStringSubmatch(message); m != nil {
		message = m[1]
	}
	for _, m := range frame.FindAllStringSubmatch(failure.Text, maxFrames) {
		path, line := m[1]+m[4], number(m[2]+m[5])
		if strings.HasSuffix(path, ".go") && !strings.Contains(path, "/") { // Go names a file within its package
			places = append(places, Place{test.Class + "/" + path, line})
		}
		places = append(places, Place{path, line})
		if (message == "" || message == goFailure) && m[3] != "" {
			message = m[3]
		}
	}
	for _, m := range pythonFrame.FindAllStringSubmatch(failure.Text, maxFrames) {
		places = append(places, Place{m[1], number(m[2])})
	}
	title := cmp.Or(test.Name, unnamedTest) + " fails"
	if message != "" && message != goFailure {
		title += ": " + message
	}
	places = append(places, at(test.File, line)...)
	return Finding{Title: title, Message: failure.output(), Rule: TestRule, Places: places, Severity: rules.P1, Test: test}
}

var (
	goProgress = regexp.MustCompile(`(?m)^\s*(=== [A-Z]+|--- [A-Z]+:) .*\n?`)
	thrown     = regexp.MustCompile(`^[\w.]*(Error|Exception)\b`)
	stackFrame = regexp.MustCompile(`(?m)^\s+at \S`)
)

// output returns what a test said, if its runner gives no message. Any other text of a failure is a traceback, which quotes the source.
func (f junitFailure) output() string {
	switch text := strings.TrimSpace(f.Text); {
	case f.Message == goFailure:
		return goProgress.ReplaceAllString(text, "")
	case f.Message == "" && thrown.MatchString(text): // as from Jest
		return stackFrame.Split(text, 2)[0]
	}
	return ""
}
