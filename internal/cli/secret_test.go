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
