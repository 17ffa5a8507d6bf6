package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

const shellCases = `format: 1
controls: [SEC-001]
rules:
  - id: SEC-001
    check: ruff
    finding: S602
    source: {name: CWE-78, url: "https://cwe.mitre.org/data/definitions/78.html", version: 4.10, date: 2023-01-31, status: current}
    cases:
      - {kind: positive, expect: pass, assert: a list is accepted, fixture: fixtures/ok.py}
      - {kind: negative, expect: fail, assert: a shell is reported, fixture: fixtures/bad.py}
`

// ruffStandard has two scopes. One already has a finding of the same rule, which
// must not be mistaken for a fixture's.
func ruffStandard(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	testenv.Program(t, "ruff")
	return newProject(t, map[string]string{
		"src/app.py": "import subprocess\nsubprocess.run(input(), shell=True)\n", "src/auth/login.py": "", "lib/NOTES.md": "", "lib/core/a.py": "",
		"ruff.toml":                         "lint.select = ['S']\n",
		".review/catalog.yaml":              catalogOf("ruff, todos", "src", "lib"),
		".review/rota.yaml":                 "source_hosts: [cwe.mitre.org]\n",
		".review/standards/cases.yaml":      shellCases,
		".review/standards/fixtures/ok.py":  "# SEC-001\nimport subprocess\nsubprocess.run(['ls', input()])\n",
		".review/standards/fixtures/bad.py": "# SEC-001\nimport subprocess\nsubprocess.run('ls ' + input(), shell=True)\n",
	})
}

func TestFixturesAreTriedInEachScope(t *testing.T) {
	p := ruffStandard(t)
	if view := p.prove(exitDone, "--save"); view.Standards != (show.StandardCounts{Controls: 1, Rules: 1, Cases: 2}) {
		t.Error(view.Standards)
	}
	p.expectValid()

	p.write("lib/core/ruff.toml", "lint.select = ['E']\n")
	p.write("src/auth/ruff.toml", "lint.select = ['E']\n")
	view := p.prove(exitViolation)
	p.expectProof(view, "gaps=0 check-misses-negative")
	if !strings.Contains(view.Problems[0].Message, "lib/core/bad.py in repo:lib") || view.Problems[0].Line != 4 {
		t.Error(view.Problems)
	}
	p.edit(".review/standards/cases.yaml", "finding: S602", "finding: S602\n    at: src/auth/planted.py")
	p.expectProof(p.prove(exitViolation), "gaps=0 check-misses-negative check-misses-negative")

	p.git("clean", "-fq", "src", "lib")
	p.edit(".review/standards/cases.yaml", "finding: S602", "") // The positive fixture has findings of other rules.
	p.expectProof(p.prove(exitViolation), "gaps=0 check-flags-positive check-flags-positive")
}

func TestSlowOneGoFixtureWorksInEveryPackage(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"go.mod": "module example.org/m\n\ngo 1.24\n", "src/a.go": "package src\n", "lib/b.go": "package lib\n",
		".review/catalog.yaml":              catalogOf("govet", "src", "lib"),
		".review/rota.yaml":                 "source_hosts: [cwe.mitre.org]\n",
		".review/standards/cases.yaml":      strings.NewReplacer("ruff", "govet", "finding: S602", "", ".py", ".go").Replace(shellCases),
		".review/standards/fixtures/ok.go":  "package fixture // SEC-001\n\nfunc F(a, b int) int { a = b; return a }\n",
		".review/standards/fixtures/bad.go": "package fixture // SEC-001\n\nfunc F(a int) int { a = a; return a }\n",
	})
	p.prove(exitDone)
	p.edit(".review/rota.yaml", "source_hosts", "checks: {govet: {use: govet, run: [go, vet, -assign=false, '{dirs}']}}\nsource_hosts")
	p.expectProof(p.prove(exitViolation), "gaps=0 check-misses-negative check-misses-negative")
}

func TestACheckThatMissesItsNegativeFixtureCountsAsNotRun(t *testing.T) {
	p := ruffStandard(t)
	id := p.review().Findings[0].ID
	p.write("ruff.toml", "lint.select = ['E']\n")
	p.expect(p.review(), outcomes{id: "not_checked"})
	if run := p.records()["runs/RR-2.json"]; !strings.Contains(run, "missed the negative fixture of SEC-001, fixtures/bad.py, at src/bad.py") {
		t.Error(run)
	}

	if err := os.RemoveAll(filepath.Join(p.dir, ".git")); err != nil {
		t.Fatal(err)
	}
	for selected, want := range map[string]string{"E": "not_checked", "S": "still_open"} {
		p.write("ruff.toml", "lint.select = ['"+selected+"']\n")
		p.expect(decoded[show.Runs](p, "run", "repo:src").Runs[0], outcomes{id: want})
	}
	p.expectValid()
}

func TestStandardsThatCannotBeTriedGiveNoVerdict(t *testing.T) {
	p := ruffStandard(t)
	const cases = ".review/standards/cases.yaml"
	for text, words := range map[string]string{
		shellCases + "#" + strings.Repeat(".", 256<<10):                            "256 KiB",
		strings.Replace(shellCases, "check: ruff", "check: ruf", 1):                "no scope of the catalog has that check",
		strings.Replace(shellCases, "check: ruff", "check: ruff\n    at: ../x", 1): "must be a path below",
	} {
		p.write(cases, text)
		p.refused(exitCannotRun, words, "prove")
	}
	p.write(cases, shellCases)
	p.edit(".review/rota.yaml", "source_hosts", "checks: {ruff: {use: ruff, run: [no-such-program]}}\nsource_hosts")
	p.refused(exitCannotRun, "was not found", "prove")

	fixture := filepath.Join(p.dir, ".review/standards/fixtures/ok.py")
	if err := os.Chmod(fixture, 0); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadFile(fixture); err != nil { // The superuser can still read it.
		if code, _, stderr := p.try("check"); code != exitCannotRun || !strings.Contains(stderr, "cannot read") {
			t.Error(code, stderr)
		}
	}
	if os.Remove(fixture) != nil || os.Symlink("bad.py", fixture) != nil {
		t.Skip("no symbolic links")
	}
	p.expectProof(p.prove(exitViolation), "gaps=0 missing-fixture")
}
