package check

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

const (
	goMod     = "module example.com/shop\n\ngo 1.24\n"
	badPrintf = "package p\n\nimport \"fmt\"\n\n// F prints.\nfunc F() { fmt.Printf(\"%d\\n\", \"x\") }\n"
	weakMode  = "package p\n\nimport \"os\"\n\nfunc F() error { return os.Mkdir(\"x\", 0o777) }\n"
)

// oddNames returns a file under each name that a tool might mistake for something
// else, and the findings that they should give.
func oddNames(ext, content, finding string, others map[string]string) (files map[string]string, want []string) {
	files = maps.Clone(others)
	for _, name := range []string{"(x)/{a,b}", "-x", "100%41", "@x", "[id]/page", "café", "with space"} {
		files[name+ext] = content
		want = append(want, name+ext+finding)
	}
	return files, want
}

// useInstalledTools puts the versions that the presets name before the system's.
func useInstalledTools(t *testing.T) {
	t.Helper()
	tools := testenv.Root(t, ".cache", "tools")
	t.Setenv("PATH", filepath.Join(tools, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// A toolCase is a project in which a preset finds something.
type toolCase struct {
	files  map[string]string
	want   []string
	broken map[string]string // added to files
}

// A presetCase has a project for each of the three states.
type presetCase struct {
	toolCase
	clean map[string]string // a whole project in which the tool runs, and finds nothing
}

const (
	passingGoTest = "package p\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n"
	failingGoTest = "package p\nimport \"testing\"\n\nfunc TestA(t *testing.T) { t.Error(\"no\") }\n"
	selfAssigned  = "package p\n\n// F imports nothing, which spares a linter the standard library.\nfunc F(x int) int {\n\tx = x\n\treturn x\n}\n"
	doesNotBuild  = "package p\nvar _ = missing"
)

// goProject adds to some files what ordinary repositories have, and "./..." passes over.
func goProject(files map[string]string) map[string]string {
	return with(files, map[string]string{
		"go.mod": goMod, "a/testdata/x.go": "not Go", "_examples/x.go": doesNotBuild,
		"tools/tools.go": "//go:build tools\n\npackage tools\n\nimport _ \"example.com/tool\"\n",
		"e2e/x_test.go":  "//go:build e2e\n\n" + failingGoTest,
		"nested/go.mod":  "module example.com/other/v2\n\ngo 1.24\n", "nested/tagged/x_test.go": "//go:build e2e\n\n" + failingGoTest,
	})
}

func with(files, more map[string]string) map[string]string {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func goCases() map[string]presetCase {
	type files = map[string]string
	clean := goProject(files{"p.go": "// Package p is clean.\npackage p\n"})
	tests := presetCase{toolCase{
		goProject(files{"a/p_test.go": failingGoTest + "func TestB(t *testing.T) {}\n", "nested/a/p_test.go": failingGoTest}),
		[]string{"a/p_test.go:4 test", "nested/a/p_test.go:4 test"},
		files{"a/o_test.go": "package p\nimport \"testing\"\nfunc TestFirst(*testing.T) { panic(1) }\n"},
	}, goProject(files{"p_test.go": passingGoTest})}
	return map[string]presetCase{
		"gotest": tests, "gotestsum": tests,
		"govet": {toolCase{
			goProject(files{"p.go": badPrintf, "a/with space.go": badPrintf, "b/café.go": badPrintf, "nested/p.go": badPrintf}),
			[]string{"a/with space.go:6", "b/café.go:6", "nested/p.go:6", "p.go:6"},
			files{"b/bad.go": "package p\nfunc ("},
		}, clean},
		"staticcheck": {toolCase{
			goProject(files{"p.go": selfAssigned, "a/with space.go": selfAssigned, "nested/p.go": selfAssigned}),
			[]string{"a/with space.go:5 SA4018", "nested/p.go:5 SA4018", "p.go:5 SA4018"},
			files{"a/bad.go": doesNotBuild},
		}, clean},
		"golangci-lint": {toolCase{
			goProject(files{
				"a/p.go": selfAssigned, "nested/with space.go": selfAssigned,
				".golangci.yml": "version: '2'\nlinters: {default: none, enable: [govet, staticcheck]}\nrun: {issues-exit-code: 9}\n" +
					"issues: {max-same-issues: 1, max-issues-per-linter: 1, fix: true, new-from-rev: HEAD}\n" +
					"output: {formats: {text: {path: stdout}, json: {path: lint.json}}}\n",
			}),
			[]string{"a/p.go:5 govet", "a/p.go:5 staticcheck", "nested/with space.go:5 govet", "nested/with space.go:5 staticcheck"},
			files{"a/bad.go": doesNotBuild},
		}, clean},
		"gosec": {toolCase{
			goProject(files{"p.go": "package p\n", "a/p.go": weakMode, "a/b/p.go": weakMode, "a/q.go": "package p\n", "nested/a/p.go": weakMode}),
			[]string{"a/b/p.go:5 G301", "a/p.go:5 G301", "nested/a/p.go:5 G301"},
			files{"a/bad.go": "package q\n"},
		}, clean},
	}
}

const (
	mistyped  = "x: int = 'a'\n"
	crate     = "[package]\nname = 'shop'\nversion = '0.1.0'\nedition = '2021'\n"
	needless  = "pub fn f() -> u8 {\n    return 1;\n}\n"
	cleanRust = "pub fn f() -> u8 {\n    1\n}\n"
)

func toolCases() map[string]presetCase {
	type files = map[string]string
	cases := map[string]presetCase{
		"pytest": {toolCase{
			files{
				"pytest.ini": "[pytest]\naddopts = -x --ff\n", "shop.py": "def price():\n    raise ValueError\n",
				"-x_test.py":     "import shop\ndef test_a():\n    shop.price()\ndef test_b():\n    pass\n",
				"test_café x.py": "def test_a():\n    assert False\n",
			},
			[]string{"-x_test.py:3 test", "test_café x.py:2 test"},
			files{"test_bad.py": "def ("},
		}, files{"test_a.py": "def test_a():\n    pass\n"}},
		"mypy": {toolCase{
			files{
				"mypy.ini": "[mypy]\nexclude = ^made/\npretty = True\nhide_error_codes = True\nerror_summary = False\nshow_error_end = True\n" +
					"junit_xml = junit.xml\ncache_dir = cache\ninstall_types = True\nnon_interactive = True\n",
				"made/x.py": mistyped, "with space.py": mistyped + "reveal_type(x)\n", "café.py": mistyped, "shop/a.py": mistyped, "shop/a.pyi": "x: int\n",
			},
			[]string{"café.py:1 assignment", "with space.py:1 assignment"},
			files{"bad.py": "def ("},
		}, files{"a.py": "x = 1\n"}},
		"clippy": {toolCase{
			files{
				"Cargo.toml": crate + "[dependencies]\npart = {path = 'part'}\n[workspace]\n", "src/lib.rs": needless,
				"part/Cargo.toml": strings.Replace(crate, "shop", "part", 1), "part/src/lib.rs": "#![deny(warnings)]\n" + needless,
				"tests/café.rs": "fn unused() {}\n", "clippy.toml": "too-many-arguments-threshold = 1\n",
				"examples/a.rs": "fn f(_: u8, _: u8) {}\nfn main() {\n    f(1, 2);\n}\n",
			},
			[]string{
				"examples/a.rs:1 clippy::too_many_arguments", "part/src/lib.rs:3 clippy::needless_return",
				"src/lib.rs:2 clippy::needless_return", "tests/café.rs:1 dead_code",
			},
			files{"tests/bad.rs": "fn f() { missing() }\n"},
		}, files{"Cargo.toml": crate, "src/lib.rs": cleanRust, "benches/nightly.rs": "#![feature(test)]\n"}},
	}
	found, want := oddNames(".py", "import os\n", ":1 F401", files{"ruff.toml": "fix = true\nexclude = ['made']\n[lint]\nselect = ['F']\n", "made/x.py": "import os\n"})
	cases["ruff"] = presetCase{toolCase{found, want, files{"bad.py": "def ("}}, files{"a.py": "x = 1\n"}}
	found, want = oddNames(".sh", "#!/bin/sh\necho $1\n", ":2 ShellCheck.SC2086", files{})
	cases["shellcheck"] = presetCase{toolCase{found, want, files{"bad.sh": "#!/bin/sh\nif true; then\n"}}, files{"a.sh": "#!/bin/sh\necho\n"}}
	found, want = oddNames(".md", "Text.\n", ":1 MD041", files{".markdownlintignore": "made\n", "made/x.md": "Text.\n"})
	cases["markdownlint"] = presetCase{toolCase{found, want, files{".markdownlintrc": `{"default": `}}, files{"a.md": "# Title\n"}}
	maps.Copy(cases, goCases())
	maps.Copy(cases, scannerCases())
	return cases
}

// realTool returns a preset's check, if its tool is installed. A scanner gets a local database.
func realTool(t *testing.T, name string, args ...string) *Check {
	t.Helper()
	args = append(offlineArgs(t, name), args...)
	c := resolve(t, rules.CheckConfig{Use: name, Args: args})
	options := c.entry.Run
	if i := slices.IndexFunc(options, func(arg string) bool { return arg == filesArg || arg == "./..." }); i >= 0 {
		options = options[:i]
	}
	if len(args) > 0 && !slices.Contains(options, args[0]) {
		t.Fatalf("%q lacks the options %q, so a scanner might ask a service", c.entry.Run, args)
	}
	if _, err := exec.LookPath(c.entry.Run[0]); err != nil {
		testenv.Missing(t, c.entry.Run[0])
	}
	return c
}

// Each preset runs its real tool, in a project whose own settings would make the
// tool fix files, limit its findings or stop early. To install the tools, run
// "sh scripts/install-test-programs.sh long".
func TestSlowPresetsOnRealTools(t *testing.T) {
	cases := toolCases()
	for name, test := range javaScriptCases() {
		cases[name] = presetCase{toolCase: test} // Their own tests have the clean state.
	}
	useInstalledTools(t)
	useLocalAdvisories(t)
	for _, name := range Presets() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test, ok := cases[name]
			if !ok {
				t.Fatal("the preset has no test case; add one above")
			}
			c := realTool(t, name)
			// A second checkout shows whether a cache returns the results of the first.
			first, second := runComplete(t, c, test.files, test.want), runComplete(t, c, test.files, test.want)
			if second.Version != first.Version || !slices.Equal(second.Findings, first.Findings) {
				t.Errorf("gave %v, then %v", first, second)
			}
			if test.clean != nil && runComplete(t, c, test.clean, nil).Version == "" {
				t.Error("it did not run on the clean project")
			}
			got := c.Run(t.Context(), project(t, with(test.files, test.broken)))
			t.Log(first.Version, first.Findings[0], first.Tests, got.Reason)
			if got.Status == Complete || strings.Contains(got.Reason, os.TempDir()) {
				t.Errorf("on a broken file it is %s: %s", got.Status, got.Reason)
			}
		})
	}
}

// runComplete runs a check on a new project. It must be complete with these findings, and change nothing.
func runComplete(t *testing.T, c *Check, files map[string]string, want []string) Outcome {
	t.Helper()
	target := project(t, files)
	got := c.Run(t.Context(), target)
	if diff := cmp.Diff(want, places(got)); diff != "" || got.Status != Complete {
		t.Fatalf("is %s (%s); -want +got:\n%s", got.Status, got.Reason, diff)
	}
	if diff := cmp.Diff(files, testenv.Files(t, target.Dir)); diff != "" {
		t.Errorf("changed the checkout:\n%s", diff)
	}
	return got
}

// The go command prints these as it prints findings, with the same exit code.
func TestGoVetThatCouldNotLoadIsNotComplete(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	c := resolve(t, rules.CheckConfig{Use: "govet"})
	importing := func(path string) string { return "package p\n\nimport _ \"" + path + "\"\n" }
	for name, files := range map[string]map[string]string{
		"a dependency that does not compile": {"a/b.go": importing("example.com/shop/b"), "b/b.go": "package b\nvar X = missing\n"},
		"a compiler's errors in the scope":   {"a/b.go": importing("example.com/shop/a/b"), "a/b/b.go": "package b\nvar X, Y = missing, absent\n"},
		"a dependency that does not parse":   {"a/b.go": importing("example.com/shop/b"), "b/b.go": "pakage b\n"},
		"a module that is not required":      {"a/b.go": importing("example.com/other")},
		"a module with no checksum":          {"a/b.go": importing("example.com/other"), "go.mod": goMod + "require example.com/other v1.0.0\n"},
		"a replacement that is missing":      {"a/b.go": importing("example.com/other"), "go.mod": goMod + "require example.com/other v1.0.0\nreplace example.com/other => ./gone\n"},
		"a package that is missing":          {"a/b.go": importing("example.com/shop/gone")},
		"a package that is not standard":     {"a/b.go": importing("gone")},
		"a test's import that is missing":    {"a/b_test.go": importing("gone")},
		"a relative import":                  {"a/b.go": importing("../b"), "b/b.go": "package b\n"},
		"an empty import":                    {"a/b.go": importing("")},
		"a malformed import":                 {"a/b.go": importing("a b")},
		"an internal import":                 {"a/b.go": importing("internal/abi")},
		"a program imported":                 {"a/b.go": importing("example.com/shop/b"), "b/b.go": "package main\nfunc main() {}\n"},
		"an import cycle":                    {"a/b.go": importing("example.com/shop/a")},
		"an import with no quotes":           {"a/b.go": "package p\nimport fmt\n"},
		"an import with no end":              {"a/b.go": "package p\nimport \"fmt\n"},
		"a missing embedded file":            {"a/b.go": importing("embed") + "//go:embed gone\nvar s string\n"},
		"two packages":                       {"a/b.go": "package q\n"},
		"an empty file":                      {"a/b.go": ""},
		"conflict markers":                   {"a/b.go": "package p\nimport (\n<<<<<<< ours\n)\n"},
		"a byte that is not UTF-8":           {"a/b.go": "// \xff\npackage p\n"},
		"a broken go.mod":                    {"go.mod": goMod + "require\n"},
		"an import that build tags exclude":  {"a/b.go": importing("example.com/shop/a/b"), "a/b/b.go": "//go:build never\n\npackage b\n"},
	} {
		all := map[string]string{"go.mod": goMod, "a/a.go": badPrintf}
		maps.Copy(all, files)
		target := project(t, all)
		target.Files = slices.DeleteFunc(slices.Clone(target.Files), func(path string) bool { return !strings.HasPrefix(path, "a/") })
		if got := c.Run(t.Context(), target); got.Status != NotRun {
			t.Errorf("%s: is %s, with %v", name, got.Status, got.Findings)
		}
	}
}

// A package is first vetted only for what its importer needs, which is cached.
func TestGoVetReportsAPackageThatItLoadedAsADependency(t *testing.T) {
	t.Parallel()
	c := resolve(t, rules.CheckConfig{Use: "govet"})
	target := project(t, map[string]string{"go.mod": goMod, "a/a.go": "package a\nimport _ \"example.com/shop/b\"\n", "b/b.go": badPrintf})
	for _, step := range []struct {
		file string
		want []string
	}{{"a/a.go", nil}, {"b/b.go", []string{"b/b.go:6"}}, {"b/b.go", []string{"b/b.go:6"}}, {"a/a.go", nil}} {
		target.Files = []string{step.file}
		if got := c.Run(t.Context(), target); got.Status != Complete || !slices.Equal(places(got), step.want) {
			t.Errorf("%s: is %s (%s), with %v", step.file, got.Status, got.Reason, got.Findings)
		}
	}
}

// BenchmarkGoVet compares the check with its bare command, on this repository with a
// warm cache, where the tool is fastest.
func BenchmarkGoVet(b *testing.B) {
	c, target := resolve(b, rules.CheckConfig{Use: "govet"}), targetIn(b, testenv.Root(b, "rules"))
	argv := expand(c.entry.Run, c.batches(slices.DeleteFunc(slices.Clone(target.Files), func(path string) bool { return !c.Takes(path) }))[0], strings.NewReplacer())
	bare := func() {
		cmd := exec.CommandContext(b.Context(), argv[0], argv[1:]...) //nolint:gosec // The preset's command.
		cmd.Dir = target.Dir
		must(cmd.Run())
	}
	bare()
	var alone, checked time.Duration
	for b.Loop() {
		start := time.Now()
		bare()
		middle := time.Now()
		if got := c.Run(b.Context(), target); got.Status != Complete {
			b.Fatal(got.Reason)
		}
		alone, checked = alone+middle.Sub(start), checked+time.Since(middle)
	}
	b.ReportMetric(float64(checked)/float64(alone), "check/vet")
}
