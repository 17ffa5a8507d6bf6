package check

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func TestPresetsRankBugsAboveStyle(t *testing.T) {
	for preset, bySeverity := range map[string][3]string{
		"ruff":          {"S307 S602 S608 F821 F702 PLE0101", "F811 F841 B006 E722 S324 DTZ005", "I001 E501 F401 D100 SIM102 SLF001 S101 FA100"},
		"staticcheck":   {"SA5009 SA2000 SA1000", "SA4006 SA1012 SA9003", "S1002 ST1005 U1000 SA1019 SA6002"},
		"golangci-lint": {"bidichk", "errcheck govet gosec", "gofmt gci lll misspell"},
		"gosec":         {"G101 G201 G402", "G204 G401", "G104 G304 G501"},
		"shellcheck":    {"ShellCheck.SC2115", "ShellCheck.SC2086", "ShellCheck.SC2034"},
		"mypy":          {"name-defined", "", "no-untyped-def unused-ignore"},
		"clippy":        {"clippy::eq_op unconditional_panic", "clippy::await_holding_lock", "clippy::needless_return unused_imports"},
		"zizmor":        {"zizmor/dangerous-triggers", "zizmor/unpinned-uses", "zizmor/artipacked"},
		"gitleaks":      {"github-pat", "generic-api-key", ""},
	} {
		col := resolve(t, rules.CheckConfig{Use: preset}).newCollector(Target{Dir: t.TempDir()})
		for i, want := range []rules.Severity{rules.P1, rules.P2, rules.P3} {
			for rule := range strings.FieldsSeq(bySeverity[i]) {
				if got := col.severity(rule); got != want {
					t.Errorf("%s %s is %s, want %s", preset, rule, got, want)
				}
			}
		}
	}
}

func TestEveryRetryIsValid(t *testing.T) {
	for _, name := range Presets() {
		for _, r := range PresetNamed(name).Retry {
			pattern, err := regexp.Compile(r.IfOutput)
			if err != nil || (r.DropFolder || r.WritesFile) && pattern.NumSubexp() != 1 || !r.DropFolder && r.Drop == "" && r.Add == nil {
				t.Errorf("%s: %+v is not valid (%v)", name, r, err)
			}
		}
	}
}

// only returns a target whose scope is the files that start with a prefix.
func only(target Target, prefix string) Target {
	target.Files = filter(target.Tree, func(file string) bool { return strings.HasPrefix(file, prefix) })
	return target
}

func TestSlowAScopeThatBuildTagsExcludeHasNothingToCheck(t *testing.T) {
	useInstalledTools(t)
	target := only(project(t, goProject(map[string]string{"tools/x_test.go": "//go:build tools\n\npackage tools\n"})), "tools/")
	for name := range goCases() {
		if got := realTool(t, name).Run(t.Context(), target); got.Status != Complete || got.Findings != nil {
			t.Errorf("%s is %s (%s), with %v", name, got.Status, got.Reason, got.Findings)
		}
	}
	tagged := only(project(t, goProject(map[string]string{})), "e2e/")
	if got := realTool(t, "gotest", "-tags=e2e").Run(t.Context(), tagged); !slices.Equal(places(got), []string{"e2e/x_test.go:6 test"}) {
		t.Errorf("with its tag it is %s (%s), with %v", got.Status, got.Reason, got.Findings)
	}
}

func TestSlowMypyFindsWhatTheProjectsCommandDoes(t *testing.T) {
	useInstalledTools(t)
	type files = map[string]string
	sources := files{"src/a.py": mistyped, "scripts/b.py": mistyped}
	twins := files{"src/setup.py": mistyped, "scripts/setup.py": mistyped}
	cache := t.TempDir()
	for _, test := range []struct {
		name, scope string
		files       files
		args        []string
		want        string
	}{
		{"files in the configuration", "", with(sources, files{"pyproject.toml": "[tool.mypy]\nfiles = ['src']\n"}), nil, "src/a.py:1 assignment"},
		{"paths in the command", "", sources, []string{"src"}, "src/a.py:1 assignment"},
		{"two modules with one name", "src/", twins, nil, "src/setup.py:1 assignment"},
		{"those in one scope", "", twins, nil, "Duplicate module named"},
		{"a package with its own configuration", "", with(sources, files{"src/mypy.ini": "[mypy]\nignore_errors = True\n"}), nil, "scripts/b.py:1 assignment"},
		{"a configuration that does not parse", "none/", files{"none/a.py": "", "mypy.ini": "strict = True\n"}, nil, "no section headers"},
	} {
		target := only(project(t, test.files), test.scope)
		target.Cache = cache
		got := realTool(t, "mypy", test.args...).Run(t.Context(), target)
		if found := strings.Join(places(got), ", "); got.Status == Complete && found != test.want || !strings.Contains(found+got.Reason, test.want) {
			t.Errorf("%s: is %s (%s), with %s", test.name, got.Status, got.Reason, found)
		}
	}
}

// Settling disables a comment by changing its letters, which keeps the file's size.
func TestSlowMypySeesAnEditThatFollowsAtOnce(t *testing.T) {
	useInstalledTools(t)
	target := project(t, map[string]string{"a.py": ""})
	redirect, err := NewRedirect(t.TempDir(), target.Dir, nil, filepath.Join(t.TempDir(), "scratch"))
	must(err)
	target.Cache, target.Redirect = t.TempDir(), redirect
	c := realTool(t, "mypy", ".")
	c.Run(t.Context(), target)                                              // It fills the cache, so that the next runs are short.
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(mtimeStep))) // Both edits would then fall within one second.
	for want, comment := range []string{"type: ignore", "xxxx: xxxxxx"} {
		testenv.Write(t, filepath.Join(target.Dir, "a.py"), "x: int = 'a'  # "+comment+"\n")
		if got := c.Run(t.Context(), target); got.Status != Complete || len(got.Findings) != want {
			t.Errorf("with %q it is %s (%s), with %v", comment, got.Status, got.Reason, got.Findings)
		}
	}
}

func TestSlowClippyTellsWhatIsAllowedAndKeepsTheLockFile(t *testing.T) {
	useInstalledTools(t)
	const stale = "version = 4\n\n[[package]]\nname = \"shop\"\nversion = \"0.0.1\"\n"
	target := project(t, map[string]string{
		"Cargo.toml": crate, "Cargo.lock": stale, "src/lib.rs": "#![allow(clippy::needless_return)]\npub mod a;\n", "src/a.rs": needless,
	})
	c := realTool(t, "clippy", "--all-features", "--", "-Wclippy::must_use_candidate")
	if got := c.Run(t.Context(), target); got.Status != NotRun || string(testenv.Read(t, target.Dir, "Cargo.lock")) != stale {
		t.Errorf("with a stale lock file it is %s (%s)", got.Status, got.Reason)
	}
	must(os.Remove(filepath.Join(target.Dir, "Cargo.lock")))
	got := c.Run(t.Context(), only(targetIn(t, target.Dir), "src/a.rs"))
	if !slices.Equal(places(got), []string{"src/a.rs:1 clippy::must_use_candidate"}) ||
		!slices.Contains(places(Outcome{Findings: got.Suppressed}), "src/a.rs:2 clippy::needless_return") {
		t.Errorf("is %s (%s), with %v and suppressed %v", got.Status, got.Reason, got.Findings, got.Suppressed)
	}
}
