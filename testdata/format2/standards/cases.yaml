format: 1
controls: [SHELL-1]
rules:
  - id: SHELL-1
    check: ruff
    finding: S602
    source: {name: CWE-78, url: "https://cwe.mitre.org/data/definitions/78.html", version: "4.16", date: 2024-11-19, status: current}
    cases:
      - {kind: positive, expect: pass, assert: a list of arguments passes, fixture: fixtures/list.py}
      - {kind: negative, expect: fail, assert: a shell is caught, fixture: fixtures/shell.py}
