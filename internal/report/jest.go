package report

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

var _ = defineTests("jest", parseJest)

type (
	jestReport struct {
		Files       []jestFile `json:"testResults"`
		Interrupted bool       `json:"wasInterrupted"`
	}
	jestFile struct {
		Path    string     `json:"name"`
		Status  string     `json:"status"`
		Message string     `json:"message"`
		Tests   []jestTest `json:"assertionResults"`
	}
	jestTest struct {
		Suites      []string `json:"ancestorTitles"`
		Title       string   `json:"title"`
		Status      string   `json:"status"`
		Failures    []string `json:"failureMessages"`
		Invocations int      `json:"invocations"`
	}
)

// parseJest reads the report of jest --json, which Vitest's json reporter also writes.
func parseJest(text []byte) (Report, error) {
	var given jestReport
	if err := decodeJSON(text, &given); err != nil {
		return Report{}, err
	}
	if given.Files == nil {
		return Report{}, errors.New("it has no testResults")
	}
	var report Report
	if given.Interrupted {
		report.Failure = "the tests were interrupted"
	}
	slices.SortStableFunc(given.Files, func(a, b jestFile) int { return strings.Compare(a.Path, b.Path) }) // They end in any order.
	for _, file := range given.Files {
		before := len(report.Findings)
		for _, t := range file.Tests {
			report.addScriptTest(scriptTest(file.Path, strings.Join(t.Suites, " "), t.Title), t.ending(), strings.Join(t.Failures, "\n"))
		}
		if file.Status == "failed" && len(report.Findings) == before {
			message := strings.Replace(string(Plain([]byte(file.Message))), "● Test suite failed to run", "", 1)
			report.addBrokenScript(scriptTest(file.Path, "", file.Path), cmp.Or(message, "a hook or a suite failed"))
		}
	}
	return report, nil
}

func (t jestTest) ending() Ending {
	switch {
	case t.Status == "failed":
		return Failed
	case t.Status != "passed":
		return Skipped
	case t.Invocations > 1 || len(t.Failures) > 0: // Vitest keeps the errors of earlier attempts.
		return Retried
	}
	return Passed
}

// scriptTest returns a test of a JavaScript runner. Its suites are one text, with spaces between their names.
func scriptTest(file, suites, name string) Test {
	return Test{ID: cmp.Or(strings.TrimSpace(suites+" "+name), unnamedTest), Class: suites, Name: name, File: file}
}

// addScriptTest adds a test, and a finding if it failed. The error is as Node.js prints one: a message and a stack.
func (r *Report) addScriptTest(test Test, ending Ending, thrown string) {
	attempt := Attempt{Test: test, Ending: ending}
	if ending == Failed {
		message, frames := splitStack(thrown)
		attempt.Places = slices.Concat(frames, at(test.File, 0))
		headline, rest, _ := strings.Cut(message, "\n")
		f := Finding{Title: test.ID + " fails", Rule: TestRule, Places: attempt.Places, Severity: rules.P1, Test: test}
		if headline != "" {
			f.Title += ": " + headline
		}
		if rest != "" {
			f.Message = message
		}
		r.Findings = append(r.Findings, f)
	}
	r.Attempts = append(r.Attempts, attempt)
}

// scriptError finds the error in a message that starts with advice.
var scriptError = regexp.MustCompile(`(?m)^\s*\w*Error\b.*`)

// addBrokenScript adds what kept some tests from running.
func (r *Report) addBrokenScript(test Test, thrown string) {
	message, _ := splitStack(thrown)
	headline, _, _ := strings.Cut(message, "\n")
	reason := "tests could not run: " + test.ID + ": " + strings.TrimSpace(cmp.Or(scriptError.FindString(message), headline))
	r.Attempts = append(r.Attempts, Attempt{Test: test, Ending: Broken, Reason: reason})
}

var scriptFrame = regexp.MustCompile(`(?m)^\s+at (?:async )?(?:.*? \((.+):(\d+):\d+\)|(.+):(\d+):\d+)$`)

// splitStack returns an error's message, and those frames of its stack that are in the project's code.
func splitStack(thrown string) (message string, frames []Place) {
	thrown = string(Plain([]byte(thrown)))
	for _, m := range scriptFrame.FindAllStringSubmatch(thrown, maxFrames) {
		path := m[1] + m[3]
		if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
			path = address.Path
		}
		if !strings.HasPrefix(path, "node:") && !strings.Contains(path, "node_modules") {
			frames = append(frames, Place{path, number(m[2] + m[4])})
		}
	}
	return strings.TrimSpace(stackFrame.Split(thrown, 2)[0]), frames
}
