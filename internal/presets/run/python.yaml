# Tools for Python.

ruff:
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
  # --rootdir keeps a test's name the same whichever files are given.
  run: [pytest, -q, --rootdir=., --maxfail=0, --continue-on-collection-errors, -o, "cache_dir={temp}/cache", "--junitxml={output}", "{files}"]
  env: [PYTHONDONTWRITEBYTECODE=1]
  files: "**/*.py"
  only: "**/{test_*,*_test,tests}.py"
  format: junit
  version: [pytest, --version]
  config: ["**/pytest.ini", "**/.pytest.ini", "**/pytest.toml", "**/.pytest.toml", "**/pyproject.toml#tool.pytest"]
  also_config: ["**/tox.ini#pytest", "**/setup.cfg#tool:pytest"]
