# The rules that every figure depends on, and the deliberate bugs (mutants) that their tests must catch.
# After changing one: go run ./cmd/rota prove --base main
format: 1
features:
  - id: rotation
    sources: ["rules/rotation{,_test}.go"]
    access: rota pick
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: urgent-last, patch: mutants/urgent-last.patch, control: true}
      - {id: tie-order, patch: mutants/tie-order.patch}
      - {id: picks-unapproved, patch: mutants/picks-unapproved.patch}
  - id: score
    sources: ["rules/score{,_test}.go"]
    access: rota pick
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: churn-uncapped, patch: mutants/churn-uncapped.patch, control: true}
      - {id: float-rounding, patch: mutants/float-rounding.patch}
  - id: coverage
    sources: ["rules/{coverage,time}{,_test}.go"]
    access: rota check
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: never-urgent, patch: mutants/never-urgent.patch, control: true}
      - {id: overdue-a-day-early, patch: mutants/overdue-a-day-early.patch}
  - id: diff
    sources: ["rules/{diff,evidence,class}{,_test}.go"]
    access: rota run
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: gone-is-open, patch: mutants/gone-is-open.patch, control: true}
      - {id: changed-check-closes, patch: mutants/changed-check-closes.patch}
      - {id: anyone-verifies, patch: mutants/anyone-verifies.patch}
  - id: approval
    sources: ["rules/approval{,_test}.go"]
    access: rota approve
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: decline-approves, patch: mutants/decline-approves.patch, control: true}
      - {id: expires-at-dawn, patch: mutants/expires-at-dawn.patch}
  - id: ledger
    sources: ["rules/ledger{,_test}.go"]
    access: rota fix, verify and close
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: fixer-verifies, patch: mutants/fixer-verifies.patch, control: true}
      - {id: spent-fix-counts, patch: mutants/spent-fix-counts.patch}
  - id: window
    sources: ["rules/schedule{,_test}.go"]
    access: rota run --due
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: windows-from-thursday, patch: mutants/windows-from-thursday.patch, control: true}
      - {id: stop-ignored, patch: mutants/stop-ignored.patch}
  - id: digest
    sources: ["rules/digest{,_test}.go"]
    access: rota check
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: log-pin-unclosed, patch: mutants/log-pin-unclosed.patch, control: true}
  - id: verdicts
    sources: ["rules/{featureproof,features}{,_test}.go"]
    access: rota prove
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: survivor-caught, patch: mutants/survivor-caught.patch, control: true}
      - {id: rerun-unasked, patch: mutants/rerun-unasked.patch}
  - id: ratchets
    sources: ["rules/{proof,baseline}{,_test}.go"]
    access: rota prove --save
    build: rules-compile
    checks: [rules-tests]
    mutants:
      - {id: gaps-may-rise, patch: mutants/gaps-may-rise.patch, control: true}
      - {id: margin-may-widen, patch: mutants/margin-may-widen.patch}
