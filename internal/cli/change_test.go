package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// branch starts a change with one commit.
func branch(t *testing.T, path, content string) *team {
	t.Helper()
	t.Parallel()
	p := newTeam(t)
	p.git("checkout", "-q", "-b", "work")
	p.write(path, content)
	p.commit()
	return p
}

func (t *team) open(flags ...string) string {
	t.Helper()
	return t.create(append([]string{"change", "open", "--claim", "It works."}, flags...)...)
}

func verdict(by string, given rules.ReviewVerdict, flags ...string) []string {
	return as(by, append([]string{"change", "review", "--verdict", string(given)}, flags...)...)
}

// expectState checks the state of the change, and one thing that it needs. Only a complete change exits 0.
func (t *team) expectState(want rules.ChangeState, need string, args ...string) {
	t.Helper()
	code, stdout, stderr := t.try(append([]string{"change", "status", "--format=json"}, args...)...)
	var got rules.ChangeStatus
	err := json.Unmarshal([]byte(stdout), &got)
	complete := want == rules.Complete
	if err != nil || got.State != want || !strings.Contains(strings.Join(got.Needs, "\n"), need) || complete != (code == exitDone) || complete != (len(got.Needs) == 0) || code == exitCannotRun {
		t.Fatalf("exit %d, want %s and %q:\n%s%s", code, want, need, stdout, stderr)
	}
}

func (t *team) risk(want rules.Profile, flags ...string) rules.Risk {
	t.Helper()
	risk := decoded[rules.Risk](t.project, append([]string{"change", "risk"}, flags...)...)
	if risk.Profile != want {
		t.Errorf("want %s: %+v", want, risk)
	}
	return risk
}

func TestRiskRulesSetTheProfileOfAChange(t *testing.T) {
	p := branch(t, "web/page.py", "x = 2\n")
	p.risk(rules.MicroRisk)
	p.risk(rules.StandardRisk, "--raise", "novelty=medium")
	p.risk(rules.HighRisk, "--raise", "concurrency=high", "--raise", "concurrency=low")
	p.refused(2, "blast_radius", "change", "risk", "--raise", "size=high")

	// A move out of auth/ is a change to it.
	p.git("mv", "auth/login.py", "web/login.py")
	p.write("api/new.py", "untracked = 1\n")
	want := rules.Risk{
		Profile: rules.HighRisk, Triggers: []rules.RiskTrigger{"auth_trust"}, Lenses: []string{"security"},
		Dimensions: rules.Dimensions{BlastRadius: "medium", Concurrency: "low", SecurityData: "low", Boundary: "low", Novelty: "low", Observability: "low"},
		Reasons: []string{
			"auth/login.py matches auth/**: trigger auth_trust", "auth/login.py matches auth/**: lens security",
			"api/new.py matches api/**: blast_radius is medium", "it touches 3 scopes",
		},
	}
	index := testenv.Read(t, p.dir, ".git/index")
	if diff := cmp.Diff(want, p.risk(rules.HighRisk, "--raise", "blast_radius=low")); diff != "" || !bytes.Equal(index, testenv.Read(t, p.dir, ".git/index")) {
		t.Error(diff, "or the index was touched")
	}
}

func TestAChangeCannotLowerItsOwnRisk(t *testing.T) {
	p := branch(t, "auth/login.py", "ttl = 2 # FIXME: too long\n")
	p.write(".review/rota.yaml", "format: 1\n")
	p.write(".review/catalog.yaml", catalogOf("todos", "web"))
	p.edit(".review/reviewers.yaml", "id: "+ann, "id: "+eve)
	p.commit()
	if risk := p.risk(rules.HighRisk); len(risk.Triggers) != 1 || len(risk.Reasons) != 5 {
		t.Errorf("%+v", risk)
	}
	p.expectState(rules.NeedsCorrection, "P1", "--if-risk")
	p.write("auth/login.py", "ttl = 2\n")
	p.open()
	p.rota(verdict(bot, rules.Approve, "--early")...)
	p.rota(verdict(eve, rules.Approve, "--lens=security", p.key(ann))...)
	p.expectState(rules.NeedsReview, "reviewers.yaml does not list")

	p.git("checkout", "-q", "--force", "main")
	for _, file := range []string{"rota.yaml", "catalog.yaml", "reviewers.yaml"} {
		p.write(".review/"+file, string(testenv.Read(t, p.dir, ".review", file))+"# A comment.\n")
		p.risk(rules.HighRisk)
		p.git("checkout", "-q", ".")
	}
}

