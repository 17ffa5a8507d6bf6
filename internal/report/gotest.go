package report

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// GoTest is what "go test -json" prints.
var GoTest = defineTests("gotest", parseGoTest)

type (
	goEvent struct {
		Action      string `json:"Action"`
		Package     string `json:"Package"`
		Test        string `json:"Test"`
		Output      string `json:"Output"`
		ImportPath  string `json:"ImportPath"`  // of a build's event
		FailedBuild string `json:"FailedBuild"` // the ImportPath that kept the package's tests from starting
	}
	goPackage struct {
		name   string
		runs   []*goRun          // in the order in which they started
		latest map[string]*goRun // by the test's name
		output strings.Builder   // what no test printed
		all    strings.Builder   // that, and what the tests printed
	}
	// A goRun is one run of a test or a subtest.
	goRun struct {
		name     string
		action   string // its last, such as pause or fail
		output   strings.Builder
		subtests []*goRun
		crashed  bool // it ended the test program
	}
)

// Before 1.24, the go command printed this among the events.
var goBuildFailed = regexp.MustCompile(`(?m)^FAIL\s.*\[(?:build|setup) failed\]`)

func parseGoTest(text []byte) (Report, error) {
	events, err := decodeJSONLines[goEvent](text)
	if err != nil {
		return Report{}, err
	}
	var report Report
	if line := goBuildFailed.Find(text); line != nil {
		report.Failure = "tests could not run: " + string(line)
	}
	running, builds, ended := map[string]*goPackage{}, map[string]string{}, false
	for _, e := range events {
		if e.Package == "" {
			builds[e.ImportPath] += e.Output
			continue
		}
		p := cmp.Or(running[e.Package], &goPackage{name: e.Package, latest: map[string]*goRun{}})
		running[e.Package] = p
		p.add(e)
		if e.Test == "" && hasEnded(e.Action) {
			p.addTo(&report, e.Action == "fail", builds[e.FailedBuild])
			delete(running, e.Package)
			ended = true
		}
	}
	switch {
	case len(running) > 0:
		return Report{}, errTruncated
	case !ended && report.Failure == "":
		return Report{}, errors.New("it has no package; run go test with -json")
	}
	// Packages end in any order.
	slices.SortStableFunc(report.Attempts, func(a, b Attempt) int { return strings.Compare(a.Class, b.Class) })
	return report, nil
}

func hasEnded(action string) bool { return action == "pass" || action == "fail" || action == "skip" }

func (p *goPackage) add(e goEvent) {
	p.all.WriteString(e.Output)
	run := p.latest[e.Test]
	switch {
	case e.Action == "run" && e.Test != "":
		p.start(e.Test)
	case run == nil:
		p.output.WriteString(e.Output)
	case e.Action == "output":
		run.output.WriteString(e.Output)
	case run.action != "fail" && (hasEnded(e.Action) || e.Action == "pause" || e.Action == "cont"):
		run.action = e.Action
	}
}

func (p *goPackage) start(name string) {
	run := &goRun{name: name, action: "run"}
	p.runs, p.latest[name] = append(p.runs, run), run
	for strings.Contains(name, "/") { // A subtest's own name may have slashes.
		name = name[:strings.LastIndexByte(name, '/')]
		if parent := p.latest[name]; parent != nil {
			parent.subtests = append(parent.subtests, run)
			return
		}
	}
}

func (p *goPackage) test(name string) Test {
	return Test{ID: p.name + " " + name, Class: p.name, Name: name, Suite: p.name}
}

// addTo reports a package that has ended. Build is what the compiler said, if its tests could not be built.
func (p *goPackage) addTo(report *Report, failed bool, build string) {
	// A test program that reaches its end prints a line with only FAIL or PASS. A crash ends the tests that were still to come.
	ranAll := !failed || slices.Contains(strings.Split(p.output.String(), "\n"), "FAIL")
	ranAll = ranAll && !slices.ContainsFunc(p.runs, isUnfinished)
	var crash goCrash
	if !ranAll {
		crash = findGoCrash(p.all.String())
		p.blame(crash)
	}
	before := len(report.Findings)
	for _, run := range p.runs {
		attempt := Attempt{Test: p.test(run.name), Ending: run.ending()}
		// A test fails with its subtests, but that is no second problem.
		if attempt.Ending == Failed && !slices.ContainsFunc(run.subtests, func(r *goRun) bool { return r.ending() == Failed }) {
			finding := run.finding(attempt.Test, crash)
			report.Findings, attempt.Places = append(report.Findings, finding), finding.Places
		}
		report.Attempts = append(report.Attempts, attempt)
	}
	if ranAll && (!failed || len(report.Findings) > before) {
		return
	}
	cause := cmp.Or(firstRemark(build), crash.message, firstRemark(p.output.String()), "its test program ended with an error")
	reason := "tests could not run: " + p.name + ": " + cause
	report.Attempts = append(report.Attempts, Attempt{Test: p.test("TestMain"), Ending: Broken, Reason: reason})
}

// A benchmark that works has no event at its end.
func isUnfinished(r *goRun) bool {
	return !hasEnded(r.action) && !strings.HasPrefix(r.name, "Benchmark")
}

