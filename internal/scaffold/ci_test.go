package scaffold

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/testenv"
)

const oddName = `it's "$(x)" #: é`

// variants returns the service's file with and without each option.
func variants(t *testing.T, service string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for i := range 4 {
		j := job{CI: CI{Service: service, Version: "latest", Pages: i&1 != 0}, Workspace: oddName, Minutes: 90}
		j.Packages, j.Install = installation(nil)
		if i&2 != 0 {
			j.RecordsBranch = oddName
			j.Packages, j.Install = installation(check.Presets())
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

func TestEveryPresetIsInstalled(t *testing.T) {
	for _, preset := range check.Presets() {
		packages, lines := installation([]string{preset})
		program := check.PresetNamed(preset).Run[0]
		if all := strings.Join(append(lines, packages...), "\n"); program != "go" && !strings.Contains(all, program) {
			t.Errorf("nothing installs %s", preset)
		}
	}
}

func TestPresetsShareTheirPackagesAndPreparation(t *testing.T) {
	packages, lines := installation([]string{"eslint", "markdownlint", "pytest", "ruff", "todos"})
	if !slices.Equal(packages, []string{"npm", "python3-venv"}) {
		t.Errorf("the packages are %q", packages)
	}
	if !strings.Contains(lines[1], "-m venv") || strings.Count(strings.Join(lines, "\n"), "-m venv") != 1 {
		t.Errorf("the virtual environment is not made once, right after rota is installed: %q", lines)
	}
}
