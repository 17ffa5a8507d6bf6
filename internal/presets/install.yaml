# How rota init sees that a project uses a tool, what it takes from the project's own command, and how the
# tool is installed. docs/init.md describes the keys. The files in run/ say how to run each tool.

# Python

ruff:
  detect:
    files: ["{ruff,.ruff}.toml", "pyproject.toml#tool.ruff"]
    commands: [ruff check, ruff]
    hooks: [ruff, ruff-check]
    actions: [astral-sh/ruff-action, chartboost/ruff-action]
    unless: [format, ruff-format]
  options:
    paths: files
    keep: [--config=, --select=, --ignore=, --extend-select=, --extend-ignore=, --per-file-ignores=, --extend-per-file-ignores=,
      --exclude=, --extend-exclude=, --target-version=, --line-length=, --preview, --isolated]
    skip: [--cache-dir=, --output-file=, -o=]
    defaults: [--config pyproject.toml]
  install: {pip: ruff, version: 0.16.9}

mypy:
  detect:
    files: ["{mypy,.mypy}.ini", "pyproject.toml#tool.mypy", "setup.cfg#mypy"]
  options:
    paths: args
    keep: [--config-file=, -p=, --package=, -m=, --module=, --exclude=, --python-version=, --platform=, --follow-imports=,
      --enable-error-code=, --disable-error-code=, --strict, --strict-*, --no-strict-*, --allow-*, --disallow-*, --warn-*, --no-warn-*,
      --check-untyped-defs, --ignore-missing-imports, --implicit-*, --no-implicit-*, --namespace-packages, --no-namespace-packages,
      --explicit-package-bases, --scripts-are-modules, --extra-checks, --no-site-packages]
    skip: [--cache-dir=, --junit-xml=, --html-report=, --txt-report=]
    defaults: [--config-file pyproject.toml, --config-file mypy.ini, --config-file setup.cfg]
    env: [MYPYPATH]
    hook_args: [--ignore-missing-imports, --scripts-are-modules]
  install: {pip: mypy, version: 2.3.0, imports: true}

pytest:
  detect:
    files: ["{pytest,.pytest}.{ini,toml}", "{conftest.py,test/conftest.py,tests/conftest.py}", "pyproject.toml#tool.pytest",
      "tox.ini#pytest", "setup.cfg#tool:pytest"]
    commands: [pytest, py.test]
  options:
    paths: files
    paths_in: ["pyproject.toml#tool.pytest.ini_options.testpaths", "pyproject.toml#tool.pytest.testpaths", "pytest.toml#pytest.testpaths",
      "{pytest,tox}.ini#pytest.testpaths", "setup.cfg#tool:pytest.testpaths"]
    keep: [-c=, -m=, -p=, -W=, --ds=, --import-mode=, --asyncio-mode=, --deselect=, --ignore=]
    excludes: [--ignore=]
    skip: [--cov=, --cov-config=, --ignore-glob=, --rootdir=, --basetemp=, -k=]
    env: [PYTHONPATH, DJANGO_SETTINGS_MODULE]
  install: {pip: pytest, version: 9.1.1, imports: true}

# Go

govet:
  detect:
    files: [go.mod]
    needs: &go-module [go.mod]
    commands: [go vet]
    hooks: [go-vet, go-vet-mod]
    part_of: {tool: golangci-lint, by_default: true}
  options: {paths: packages, keep: [-tags=]}
  install: &with-go {advice: "install Go from https://go.dev/dl/"} # A CI job has it, to install rota.

gotest:
  detect: {files: [go.mod], needs: *go-module, commands: [go test], replaced_by: [gotestsum]}
  options: &go-test {keep: [-tags=, -race, -short]}
  install: *with-go

gotestsum:
  detect: {needs: *go-module}
  options: *go-test
  install: {go: gotest.tools/gotestsum, version: 1.13.0}

staticcheck:
  detect:
    files: [staticcheck.conf]
    needs: *go-module
    hooks: [staticcheck, go-staticcheck, go-staticcheck-mod]
    actions: [dominikh/staticcheck-action]
    part_of: {tool: golangci-lint, by_default: true}
  options: {paths: packages, keep: [-tags=, -checks=]}
  install: {go: honnef.co/go/tools/cmd/staticcheck, version: 0.8.2}

