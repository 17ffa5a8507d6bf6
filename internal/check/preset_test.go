package check

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// A new digest changes the check in every workspace that uses the preset, and its
// open findings can then no longer be proved fixed. Change one only on purpose.
func TestPresetsKeepTheirReleasedDigests(t *testing.T) {
	for name, want := range map[string]string{
		"eslint":        "ca5cf1fab11f",
		"golangci-lint": "05e4eceaf569",
		"gosec":         "3aa6a5951f22",
		"gotestsum":     "28aa49a78c09",
		"govet":         "987662074edf",
		"links":         "6b22a1b1f623",
		"markdownlint":  "5124572401aa",
		"pytest":        "0f87ea5b62ed",
		"ruff":          "4754e98108c0",
		"shellcheck":    "0a2c060f1dfc",
		"staticcheck":   "25e7d1772298",
		"todos":         "7df9e29442e2",
	} {
		c, err := Resolve(name, rules.Config{})
		must(err)
		if got, err := c.configDigest(Target{}); got != want || err != nil {
			t.Errorf("the digest of %s is %s (%v), but was released as %s", name, got, err, want)
		}
	}
}

func TestEveryPresetIsValid(t *testing.T) {
	for _, name := range Presets() {
		preset := PresetNamed(name)
		if c := resolve(t, config{Use: name}); !c.Runnable() {
			t.Errorf("%s has no command", name)
		}
		for _, item := range slices.Concat(preset.Roots, preset.FallbackRoots, slices.Collect(maps.Keys(preset.DefaultSeverity))) {
			if !doublestar.ValidatePattern(item) {
				t.Errorf("%s: %q is not a glob", name, item)
			}
		}
	}
}

func TestOnlyPresetsYAMLNamesATool(t *testing.T) {
	// A parser explains which tool writes what, and the samples and scripts are not part of the program.
	const exempt = "{internal/report,internal/sample,scripts,**/testdata,**/node_modules,**/.?*}"
	toolName := regexp.MustCompile(`(?i)\b(go vet|` + strings.Join(Presets(), "|") + `)`)
	directive := regexp.MustCompile(`//nolint:\S+`) // It is for the linters of rota's own source.
	root := testenv.Root(t)
	scanned := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && doublestar.MatchUnvalidated(exempt, name):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			scanned++
			if found := toolName.Find(directive.ReplaceAll(testenv.Read(t, root, name), nil)); found != nil {
				t.Errorf("%s names %s; put what rota knows about a tool in package presets", name, found)
			}
		}
		return nil
	})
	if err != nil || scanned == 0 {
		t.Errorf("scanned %d files: %v", scanned, err)
	}
}