func TestAChangeNeedsABaseThatCanBeRead(t *testing.T) {
	p := branch(t, ".review/rota.yaml", "risk: [{files: web, novelty: huge}]\n")
	p.git("checkout", "-q", "-b", "fixed")
	p.write(".review/rota.yaml", teamConfig)
	p.refused(2, "rota.yaml:1", "change", "risk", "--base=work")
	p.refused(2, "rota.yaml:1", "change", "status", "--base=work", "--if-risk")
	p.refused(2, "git has no branch or commit gone", "change", "risk", "--base=gone")

	p.git("checkout", "-q", "--orphan", "alone")
	p.git("rm", "-rqf", "--cached", ".review")
	p.git("commit", "-qm", "No workspace")
	p.refused(2, "no merge base", "change", "status")
	p.refused(2, "no catalog", "change", "open", "--claim=It.", "--base=HEAD")
	p.rota("change", "status", "--base=HEAD", "--if-risk")
}

func TestAPullRequestFromOpenToSquashMerge(t *testing.T) {
	p := branch(t, "api/public/list.py", "limit = 10\n")
	p.expectState(rules.NeedsReview, "rota change open")
	p.refused(2, "rota change open", verdict(bob, rules.Approve)...)
	p.refused(2, "--claim", "change", "open")
	opened := decoded[show.Opened](p.project, "change", "open", "--claim", "Lists are paged.")
	p.commit()

	p.rota(verdict(bot, rules.Unavailable)...)
	p.expectState(rules.ReviewUnavailable, "compatibility, docs")
	p.rota(verdict(bob, rules.AskForEvidence, "--unverified", "The old clients.")...)
	p.expectState(rules.MissingEvidence, bob)
	p.rota(verdict(bob, rules.Approve, "--lens=docs")...)
	p.rota(verdict(bot, rules.Approve, "--lens=compatibility")...)
	p.expectState(rules.NeedsReview, "every required lens")
	p.rota(verdict(bob, rules.Approve, "--lens=docs", "--lens=Compatibility", "--snapshot", opened.Snapshot, "--finding=P3:api/public/list.py:1:Name it: page_size.")...)
	p.expectState(rules.Complete, "")

	// The reviewer commits the review and updates the branch, and that does not make them an author.
	p.commitAs(bob)
	p.git("checkout", "-q", "main")
	p.write("web/page.py", "x = 3\n")
	p.commit()
	p.git("checkout", "-q", "work")
	p.git("-c", "user.email="+bob, "merge", "-q", "--no-edit", "main")
	p.expectState(rules.Complete, "")
	p.git("rebase", "-q", "main")
	p.git("checkout", "-q", "--detach")
	p.expectState(rules.Complete, "", "--recheck")
	p.contains(p.rota("change", "status", "--format=markdown"), "### "+opened.ID+": complete", "`Lists are paged.`", "`The old clients.`", "page_size")

	p.squash("work")
	p.expectState(rules.Complete, "", opened.ID)
	p.rota("check", "--strict", "--since=HEAD~")

	// The branch's name is free again.
	p.git("checkout", "-q", "-b", "work")
	p.write("api/list.py", "a = 2\n")
	if p.open() == opened.ID {
		t.Error("a merged change was continued")
	}
	p.expectState(rules.NeedsReview, "an approval")
	p.expectValid()
}