golangci-lint:
  detect:
    files: [".golangci.{yml,yaml,toml,json}"]
    needs: *go-module
    commands: [golangci-lint run, golangci-lint]
    hooks: [golangci-lint, golangci-lint-full]
    actions: [golangci/golangci-lint-action, reviewdog/action-golangci-lint]
    unless: [fmt, golangci-lint-fmt]
    outdated: {without: version, advice: "run golangci-lint migrate"}
  options:
    paths: packages
    keep: [--config=, -c=, --build-tags=, --enable=, -E=, --disable=, -D=, --enable-only=, --default=, --no-config]
    defaults: [--config .golangci.yml, --config .golangci.yaml, -c .golangci.yml, -c .golangci.yaml]
  install: {go: github.com/golangci/golangci-lint/v2/cmd/golangci-lint, version: 2.15.0, lowest: "2.0"}

gosec:
  detect:
    files: [.gosec.json]
    needs: *go-module
    hooks: [gosec, go-sec, go-sec-mod]
    actions: [securego/gosec]
    part_of: {tool: golangci-lint}
  options: {paths: packages, keep: [-conf=, -tags=, -include=, -exclude=, -exclude-dir=, -exclude-generated, -severity=, -confidence=]}
  install: {go: github.com/securego/gosec/v2/cmd/gosec, version: 2.30.0}

govulncheck:
  detect: {needs: *go-module, actions: [golang/govulncheck-action]}
  options: {keep: [-tags=, -test]}
  install: {go: golang.org/x/vuln/cmd/govulncheck, version: 1.11.0, probe: [govulncheck, -h]}

# JavaScript and TypeScript

eslint:
  detect:
    files: &eslint-config ["eslint.config.{js,mjs,cjs,ts,mts,cts}", ".eslintrc{,.js,.cjs,.json,.yml,.yaml}", "package.json#eslintConfig"]
    needs: *eslint-config
    sources: "**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx,vue,svelte,astro,gjs,gts}"
  options:
    paths: files
    keep: [--config=, -c=, --ext=, --ignore-path=, --ignore-pattern=, --rulesdir=, --rule=, --no-eslintrc, --quiet,
      --report-unused-disable-directives]
    skip: [--cache-location=, --format=, -f=, --output-file=, -o=, --resolve-plugins-relative-to=]
    env: [ESLINT_USE_FLAT_CONFIG]
  install: {npm: eslint, version: 9.39.1, lowest: "8.0", imports: true}

tsc:
  detect:
    needs: [tsconfig.json]
    replaced_by: [vue-tsc, svelte-check] # It cannot follow the imports of their components.
  options:
    keep: [--project=, -p=]
    defaults: [-p ., -p tsconfig.json, --project ., --project tsconfig.json]
  install: {npm: typescript, version: 5.9.3, imports: true}

jest:
  detect:
    files: ["jest.config.{js,mjs,cjs,ts,mts,cts,json}", "package.json#jest"]
    replaced_by: [react-scripts] # It has a configuration of its own.
  options:
    keep: [--config=, -c=, --env=]
    env: &node-env [NODE_OPTIONS, NODE_ENV, TZ]
  install: {npm: jest, version: 30.5.2, imports: true}

vitest:
  detect:
    files: ["vitest.{config,workspace}.{js,mjs,cjs,ts,mts,cts}"]
    unless: [bench]
  options:
    keep: [--config=, -c=, --project=, --environment=, --dir=, --root=, --globals]
    env: *node-env
  install: {npm: vitest, version: 4.1.12, imports: true}

mocha:
  detect:
    files: [".mocharc.{js,cjs,yml,yaml,json,jsonc}", "package.json#mocha"]
    commands: [mocha, _mocha]
  options:
    paths: args
    keep: [--config=, --require=, -r=, --import=, --loader=, --file=, --spec=, --ignore=, --exclude=, --extension=, --ui=, -u=,
      --timeout=, -t=, --globals=, --global=, --node-option=, -n=, --recursive, --check-leaks, --exit, --async-only, --delay, --sort]
    skip: [--reporter=, -R=, --reporter-option=, --reporter-options=, -O=, --grep=, -g=]
    env: *node-env
  install: {npm: mocha, version: 12.0.3, imports: true}

# Other languages and files

