version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - exhaustive
    - gocritic
    - gosec
    - intrange
    - lll
    - misspell
    - modernize
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # Closing what was only read loses nothing.
        - (*os.Root).Close
        # A bufio.Writer keeps its error for Flush, and stderr has nowhere to report to.
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G104 # errcheck does this
        - G301 # a site is public, so the umask decides its modes
        - G302
        - G306
        - G404 # randomness in tests and samples is seeded, so that it repeats
        - G304 # reading the files that a user names is the job
    lll:
      line-length: 140
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # These exports are deprecated only for other programs.
      - linters: [staticcheck]
        text: "SA1019: .* is deprecated: For rota's own use"
      # A table of test cases reads best with a case on each line.
      - linters: [lll]
        path: _test\.go$
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/rota/rota
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
