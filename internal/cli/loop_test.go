package cli

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// These scripts have the commands of [TestScripts], and one more:
//
//	finding NAME TITLE    set $NAME to the id of the open finding with this title
func TestLoop(t *testing.T) {
	testenv.Program(t, "git")
	testscript.Run(t, testscript.Params{
		Dir: "testdata/loop",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SOURCE_DATE_EPOCH", "1800000000")
			return isolateGit(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "edit": edit, "commit": commit, "finding": finding},
	})
}

func finding(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("rota", "show"))
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		if strings.Contains(line, args[1]) {
			ts.Setenv(args[0], strings.Fields(line)[0])
			return
		}
	}
	ts.Fatalf("no open finding says %q", args[1])
}

func TestARunAfterAMissingRunFileDropsNothing(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.rota("run", "repo:a")
	p.git("clean", "-fdq", ".review/runs", ".review/evidence")
	p.write("a/notes.py", "")
	if run := decoded[show.Runs](p, "run", "repo:a").Runs[0]; run.Open != (rules.Open{NotChecked: 2}) {
		t.Errorf("it leaves %+v", run.Open)
	}
	p.rota("run", "repo:a")
	p.rota("check")
}

func TestAWorkspaceWrittenByAnotherProgramCanBeContinued(t *testing.T) {
	t.Parallel()
	w, files := sample.Large(5, 3, 2, 40), map[string]string{}
	for path, content := range w.Files() {
		files[".review/"+path] = string(content)
	}
	for _, scope := range w.Catalog.Scopes {
		files[scope.Selector+"/a.txt"] = "# TODO: one\n"
	}
	p := newProject(t, files)
	p.now = w.Now.AddDate(0, 0, 200)
	for _, run := range decoded[show.Runs](p, "run", "--all", "--settle").Runs {
		if run.Counts.New != 1 || run.Counts.NotChecked == 0 || run.Counts.Fixed > 0 {
			t.Errorf("%s has %+v", run.RunID, run.Counts)
		}
	}
	p.expectValid()
}