clippy:
  detect:
    files: ["{clippy,.clippy}.toml", "Cargo.toml#lints.clippy", "Cargo.toml#workspace.lints.clippy"]
    needs: [Cargo.toml]
    commands: [cargo clippy]
    hooks: [clippy, cargo-clippy]
    actions: [actions-rs/clippy-check, clechasseur/rs-clippy-check, giraffate/clippy-action]
  options: {keep: [--all-features, --no-default-features, --features=, -F=, --exclude=, --]}
  install:
    debian: [cargo, rust-clippy]
    line: cargo clippy --version || rustup component add clippy
    advice: rustup component add clippy

shellcheck:
  detect:
    files: ["{shellcheckrc,.shellcheckrc}"]
    actions: [ludeeus/action-shellcheck, reviewdog/action-shellcheck]
  options:
    paths: files
    keep: [--exclude=, -e=, --enable=, -o=, --severity=, -S=, --shell=, -s=, --source-path=, -P=, --external-sources, -x]
  install: {debian: [shellcheck], advice: "apt install shellcheck, or brew install shellcheck"} # GitHub's runners have it.

markdownlint:
  detect:
    files: [".markdownlint{rc,.json,.jsonc,.yaml,.yml}"]
    hooks: [markdownlint, markdownlint-fix]
    replaced_by: [markdownlint-cli2]
  options:
    paths: files
    keep: [--config=, -c=, --ignore=, -i=, --ignore-path=, -p=, --rules=, -r=]
  install: {npm: markdownlint-cli, version: 0.48.0}

zizmor:
  detect:
    files: ["{zizmor,.github/zizmor}.{yml,yaml}"]
    actions: [zizmorcore/zizmor-action]
  options: {keep: [--config=, -c=, --persona=, --pedantic, --min-severity=, --min-confidence=]}
  install: {pip: zizmor, version: 1.23.1}

gitleaks:
  detect:
    files: [.gitleaks.toml, .gitleaksignore]
    hooks: [gitleaks, gitleaks-system, gitleaks-docker]
    actions: [gitleaks/gitleaks-action, zricethezav/gitleaks-action]
  install:
    go: github.com/zricethezav/gitleaks/v8
    version: 8.30.1
    lowest: "8.19"
    version_flag: -ldflags=-X=github.com/zricethezav/gitleaks/v8/version.Version= # Without it, all versions look the same.

osv-scanner:
  detect:
    files: [osv-scanner.toml]
    actions: [google/osv-scanner-action]
  options: {keep: [--config=]}
  install: {go: github.com/google/osv-scanner/v2/cmd/osv-scanner, version: 2.2.2, lowest: 2.2.2}

# Tools with no preset. Init only says that the project uses them.

ava: {install: {npm: ava}}
bandit: {install: {pip: bandit}}
biome: {detect: {files: ["biome.{json,jsonc}"], hooks: [biome-check, biome-lint, biome-ci]}, install: {npm: "@biomejs/biome"}}
"bun:test": {detect: {commands: [bun test]}}
codespell: {detect: {files: [.codespellrc]}, install: {pip: codespell}}
flake8: {detect: {files: [.flake8]}, install: {pip: flake8}}
hadolint: {detect: {files: [".hadolint.{yml,yaml}"], actions: [hadolint/hadolint-action]}}
jasmine: {install: {npm: jasmine}}
markdownlint-cli2: {detect: {files: [.markdownlint-cli2.*], actions: [DavidAnson/markdownlint-cli2-action]}, install: {npm: markdownlint-cli2}}
"node:test": {detect: {commands: [node --test, tsx --test]}}
oxlint: {detect: {files: [.oxlintrc.json]}, install: {npm: oxlint}}
prettier: {detect: {files: [.prettierrc*, prettier.config.*], quiet: true}, install: {npm: prettier}} # for hide.yaml
pylint: {detect: {files: ["{pylintrc,.pylintrc}"]}, install: {pip: pylint}}
pyright: {detect: {commands: [pyright, basedpyright]}, install: {pip: pyright, npm: pyright}}
react-scripts: {detect: {commands: [react-scripts test]}}
revive: {detect: {files: [revive.toml]}}
rubocop: {detect: {files: [.rubocop.yml]}}
standard: {install: {npm: standard}}
stylelint: {detect: {files: [.stylelintrc*, stylelint.config.*]}, install: {npm: stylelint}}
svelte-check: {install: {npm: svelte-check}}
tap: {install: {npm: tap}}
ty: {install: {pip: ty}}
unittest: {}
vue-tsc: {install: {npm: vue-tsc}}
xo: {install: {npm: xo}}
