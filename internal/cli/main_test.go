package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules/audit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rota": func() { injectFault(); Main() }})
}

// Each script starts with [sample.Story] in .review, and has these commands:
//
//	exits N ARGS...       rota ARGS exits with N
//	edit FILE OLD NEW     replace every OLD with NEW
//	commit NAME           commit everything, and set $NAME to the commit's id
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			for path, content := range sample.Story().Files() {
				testenv.Write(t, filepath.Join(env.WorkDir, ".review", path), content)
			}
			return isolateGit(env)
		},
		Condition: func(string) (bool, error) { // [git]
			_, err := exec.LookPath("git")
			return err == nil || os.Getenv("CI") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "edit": edit, "commit": commit},
	})
}

// isolateGit hides the system's git settings, and any repository above, from a script.
func isolateGit(env *testscript.Env) error {
	env.Vars = append(env.Vars, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir))
	return nil
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("rota", args[1:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("rota exited with %d, or panicked", code)
	}
}

func edit(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", args[0]))
	ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

func TestThePacksGoldenFixtures(t *testing.T) {
	var pack struct {
		Nouns []struct {
			Slug  string
			Value json.RawMessage
		}
	}
	var loop struct {
		Checks   []struct{ ID string } `json:"deterministic_checks"`
		Fixtures []struct {
			ID      string
			Finding json.RawMessage
		} `json:"golden_fixtures"`
		Expected map[string]struct {
			Failed []string `json:"failed_checks"`
		}
	}
	err := json.Unmarshal(testenv.Read(t, testenv.Reference(t, "pack/pack.json")), &pack)
	for _, noun := range pack.Nouns {
		if noun.Slug == "loop-checks" {
			err = json.Unmarshal(noun.Value, &loop)
		}
	}
	if err != nil || len(loop.Fixtures) != 18 || len(loop.Checks) != 16 {
		t.Fatalf("%d fixtures and %d checks: %v", len(loop.Fixtures), len(loop.Checks), err)
	}
	isLoopCheck := map[string]bool{}
	for i, check := range loop.Checks {
		isLoopCheck[check.ID] = true
		if audit.Rules()[i].ID != check.ID {
			t.Errorf("loop check %d is %s, not %s", i, audit.Rules()[i].ID, check.ID)
		}
	}

	for _, fixture := range loop.Fixtures {
		file := filepath.Join(t.TempDir(), "run.json")
		testenv.Write(t, file, []byte(fixture.Finding))
		var stdout, stderr bytes.Buffer
		code := execute([]string{"check", "--format=json", file}, &stdout, &stderr)
		var report struct{ Problems []audit.Problem }
		if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
			t.Fatal(err, &stderr)
		}
		var failed []string
		for _, problem := range report.Problems {
			if isLoopCheck[problem.Rule] && !slices.Contains(failed, problem.Rule) {
				failed = append(failed, problem.Rule)
			}
		}
		if want := loop.Expected[fixture.ID].Failed; !slices.Equal(failed, want) || code != len(want) {
			t.Errorf("%s: exit %d and %v, want %v", fixture.ID, code, failed, want)
		}
	}
}

func TestSlowTheInstalledBinaryWorksAlone(t *testing.T) {
	t.Parallel()
	source, bin, elsewhere := t.TempDir(), t.TempDir(), testenv.Dir(t, sample.Story().Files())
	for _, file := range []string{"go.mod", "go.sum"} {
		testenv.Write(t, filepath.Join(source, file), testenv.Read(t, testenv.Root(t, file)))
	}
	for _, dir := range []string{"cmd", "content", "generator", "internal", "rules", "static", "templates"} {
		if err := os.CopyFS(filepath.Join(source, dir), os.DirFS(testenv.Root(t, dir))); err != nil {
			t.Fatal(err)
		}
	}
	run := func(dir, program string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...) //nolint:gosec // The test names both.
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOBIN="+bin, "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
		}
	}
	remove := func(dir string) {
		t.Helper()
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
	}

	remove(filepath.Join(source, "static", "assets", "echarts")) // A fresh clone does not have it.
	run(source, "go", "install", "./cmd/rota")
	remove(source)
	run(elsewhere, filepath.Join(bin, "rota"), "build", "-C", ".", "--as-of", "log")

	site := testenv.Files(t, filepath.Join(elsewhere, "site"))
	if home := site["index.html"]; !strings.Contains(home, "<svg") || strings.Contains(home, "echarts") {
		t.Error("the home page has no chart, or asks for a script that is not there")
	}
	if site["assets/site.css"] == "" || site["pages/how-to-read.html"] == "" || site["runs/RR-6.html"] == "" {
		t.Error("files of the site are missing")
	}
}
