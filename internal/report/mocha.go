package report

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
)

var _ = defineTests("mocha", parseMocha)

type (
	mochaReport struct {
		Passes   []mochaTest `json:"passes"`
		Pending  []mochaTest `json:"pending"`
		Failures []mochaTest `json:"failures"`
	}
	mochaTest struct {
		Title     string `json:"title"`
		FullTitle string `json:"fullTitle"`
		File      string `json:"file"`
		Retry     int    `json:"currentRetry"`
		Error     loose[struct {
			Stack   looseText `json:"stack"`
			Message looseText `json:"message"`
		}] `json:"err"`
	}
)

// mochaNoTest matches the titles of failures that are not tests. The tests that follow one are not run.
var mochaNoTest = regexp.MustCompile(`^"(before|after) (all|each)" hook\b|^Uncaught error outside test suite`)

// parseMocha reads the report of Mocha's json reporter.
func parseMocha(text []byte) (Report, error) {
	var given mochaReport
	if err := decodeJSON(text, &given); err != nil {
		return Report{}, err
	}
	if given.Passes == nil || given.Failures == nil {
		return Report{}, errors.New("it has no lists of passes and failures")
	}
	var report Report
	for _, t := range given.Passes {
		ending := Passed
		if t.Retry > 0 {
			ending = Retried
		}
		report.addScriptTest(t.test(), ending, "")
	}
	for _, t := range given.Pending {
		report.addScriptTest(t.test(), Skipped, "")
	}
	for _, t := range given.Failures {
		thrown := string(cmp.Or(t.Error.value.Stack, t.Error.value.Message))
		switch {
		case !mochaNoTest.MatchString(t.Title):
			report.addScriptTest(t.test(), Failed, thrown)
		case t.test().Class == "": // It is outside all suites, so it stops the tests of every file.
			report.addBrokenScript(Test{ID: t.Title}, thrown)
		default:
			report.addBrokenScript(t.test(), thrown)
		}
	}
	return report, nil
}

func (t mochaTest) test() Test {
	return scriptTest(t.File, strings.TrimSpace(strings.TrimSuffix(t.FullTitle, t.Title)), t.Title)
}
