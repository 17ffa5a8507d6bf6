package cli

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// presetProject commits files, with one check on the scope src. Keys are those of its entry in rota.yaml.
func presetProject(t *testing.T, preset, program, keys string, files map[string]string) *project {
	t.Helper()
	testenv.Program(t, program)
	files = maps.Clone(files)
	files[".review/catalog.yaml"], files[".review/rota.yaml"] = catalogOf(preset, "src"), fmt.Sprintf("checks: {%s: {%s}}\n", preset, keys)
	p := newProject(t, files)
	goCache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	p.env = append(p.env, "XDG_CACHE_HOME="+t.TempDir(), "GOCACHE="+strings.TrimSpace(string(goCache)))
	return p
}

// The token is made up, and is in two parts so that no scanner finds it here.
const madeUpToken = "ghp" + "_Zq8rT2mKx7VbN4cLw9YhD3sFj6GpA1uEo5Ri"

func TestSlowWhatARealToolIsToldToIgnoreIsNotFixed(t *testing.T) {
	t.Parallel()
	type files = map[string]string
	const (
		workflow = "on: issues\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: echo "
		title    = "${{ github.event.issue.title }}"
		rust     = "pub fn f() -> u8 {\n    return 1;\n}\n"
		test     = "package p\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {\n\tif F() != 2 {\n\t\tt.Error(F())\n\t}\n}\n"
	)
	for preset, c := range map[string]struct {
		program, doubt       string
		found, hidden, fixed files
	}{
		"mypy": {
			"mypy", "suppressed", files{"src/a.py": "x: int = 'a'\n"},
			files{"src/a.py": "x: int = 'a'  # type: ignore[assignment]\n"}, files{"src/a.py": "x: int = 1\n"},
		},
		"zizmor": {
			"zizmor", "suppressed", files{"src/.github/workflows/a.yml": workflow + title + "\n"},
			files{"src/.github/workflows/a.yml": workflow + title + " # zizmor: ignore[template-injection]\n"},
			files{"src/.github/workflows/a.yml": workflow + "\"$TITLE\"\n"},
		},
		"clippy": {
			"cargo", "suppressed",
			files{"Cargo.toml": "[package]\nname = 'a'\nedition = '2021'\n", "src/lib.rs": "pub mod a;\n", "src/a.rs": rust},
			files{"src/lib.rs": "#![allow(clippy::needless_return)]\npub mod a;\n", "src/a.rs": "// One.\n" + rust},
			files{"src/a.rs": "// One.\n#[allow(dead_code)]\npub fn f() -> u8 {\n    1\n}\n\n#[cfg(test)]\nmod tests {}\n"},
		},
		"gitleaks": {
			"gitleaks", "suppressed", files{"src/a.txt": "token = " + madeUpToken + "\n"},
			files{"src/a.txt": "# Keys\ntoken = " + madeUpToken + "\n", ".gitleaksignore": "src/a.txt:github-pat:2\n"},
			files{"src/a.txt": "# Keys\ntoken = $TOKEN\n"},
		},
		"gotest": {
			"go", "hidden", files{"go.mod": "module a\n\ngo 1.24\n", "src/p.go": "package p\n\nfunc F() int { return 1 }\n", "src/p_test.go": test},
			files{"src/p_test.go": strings.Replace(test, "\tif", "\tt.Skip()\n\tif", 1) + "\nfunc TestB(*testing.T) {}\n"},
			files{"src/p_test.go": test, "src/p.go": "package p\n\nfunc F() int { return 2 }\n"},
		},
	} {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			p := presetProject(t, preset, c.program, "", c.found)
			id := p.review().Findings[0].ID
			for i, change := range []files{c.hidden, c.fixed} {
				for path, content := range change {
					p.write(path, content)
				}
				p.commit()
				p.expect(p.review("--settle"), outcomes{id: []string{c.doubt, "fixed"}[i]})
			}
			for name, text := range p.records() {
				if strings.Contains(text, madeUpToken[4:12]) {
					t.Errorf("%s has the secret", name)
				}
			}
		})
	}
}

func TestSlowOnlyAnUpgradeFixesAnAdvisory(t *testing.T) {
	t.Parallel()
	for preset, c := range map[string]struct {
		files    func(version string) map[string]string
		database func(t *testing.T, dir, vulnerable string) (keys string)
	}{
		"govulncheck": {
			func(version string) map[string]string {
				return map[string]string{
					"src/go.mod":                        "module a\n\ngo 1.24\n\nrequire example.com/lib v" + version + "\n",
					"src/main.go":                       "package main\n\nimport \"example.com/lib\"\n\nfunc main() { lib.Bad() }\n",
					"src/vendor/modules.txt":            "# example.com/lib v" + version + "\n## explicit\nexample.com/lib\n",
					"src/vendor/example.com/lib/lib.go": "package lib\n\nfunc Bad() {}\n",
				}
			},
			func(t *testing.T, dir, vulnerable string) string {
				t.Helper()
				return fmt.Sprintf("args: [-db, %q]", testenv.GoAdvisories(t, dir, "example.com/"+vulnerable))
			},
		},
		"osv-scanner": {
			func(version string) map[string]string {
				return map[string]string{
					"src/package.json":      `{"dependencies": {"lib": "` + version + `"}}`,
					"src/package-lock.json": `{"lockfileVersion": 3, "packages": {"node_modules/lib": {"version": "` + version + `"}}}`,
				}
			},
			func(t *testing.T, dir, vulnerable string) string {
				t.Helper()
				testenv.NpmAdvisories(t, filepath.Join(dir, "osv-scanner"), vulnerable)
				return fmt.Sprintf("args: [--offline], env: [%q]", "OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY="+dir)
			},
		},
	} {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			p := presetProject(t, preset, preset, c.database(t, dir, "lib"), c.files("1.0.0"))
			upgrade := func(version string) {
				for path, content := range c.files(version) {
					p.write(path, content)
				}
				p.commit()
			}
			id := p.review().Findings[0].ID

			upgrade("1.1.0") // It is still vulnerable.
			if err := os.RemoveAll(dir); err != nil {
				t.Fatal(err)
			}
			p.refused(exitCannotRun, "no check of repo:src ran", "run", "repo:src", "--settle")
			c.database(t, dir, "other")
			p.expect(p.review("--settle"), outcomes{id: "hidden"})

			c.database(t, dir, "lib")
			p.expect(p.review("--settle"), outcomes{id: "still_open"})
			upgrade("1.5.0")
			p.expect(p.review("--settle"), outcomes{id: "fixed"})
		})
	}
}
