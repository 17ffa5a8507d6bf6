package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// A team is a project with reviewers.yaml, risk rules and real SSH keys. Ann may sign
// for every scope and is a maintainer, Bob may for repo:api, and Eve is not listed.
type team struct {
	*project
	keys string
}

const (
	ann = "ann@example.org"
	bob = "bob@example.org"
	eve = "eve@example.org"
	bot = "review model"
)

const teamConfig = `format: 1
checks:
  todos: {severity: {todo: P1}}
risk:
  - {files: "auth/**", trigger: auth_trust, lenses: [security]}
  - {files: "api/**", blast_radius: medium}
  - {files: "api/public/**", lenses: [compatibility, docs]}
`

func newTeam(t *testing.T) *team {
	t.Helper()
	testenv.Program(t, "ssh-keygen")
	keys := t.TempDir()
	keygen := &project{TB: t, dir: keys}
	for name, kind := range map[string]string{ann: "ed25519", bob: "ecdsa", eve: "ed25519"} {
		if out, err := keygen.command("ssh-keygen", "-q", "-t", kind, "-N", "", "-C", name, "-f", name).CombinedOutput(); err != nil {
			t.Fatal(err, string(out))
		}
	}
	public := func(name string) string { return strings.TrimSpace(string(testenv.Read(t, keys, name+".pub"))) }
	reviewers := fmt.Sprintf(`format: 1
reviewers:
  - {id: %s, name: Ann, scopes: ["repo:*"], keys: [%q], since: 2026-01-01, maintainer: true}
  - {id: %s, name: Bob, scopes: ["repo:api/**"], keys: [%q], since: 2026-01-01, until: 2027-03-01}
`, ann, public(ann), bob, public(bob))
	return &team{newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("todos, links", "auth", "api", "web"), ".review/rota.yaml": teamConfig, ".review/reviewers.yaml": reviewers,
		"auth/login.py": "ttl = 1\n", "api/list.py": "a = 1\nb = 2\nc = 3\nd = 4\n", "web/page.py": "x = 1\n",
	}), keys}
}

// as adds who is acting. A name with an email address is a person, and any other a worker.
func as(name string, args ...string) []string {
	if strings.Contains(name, "@") {
		return append(args, "--by", name, "--role=person")
	}
	return append(args, "--by", name, "--role=worker")
}

func (t *team) key(name string) string { return "--key=" + filepath.Join(t.keys, name) }

// create runs a command that records something, and returns its id.
func (p *project) create(args ...string) string {
	p.Helper()
	id := decoded[struct{ ID string }](p, args...).ID
	if id == "" {
		p.Fatalf("rota %v gave no id", args)
	}
	return id
}

// commitAs commits everything as someone else.
func (p *project) commitAs(author string, message ...string) {
	p.git("add", "-A")
	p.git("commit", "-q", "--author", "Someone <"+author+">", "-m", strings.Join(append([]string{"A change"}, message...), "\n\n"))
}

// squash merges a branch into main as GitHub does, and leaves none of its commits.
func (p *project) squash(branch string) {
	p.git("checkout", "-q", "main")
	p.git("merge", "-q", "--squash", branch)
	p.commit()
	p.git("branch", "-q", "-D", branch)
	p.git("reflog", "expire", "--expire=now", "--all")
	p.git("prune")
}

type scopeStatus struct {
	ID          string `json:"scope_id"`
	Signoff     rules.SignoffState
	Quarantined bool
}

// site builds the site, and returns its files and what status.json says of repo:api.
func (p *project) site(flags ...string) (map[string]string, scopeStatus) {
	p.Helper()
	out := p.TempDir()
	p.rota(append([]string{"build", "--out", out}, flags...)...)
	var status struct{ Scopes []scopeStatus }
	if err := json.Unmarshal(testenv.Read(p, out, "status.json"), &status); err != nil {
		p.Fatal(err)
	}
	for _, scope := range status.Scopes {
		if scope.ID == "repo:api" {
			return testenv.Files(p, out), scope
		}
	}
	p.Fatal("repo:api is missing from status.json")
	return nil, scopeStatus{}
}

// contains fails unless the text has each of the words.
func (p *project) contains(text string, words ...string) {
	p.Helper()
	for _, want := range words {
		if !strings.Contains(text, want) {
			p.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}
