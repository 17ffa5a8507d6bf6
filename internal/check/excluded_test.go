package check

import (
	"cmp"
	"testing"
)

func TestOnlyARunThatWorkedMayHaveAllItsFilesExcluded(t *testing.T) {
	const warning, empty = "warning: No Python files found under the given path(s)\n", `{"runs": [{"results": []}]}`
	for name, c := range map[string]struct {
		given          config
		code           int
		stderr, report string
		want           Status
	}{
		"excluded":           {report: empty, want: Complete},
		"it failed":          {code: 1, report: empty, want: NotRun},
		"no report":          {want: NotRun},
		"another warning":    {stderr: warning + "warning: Failed to lint a.py\n", report: empty, want: NotRun},
		"another command":    {given: config{Run: []string{"ruff", "check", "typo"}}, report: empty, want: NotRun},
		"the user's failure": {given: config{BrokenOutput: []string{"^warning: No Python files found"}}, report: empty, want: NotRun},
	} {
		c.given.Use = "ruff"
		col := resolve(t, c.given).newCollector(Target{Dir: t.TempDir()})
		col.addCommand(process{code: c.code, stderr: []byte(cmp.Or(c.stderr, warning))}, []byte(c.report), origin{root: ".", base: "."})
		if got := col.outcome(); got.Status != c.want {
			t.Errorf("%s: it is %s (%s), want %s", name, got.Status, got.Reason, c.want)
		}
	}
}
