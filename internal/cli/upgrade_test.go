package cli

import (
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// testdata/released has some code, and the workspace that the first release wrote for it. Never edit either.
func TestAWorkspaceOfTheFirstReleaseGoesOnWithTheSameIDs(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "ruff")
	p := newProject(t, map[string]string{})
	for name, text := range testenv.Files(t, "testdata/released") {
		p.write(strings.Replace(name, "workspace/", ".review/", 1), text)
	}
	// This makes the very commit that its runs reviewed.
	p.env = append(p.env, "GIT_AUTHOR_DATE=2027-02-01T00:00:00Z", "GIT_COMMITTER_DATE=2027-02-01T00:00:00Z")
	p.git("checkout", "-q", "--orphan", "released")
	p.git("add", "src", "ruff.toml")
	p.git("commit", "-qm", "A change")

	want, byRule := outcomes{}, map[string]string{}
	for _, f := range p.auditedHistory().Findings() {
		want[f.ID], byRule[f.Last().Details.Rule] = string(f.Last().Class), f.ID
	}
	if len(want) != 8 {
		t.Fatalf("the workspace has %v", want)
	}
	p.edit("src/app.py", "import os\n", "\"\"\"The app.\"\"\"\nimport os\n", "    unused = len(source)\n", "")
	for _, file := range []string{"src/deps.lock", "src/deps.txt"} {
		p.edit(file, "1.0.0", "1.0.1", "1.0.0", "1.2.0")
	}
	p.edit("src/tests.xml", "3 is", "5 is")
	p.commit()
	want[byRule["F841"]] = string(rules.Fixed)
	p.expect(p.review("--settle"), want)
}
