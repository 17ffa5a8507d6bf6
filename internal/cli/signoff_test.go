package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// sign signs off repo:api with someone's own key, unless a flag says otherwise.
func (t *team) sign(by string, want rules.Flaw, flags ...string) show.SignedOff {
	t.Helper()
	got := decoded[show.SignedOff](t.project, as(by, append([]string{"signoff", "repo:api", "--verdict=approved", t.key(by)}, flags...)...)...)
	if got.Flaw != want || got.Counts != (want == "") || got.ID == "" {
		t.Errorf("%s: %+v, want %q", by, got, want)
	}
	return got
}

// expectSignoff builds the site, checks the state of repo:api, and returns the files.
func (t *team) expectSignoff(want rules.SignoffState) map[string]string {
	t.Helper()
	files, got := t.site()
	if got.Signoff != want {
		t.Errorf("repo:api is %s, want %s", got.Signoff, want)
	}
	return files
}

func TestASignoffCountsUntilTheFilesChange(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.write(".review/checklists/api.md", "---\r\nversion: 1.10\r\n---\r\n- Errors are handled.\r\n")
	p.expectSignoff(rules.NotSignedOff)
	p.refused(1, "person_required", as(bot, "signoff", "repo:api", "--verdict=approved", p.key(ann))...)
	p.refused(2, "--key", as(ann, "signoff", "repo:api", "--verdict=approved")...)
	p.refused(2, "no checklist", as(ann, "signoff", "repo:api", "--verdict=approved", "--checklist=apis")...)
	p.refused(2, "to renew", as(ann, "signoff", "repo:api", "--renew")...)

	p.git("checkout", "-q", "-b", "review")
	first := p.sign(ann, "", "--checklist=api")
	p.contains(p.records()["signoffs/"+first.ID+".json"], `"version": "1.10"`, `"api/list.py"`)
	p.commitAs(ann)
	p.squash("review")
	p.write("web/page.py", "x = 2\n")
	p.contains(p.expectSignoff(rules.Reviewed)["scopes.html"], ">Signed off<")
	p.write("api/new.py", "fresh = 1\n")
	p.contains(p.expectSignoff(rules.Changed)["scopes.html"], ">Changed since sign-off<")
	p.sign(ann, rules.Uncommitted)
	p.expectValid()

	p.edit("api/list.py", "b = 2", "b = 22")
	p.commit()
	p.expectSignoff(rules.Changed)
	p.git("rm", "-q", "api/new.py")
	p.commit()
	before := len(p.records())
	p.contains(p.rota(as(ann, "signoff", "repo:api", "--renew")...), "modified: api/list.py", "\n-b = 2\n+b = 22\n", "removed: api/new.py", "-fresh = 1")
	if len(p.records()) != before || p.sign(ann, "", "--renew").Renewal == nil {
		t.Error("--renew must record a renewal with a verdict, and nothing without one")
	}
	p.expectSignoff(rules.Reviewed)
	p.sign(bob, rules.NotApproved, "--verdict=needs_correction", "--finding=P1:api/list.py:2:Too many.")
	p.expectSignoff(rules.Changed) // The first is now the last that counted.
	p.expectValid()
}

func TestASignoffThatDoesNotCountStaysOnRecord(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.sign(ann, rules.WrongKey, p.key(bob))
	p.sign(eve, rules.Unregistered)
	p.now = p.now.Add(24 * time.Hour)
	p.sign(bob, rules.NotTheirs)
	if flaw := decoded[show.SignedOff](p.project, as(bob, "signoff", "repo:web", "--verdict=approved", p.key(bob))...).Flaw; flaw != rules.NotTheirs {
		t.Error(flaw)
	}
	p.contains(p.expectSignoff(rules.NotSignedOff)["reviewers.html"], "not by one of the reviewer", "does not list the reviewer", "on that date")

	p.sign(ann, "")
	p.edit(".review/reviewers.yaml", `["repo:*"]`, `["repo:web"]`)
	p.expectSignoff(rules.NotSignedOff)
	p.write(".review/catalog.yaml", catalogOf("todos", "web"))
	p.expectValid()
}

func TestWhoeverAuthoredAChangeCannotSignItOff(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.edit("api/list.py", "a = 1", "a = 2")
	p.commitAs(eve, "Co-authored-by: Ann <ANN@example.org>")
	p.sign(ann, rules.Authored)
	p.expectSignoff(rules.NotSignedOff)
	p.sign(bob, "")

	// Ann's edit is signed off now, and merging two edits of a file does not make her an author.
	p.commit()
	p.git("checkout", "-q", "-b", "side")
	p.edit("api/list.py", "d = 4", "d = 5")
	p.commitAs(bob)
	p.git("checkout", "-q", "main")
	p.edit("api/list.py", "a = 2", "a = 3")
	p.commit()
	p.git("-c", "user.email="+ann, "merge", "-q", "--no-edit", "side")
	p.sign(bob, rules.Authored)
	p.expectSignoff(rules.Changed)
	p.sign(ann, "")
	p.expectSignoff(rules.Reviewed)
	p.commit()
	p.expectValid()

	shallow := filepath.Join(p.temp, "shallow")
	p.git("clone", "-q", "--depth=1", "file://"+p.dir, shallow)
	p.dir = shallow
	p.contains(p.expectSignoff(rules.SignoffUnproven)["scopes.html"], ">Sign-off unproven<")
	p.contains(p.rota("check"), "unproven: signoff-proven")
	p.refused(1, "strict audit failed", "check", "--strict")
	p.contains(p.rota(as(ann, "signoff", "repo:api", "--verdict=approved", p.key(ann))...), "is recorded, but unproven")
}