func TestAnyEditInvalidatesAnApproval(t *testing.T) {
	p := branch(t, "api/list.py", "a = 2\n")
	id := p.open()
	snapshot := decoded[show.ChangeStep](p.project, verdict(bot, rules.Approve)...).Snapshot
	p.commit()
	for name, edit := range map[string]func(){
		"untracked": func() { p.write("notes.txt", "") },
		"unstaged":  func() { p.write("api/list.py", "a =  2\n") },
		"staged":    func() { p.write("web/page.py", ""); p.git("add", "-A") },
		"deleted":   func() { p.git("rm", "-q", "web/page.py") },
		"mode":      func() { _ = os.Chmod(filepath.Join(p.dir, "api/list.py"), 0o755) },
		"link":      func() { _ = os.Symlink("list.py", filepath.Join(p.dir, "api/link.py")) },
		"no record": func() { p.write(".review/runs/hook.py", "") },
	} {
		t.Log(name)
		edit()
		p.expectState(rules.ChangedSinceReview, "the current version")
		p.refused(1, "checkout_changed", verdict(bob, rules.Approve, "--snapshot", snapshot)...)
		p.git("reset", "-q", "--hard")
		p.git("clean", "-qfd")
	}
	p.expectState(rules.Complete, "")

	p.write("api/more.py", "")
	if p.open() != id {
		t.Error("the branch's change was not continued")
	}
	p.rota(verdict(bot, rules.Approve, strings.ToLower(id[:8]))...)
	p.expectState(rules.Complete, "")
	p.expectValid()
}

func TestASubmodulesCommitIsPartOfTheSnapshot(t *testing.T) {
	p := branch(t, "api/list.py", "a = 2\n")
	p.git("init", "-q", "lib")
	p.git("-C", "lib", "commit", "-q", "--allow-empty", "-m", "One")
	p.commit()
	p.open()
	p.rota(verdict(bot, rules.Approve)...)
	p.expectState(rules.Complete, "")
	p.git("-C", "lib", "commit", "-q", "--allow-empty", "-m", "Two")
	p.expectState(rules.ChangedSinceReview, "")
}

func TestAuthorsCannotReview(t *testing.T) {
	p := branch(t, ".mailmap", "<"+ann+"> <ann@old.example.org>\n")
	p.write("api/list.py", "a = 2\n")
	p.commitAs("Ann@old.example.org", "Co-authored-by: Bob <"+bob+">")
	p.open("--by", "the opener")
	for _, name := range []string{theAuthor, ann, bob, "The Opener"} {
		p.refused(1, "distinct_reviewer_required", verdict(name, rules.Approve)...)
	}

	// Whoever turns out to be an author loses their approval, though nothing was edited.
	p.rota(verdict(eve, rules.Approve)...)
	p.expectState(rules.Complete, "")
	p.git("commit", "-q", "--amend", "-m", "A change\n\nCo-authored-by: Eve <"+eve+">")
	p.expectState(rules.NeedsReview, "not an author")

	// Someone who adds lines of their own in a merge is an author too.
	p.commit()
	p.git("checkout", "-q", "main")
	p.write("README", "")
	p.commit()
	p.git("checkout", "-q", "work")
	p.git("merge", "-q", "--no-commit", "main")
	p.write("api/list.py", "a = 3\n")
	p.commitAs("merger@example.org")
	p.refused(1, "distinct_reviewer_required", verdict("merger@example.org", rules.Approve)...)
	p.expectValid()
}

