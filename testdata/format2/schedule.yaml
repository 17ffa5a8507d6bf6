# A proposed schedule. Nothing runs until a person runs rota approve, and each
# edit needs a new approval.
schedule_id: RS-1

# A window is the time from one scheduled review to the next. This is its length, in
# days (P3D) or weeks (P1W), and the time at which it opens. Weeks open on Monday.
cadence: {every: P1W, at_utc: "06:00"}
# The site's schedule page says whether this is enough to review every scope in time.
scopes_per_window: 2
per_window:
  max_runtime_seconds: 3600
  max_model_calls: 0
  max_outstanding: 1
# No window opens before start or after stop. Each is a time, or null.
start: null
stop: null

# The rest needs no editing.
catalog_ref:
  store: rota
  key: catalog
  version: 1
  value_sha256: "63e3ac38afbe0c1e753948aad1e1599eb352a42686308ec31ce14355957f79ab"
activation: not_activated
activation_path: "A CI job calls rota run --due, which runs nothing without an approval."
approval_needed: true
enqueues: [continuous-self-review.pick-scope]
missed_windows: They are skipped.
enqueue_identity: The start of the window.
