package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/report"
)

// Each case is a package. Its tests start at line 3.
func TestSlowOnlyAGoTestThatRanToItsEndHasPassed(t *testing.T) {
	t.Parallel()
	const hang = "time.Sleep(time.Hour)"
	tests := map[string]struct {
		code    string
		want    []string // the findings
		endings map[string]TestResult
		reason  string // if it is not complete
	}{
		"subtests": {
			code: `func TestA(t *T) { t.Log("starts"); t.Run("ok", func(*T) {})
				t.Run("a/b c", func(t *T) { t.Log("panic: only words"); t.Error("no") }) }
				func TestSkips(t *T) { t.Skip() }
				func TestAllSkip(t *T) { t.Run("a", func(t *T) { t.Skip() }) }
				func TestSomeSkip(t *T) { t.Run("a", func(t *T) { t.Skip() }); t.Run("b", func(*T) {}) }`,
			want: []string{"4 TestA/a/b_c fails: no"},
			endings: map[string]TestResult{
				"TestA": TestFailed, "TestA/ok": TestPassed, "TestSkips": TestSkipped, "TestAllSkip": TestSkipped, "TestSomeSkip": TestPassed,
			},
		},
		"panic": {
			code: `func TestBefore(*T) {}
				func TestWaits(t *T) { t.Parallel() }
				func TestA(t *T) { t.Run("first", func(t *T) { t.Error("no") })
					t.Run("second", func(*T) { panic("boom") }) }
				func TestAfter(*T) {}`,
			want:    []string{"5 TestA/first fails: no", "6 TestA/second fails: panic: boom"},
			endings: map[string]TestResult{"TestBefore": TestPassed, "TestWaits": TestSkipped, "TestAfter": ""},
			reason:  "panic: boom",
		},
		"goroutine": {
			code: `func TestA(*T) { go func() { panic("boom") }(); ` + hang + " }", want: []string{"3 TestA fails: panic: boom"}, reason: "panic: boom",
		},
		"timeout": {
			code:    "func TestWaits(t *T) { t.Parallel() }\nfunc TestA(*T) { " + hang + " }",
			want:    []string{"4 TestA fails: panic: test timed out after 2s"},
			endings: map[string]TestResult{"TestWaits": TestSkipped}, reason: "timed out",
		},
		"exit": {code: "func TestA(*T) { os.Exit(1) }", want: []string{"0 TestA fails"}, reason: "ended with an error"},
		"leak": {code: `func TestMain(m *M) { m.Run(); println("a leak"); os.Exit(1) }; func TestA(*T) {}`, reason: "a leak"},
		"none": {code: "func TestMain(*M) {}; func TestA(*T) {}", endings: map[string]TestResult{"TestA": ""}, reason: "no test ran"},
		"vet":  {code: `func TestA(t *T) { t.Logf("%d", "x") }`, endings: map[string]TestResult{"TestA": ""}, reason: "vet/p_test.go:3"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const head = "package p\nimport (. \"testing\"; \"os\"; \"time\"); var _, _ = os.Exit, time.Now\n"
			c := realTool(t, "gotest")
			if name == "timeout" {
				c = realTool(t, "gotest", "-timeout=2s")
			}
			target := project(t, map[string]string{"go.mod": goMod, name + "/p_test.go": head + test.code})
			got := c.Run(t.Context(), target)
			var found []string
			for _, f := range got.Findings {
				found = append(found, fmt.Sprint(f.Line, " ", f.Title))
			}
			slices.Sort(found)
			if diff := cmp.Diff(test.want, found); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if (got.Status == Complete) != (test.reason == "") || !strings.Contains(got.Reason, test.reason) {
				t.Errorf("is %s: %s", got.Status, got.Reason)
			}
			for function, want := range test.endings {
				pkg := "example.com/shop/" + name
				key := TestKey(c.newCollector(target).testMarks(report.Test{ID: pkg + " " + function, Suite: pkg}))
				if got.Tests[key] != want {
					t.Errorf("%s is %q, want %q", function, got.Tests[key], want)
				}
			}
		})
	}
}
