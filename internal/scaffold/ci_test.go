package scaffold

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/detect"
	"github.com/rota/rota/internal/testenv"
)

const oddName = `it's "$(x)" #: é`

// pinnedProject installs its tools in several ways.
var pinnedProject = map[string]string{
	"a.py": "", "pyproject.toml": "[dependency-groups]\nlint = ['ruff']", "uv.lock": "", "requirements.txt": "pytest==8.4.1",
	"it's #1/package.json": `{"devDependencies": {"mocha": "11"}}`, "it's #1/pnpm-lock.yaml": "", "it's #1/.nvmrc": "22",
}

func projectOf(files map[string]string) *detect.Project {
	return detect.Read(folderOf(files), "", sortedKeys(files))
}

// variants returns the service's file with and without each option.
func variants(t *testing.T, service string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for i := range 8 {
		j := job{CI: CI{Service: service, Version: "latest", Pages: i&1 != 0}, Workspace: oddName, Minutes: 90}
		if i&4 != 0 {
			j.Archive, j.Included = &Archive{URL: "https://example.org/rota.tar.gz", SHA256: strings.Repeat("0", 64)}, true
		}
		j.install(projectOf(nil), nil)
		if i&2 != 0 {
			j.RecordsBranch = oddName
			j.install(projectOf(pinnedProject), check.Presets())
		}
		text, err := j.text()
		if err != nil {
			t.Fatal(err)
		}
		files[fmt.Sprintf("%d.yml", i)] = text
	}
	return files
}

