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
        - G404 # chance in tests and samples is seeded, so that it repeats
        - G304 # reading the files that a user names is the job
    nolintlint:
      require-explanation: true
      require-specific: true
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
