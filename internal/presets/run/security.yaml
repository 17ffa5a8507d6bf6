# Scanners for workflows, secrets and dependencies. govulncheck is in go.yaml.

zizmor:
  # Its online audits would depend on a token, and on the day.
  run: [zizmor, --offline, --no-progress, --format=sarif, "--cache-dir={temp}/cache", "{files}"]
  files: "**/{.github/workflows/*,.github/dependabot,action}.{yml,yaml}"
  format: sarif
  version: [zizmor, --version]
  config: ["**/zizmor.{yml,yaml}"]
  exit_codes: [0]
  broken_output: ['^ *WARN .*failed to (parse|validate|load)'] # It goes on without that file.
  default_severity: # The others are P1 if it is sure of a high severity, P3 if that is low, and else P2.
    "zizmor/{dangerous-triggers,github-env,insecure-commands,hardcoded-container-credentials,bot-conditions,unsound-condition}": P1
    "zizmor/{unpinned-uses,unpinned-images,excessive-permissions}": P2
    "zizmor/{artipacked,dependabot-cooldown}": P3
  secret_rules: [zizmor/hardcoded-container-credentials]

gitleaks:
  run: [gitleaks, dir, --no-banner, --no-color, --redact, --report-format=sarif, "--report-path={output}", "."]
  # It takes only one path, and would read all that is below it, even what git ignores.
  in_copy: {suppressions: .gitleaksignore}
  format: sarif
  secret: true
  version: [gitleaks, version]
  config: [.gitleaks.toml]
  includes: '(?m)^\s*(?:extend\.)?path\s*=\s*["'']+([^"'']+\.toml)["'']'
  ignore_suppressions: [--ignore-gitleaks-allow]
  broken_output: ['^\S+ (ERR|FTL) ', '^\S+ WRN (skipping|partial scan)']
  expect_output: ['^\S+ INF scanned ']
  default_severity: {"*": P1, generic-api-key: P2} # That rule only guesses.

osv-scanner:
  run: [osv-scanner, scan, source, --format=sarif, --no-ignore, --allow-no-lockfiles, "{files}"]
  files: "**/{go.mod,Cargo.lock,package-lock.json,npm-shrinkwrap.json,yarn.lock,pnpm-lock.yaml,bun.lock,*requirements*.txt,uv.lock,\
    poetry.lock,pdm.lock,Pipfile.lock,pylock.toml,Gemfile.lock,gems.locked,composer.lock,pom.xml,gradle.lockfile,\
    buildscript-gradle.lockfile,packages.lock.json,packages.config,pubspec.lock,mix.lock,conan.lock,renv.lock,cabal.project.freeze,stack.yaml.lock}"
  format: sarif
  version: [osv-scanner, --version]
  config: ["**/osv-scanner.toml"]
  # It goes on after each of these, and its exit code may not tell.
  broken_output: ['^(Error during extraction|could not load db|Ignored invalid config file|Failed to|[Ee]rror )']
  rule_url: "https://osv.dev/vulnerability/{rule}"
