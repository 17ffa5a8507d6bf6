format: 2
title: Format 2
repo_url: https://example.org/team/shop
base_url: https://example.org/reviews/
source_hosts: [cwe.mitre.org]
snippets: true
deadlines: {P0: 7, P1: 90}
checks:
  ruff: {use: ruff, severity: {"S*": P1}, exclude: [app/vendor], secret_rules: [S106]}
  pytest: {use: pytest, env: [PYTHONHASHSEED=0]}
  imports: {use: ruff, args: [--isolated, --select=F401], config: [], ignore_suppressions: [--ignore-noqa]}
  passwords:
    run: [awk, '/^password/ { print FILENAME ":" FNR ": A password [password]" }', "{files}"]
    files: "**/*.conf"
    format: lines
    dir: web
    per_file: true
    secret: true
  web-lint: {format: eslint}
  web-scan: {format: codeclimate, paths_from: web}
  web-tests: {format: junit, repeatable: true}
  reading: {format: json, repeatable: false}
  adds: {run: [python3, -B, -c, "import runpy; assert runpy.run_path('app/cart.py')['total']([2, 3]) == 5"], format: exit}
scopes:
  repo:app: {owner: the shop team}
waivers: {max_days: 365, never: ["S6*"]}
risk:
  - {files: "app/pay/**", trigger: public_compatibility, lenses: [api]}