// lintWorkflows runs a linter on GitHub's file in each variant, and on the workflows and steps in the manual.
func lintWorkflows(t *testing.T, program string, args ...string) {
	t.Helper()
	files := variants(t, GitHub)
	var examples [][][]byte
	for _, page := range []string{"ci.md", "portfolio.md"} {
		own := regexp.MustCompile("(?s)```yaml\n((?:name|- \\w+):.*?)```").FindAllSubmatch(testenv.Read(t, testenv.Root(t, "docs", page)), -1)
		if own == nil {
			t.Fatal(page, "has no workflow")
		}
		examples = append(examples, own...)
	}
	for i, example := range examples {
		text := string(example[1])
		if text[0] == '-' {
			text = "on: pull_request\npermissions: {}\njobs:\n  steps:\n    runs-on: ubuntu-latest\n    steps:" + strings.ReplaceAll("\n"+text, "\n", "\n      ")
		}
		files[fmt.Sprintf("manual-%d.yml", i)] = []byte(text)
	}
	paths, _ := filepath.Glob(filepath.Join(testenv.Dir(t, files), "*"))
	linter := exec.CommandContext(t.Context(), testenv.Program(t, program), append(args, paths...)...) //nolint:gosec // The test names both.
	if out, err := linter.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestActionlint(t *testing.T) { lintWorkflows(t, "actionlint") }

func TestSlowZizmor(t *testing.T) {
	lintWorkflows(t, "zizmor", "--offline", "--no-config", "--strict-collection")
}

func TestSlowGitLabsSchema(t *testing.T) {
	text, err := os.ReadFile(testenv.Root(t, ".cache", "tools", "gitlab-ci.json"))
	if err != nil {
		testenv.Missing(t, "GitLab's schema, which make test-long fetches")
	}
	const digest = "d60b3230eb41a58e069aed2da982f6960eee5dd62272cb677c78198794be8210" // in check-jsonschema 0.35.0
	if got := fmt.Sprintf("%x", sha256.Sum256(text)); got != digest {
		t.Fatal("the schema is not the pinned one:", got)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(err, compiler.AddResource("gitlab-ci.json", document)); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("gitlab-ci.json")
	validate := func(text []byte) error {
		var file any
		if err := yaml.Unmarshal(text, &file); err != nil {
			return err
		}
		return schema.Validate(file)
	}
	for name, text := range variants(t, GitLab) {
		if err := validate(text); err != nil {
			t.Error(name, err)
		}
		if validate(bytes.Replace(text, []byte("codequality:"), []byte("code_quality:"), 1)) == nil {
			t.Error(name, "passes with a misspelt key")
		}
	}
}

func TestTheJobHasGoOnlyIfSomethingNeedsIt(t *testing.T) {
	for preset, want := range map[string]bool{"ruff": false, "todos": false, "clippy": false, "govet": true, "gotest": true, "gitleaks": true} {
		for _, service := range []string{GitHub, GitLab} {
			j := job{CI: CI{Service: service, Archive: &Archive{}}}
			j.install(projectOf(nil), []string{preset})
			if text, err := j.text(); err != nil || regexp.MustCompile(`setup-go|golang:`).Match(text) != want {
				t.Errorf("%s on %s: %v\n%s", preset, service, err, text)
			}
		}
	}
}

func TestChecksumsAsPeopleSaveThem(t *testing.T) {
	digest := strings.Repeat("ab", 32)
	sums := strings.Repeat("c", 64) + "  rota_v1.2.3_linux_arm64.tar.gz\n" + digest + "  rota_v1.2.3_linux_amd64.tar.gz\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sums)
	want := Archive{URL: releases + "/download/v1.2.3/rota_v1.2.3_linux_amd64.tar.gz", SHA256: digest}
	read := func(text string) (*Archive, error) {
		return ReadArchive(filepath.Join(testenv.Dir(t, map[string]string{"sums": text}), "sums"))
	}
	for _, text := range []string{
		sums, wide, strings.ReplaceAll(sums, "\n", " \r\n"), strings.ReplaceAll(sums, "\n", "\r"),
		"\ufeff" + strings.ToUpper(digest) + " *rota_v1.2.3_linux_amd64.tar.gz",
	} {
		if got, err := read(text); err != nil || *got != want {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "<html>", sums + sums, digest[1:] + "  rota_v1_linux_amd64.tar.gz", digest + "  rota_$(x)_linux_amd64.tar.gz"} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), "download SHA256SUMS") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestNamesAreOnlyInVariables(t *testing.T) {
	for _, service := range []string{GitHub, GitLab} {
		for name, text := range variants(t, service) {
			var file struct {
				Env  map[string]string
				Rota struct{ Variables map[string]yaml.Node }
			}
			if err := yaml.Unmarshal(text, &file); err != nil {
				t.Fatal(service, name, err)
			}
			asVariable := 0
			for _, variable := range []string{"WORKSPACE", "RECORDS_BRANCH"} {
				raw := struct {
					Value  string
					Expand bool
				}{Expand: true}
				if node := file.Rota.Variables[variable]; file.Env[variable] == oddName || node.Decode(&raw) == nil && raw.Value == oddName && !raw.Expand {
					asVariable++
				}
			}
			if all := strings.Count(string(text), "$(x)"); asVariable == 0 || asVariable != all {
				t.Errorf("%s %s has the names %d times, %d of them as a variable", service, name, all, asVariable)
			}
		}
	}
	for _, name := range []string{"${{ github.token }}", "$[[ inputs.a ]]", "a\nb"} {
		if _, err := (job{CI: CI{Service: GitHub, RecordsBranch: name}}).text(); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestTheJobInstallsAsTheProjectDoes(t *testing.T) {
	var j job
	j.install(projectOf(pinnedProject), []string{"markdownlint", "mocha", "pytest", "ruff", "todos"})
	want := job{Go: true, Packages: []string{"npm", "python3-venv"}, Node: "it's #1/.nvmrc", Install: []string{
		`npm install --global --prefix "$TOOLS" corepack`,
		`python3 -m venv "$TOOLS"`,
		`pip install uv`,
		`npm install --global --prefix "$TOOLS" markdownlint-cli@0.48.0`,
		`(cd 'it'\''s #1' && pnpm install --frozen-lockfile)`,
		`pip install -r requirements.txt`,
		`# Add whatever else the tests import.`,
		`if [ -f setup.py ] || grep -qs '^\[build-system\]' pyproject.toml; then pip install -e .; fi`,
		`uv sync --frozen --inexact --all-packages --group lint`,
	}}
	if diff := cmp.Diff(want, j); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTheProjectsTextStaysTextInTheJob(t *testing.T) {
	j := job{CI: CI{Service: GitHub}}
	j.install(projectOf(map[string]string{
		"pyproject.toml":   "[dependency-groups]\n'a $(x)' = ['ruff']",
		"uv.lock":          "[[package]]\nname = 'ruff'\nversion = '1.0$(x)'",
		"requirements.txt": "zizmor==1.0$(x)",
		"package.json":     `{"packageManager": "$(x)@1", "devDependencies": {"mocha": "1.0 $(x)"}}`,
	}), check.Presets())
	if text, err := j.text(); err != nil || strings.Contains(string(text), "$(x") {
		t.Errorf("%v:\n%s", err, text)
	}
	for _, folder := range []string{"$[[ inputs.a ]]", "a\nb"} {
		j := job{CI: CI{Service: GitLab}}
		j.install(projectOf(map[string]string{folder + "/package.json": `{"devDependencies": {"mocha": "1"}}`}), []string{"mocha"})
		if _, err := j.text(); err == nil {
			t.Errorf("%q was accepted", folder)
		}
	}
}
