package check

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func TestResolveNamesTheBadKey(t *testing.T) {
	for want, entry := range map[string]config{
		`use: there is no preset "rough"`: {Use: "rough"},
		"format:":                         {Format: "yaml"},
		"files:":                          {Files: "*.{py"},
		`timeout: "10"`:                   {Timeout: "10"},
		`timeout: "0s"`:                   {Timeout: "0s"},
		"broken_output:":                  {BrokenOutput: []string{"("}},
		"expect_output:":                  {ExpectOutput: []string{"("}},
		`config: "["`:                     {Config: []string{"["}},
		`config: "pom.xml#lint"`:          {Config: []string{"pom.xml#lint"}},
		"secret_rules:":                   {SecretRules: []string{"["}},
		"severity:":                       {Severity: map[string]rules.Severity{"[": rules.P1}},
		`run: in "--in={files}"`:          {Run: []string{"tool", "--in={files}"}},
		"run: must start with a program":  {Run: []string{filesArg}},
	} {
		_, err := Resolve("lint", rules.Config{Checks: map[string]config{"lint": entry}})
		if err == nil || !strings.HasPrefix(err.Error(), "rota.yaml: checks.lint."+want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestWhatANameResolvesTo(t *testing.T) {
	entries := rules.Config{Checks: map[string]config{
		"govet": {Timeout: "1m"}, "shellcheck": {Run: []string{"mine"}}, "notes": {Use: "todos", Files: "src"}, "model": {Run: []string{"ask"}, Repeatable: new(false)},
	}}
	for _, test := range []struct {
		name, file                           string
		repeatable, reads, takes, configures bool
	}{
		{"ruff", "a/b.py", true, true, true, false},
		{"ruff", "a/pyproject.toml", true, false, false, true},
		{"pytest", "shop.py", true, true, false, false},
		{"pytest", "test_shop.py", true, true, true, false},
		{"govet", "a.go", true, true, true, false},
		{"govet", "a/testdata/a.go", true, false, false, false},
		{"govet", "go.mod", true, false, false, false},
		{"shellcheck", ".shellcheckrc", true, true, true, false},
		{"links", "README.md", true, true, true, false},
		{"notes", "src/a.c", true, true, true, false},
		{"notes", "a.c", true, false, false, false},
		{"model", "a.c", false, true, true, false},
		{"design", "a.c", false, true, true, false},
	} {
		c, err := Resolve(test.name, entries)
		must(err)
		got := test
		got.repeatable, got.reads, got.takes, got.configures = c.Repeatable(), c.Reads(test.file), c.Takes(test.file), c.Configures(test.file)
		if got != test {
			t.Errorf("got %+v, want %+v", got, test)
		}
	}
}

func TestWhatChangesAVersion(t *testing.T) {
	base := map[string]string{
		"pyproject.toml": "[project]\nname = 'shop'\n[tool.lint]\nselect = ['E', 'F']\nwidth = 80\n",
		"package.json":   `{"name": "shop", "lint": {"a": 1, "b": 2}}`,
		"ci.yml":         "lint: {a: 1}\n",
		"a/.lintrc":      "strict\n",
	}
	entry := config{
		Run: fake{}.argv(t), Version: fake{}.argv(t),
		Config: []string{"**/pyproject.toml#tool.lint", "package.json#lint", "./ci.yml#lint", "**/.lintrc"},
	}
	version := func(entry config, banner string, edits map[string]string) string {
		files := maps.Clone(base)
		maps.Copy(files, edits)
		testenv.Write(t, entry.Version[2], testenv.Read(t, fake{Stdout: banner}.argv(t)[2]))
		return resolve(t, entry).Run(t.Context(), project(t, files)).Version
	}
	const banner = "Lint, the linter\nversion: 1.2.3\ninstalled in /opt\n"
	before := version(entry, banner, nil)
	if !regexp.MustCompile(`^\S+ 1\.2\.3, config [0-9a-f]{12}$`).MatchString(before) {
		t.Error("reads", before)
	}
	for _, test := range []struct {
		file, content string
		changes       bool
	}{
		{"pyproject.toml", "\uFEFF# Tidied.\r\n[tool]\r\nlint = {width = 80, select = [\"E\",\"F\"]}\r\n[project]\r\nname = 'mall'\r\n", false},
		{"pyproject.toml", "[tool.lint]\nselect = ['E']\nwidth = 80\n", true},
		{"pyproject.toml", "[tool.lint", true},
		{"b/pyproject.toml", "[tool.other]\nx = 1\n", false},
		{"b/pyproject.toml", "[tool.lint]\n", true},
		{"package.json", `{"lint": {"b": 2, "a": 1}}`, false},
		{"package.json", `{"lint": {"b": 2, "a": "1"}}`, true},
		{"ci.yml", "lint:\n  a: 1\nbuild: x\n", false},
		{"ci.yml", "build: x\n", true},
		{"a/.lintrc", "strict\r\n", false},
		{"a/.lintrc", "lax\n", true},
		{".lintrc", "", true},
		{"a/b.py", "x", false},
	} {
		if changed := version(entry, banner, map[string]string{test.file: test.content}) != before; changed != test.changes {
			t.Errorf("%s as %q: changed is %t", test.file, test.content, changed)
		}
	}
	if version(entry, strings.Replace(banner, "/opt", "/usr", 1), nil) != before {
		t.Error("changes with where the tool is installed")
	}
	if version(entry, strings.Replace(banner, "3", "4", 1), nil) == before {
		t.Error("does not change with the tool's")
	}
	entry.BrokenRules = []string{"E9"}
	if version(entry, banner, nil) == before {
		t.Error("does not change with the entry")
	}
}

func TestPresetTableIsCurrent(t *testing.T) {
	code := func(items ...string) string {
		if len(items) == 0 {
			return "none"
		}
		return "`" + strings.Join(items, "`, `") + "`"
	}
	table := "| Preset | Command | Files | Config |\n|---|---|---|---|\n"
	for _, name := range Presets() {
		e := allPresets()[name]
		also := slices.DeleteFunc(slices.Clone(e.AlsoConfig), func(item string) bool { return slices.Contains(e.Config, item) })
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, code(strings.Join(e.Run, " ")), code(e.Files), code(slices.Concat(e.Config, also)...))
	}
	path := testenv.Root(t, "docs", "presets.md")
	old := regexp.MustCompile(`\| Preset \| Command .*\n(\|.*\n)*`)
	page := testenv.Read(t, path)
	if !old.Match(page) {
		t.Fatal("no table of presets in", path)
	}
	testenv.Golden(t, path, old.ReplaceAllLiteral(page, []byte(table)))
}
