# Tools for Go.

govet:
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
  run: [gotestsum, --junitfile, "{output}", --max-fails=0, --, -count=1, -failfast=false, "{dirs}"]
  files: "**/*.go"
  only: "**/*_test.go"
  skip: *not-built
  format: junit
  version: [gotestsum, --version]
  broken_output: ["^panic: ", '^FAIL\s.*\[(build|setup) failed\]'] # a panic ends the package's other tests
