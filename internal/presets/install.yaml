# How rota init sees that a repository uses a tool, and how a CI job installs it. Name a fixed
# version, because a new version changes the check. The files in run/ say how to run each tool.

ruff:
  detect: {files: "{ruff.toml,.ruff.toml}"}
  install:
    packages: [python3-venv]
    prepare: &venv ['python3 -m venv "$TOOLS"']
    lines: [pip install ruff==0.16.9]

pytest:
  detect: {files: "{pytest.ini,pytest.toml,conftest.py,test/conftest.py,tests/conftest.py}"}
  install:
    packages: [python3-venv]
    prepare: *venv
    lines:
      - pip install pytest==9.1.1
      - "# Add whatever else the tests import."
      - if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
      - if [ -f setup.py ] || grep -qs '^\[build-system\]' pyproject.toml; then pip install -e .; fi

govet:
  detect:
    files: go.mod
    module: &go-module {file: go.mod, joined_by: go.work}
  install: {} # It comes with Go, which the job needs to install rota.

staticcheck:
  detect: {files: staticcheck.conf, module: *go-module}
  install:
    lines: [go install honnef.co/go/tools/cmd/staticcheck@v0.8.2]

golangci-lint:
  detect: {files: ".golangci.{yml,yaml,toml,json}", module: *go-module}
  install:
    lines: [go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0]

gosec:
  detect: {files: .gosec.json, module: *go-module}
  install:
    lines: [go install github.com/securego/gosec/v2/cmd/gosec@v2.30.0]

gotestsum:
  detect: {module: *go-module}
  install:
    lines: [go install gotest.tools/gotestsum@v1.13.0]

eslint:
  detect: {files: "{eslint.config.*,.eslintrc*}"}
  install:
    packages: [npm]
    lines: ["npm install --no-save @microsoft/eslint-formatter-sarif@3.1.0 # and all of package.json"]
    needs:
      - path: node_modules/@microsoft/eslint-formatter-sarif
        advice: "eslint needs its SARIF formatter: npm install --save-dev @microsoft/eslint-formatter-sarif"

shellcheck:
  detect: {files: "{.shellcheckrc,shellcheckrc}"}
  install:
    packages: [shellcheck]

markdownlint:
  detect: {files: ".markdownlint{rc,.json,.jsonc,.yaml,.yml}"}
  install:
    packages: [npm]
    lines: ['npm install --global --prefix "$TOOLS" markdownlint-cli@0.48.0']
