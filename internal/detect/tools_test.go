package detect

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/internal/testenv"
)

func TestEveryPresetCanBeInstalledAndStarted(t *testing.T) {
	empty := read("", nil)
	for _, name := range check.Presets() {
		install := presets.ToolNamed(name).Install
		if installed := empty.Copies(name)[0]; installed.Advice == "" || install.Pip+install.Npm+install.Go != "" && install.Version == "" {
			t.Errorf("install.yaml does not say how to install %s", name)
		} else if installed.Lines == nil && installed.Debian == nil && check.PresetNamed(name).Run[0] != "go" {
			t.Errorf("a CI job would not have %s", name)
		}
		if check.PresetNamed(name).Version == nil && install.Probe == nil {
			t.Errorf("%s has neither a version command nor a probe", name)
		}
	}
}

func TestToolsAreValid(t *testing.T) {
	for _, tool := range presets.Tools() {
		for _, item := range slices.Concat(tool.Detect.Files, tool.Detect.Needs, tool.Options.PathsIn, []string{tool.Detect.Sources}) {
			if glob, _, _ := strings.Cut(item, "#"); !doublestar.ValidatePattern(glob) {
				t.Errorf("%s: %q is not a glob", tool.Name, item)
			}
		}
		for _, other := range append([]string{tool.Detect.PartOf.Tool}, tool.Detect.ReplacedBy...) {
			if other != "" && !slices.Contains(presets.Tools(), presets.ToolNamed(other)) {
				t.Errorf("%s: there is no tool %s", tool.Name, other)
			}
		}
		if !slices.Contains([]presets.PathUse{"", presets.AsFiles, presets.AsPackages, presets.AsArgs}, tool.Options.Paths) {
			t.Errorf("%s: paths cannot be %q", tool.Name, tool.Options.Paths)
		}
	}
}

func TestTheDefaultVersionsAreTheTestedOnes(t *testing.T) {
	script := testenv.Read(t, testenv.Root(t, "scripts", "install-test-programs.sh"))
	compared := 0
	for _, tool := range presets.Tools() {
		pkg := tool.Install.Pip + tool.Install.Npm + tool.Install.Go
		if match := regexp.MustCompile(`\s` + regexp.QuoteMeta(pkg) + `(?:==|@v?)([\d.]+)`).FindSubmatch(script); match != nil && pkg != "" {
			compared++
			if string(match[1]) != tool.Install.Version {
				t.Errorf("the tests install %s %s, but install.yaml has %s", pkg, match[1], tool.Install.Version)
			}
		}
	}
	if compared == 0 {
		t.Error("the script names no version")
	}
}
