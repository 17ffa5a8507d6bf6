# All that rota knows about a tool is in its entry here. The types in preset.go explain the keys.
#
#   detect     how rota init sees that a repository uses the tool
#   install    how a CI job installs it. Name a fixed version, because a new version changes the check
#   the rest   how to run it and read its report: the keys of a check in rota.yaml, and a few more
#
# Only "the rest" goes into a check's version. An edit there changes the check in every workspace
# that uses the preset, and findings that it no longer reports then stay open. The exceptions are
# per_file, ignore_suppressions, suppression_mark, also_config, includes, secret_rules, secret_titles,
# rule_url and rules.

todos:
  rules:
    todo: {summary: A TODO or FIXME comment marks work that is not done.}

links:
  files: "**/*.{md,markdown}"
  rules:
    broken-link: {summary: A link in a Markdown file leads to a file that the repository does not have.}

ruff:
  detect: {files: "{ruff.toml,.ruff.toml}"}
  install:
    packages: [python3-venv]
    prepare: &venv ['python3 -m venv "$TOOLS"']
    lines: [pip install ruff==0.16.9]
  run: [ruff, check, --no-fix, --no-fix-only, --no-cache, --force-exclude, --output-format=sarif, "{files}"]
  files: "**/*.{py,pyi}"
  per_file: true
  format: sarif
  version: [ruff, --version]
  config: ["**/ruff.toml", "**/.ruff.toml", "**/pyproject.toml#tool.ruff", "**/pyproject.toml#project.requires-python"]
  includes: '(?m)^[^#\n]*\bextend["'']?\s*=\s*["'']([^"'']+)'
  ignore_suppressions: [--ignore-noqa]
  suppression_mark: '(?i)noqa|ruff\s*:'
  secret_rules: [S105, S106, S107]
  broken_rules: [invalid-syntax, E902, E999]
  broken_output: ["^warning: No Python files found", "^warning: Failed to lint", "^ruff failed"]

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
  # --rootdir keeps a test's name the same whichever files are given.
  run: [pytest, -q, --rootdir=., --maxfail=0, --continue-on-collection-errors, -o, "cache_dir={temp}/cache", "--junitxml={output}", "{files}"]
  env: [PYTHONDONTWRITEBYTECODE=1]
  files: "**/*.py"
  only: "**/{test_*,*_test,tests}.py"
  format: junit
  version: [pytest, --version]
  config: ["**/pytest.ini", "**/.pytest.ini", "**/pytest.toml", "**/.pytest.toml", "**/pyproject.toml#tool.pytest"]
  also_config: ["**/tox.ini#pytest", "**/setup.cfg#tool:pytest"]

govet:
  detect:
    files: go.mod
    module: &go-module {file: go.mod, joined_by: go.work}
  install: {} # It comes with Go, which the job needs to install rota.
  # Go's cache can report a package as clean when it was only loaded as a dependency. A flag
  # that applies only to the named packages gives the two cases different cache entries.
  run: [go, vet, -gcflags=-e, "{dirs}"]
  files: "**/*.go"
  skip: &not-built ["**/{testdata,vendor,node_modules}/**", "**/[_.]*/**", "**/[_.]*"]
  format: lines
  stream: stderr
  version: [go, env, GOVERSION]
  broken_rules: [vet]
  broken_output:
    - "^# " # the heading above a compiler's errors
    - "^(package|pattern|stat|found packages|no Go files|main module|directory) "
    - "^go: (warning: .* matched no packages|errors parsing|updates to go.mod|inconsistent vendoring)"
    # The go command stops at these before it vets anything, but they look like findings.
    - '^[^:]+\.go:\d+:\d+: (no required module|missing go\.sum|cannot find |package \S+ is not in |pattern |use of (internal|vendored) |import "|ambiguous import|(invalid|malformed|missing) import|import path|module \S+ |\S+@v\d|found packages|no (non-test )?Go files|local import|"\S+" is relative|expected |illegal |(string literal|comment) not terminated)'

staticcheck:
  detect: {files: staticcheck.conf, module: *go-module}
  install:
    lines: [go install honnef.co/go/tools/cmd/staticcheck@v0.8.2]
  run: [staticcheck, -f, sarif, "{dirs}"]
  files: "**/*.go"
  skip: *not-built
  format: sarif
  version: [staticcheck, -version]
  config: ["**/staticcheck.conf"]
  ignore_suppressions: [-show-ignored]
  suppression_mark: "//lint:"
  broken_rules: [compile, config]
  broken_output: ["^warning: .* matched no packages", "^warning: skipped package"]

