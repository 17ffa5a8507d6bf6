format: 1
reviewers:
  - {id: maintainer@example.org, name: The maintainer, scopes: ["repo:*"], keys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAPMtGqNOrIz3sb3Ke4VrtWSEslTG7qSErjXQbm/qWtM"], since: 2026-01-01, maintainer: true}
