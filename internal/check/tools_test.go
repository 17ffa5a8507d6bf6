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
	t.Setenv("NODE_PATH", filepath.Join(tools, "lib", "node_modules")) // for ESLint's formatter
}

// A toolCase is a project in which a preset finds something.
type toolCase struct {
	files  map[string]string
	want   []string
	broken map[string]string // added to files
}

func toolCases() map[string]toolCase {
	cases := map[string]toolCase{
		"govet": {
			map[string]string{"go.mod": goMod, "p.go": badPrintf, "a/with space.go": badPrintf, "b/café.go": badPrintf, "a/testdata/x.go": "not Go"},
			[]string{"a/with space.go:6", "b/café.go:6", "p.go:6"},
			map[string]string{"b/bad.go": "package p\nfunc ("},
		},
		"staticcheck": {
			map[string]string{"go.mod": goMod, "p.go": badPrintf, "a/with space.go": badPrintf},
			[]string{"a/with space.go:6 SA5009", "p.go:6 SA5009"},
			map[string]string{"a/bad.go": "package p\nvar _ = missing"},
		},
		"golangci-lint": {
			map[string]string{
				"go.mod": goMod, "a/p.go": badPrintf, "b/with space.go": badPrintf,
				".golangci.yml": "version: '2'\nlinters: {default: none, enable: [govet, staticcheck]}\nrun: {issues-exit-code: 9}\n" +
					"issues: {max-same-issues: 1, max-issues-per-linter: 1, fix: true, new-from-rev: HEAD}\n" +
					"output: {formats: {text: {path: stdout}, json: {path: lint.json}}}\n",
			},
			[]string{"a/p.go:6 govet", "a/p.go:6 staticcheck", "b/with space.go:6 govet", "b/with space.go:6 staticcheck"},
			map[string]string{"a/bad.go": "package p\nvar _ = missing"},
		},
		"gosec": {
			map[string]string{"go.mod": goMod, "p.go": "package p\n", "a/p.go": weakMode, "a/b/p.go": weakMode, "a/q.go": "package p\n"},
			[]string{"a/b/p.go:5 G301", "a/p.go:5 G301"},
			map[string]string{"a/bad.go": "package p\nvar _ = missing"},
		},
		"gotestsum": {
			map[string]string{
				"go.mod":      goMod,
				"a/p_test.go": "package p\nimport \"testing\"\nfunc TestA(t *testing.T) { t.Error(\"no\") }\nfunc TestB(t *testing.T) {}\n",
				"b/p_test.go": "package p\nimport \"testing\"\n\nfunc TestA(t *testing.T) { t.Error(\"no\") }\n",
			},
			[]string{"a/p_test.go:3 test", "b/p_test.go:4 test"},
			map[string]string{"a/o_test.go": "package p\nimport \"testing\"\nfunc TestFirst(*testing.T) { panic(1) }\n"},
		},
		"pytest": {
			map[string]string{
				"pytest.ini": "[pytest]\naddopts = -x --ff\n", "shop.py": "def price():\n    raise ValueError\n",
				"-x_test.py":     "import shop\ndef test_a():\n    shop.price()\ndef test_b():\n    pass\n",
				"test_café x.py": "def test_a():\n    assert False\n",
			},
			[]string{"-x_test.py:3 test", "test_café x.py:2 test"},
			map[string]string{"test_bad.py": "def ("},
		},
	}
	files, want := oddNames(".py", "import os\n", ":1 F401", map[string]string{"ruff.toml": "fix = true\nexclude = ['made']\n[lint]\nselect = ['F']\n", "made/x.py": "import os\n"})
	cases["ruff"] = toolCase{files, want, map[string]string{"bad.py": "def ("}}
	files, want = oddNames(".sh", "#!/bin/sh\necho $1\n", ":2 ShellCheck.SC2086", map[string]string{})
	cases["shellcheck"] = toolCase{files, want, map[string]string{"bad.sh": "#!/bin/sh\nif true; then\n"}}
	files, want = oddNames(".md", "Text.\n", ":1 MD041", map[string]string{".markdownlintignore": "made\n", "made/x.md": "Text.\n"})
	cases["markdownlint"] = toolCase{files, want, map[string]string{".markdownlintrc": `{"default": `}}
	return cases
}

// Each preset runs its real tool, in a project whose own settings would make the
// tool fix files, limit its findings or stop early. To install the tools, run
// "sh scripts/install-test-programs.sh long".
func TestSlowPresetsOnRealTools(t *testing.T) {
	cases := javaScriptCases()
	maps.Copy(cases, toolCases())
	useInstalledTools(t)
	for _, name := range Presets() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test, ok := cases[name]
			if !ok {
				t.Fatal("the preset has no test case; add one above")
			}
			c := resolve(t, rules.CheckConfig{Use: name})
			if _, err := exec.LookPath(c.entry.Run[0]); err != nil {
				testenv.Missing(t, c.entry.Run[0])
			}
			// A second checkout shows whether a cache returns the results of the first.
			var first Outcome
			for range 2 {
				target := project(t, test.files)
				got := c.Run(t.Context(), target)
				if strings.Contains(got.Reason, "Cannot find module") { // ESLint without its formatter
					testenv.Missing(t, got.Reason)
				}
				if diff := cmp.Diff(test.want, places(got)); diff != "" || got.Status != Complete {
					t.Fatalf("is %s (%s); -want +got:\n%s", got.Status, got.Reason, diff)
				}
				if diff := cmp.Diff(test.files, testenv.Files(t, target.Dir)); diff != "" {
					t.Errorf("changed the checkout:\n%s", diff)
				}
				if first.Version != "" && (got.Version != first.Version || !slices.Equal(got.Findings, first.Findings)) {
					t.Errorf("gave %v, then %v", first, got)
				}
				first = got
			}
			maps.Copy(test.files, test.broken)
			got := c.Run(t.Context(), project(t, test.files))
			t.Log(first.Version, first.Findings[0], first.Tests, got.Reason)
			if got.Status == Complete || strings.Contains(got.Reason, os.TempDir()) {
				t.Errorf("on a broken file it is %s: %s", got.Status, got.Reason)
			}
		})
	}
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
		"a folder that build tags exclude":   {"a/b/b.go": "//go:build never\n\npackage b\n"},
		"a folder of another module":         {"a/b/b.go": "package b\n", "a/b/go.mod": "module other\n"},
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
