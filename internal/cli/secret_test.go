package cli

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// Both checks quote the lines that they report.
func newSecretProject(t *testing.T, keys, secret string) *project {
	t.Helper()
	testenv.Program(t, "grep")
	return newProject(t, map[string]string{
		"src/a.txt": "name = shop\nkey = " + secret + "\nport = 80\n", ".review/catalog.yaml": catalogOf("leaks, style", "src"),
		".review/rota.yaml": "checks:\n  leaks: {run: [grep, -Hn, ^key, '{files}'], format: lines" + keys + "}\n" +
			"  style: {run: [grep, -Hn, ' = ', '{files}'], format: lines}\n",
	})
}

func TestTheRecordsDoNotDependOnASecret(t *testing.T) {
	t.Parallel()
	commit := regexp.MustCompile(`commit [0-9a-f]+`)
	recordsWith := func(secret string) map[string]string {
		p := newSecretProject(t, ", secret: true", secret)
		p.review()
		records := p.records()
		for name, text := range records {
			records[name] = commit.ReplaceAllString(text, "")
		}
		return records
	}
	if one, other := recordsWith("hunter2"), recordsWith("letmein"); !maps.Equal(one, other) {
		t.Errorf("the secret can be guessed from the difference of\n%v\nand\n%v", one, other)
	}
}

func TestADecisionOnASecretEndsWhenItsLineChanges(t *testing.T) {
	t.Parallel()
	p := newSecretProject(t, ", secret: true", "example")
	p.write(".review/catalog.yaml", catalogOf("leaks", "src"))
	id := p.review().Findings[0].ID
	p.rota("close", id, "--reason=false_positive", "--note=It is an example.", "--role=person")
	p.edit("src/a.txt", "name = shop", "# Settings\nname = store")
	p.commit()
	p.expect(p.review(), outcomes{id: "decided_seen"})
	p.edit("src/a.txt", "example", "hunter2")
	p.commit()
	p.expect(p.review(), outcomes{"new": "+"})
}

func TestATitleRecordedBeforeACheckWasSecretIsNotShown(t *testing.T) {
	t.Parallel()
	p := newSecretProject(t, "", "hunter2")
	p.write(".review/catalog.yaml", catalogOf("leaks", "src"))
	run := p.review()
	p.edit(".review/rota.yaml", "format: lines}", "format: lines, secret: true}")
	site := filepath.Join(p.temp, "site")
	p.rota("build", "--out", site)
	shown := testenv.Files(t, site)
	shown["show"] = p.rota("show") + p.rota("show", run.RunID, "--format=json") + p.rota("show", run.Findings[0].ID)
	for name, text := range shown {
		if strings.Contains(text, "hunter2") {
			t.Errorf("%s has the secret", name)
		}
	}
	p.expect(p.review(), outcomes{run.Findings[0].ID: "still_open"})
}

func TestAFindingOnAnotherLineDoesNotQuoteASecret(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ruff")
	const login = "def login(prod):\n    if prod:\n        password = \"hunter2\"\n    else:\n        password = \"dev\"\n    return password\n"
	selecting := func(rules string) *project {
		return newProject(t, map[string]string{
			"src/a.py": login, "ruff.toml": "lint.select = [" + rules + "]\n",
			".review/catalog.yaml": catalogOf("ruff", "src"),
		})
	}
	requireHidden := func(files map[string]string) {
		t.Helper()
		for name, text := range files {
			if strings.Contains(text, "hunter2") {
				t.Errorf("%s has the secret", name)
			}
		}
	}
	shownBy := func(p *project) map[string]string {
		site, copied := filepath.Join(p.temp, "shown", "site"), filepath.Join(p.temp, "shown", "copy")
		p.rota("build", "--out", site)
		p.rota("export", copied)
		shown := testenv.Files(t, filepath.Dir(site))
		shown["show"] = p.rota("show", "--format=json")
		return shown
	}

	p := selecting(`"S105", "SIM108"`)
	p.review()
	p.rota("close", "--rule=SIM108", "--reason=wont_fix", "--note=It reads well.", "--role=person")
	p.write("ruff.toml", "lint.select = [\"SIM108\"]\n") // Now only the records know of the secret.
	p.commit()
	p.review()
	if run := p.review(); len(run.Findings) != 3 {
		t.Errorf("the finding did not keep its decision: %+v", run.Findings)
	}
	requireHidden(p.records())
	requireHidden(shownBy(p))

	earlier := selecting(`"SIM108"`)
	id := earlier.review().Findings[0].ID
	earlier.rota("close", id, "--reason=wont_fix", "--note=It reads well.", "--role=person")
	earlier.write("ruff.toml", "lint.select = [\"S105\", \"SIM108\"]\n")
	earlier.commit()
	earlier.review()
	if shown := earlier.rota("show", id); !strings.Contains(shown, "decided_seen") {
		t.Errorf("the finding did not keep its decision:\n%s", shown)
	}
	requireHidden(shownBy(earlier))
}