func TestNoChangeIsCompleteWithASeriousFindingOrAMissedCheck(t *testing.T) {
	p := branch(t, "web/notes.md", "[later](gone.md)\n")
	p.expectState(rules.Complete, "")
	p.write("web/page.py", "# FIXME: now\n")
	p.open()
	p.rota(verdict(bot, rules.Approve)...)
	p.expectState(rules.NeedsCorrection, "web/page.py:1")

	p.git("checkout", "-q", "--force", "main")
	p.write(".review/catalog.yaml", catalogOf("todos, eyes", "web")+strings.SplitAfterN(catalogOf("lint", "api"), "scopes:\n", 2)[1])
	p.edit(".review/rota.yaml", "checks:\n", "checks:\n  eyes: {format: json}\n  lint: {run: [no-such-linter], format: lines}\n")
	p.git("commit", "-qam", "More checks")
	p.git("checkout", "-q", "-b", "other")
	p.write("web/page.py", "x = 2\n")
	p.expectState(rules.MissingEvidence, "eyes")
	report := filepath.Join(p.temp, "eyes.json")
	testenv.Write(t, report, `{"findings": []}`)
	p.refused(2, "no command", "change", "open", "--claim=It.", "--from", "lint="+report)
	p.open("--from", "eyes="+report)
	p.expectState(rules.Complete, "", "--recheck")

	p.git("checkout", "-q", "web")
	p.write("api/list.py", "")
	p.rota(verdict(bot, rules.Approve)...)
	p.expectState(rules.MissingEvidence, "lint")
	p.expectValid()
}

func TestHighRiskNeedsAnEarlyReviewAndAPersonsSignature(t *testing.T) {
	p := branch(t, "auth/login.py", "ttl = 2\n")
	p.open()
	approve := func(by, need string, flags ...string) {
		t.Helper()
		p.rota(verdict(by, rules.Approve, append(flags, "--lens=security")...)...)
		p.expectState(rules.NeedsReview, need)
	}
	approve(ann, "an early review", p.key(ann))
	approve(bot, "before the early review", "--early")
	approve(bot, "a final approval by a person", p.key(ann))
	approve(ann, "it is not signed")
	_, said, _ := p.try("change", "status")
	p.contains(said, "It does not count as the final approval, because it is not signed.", "because it is not by a person.")
	approve(ann, "not by one of the reviewer's keys", p.key(eve))
	approve(bob, "does not give the reviewer that scope", p.key(bob))
	p.refused(2, "cannot sign", verdict(ann, rules.Approve, p.key("nobody"))...)
	p.git("config", "user.signingkey", filepath.Join(p.keys, ann))
	p.rota(verdict(ann, rules.Approve)...)
	p.expectState(rules.Complete, "")
	p.expectValid()
}

func TestAChangeInNoScopeIsNotCalledClean(t *testing.T) {
	p := branch(t, ".review/content/notes.md", "Notes.\n")
	for _, said := range []string{p.rota("change", "open", "--claim=Notes."), p.rota("change", "status")} {
		p.contains(said, "No check ran", "no risk rule rates its files medium or high")
	}
}

