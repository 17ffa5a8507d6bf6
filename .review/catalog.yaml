# What is reviewed, divided into scopes. You can edit it: pins/ keeps the versions that
# old records refer to. After an edit, scheduled runs wait for rota approve.
#
#   selector            a glob, relative to the workspace's parent folder; a matching folder is included whole
#   checks              todos and links are built in, and rota.yaml says how to run the others
#   max_interval_days   the scope is overdue after this long, and urgent after twice as long
#   churn.cap           this much change raises the scope's priority as much as waiting a whole interval
catalog_id: SC-1
target: main
version: "2"
scopes:
  - scope_id: repo:top-level
    kind: repo_path
    selector: "{?*.*,.gitattributes,.gitignore,Makefile,.ci,.github}"
    checks: [todos, links]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:cmd/rota
    kind: repo_path
    selector: cmd/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:content
    kind: docs_page
    selector: content/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 30
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:docs
    kind: docs_page
    selector: docs/**
    checks: [todos, links]
    max_interval_days: 30
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:generator
    kind: repo_path
    selector: generator/*.*
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:generator/internal/badge..words
    kind: repo_path
    selector: "generator/internal/{badge,chart/*.*,export,forge,markdown,publish,render,words}"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:generator/internal/page
    kind: repo_path
    selector: generator/internal/page/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:generator/workspace
    kind: repo_path
    selector: generator/workspace/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal
    kind: repo_path
    selector: "internal/{*.go,disk,escape,permalink,phrase,release,revision,sample,testenv}"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/cli
    kind: repo_path
    selector: "internal/{cli/*.go,show}"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/check
    kind: repo_path
    selector: "internal/{check,report/*.go}"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/format
    kind: repo_path
    selector: internal/format/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/governance
    kind: repo_path
    selector: "internal/{governance,policy,prove}/**"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/review
    kind: repo_path
    selector: "internal/{review,status,store}/**"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/scaffold
    kind: repo_path
    selector: "internal/{scaffold,serve,site}/**"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:internal/settle
    kind: repo_path
    selector: "internal/{git,settle,source,track}/**"
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:rules
    kind: repo_path
    selector: rules/*.*
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:rules/audit
    kind: repo_path
    selector: rules/audit/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:scripts
    kind: repo_path
    selector: scripts/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:static
    kind: repo_path
    selector: static/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
  - scope_id: repo:templates
    kind: repo_path
    selector: templates/**
    checks: [todos, golangci-lint, govet]
    max_interval_days: 14
    churn: {measure: changed lines, cap: 200}