func TestSignaturesAreCompatibleWithOpenSSH(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	var s rules.Signoff
	id := p.sign(ann, "").ID
	if err := json.Unmarshal([]byte(p.records()["signoffs/"+id+".json"]), &s); err != nil {
		t.Fatal(err)
	}
	public := string(testenv.Read(t, p.keys, ann+".pub"))
	testenv.Write(t, filepath.Join(p.keys, "allowed"), ann+" "+public)
	testenv.Write(t, filepath.Join(p.keys, "sig"), string(s.Signature))
	keygen := func(args ...string) string {
		cmd := p.command("ssh-keygen", args...)
		cmd.Dir, cmd.Stdin = p.keys, strings.NewReader(s.Digest())
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return string(out)
	}
	keygen("-Y", "verify", "-n", "rota", "-f", "allowed", "-I", ann, "-s", "sig")
	keygen("-q", "-t", "rsa", "-b", "2048", "-N", "", "-f", "rsa")
	if !rules.Signature(keygen("-Y", "sign", "-n", "rota", "-f", "rsa")).By(string(testenv.Read(t, p.keys, "rsa.pub")), s.Digest()) {
		t.Error("an RSA signature is refused")
	}
	if rules.Signature(keygen("-Y", "sign", "-n", "git", "-f", ann)).By(public, s.Digest()) || s.Signature.By(public, rules.Digest("other")) {
		t.Error("a signature made for something else is accepted")
	}
}

func TestOnlyTheSiteAndTheAuditAskGitAboutSignoffs(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	trace := filepath.Join(p.temp, "trace")
	p.env = append(p.env, "GIT_TRACE="+trace)
	asks := func(args ...string) bool {
		_ = os.Remove(trace)
		p.rota(args...)
		calls, _ := os.ReadFile(trace)
		return strings.Contains(string(calls), "ls-tree") || strings.Contains(string(calls), "rev-list")
	}
	if asks("build", "--out", t.TempDir()) {
		t.Error("a build with no sign-off read the history")
	}
	p.sign(ann, "")
	if asks("run", "repo:api") || asks("show") || !asks("check") {
		t.Error("the wrong commands read the history")
	}
}

func TestSSHAgentSignsWithThePublicKeyInGitsConfig(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.git("config", "user.signingkey", "key::"+strings.TrimSpace(string(testenv.Read(t, p.keys, ann+".pub"))))
	rota, _ := exec.LookPath("rota")
	script := fmt.Sprintf(`ssh-add -q "$0" && "$1" signoff repo:api --verdict approved --role person --by %s`, ann)
	cmd := p.command(testenv.Program(t, "ssh-agent"), "sh", "-c", script, filepath.Join(p.keys, ann), rota)
	cmd.Env = append(cmd.Env, "TMPDIR=") // A socket's path must be short.
	out, err := cmd.CombinedOutput()
	p.contains(fmt.Sprint(string(out), err), "repo:api is signed off")
}

func TestWaivers(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.write("api/list.py", "# TODO: one\n")
	p.write("api/notes.md", "[two](gone.md)\n")
	p.rota("run", "repo:api")
	closing := func(by, path, reason string, flags ...string) []string {
		return as(by, append([]string{"close", "--path", path, "--reason", reason, "--note=So."}, flags...)...)
	}
	p.rota(closing(bob, "api/list.py", "wont_fix")...)
	p.write(".review/rota.yaml", teamConfig+`waivers: {max_days: 30, never: ["*link*"]}`)
	p.contains(p.rota("check", "--strict"), "warn: waiver-holds", "waiver_too_long")

	p.refused(1, "waiver_too_long", closing(bob, "api/list.py", "wont_fix")...)
	p.refused(1, "waiver_too_long", closing(bob, "api/list.py", "false_positive", "--until=2027-04-01")...)
	p.rota(closing(bob, "api/list.py", "false_positive", "--until=2027-03-31")...)
	p.refused(1, "not_waivable", closing(ann, "api/notes.md", "wont_fix", "--until=2027-03-02")...)
	p.refused(1, "maintainer", closing(bob, "api/notes.md", "duplicate")...)
	p.refused(1, "waiver_too_long", closing(ann, "api/notes.md", "false_positive")...)
	p.rota(closing(ann, "api/notes.md", "duplicate")...)
	p.now = p.now.Add(time.Minute)
	if out := p.rota("check", "--strict"); out != "" {
		t.Error(out)
	}

	// Only a waiver that is still in force must meet a new limit.
	p.edit(".review/rota.yaml", "30", "7")
	p.contains(p.rota("check"), "waiver-holds")
	p.now = p.now.AddDate(0, 2, 0)
	if p.rota("check") != "" {
		t.Error("there is a warning about a lapsed waiver")
	}
}
