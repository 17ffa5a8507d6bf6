catalog_id: SC-1
target: Shop
version: "2"
nested: true
scopes:
  - {scope_id: "repo:top-level", kind: repo_path, selector: ".", checks: [todos, reading], max_interval_days: 30, churn: {measure: changed lines, cap: 100}}
  - {scope_id: "repo:app", kind: repo_path, selector: app, checks: [ruff, pytest], max_interval_days: 14, churn: {measure: changed lines, cap: 100}}
  - {scope_id: "repo:legacy", kind: repo_path, selector: legacy, checks: [imports], max_interval_days: 14, churn: {measure: changed lines, cap: 100}}
  - {scope_id: "repo:web", kind: repo_path, selector: web, checks: [passwords, web-lint, web-scan, web-tests], max_interval_days: 30, churn: {measure: changed lines, cap: 100}}
  - {scope_id: "repo:app/pay", kind: repo_path, selector: app/pay, checks: [ruff], max_interval_days: 14, churn: {measure: changed lines, cap: 100}}
