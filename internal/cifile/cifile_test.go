package cifile

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/testenv"
)

const awkward = `it's "$(x)" #: é`

// variants returns the service's file with and without each option.
func variants(t *testing.T, service Service) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for i := range 4 {
		job := Job{Service: service, Workspace: awkward, Version: "latest", WindowSeconds: 3600, Pages: i&1 != 0}
		if i&2 != 0 {
			job.RecordsBranch, job.Presets, job.Commands = awkward, check.Presets(), true
		}
		text, err := job.Text()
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
	for _, service := range []Service{GitHub, GitLab} {
		for name, text := range variants(t, service) {
			var file struct {
				Env  map[string]string
				Rota struct{ Variables map[string]yaml.Node }
			}
			if err := yaml.Unmarshal(text, &file); err != nil {
				t.Fatal(service, name, err)
			}
			held := 0
			for _, variable := range []string{"WORKSPACE", "RECORDS_BRANCH"} {
				raw := struct {
					Value  string
					Expand bool
				}{Expand: true}
				if node := file.Rota.Variables[variable]; file.Env[variable] == awkward || node.Decode(&raw) == nil && raw.Value == awkward && !raw.Expand {
					held++
				}
			}
			if all := strings.Count(string(text), "$(x)"); held == 0 || held != all {
				t.Errorf("%s %s has the names %d times, %d of them as a variable", service, name, all, held)
			}
		}
	}
	for _, name := range []string{"${{ github.token }}", "$[[ inputs.a ]]", "a\nb"} {
		if _, err := (Job{Service: GitHub, RecordsBranch: name}).Text(); err == nil {
			t.Errorf("%q was taken", name)
		}
	}
}

func TestEveryPresetIsInstalled(t *testing.T) {
	for _, preset := range check.Presets() {
		job := Job{Service: GitLab, Presets: []string{preset}}
		lines := strings.Join(append(job.Install(), job.Packages()...), "\n")
		if _, known := installers[preset]; !known || preset != "govet" && !strings.Contains(lines, preset) {
			t.Errorf("nothing installs %s", preset)
		}
	}
}
