package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/marks"
)

var junit = config{Format: "junit"}

func TestATestThatIsListedSeveralTimes(t *testing.T) {
	target := project(t, map[string]string{"a": ""})
	const pass, fail, skip = `<testcase name="t"/>`, `<testcase name="t"><failure/></testcase>`, `<testcase name="t"><skipped/></testcase>`
	for _, test := range []struct {
		suite, cases string
		want         TestResult
		findings     int
	}{
		{"jest", pass + pass, TestPassed, 0},
		{"jest", skip + pass, TestSkipped, 0},
		{"jest", pass + skip, TestSkipped, 0},
		{"go", fail + pass, TestRetried, 1},
		{"go", fail + fail, TestFailed, 1},
		{"pytest", pass + pass, TestRetried, 0},
		{"pytest", pass + pass + fail, TestFailed, 1},
	} {
		got := resultOf(t, junit, target, fmt.Sprintf(`<testsuite name=%q>%s</testsuite>`, test.suite, test.cases))
		failing := resultOf(t, junit, target, fmt.Sprintf(`<testsuite name=%q>%s</testsuite>`, test.suite, fail)).Sightings[0]
		if got.Tests[TestKey(failing.Marks)] != test.want || len(got.Sightings) != test.findings {
			t.Errorf("%s in %s: got %+v", test.cases, test.suite, got)
		}
	}
}

func TestWhatIdentifiesATest(t *testing.T) {
	key := func(attributes string) string {
		target := project(t, map[string]string{"spec/a.js": "", "spec/b.js": ""})
		report := `<testsuite ` + strings.ReplaceAll(attributes, "DIR", target.Dir) + `><testcase classname="c" name="t"><failure/></testcase></testsuite>`
		hashes := resultOf(t, junit, target, report).Sightings[0].Marks
		if hashes.Test != marks.Hash("c t") {
			t.Errorf("%s changes the mark of the name", attributes)
		}
		return TestKey(hashes)
	}
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{`name="phone"`, `name="tablet"`, false},
		{`name="/v1/users"`, `name="/v2/users"`, false},
		{`file="spec/a.js"`, `file="spec/b.js"`, false},
		{`file="spec/a.js"`, `file="DIR/spec/a.js"`, true},
		{`file="./spec/a.js"`, `file="D:\ci\spec\a.js"`, true},
		{`name="DIR/spec"`, `name="DIR/spec"`, true},
		{`name="/ci/1/phpunit.xml"`, `name="/ci/2/phpunit.xml"`, true},
		{`name="e2e shard 1/4 2031-01-02T03:04:05Z"`, `name="e2e shard 3/4 2031-02-03T04:05:06Z"`, true},
	} {
		if same := key(test.a) == key(test.b); same != test.same {
			t.Errorf("%s and %s: same is %t", test.a, test.b, same)
		}
	}
}

func TestTheFileThatDefinesATest(t *testing.T) {
	target := project(t, map[string]string{
		"tests/test_tax.py": ofLines(9), "shop/tax.py": ofLines(9), "src/Cart.js": "", "spec/cart.spec.js": ofLines(9),
		"core/src/test/java/com/acme/PayTest.java": "", "test/Acme.Tests/BagTests.cs": "",
		"svc/go.mod": "module example.com/svc/v2\n", "svc/top_test.go": "func TestTop(", "svc/db/a_test.go": "func TestA(", "svc/db/b_test.go": "func TestB(",
	})
	for _, test := range []struct{ attributes, traceback, want string }{
		{`classname="tests.test_tax.TestRate"`, "shop/tax.py:2: Error", "tests/test_tax.py"},
		{`classname="com.acme.PayTest$Refunds"`, "", "core/src/test/java/com/acme/PayTest.java"},
		{`classname="Company.Shop.BagTests"`, "", "test/Acme.Tests/BagTests.cs"},
		{`classname="example.com/svc/v2/db" name="TestB/empty"`, "", "svc/db/b_test.go"},
		{`classname="example.com/svc/v2" name="TestTop"`, "", "svc/top_test.go"},
		{`classname="Cart" file="/ci/spec/cart.spec.js"`, "", "spec/cart.spec.js"},
		{`classname="spec/cart.spec.js"`, "", "spec/cart.spec.js"},
		{`classname="Cart"`, "at add (src/Cart.js:1:1)\nat (/ci/spec/cart.spec.js:4:2)", "spec/cart.spec.js"},
		{`classname="Rate"`, `File "/ci/tests/test_tax.py", line 3, in test`, "tests/test_tax.py"},
		{`classname="Cart"`, "at add (src/Cart.js:1:1)", ""},
	} {
		report := fmt.Sprintf(`<testsuite><testcase %s><failure>%s</failure></testcase></testsuite>`, test.attributes, test.traceback)
		if got := resultOf(t, junit, target, report); got.Sightings[0].TestFile != test.want || !got.Complete() {
			t.Errorf("%s: got %+v", test.attributes, got)
		}
	}
}

func TestAScopeGetsItsOwnTests(t *testing.T) {
	tree := project(t, map[string]string{"a/test_a.py": ofLines(9), "b/test_b.py": ofLines(9), "lib/tax.py": ofLines(9)})
	const (
		failsA    = `<testcase classname="a.test_a" name="one"><failure>/opt/x.py:1: in call&#10;a/test_a.py:7: in one&#10;lib/tax.py:2: Error</failure></testcase>`
		passesB   = `<testcase classname="b.test_b" name="two"/>`
		brokenA   = `<testcase name="a.test_a"><error message="collection failure"/></testcase>`
		passes    = `<testcase classname="x" name="three"/>`
		fails     = `<testcase classname="x" name="four"><failure>lib/tax.py:2: Error</failure></testcase>`
		tracedToA = `<testcase classname="x" name="five"><failure>a/test_a.py:2: Error</failure></testcase>`
	)
	for name, test := range map[string]struct {
		scope, argument, cases string
		status                 Status
		found                  []string
		tests                  int
	}{
		"its test fails":               {"a", "", failsA + passesB, Complete, []string{"a/test_a.py:7 test"}, 1},
		"another's test fails":         {"b", "", failsA + passesB, Complete, nil, 1},
		"it has no test":               {"lib", "", failsA + passesB + passes, NotRun, nil, 0},
		"its tests do not load":        {"a", "", brokenA + passesB, NotRun, nil, 0},
		"another's tests do not load":  {"b", "", brokenA + passesB, Complete, nil, 1},
		"a failure has no file":        {"b", "", passesB + fails, Complete, []string{":0 test"}, 2},
		"and the scope has no test":    {"a", "", passesB + fails, Partial, []string{":0 test"}, 1},
		"no test has a file":           {"b", "", passes, Complete, nil, 1},
		"only a traceback has one":     {"b", "", passes + tracedToA, Complete, nil, 1},
		"the command was given files":  {"lib", filesArg, failsA, Complete, []string{"lib/tax.py:2 test"}, 1},
		"the command has the selector": {"b", selectorArg, failsA, Complete, []string{":0 test"}, 1},
	} {
		entry := config{Format: "junit", Run: fake{Stdout: "<testsuite>" + test.cases + "</testsuite>"}.argv(t, test.argument)}
		got := resolve(t, entry).Run(t.Context(), narrowed(tree, test.scope))
		if got.Status != test.status || !slices.Equal(places(got), test.found) || len(got.Tests) != test.tests {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
