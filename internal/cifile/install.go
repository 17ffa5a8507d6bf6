package cifile

import "slices"

// installers are the shell lines that put each preset's tool on the PATH. They
// start beside the workspace. Versions are fixed, since a new version is a
// changed check, and leaves what is gone as not checked.
var installers = map[string][]string{
	"eslint":        {"npm install --no-save @microsoft/eslint-formatter-sarif@3.1.0 # and all of package.json"},
	"golangci-lint": {"go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0"},
	"gosec":         {"go install github.com/securego/gosec/v2/cmd/gosec@v2.30.0"},
	"gotestsum":     {"go install gotest.tools/gotestsum@v1.13.0"},
	"govet":         nil, // It comes with Go, which installs rota.
	"markdownlint":  {`npm install --global --prefix "$TOOLS" markdownlint-cli@0.48.0`},
	"pytest": {
		"pip install pytest==9.1.1",
		"# Add whatever else the tests import.",
		"if [ -f requirements.txt ]; then pip install -r requirements.txt; fi",
		`if [ -f setup.py ] || grep -qs '^\[build-system\]' pyproject.toml; then pip install -e .; fi`,
	},
	"ruff":        {"pip install ruff==0.16.9"},
	"shellcheck":  nil, // It is one of the system's packages.
	"staticcheck": {"go install honnef.co/go/tools/cmd/staticcheck@v0.8.2"},
}

// Install returns the shell lines that install rota and the presets' tools in
// $TOOLS, whose bin is on the PATH.
func (j Job) Install() []string {
	lines := []string{`go install "github.com/rota/rota/cmd/rota@$ROTA_VERSION"`}
	if j.uses("pytest", "ruff") {
		lines = append(lines, `python3 -m venv "$TOOLS"`)
	}
	for _, preset := range slices.Compact(slices.Sorted(slices.Values(j.Presets))) {
		lines = append(lines, installers[preset]...)
	}
	if j.Commands {
		lines = append(lines, "# Install here the programs that rota.yaml runs without a preset.")
	}
	return lines
}

// Packages returns the Debian packages that the tools need beside Go.
func (j Job) Packages() (packages []string) {
	if j.uses("eslint", "markdownlint") {
		packages = append(packages, "npm")
	}
	if j.uses("pytest", "ruff") {
		packages = append(packages, "python3-venv")
	}
	if j.uses("shellcheck") {
		packages = append(packages, "shellcheck")
	}
	return packages
}

func (j Job) uses(presets ...string) bool {
	return slices.ContainsFunc(presets, func(preset string) bool { return slices.Contains(j.Presets, preset) })
}
