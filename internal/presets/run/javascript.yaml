# Tools for JavaScript and TypeScript.

eslint:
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