// blame finds the tests that ended the program, and fails them. The others that it cut short count as skipped.
func (p *goPackage) blame(crash goCrash) {
	// A test's own panic is printed after it and the tests around it have failed.
	if i := slices.IndexFunc(p.runs, crash.printedBy); i >= 0 && p.runs[i].action == "fail" && crash.recovered {
		p.runs[i].lastToFail().crashed = true
		return
	}
	suspects := slices.DeleteFunc(slices.Clone(p.runs), func(r *goRun) bool {
		return r.action != "run" && r.action != "cont" || slices.ContainsFunc(r.subtests, isUnfinished)
	})
	for _, run := range suspects {
		if len(suspects) == 1 || crash.stackOf(run) != "" {
			run.action, run.crashed = "fail", true
		}
	}
}

// lastToFail returns the test itself, or the subtest that took it down.
func (r *goRun) lastToFail() *goRun {
	if n := len(r.subtests); n > 0 && r.subtests[n-1].action == "fail" {
		return r.subtests[n-1].lastToFail()
	}
	return r
}

func (r *goRun) ending() Ending {
	has := func(ending Ending) bool {
		return slices.ContainsFunc(r.subtests, func(sub *goRun) bool { return sub.ending() == ending })
	}
	switch {
	case r.action == "fail":
		return Failed
	case r.action == "pass" && (len(r.subtests) == 0 || has(Passed)): // Go also passes a test whose subtests were all skipped.
		return Passed
	}
	return Skipped
}

var (
	goLogLine    = regexp.MustCompile(`(?m)^ +(\S.*?\.go):(\d+): ?(.*)`)
	testifyError = regexp.MustCompile(`(?m)^\s+Error: +\t(.*)`)
	goRemark     = regexp.MustCompile(`(?m)^(?:# |FAIL\b|PASS\b|ok\s|coverage: |exit status ).*\n?`)
)

// firstRemark returns the first line that is neither a heading nor a summary of the go command.
func firstRemark(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(goRemark.ReplaceAllString(output, "")), "\n")
	return line
}

// finding describes a failed test by the last thing that it logged, since errors and mere remarks look alike.
func (r *goRun) finding(test Test, crash goCrash) Finding {
	output := goProgress.ReplaceAllString(r.output.String(), "")
	finding := Finding{Title: test.Name + " fails", Rule: TestRule, Severity: rules.P1, Test: test}
	var cause string
	if crash.printedBy(r) {
		output, _, _ = strings.Cut(output, crash.line)
	}
	if r.crashed && len(crash.stacks) > 0 {
		cause, finding.Places = crash.message, goFrames(cmp.Or(crash.stackOf(r), crash.stacks[0]))
	}
	logged := goLogLine.FindAllStringSubmatch(output, -1)
	for _, m := range slices.Backward(logged[max(0, len(logged)-maxFrames):]) {
		if !strings.Contains(m[1], "/") { // Without -fullpath, Go names a file within its package.
			finding.Places = append(finding.Places, Place{test.Class + "/" + m[1], number(m[2])})
		}
		finding.Places = append(finding.Places, Place{m[1], number(m[2])})
		cause = cmp.Or(cause, m[3])
	}
	if m := testifyError.FindStringSubmatch(output); m != nil {
		cause = cmp.Or(cause, m[1])
	}
	if cause != "" {
		finding.Title += ": " + cause
	}
	finding.Message = strings.TrimSpace(output)
	return finding
}

// A goCrash is a panic or a time-out that ended a test program. It is zero if the program only exited.
type goCrash struct {
	line, message string
	recovered     bool     // package testing caught it, so it came from a test's own goroutine
	stacks        []string // of the goroutine that crashed, or of all after a time-out
}

var (
	goCrashLine = regexp.MustCompile(`(?m)^((?:panic|fatal error): .*?)(?: \[recovered.*\])?$`)
	goStack     = regexp.MustCompile(`(?m)^goroutine \d+ .*:\n(?:.+\n)+`)
	goFrame     = regexp.MustCompile(`(?m)^\t(.+\.go):(\d+)`)
	goInternals = regexp.MustCompile(`/src/(?:runtime|testing|internal/runtime)/[^/]+$`)
)

func findGoCrash(output string) goCrash {
	found := goCrashLine.FindAllStringSubmatchIndex(output, -1)
	if found == nil {
		return goCrash{}
	}
	m := found[len(found)-1]
	crash := goCrash{line: output[m[0]:m[1]], message: output[m[2]:m[3]], stacks: goStack.FindAllString(output[m[1]:], -1)}
	crash.recovered = crash.line != crash.message
	if !strings.Contains(crash.message, "test timed out") && !strings.Contains(crash.message, "deadlock") {
		crash.stacks = crash.stacks[:min(1, len(crash.stacks))]
	}
	return crash
}

// stackOf returns the stack that has a test's function, or "".
func (c goCrash) stackOf(r *goRun) string {
	function, _, _ := strings.Cut(r.name, "/")
	for _, stack := range slices.Backward(c.stacks) { // A subtest's goroutine comes after its parent's.
		if strings.Contains(stack, "."+function+"(") || strings.Contains(stack, "."+function+".") {
			return stack
		}
	}
	return ""
}

func (c goCrash) printedBy(r *goRun) bool {
	return c.line != "" && strings.Contains(r.output.String(), c.line)
}

func goFrames(stack string) (places []Place) {
	for _, m := range goFrame.FindAllStringSubmatch(stack, maxFrames) {
		if !goInternals.MatchString(m[1]) {
			places = append(places, Place{m[1], number(m[2])})
		}
	}
	return places
}
