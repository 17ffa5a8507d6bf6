package scaffold

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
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
	for i := range 4 {
		j := job{CI: CI{Service: service, Version: "latest", Pages: i&1 != 0}, Workspace: oddName, Minutes: 90}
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

func TestActionlint(t *testing.T) {
	actionlint := testenv.Program(t, "actionlint")
	files := variants(t, GitHub)
	example := regexp.MustCompile("(?s)```yaml\n(name: .*?)```").FindSubmatch(testenv.Read(t, testenv.Root(t, "docs", "ci.md")))
	if example == nil {
		t.Fatal("docs/ci.md has no workflow")
	}
	files["fan-out.yml"] = example[1]
	paths, _ := filepath.Glob(filepath.Join(testenv.Dir(t, files), "*"))
	if out, err := exec.CommandContext(t.Context(), actionlint, paths...).CombinedOutput(); err != nil { //nolint:gosec // The test names both.
		t.Errorf("%v\n%s", err, out)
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
	want := job{Packages: []string{"npm", "python3-venv"}, Node: "it's #1/.nvmrc", Install: []string{
		`go install "github.com/rota/rota/cmd/rota@$ROTA_VERSION"`,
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
