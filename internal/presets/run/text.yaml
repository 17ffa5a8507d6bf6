# Tools for shell scripts and Markdown.

shellcheck:
  run: [shellcheck, --format=checkstyle, "{files}"]
  files: "**/*.{sh,bash}"
  format: checkstyle
  version: [shellcheck, --version]
  config: ["**/.shellcheckrc", "**/shellcheckrc"]
  rule_url: "https://www.shellcheck.net/wiki/{rule}"
  default_severity: # For the others, its own level tells a likely bug from style.
    "{SC2114,SC2115,SC2156}": P1 # They may delete the system's files, or run a file's name.
    "{SC2086,SC2029,SC2059}": P2 # Missing quotes, which it calls info
    "{SC1090,SC2034,SC2155}": P3
  # The parser's errors, after which a file is not analysed.
  broken_rules: [ShellCheck, SC1009, SC1046, SC1047, SC1070, SC1071, SC1072, SC1073, SC1088, SC1089, SC1134]
  broken_output: ["^Warning: unable to read"]

markdownlint:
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
  all_excluded: "^Usage: markdownlint"
  severity: {"*": P3}