func TestAChangeSentBackTwiceNeedsADecision(t *testing.T) {
	p := branch(t, "api/list.py", "a = 2\n")
	p.open()
	const serious = "--finding=P1:api/list.py:1:It is wrong."
	decide := func(by, route string) []string { return as(by, "change", "decide", "--route", route, "--note", "So.") }
	p.refused(2, "SEVERITY:PATH:LINE:TEXT", verdict(bot, rules.AskForCorrection, "--finding=P1:It is wrong.")...)
	p.refused(2, "cannot have a P0 or P1", verdict(bot, rules.Approve, serious)...)
	p.rota(verdict(bot, rules.AskForCorrection, "--finding=P2:api/list.py:1:A nit.")...)
	p.write("api/list.py", "a = 2 # less of a nit\n")
	p.expectState(rules.NeedsReview, "an approval")

	p.rota(verdict(bot, rules.AskForCorrection, serious)...)
	p.write("api/list.py", "a = 3\n")
	p.expectState(rules.NeedsCorrection, "a recheck by "+bot)
	p.refused(1, "same_reviewer_required", verdict(ann, rules.Approve)...)
	p.refused(1, "nothing_to_decide", decide(ann, "redesign")...)
	p.rota(verdict(bot, rules.Approve)...)
	p.expectState(rules.Complete, "")

	p.rota(verdict(bot, rules.AskForCorrection)...)
	p.git("branch", "-m", "renamed")
	p.open()
	p.expectState(rules.CircuitBreaker, "a decision")
	for _, route := range []string{"reviewer_wrong", "requirement", "deferred", "no_evidence"} {
		p.create(decide(ann, route)...)
		p.expectState(rules.CircuitBreaker, route)
	}
	p.refused(1, "circuit_breaker", verdict(bot, rules.Approve)...)
	p.refused(1, "person_required", decide(bot, "redesign")...)
	p.rota(decide(ann, "redesign")...)
	p.expectState(rules.NeedsReview, "an approval")

	p.rota(verdict(ann, rules.AskForCorrection, serious)...)
	p.rota(verdict(ann, rules.AskForCorrection, serious)...)
	p.expectState(rules.Terminal, "final")
	p.refused(1, "terminal", decide(ann, "redesign")...)
	p.refused(1, "terminal", verdict(ann, rules.Approve)...)
	p.expectValid()

	p.now = p.now.Add(-time.Hour)
	p.refused(1, "clock_behind", "change", "status")
}

func TestReviewsFromTwoBranchesMerge(t *testing.T) {
	p := branch(t, "api/list.py", "a = 2\n")
	p.open()
	p.commit()
	p.git("checkout", "-q", "-b", "copy")
	p.rota(verdict(ann, rules.AskForCorrection)...)
	p.commitAs(ann)
	p.git("checkout", "-q", "work")
	p.now = p.now.Add(time.Minute)
	p.rota(verdict(bob, rules.Approve)...)
	p.commitAs(bob)
	p.git("merge", "-q", "--no-edit", "copy")
	p.expectState(rules.NeedsCorrection, ann)
	p.contains(p.rota("check", "--strict"), "warn: change-step-counts")

	p.rota(verdict(ann, rules.Unavailable)...)
	p.rota(verdict(bob, rules.Approve)...)
	p.expectState(rules.Complete, "")
}

func TestARecordsBranchIsReadFromItsRemoteTip(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	tree := p.git("rev-parse", "HEAD:.review")
	p.git("branch", "records", p.git("commit-tree", "-m", "Records", tree))
	p.git("rm", "-rq", ".review")
	p.write(".gitignore", ".review\n")
	p.commit()
	p.git("worktree", "add", "-q", ".review", "records")
	p.git("checkout", "-q", "-b", "work")
	p.write("api/list.py", "a = 2\n")
	p.commit()
	p.refused(2, "which remote branch", "change", "risk")

	p.git("init", "-q", "--bare", filepath.Join(p.temp, "remote"))
	p.git("remote", "add", "origin", filepath.Join(p.temp, "remote"))
	p.git("push", "-q", "origin", "main", "records")
	p.risk(rules.StandardRisk)
	p.write(".review/rota.yaml", "format: 1\n")
	p.git("-C", ".review", "commit", "-qam", "No rules")
	if risk := p.risk(rules.HighRisk); risk.Dimensions.BlastRadius != rules.Medium {
		t.Errorf("%+v", risk)
	}
	p.git("-C", ".review", "checkout", "-q", "--detach", "HEAD~")

	id := p.open()
	p.rota(verdict(bot, rules.Approve)...)
	p.expectState(rules.Complete, "")
	p.squash("work")
	p.git("push", "-q", "origin", "main")
	p.expectState(rules.Complete, "", id)
	p.git("checkout", "-q", "-b", "work")
	p.write("api/list.py", "a = 3\n")
	if p.open() == id {
		t.Error("a merged change was continued")
	}
	p.expectValid()
}
