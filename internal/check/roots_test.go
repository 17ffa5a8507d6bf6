package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func TestAFileIsCheckedInItsNearestRoot(t *testing.T) {
	t.Parallel()
	target := project(t, map[string]string{
		"top.x": "", "a/mod": "", "a/a.x": "", "a/b/b.x": "", "a/b/c/mod": "", "a/b/c/c.x": "", "ab/ab.x": "",
		"p/p.json": `{"tool": {}}`, "p/p.x": "", "p/q/p.json": `{"other": 1}`, "p/q/q.x": "",
	})
	testenv.Write(t, filepath.Join(target.Dir, "ab", "mod"), "") // Git ignores it, so a temporary checkout would not have it.
	files := filter(target.Files, func(file string) bool { return strings.HasSuffix(file, ".x") })
	for _, test := range []struct {
		Rooting
		want []string
	}{
		{Rooting{Roots: []string{"mod"}}, []string{".: ab/ab.x p/p.x p/q/q.x top.x", "a: a.x b/b.x", "a/b/c: c.x"}},
		{Rooting{Roots: []string{"p.json#tool"}, NeedsRoot: true}, []string{"p: p.x q/q.x"}},
		{Rooting{Roots: []string{"a.x"}, FallbackRoots: []string{"{mod,p.json}"}, NeedsRoot: true}, []string{"a: a.x b/b.x b/c/c.x", "p: p.x", "p/q: q.x"}},
	} {
		var got []string
		for _, root := range test.divide(target, files) {
			got = append(got, root.dir+": "+strings.Join(root.files, " "))
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%v: -want +got:\n%s", test.Rooting, diff)
		}
	}
	below := targetIn(t, filepath.Join(target.Dir, "p", "q"))
	below.Prefix = "p/q/"
	if got := (Rooting{Roots: []string{"p.json#tool"}, NeedsRoot: true}).divide(below, []string{"q.x"}); len(got) != 1 || got[0].dir != "." {
		t.Errorf("with a root above the target's folder: %v", got)
	}
}

func TestPathsInAReportStartAtItsRoot(t *testing.T) {
	t.Parallel()
	c := resolve(t, config{Run: fake{Echo: true}.argv(t, "{files}"), Files: "**/*.x", Format: "lines"})
	c.rooting = Rooting{Roots: []string{"mod"}}
	got := c.Run(t.Context(), project(t, map[string]string{"s/a.x": "", "m/mod": "", "m/s/a.x": "", "m/n/mod": "", "m/n/s/a.x": ""}))
	if want := []string{"m/n/s/a.x:1", "m/s/a.x:1", "s/a.x:1"}; got.Status != Complete || !slices.Equal(places(got), want) {
		t.Errorf("is %s (%s), with %v", got.Status, got.Reason, places(got))
	}
}

func TestAWholeProjectIsCheckedOnceForAllScopes(t *testing.T) {
	t.Parallel()
	command := fake{Stdout: "a/a.x:1: bad\nb/b.x:1: bad\n", Code: 1}.argv(t)
	c := resolve(t, config{Run: command, Format: "lines"})
	c.ownCommand = true
	target := project(t, map[string]string{"a/a.x": "", "b/b.x": "", "c/c.x": ""})
	target.Memory = new(Memory)
	for file, want := range map[string][]string{"a/a.x": {"a/a.x:1"}, "b/b.x": {"b/b.x:1"}, "c/c.x": nil} {
		target.Files = []string{file}
		if got := c.Run(t.Context(), target); got.Status != Complete || !slices.Equal(places(got), want) {
			t.Errorf("%s: is %s (%s), with %v", file, got.Status, got.Reason, places(got))
		}
		must(os.RemoveAll(command[2])) // The tool cannot run again.
	}
	target.Memory = new(Memory)
	if got := c.Run(t.Context(), target); got.Status != NotRun {
		t.Errorf("with a new memory it is %s", got.Status)
	}
}

func TestSeverityInRotaYAMLComesBeforeThePresets(t *testing.T) {
	t.Parallel()
	report := "a.x:1: one [A1]\na.x:1: two [B1]\na.x:1: three [C1]\n"
	c := resolve(t, config{Run: fake{Stdout: report}.argv(t), Format: "lines", Severity: map[string]rules.Severity{"A*": rules.P0}})
	c.defaultSeverities = newSeverityTable(map[string]rules.Severity{"A1": rules.P3, "B*": rules.P1})
	var got []rules.Severity
	for _, f := range c.Run(t.Context(), project(t, map[string]string{"a.x": ""})).Findings {
		got = append(got, f.Severity)
	}
	if want := []rules.Severity{rules.P0, rules.P1, rules.P2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhichChecksRunTests(t *testing.T) {
	for _, test := range []struct {
		config
		want bool
	}{
		{config{Use: "pytest"}, true},
		{config{Use: "ruff"}, false},
		{config{Use: "todos"}, false},
		{config{Run: []string{"mvn", "verify"}, Format: "junit"}, true},
		{config{Run: []string{"bandit", "-f", "xml"}, Format: "junit", NoTestsOK: new(true)}, false},
		{config{Run: []string{"make", "test"}}, true},
		{config{Run: []string{"scripts/run-tests.sh"}}, true},
		{config{Run: []string{"make", "latest"}}, false},
	} {
		if got := resolve(t, test.config).RunsTests(); got != test.want {
			t.Errorf("%s %v: got %t", test.Use, test.Run, got)
		}
	}
}
