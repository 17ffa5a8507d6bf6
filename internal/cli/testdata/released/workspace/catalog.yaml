catalog_id: SC-1
target: A test
version: 1
scopes:
  - {scope_id: 'repo:src', kind: repo_path, selector: src, checks: [ruff, deps, tests], max_interval_days: 7, churn: {measure: lines, cap: 50}}