golangci-lint:
  detect: {files: ".golangci.{yml,yaml,toml,json}", module: *go-module}
  install:
    lines: [go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0]
  run:
    - golangci-lint
    - run
    - --output.sarif.path=stdout
    - --output.text.path=
    - --output.json.path=
    - --output.tab.path=
    - --output.html.path=
    - --output.checkstyle.path=
    - --output.code-climate.path=
    - --output.junit-xml.path=
    - --output.teamcity.path=
    - --show-stats=false
    - --path-mode=abs
    - --max-issues-per-linter=0
    - --max-same-issues=0
    - --uniq-by-line=false
    - --new=false
    - --new-from-rev=
    - --new-from-merge-base=
    - --new-from-patch=
    - --fix=false
    - --issues-exit-code=1
    - --allow-parallel-runners
    - "{dirs}"
  # With a shared cache, one checkout would get findings with the paths of another.
  env: ["GOLANGCI_LINT_CACHE={cache}/golangci-lint"]
  files: "**/*.go"
  skip: *not-built
  format: sarif
  version: [golangci-lint, version, --short]
  config: [".golangci.{yml,yaml,toml,json}"]
  also_config: ["**/.golangci.{yml,yaml,toml,json}"] # It looks from the first folder that it is given, upwards.
  secret_titles: ["G101:"] # Its rule is the linter, and the linter's own rule starts the message.
  rule_url: "https://golangci-lint.run/docs/linters/configuration/#{rule}"
  broken_rules: [typecheck]
  broken_output: ["^level=error", "^level=warning .*Can't (run linter|process results)"]
  no_tests_ok: true

gosec:
  detect: {files: .gosec.json, module: *go-module}
  install:
    lines: [go install github.com/securego/gosec/v2/cmd/gosec@v2.30.0]
  run: [gosec, -fmt, sarif, "{dirs}"]
  by_folder: true
  files: "**/*.go"
  skip: ["**/{testdata,vendor,node_modules}/**", "**/[_.]*/**", "**/[_.]*", "**/*_test.go"]
  format: sarif
  version: [gosec, -version]
  ignore_suppressions: [-nosec]
  suppression_mark: "nosec|gosec:"
  secret_rules: [G101]
  broken_output: ['^\[gosec\] .*(skipping SSA analysis|has type errors|Error building the SSA|[Pp]anic)']
  expect_output: ["Checking file:"]

gotestsum:
  detect: {module: *go-module}
  install:
    lines: [go install gotest.tools/gotestsum@v1.13.0]
  run: [gotestsum, --junitfile, "{output}", --max-fails=0, --, -count=1, -failfast=false, "{dirs}"]
  files: "**/*.go"
  only: "**/*_test.go"
  skip: *not-built
  format: junit
  version: [gotestsum, --version]
  broken_output: ["^panic: ", '^FAIL\s.*\[(build|setup) failed\]'] # a panic ends the package's other tests

eslint:
  detect: {files: "{eslint.config.*,.eslintrc*}"}
  install:
    packages: [npm]
    lines: ["npm install --no-save @microsoft/eslint-formatter-sarif@3.1.0 # and all of package.json"]
    needs:
      - path: node_modules/@microsoft/eslint-formatter-sarif
        advice: "eslint needs its SARIF formatter: npm install --save-dev @microsoft/eslint-formatter-sarif"
  run: [eslint, --format, "@microsoft/eslint-formatter-sarif", --no-warn-ignored, --cache-location, "{temp}/cache", "{files}"]
  bin: node_modules/.bin
  files: "**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx}"
  format: sarif
  version: [eslint, --version]
  config: ["**/eslint.config.{js,mjs,cjs,ts,mts,cts}", "eslint-suppressions.json"]
  includes: '\b(?:from|import|require)[\s(]*["''](\.\.?/[^"'']+\.[cm]?[jt]s)["'']'
  # Its report marks what eslint-disable hides, but not a rule that a comment turns off.
  ignore_suppressions: [--no-inline-config]
  suppression_mark: '(//|/\*)\s*eslint'
  secret_rules: ["no-secrets/*", "sonarjs/no-hardcoded-{passwords,secrets,credentials}"]
  broken_output: ['^\s*"text": "File ignored ', "^Oops! Something went wrong"]
  expect_output: ['"artifacts"'] # the files that it read
  setup: [npm, ci, --ignore-scripts]

shellcheck:
  detect: {files: "{.shellcheckrc,shellcheckrc}"}
  install:
    packages: [shellcheck]
  run: [shellcheck, --format=checkstyle, "{files}"]
  files: "**/*.{sh,bash}"
  format: checkstyle
  version: [shellcheck, --version]
  config: ["**/.shellcheckrc", "**/shellcheckrc"]
  rule_url: "https://www.shellcheck.net/wiki/{rule}"
  # The parser's errors, after which a file is not analysed.
  broken_rules: [ShellCheck, SC1009, SC1046, SC1047, SC1070, SC1071, SC1072, SC1073, SC1088, SC1089, SC1134]
  broken_output: ["^Warning: unable to read"]

markdownlint:
  detect: {files: ".markdownlint{rc,.json,.jsonc,.yaml,.yml}"}
  install:
    packages: [npm]
    lines: ['npm install --global --prefix "$TOOLS" markdownlint-cli@0.48.0']
  run: [markdownlint, --dot, "{files}"]
  bin: node_modules/.bin
  globs: true
  per_file: true
  files: "**/*.{md,markdown}"
  format: lines
  stream: stderr
  version: [markdownlint, --version]
  config: [".markdownlint.{json,jsonc,yaml,yml}", .markdownlintrc, .markdownlintignore]
  also_config: [.markdownlintrc] # It reads the others only in the folder where it runs.
  includes: '\bextends["'']?\s*:\s*["'']?([^"''\s,}]+)'
  rule_url: "https://github.com/DavidAnson/markdownlint/blob/main/doc/{lowercase_rule}.md"
  broken_output: ["^Cannot read or parse config file", "^Usage: markdownlint"]
  severity: {"*": P3}
