# Tidewatch is invented, and so is every record in this folder.
catalog_id: SC-1
target: Tidewatch, an invented tide-table service
version: 1
scopes:
  - scope_id: repo:forecast
    kind: repo_path
    selector: forecast/**
    checks: [lint, security, tests]
    max_interval_days: 14
    churn: &lines {measure: changed lines, cap: 300}
  - scope_id: repo:api
    kind: repo_path
    selector: api/**
    checks: [lint, security, tests]
    max_interval_days: 14
    churn: *lines
  - scope_id: repo:importer
    kind: repo_path
    selector: importer/**
    checks: [lint, security, tests]
    max_interval_days: 21
    churn: *lines
  - scope_id: repo:docs
    kind: docs_page
    selector: docs/**
    checks: [links, spelling]
    max_interval_days: 30
    churn: *lines
  - scope_id: page:/
    kind: site_page
    selector: /
    checks: [accessibility, links]
    max_interval_days: 21
    churn: &digests {measure: changed page digests, cap: 4}
  - scope_id: page:/harbours
    kind: site_page
    selector: /harbours
    checks: [accessibility, links]
    max_interval_days: 21
    churn: *digests
  - scope_id: page:/alerts
    kind: site_page
    selector: /alerts
    checks: [accessibility, design-review]
    max_interval_days: 14
    churn: *digests
  - scope_id: video:tour 0:00-0:40
    kind: video_segment
    selector: the tour, from 0:00 to 0:40
    checks: [captions, loudness]
    max_interval_days: 60
    churn: &renders {measure: changed renders, cap: 2}
  - scope_id: video:tour 0:40-1:30
    kind: video_segment
    selector: the tour, from 0:40 to 1:30
    checks: [captions, loudness]
    max_interval_days: 60
    churn: *renders
