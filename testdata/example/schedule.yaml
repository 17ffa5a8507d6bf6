# A proposal. Only a record in approvals/ lets it run.
schedule_id: RS-1
catalog_ref:
  store: rota
  key: catalog
  version: 1
  value_sha256: 7ae58bd76e1b3f523285520e0050870eecbf3ff29fec855fb929d2eec084176e
activation: not_activated
activation_path: A CI job each Monday, while an approval is in force.
cadence: {every: P1W, at_utc: "06:00"}
scopes_per_window: 3
per_window: {max_runtime_seconds: 1800, max_model_calls: 20, max_outstanding: 1}
enqueues: [continuous-self-review.pick-scope]
start: null
stop: null
approval_needed: true
missed_windows: They are skipped.
enqueue_identity: The start of the window.
