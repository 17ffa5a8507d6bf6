package cli

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi" //nolint:gosec // The flaw was in Go before 1.7.
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/testenv"
)

// expectOwnFigures requires that a project's exports in the portfolio are those of its own build.
func (o *organisation) expectOwnFigures(name string, p *project, flags ...string) {
	o.Helper()
	out := o.TempDir()
	p.rota(append([]string{"build", "--out", out}, flags...)...)
	own, site := testenv.Files(o, out), o.site()
	for _, file := range []string{"status.json", "findings.csv", "findings.sarif"} {
		if diff := cmp.Diff(own[file], site[name+"/"+file]); diff != "" {
			o.Errorf("%s/%s (-its own +the portfolio's):\n%s", name, file, diff)
		}
	}
}

func TestAFetchedProjectHasTheFiguresOfItsOwnBuild(t *testing.T) {
	t.Parallel()
	p := reviewed(t)
	p.write("a/a.go", "package between\n")
	p.commit()
	p.write("a/a.go", "package theCode\n\n// TODO: one\n\nvar churned int\n")
	p.commit()
	o := newOrganisation(t, p.entry("api"))
	o.build(exitDone, "", "--strict")
	o.expectOwnFigures("api", p)
	if status := o.site()["api/status.json"]; !strings.Contains(status, "@acme/team") {
		t.Error(status)
	}
	clones, _ := filepath.Glob(filepath.Join(o.cache, "*", "*", "files"))
	if lacking := o.git("-C", clones[0], "rev-list", "--objects", "--missing=print", "HEAD"); !strings.Contains(lacking, "\n?") {
		t.Error("the clone has every file of the history")
	}

	// On a records branch, the code is that of the default branch. That still has an older workspace.
	p.rota("run", "--all")
	p.commit()
	p.git("branch", "records", p.git("commit-tree", "-m", "The records", "HEAD:.review"))
	p.git("branch", "both")
	p.git("reset", "-q", "--hard", "HEAD^")
	o.list(p.entry("api", "branch: records", "dir: ."))
	o.build(exitDone, "", "--strict")
	o.build(exitDone, " 0 written") // An update still finds the default branch.
	p.git("switch", "-q", "both")
	o.expectOwnFigures("api", p)

	// A repository with nothing but the records stands alone.
	p.git("switch", "-q", "records")
	for _, keys := range []string{"branch: records, dir: .", "dir: ."} {
		o.list(p.entry("api", keys))
		o.build(exitDone, "")
		if site := o.site(); site["api/runs/RR-2.html"] == "" || !strings.Contains(site["api/status.json"], `"unscoped_files": null`) {
			t.Error(keys, site["api/status.json"])
		}
	}
}

func TestAFetchedSignoffIsProven(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.git("config", "uploadpack.allowFilter", "true")
	p.sign(ann, "")
	p.commitAs(ann)
	p.git("branch", "records", p.git("commit-tree", "-m", "The records", "HEAD:.review"))
	o := newOrganisation(t, p.entry("folder"), p.entry("branch", "branch: records", "dir: ."))
	o.now = p.now
	o.build(exitDone, "", "--strict")
	for _, name := range []string{"folder", "branch"} {
		if status := o.site()[name+"/status.json"]; !strings.Contains(status, `"signoff": "reviewed"`) {
			t.Error(name, status)
		}
	}
}

func TestAWorkspaceBelowTheTopOfItsRepositoryIsFetched(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"apps/web/.review/catalog.yaml": catalogOf("todos", "a"), "apps/web/a/a.go": "// TODO: one\n", "CODEOWNERS": "/apps/web/ @web\n"})
	p.rota("run", "--all", "-C", "apps/web/.review")
	p.commit()
	p.git("branch", "records", p.git("commit-tree", "-m", "The records", "HEAD:apps/web/.review"))
	o := newOrganisation(t, p.entry("folder", "dir: apps/web/.review"), p.entry("branch", "branch: records", "dir: .", "checkout_at: apps/web/.review"))
	o.env = append(o.env, "GIT_DIR="+filepath.Join(o.dir, ".git"), "GIT_WORK_TREE="+o.dir)
	o.build(exitDone, "")
	o.expectOwnFigures("folder", p, "-C", "apps/web/.review")
	o.expectOwnFigures("branch", p, "-C", "apps/web/.review")
}

func (p *project) link(target, name string) {
	p.Helper()
	if err := os.Symlink(target, filepath.Join(p.dir, name)); err != nil {
		p.Fatal(err)
	}
}

func TestFetchingRunsNothingOfAProjectsAndStaysInItsClone(t *testing.T) {
	t.Parallel()
	outside, p := reviewed(t), reviewed(t)
	outside.write("owners", "* @outside\n")
	ran := filepath.Join(t.TempDir(), "ran")
	p.write(".gitattributes", "* filter=theirs diff=theirs\n")
	p.write(".review/rota.yaml", fmt.Sprintf("checks: {todos: {run: [touch, %q], format: sarif, setup: [touch, %[1]q]}}\n", ran))
	p.remove("CODEOWNERS")
	p.link(filepath.Join(outside.dir, "owners"), "CODEOWNERS")
	p.link(filepath.Join(outside.dir, ".review"), "linked")
	p.link(outside.dir, "apps")
	// Git takes this folder for a repository, and would run the command in its settings.
	for name, text := range map[string]string{
		"HEAD": "ref: refs/heads/main\n", "objects/x": "", "refs/x": "", ".review/catalog.yaml": catalogOf("todos", "a"),
		"config": fmt.Sprintf("[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = touch %s\n", ran),
	} {
		p.write("inner/"+name, text)
	}
	p.commit()
	p.git("branch", "records", p.git("commit-tree", "-m", "The records", "HEAD:.review"))
	before := testenv.Files(t, outside.dir)

	o := newOrganisation(t, p.entry("plain"), p.entry("linked", "dir: linked"), p.entry("below", "dir: apps/.review"), p.entry("inner", "dir: inner/.review"),
		p.entry("over", "branch: records", "dir: .", "checkout_at: linked"), p.entry("through", "branch: records", "dir: .", "checkout_at: apps/new"))
	hooks := testenv.Dir(t, map[string]string{"post-checkout": "#!/bin/sh\ntouch " + ran, "reference-transaction": "#!/bin/sh\ntouch " + ran})
	for _, hook := range []string{"post-checkout", "reference-transaction"} {
		if err := os.Chmod(filepath.Join(hooks, hook), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	o.git("config", "--global", "core.hooksPath", hooks)
	o.git("config", "--global", "filter.theirs.smudge", "touch "+ran)
	o.git("config", "--global", "diff.theirs.textconv", "touch "+ran)
	printed := o.build(exitCannotRun, "inner/.review is below files that git takes for another repository", "--keep-going")
	if _, err := os.Stat(ran); err == nil {
		t.Error("a command ran")
	}
	site := o.site()
	if site["plain/status.json"] == "" || site["over/status.json"] == "" || site["linked/status.json"]+site["below/status.json"] != "" {
		t.Error(printed)
	}
	if strings.Contains(site["plain/status.json"], "@outside") || !maps.Equal(before, testenv.Files(t, outside.dir)) {
		t.Error("a link led out of the clone")
	}
}

// gitServer serves a repository over HTTP as /api, to those who know the password. It never answers for /slow.
func gitServer(t *testing.T, p *project, password string) (host string) {
	t.Helper()
	backend := &cgi.Handler{
		Path: testenv.Program(t, "git"), Args: []string{"http-backend"}, Root: "/api", Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Join(p.dir, ".git"), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, given, _ := r.BasicAuth(); {
		case strings.HasPrefix(r.URL.Path, "/slow"):
			<-r.Context().Done()
		case given != password:
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close) // This waits for /slow, and so for git's helper to be killed.
	return strings.TrimPrefix(server.URL, "http://")
}

func TestNoCredentialLeavesThePortfoliosFile(t *testing.T) {
	t.Parallel()
	p := reviewed(t)
	host := gitServer(t, p, "s3cret")
	at := func(name, user, path string) string {
		return fmt.Sprintf("{name: %s, git: 'http://%s%s/%s'}", name, user, host, path)
	}
	o := newOrganisation(t, at("right", "ci:s3cret@", "api"), at("wrong", "ci:s3cret-old@", "other"), at("token", "s3cret@", "third"),
		at("query", "", "api?token=s3cret"), at("none", "", "fourth"))
	o.env = append(o.env, "no_proxy=*")
	for range 2 { // The second time there is a cache.
		printed := o.build(exitCannotRun, "4 of 5 projects failed", "--keep-going")
		files := o.site()
		maps.Copy(files, testenv.Files(t, o.cache))
		files["what it printed"] = printed
		for file, text := range files {
			if strings.Contains(text, "s3cret") {
				t.Errorf("the password is in %s: %.500s", file, text)
			}
		}
	}

	o.list(at("slow", "", "slow"))
	o.build(exitCannotRun, "it timed out after 300ms", "--timeout", "300ms")
}

func TestThePortfolioJobInTheManual(t *testing.T) {
	t.Parallel()
	_, section, _ := strings.Cut(string(testenv.Read(t, testenv.Root(t, "docs", "portfolio.md"))), "## Publishing it from CI")
	_, example, _ := strings.Cut(section, "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	if err := yaml.Unmarshal([]byte(example), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["build"].Steps
	script := steps[slices.IndexFunc(steps, func(step struct{ Name, Run string }) bool { return step.Name == "Build the site" })].Run

	server := "http://" + gitServer(t, reviewed(t), "s3cret")
	o := newOrganisation(t, "{name: api, git: '"+server+"/api'}", "{name: lost, git: '"+server+"/api/lost'}")
	o.env = append(o.env, "no_proxy=*", "CI=true", "TOKEN=s3cret", "GITHUB_SERVER_URL="+server, "XDG_CACHE_HOME="+o.cache, "HOME="+o.cache)
	state, _, stderr := o.capture(o.command(testenv.Program(t, "bash"), "-e", "-c", script))
	site := o.site()
	if state.ExitCode() != exitCannotRun || site["api/runs/RR-1.html"] == "" || site["findings.csv"] != "" || !strings.Contains(site["index.html"], "1 project failed") {
		t.Error(state, stderr, slices.Sorted(maps.Keys(site)))
	}
}

func TestACloneThatWasInterruptedIsMadeAgain(t *testing.T) {
	t.Parallel()
	p := reviewed(t)
	o := newOrganisation(t, p.entry("api"))
	o.build(exitDone, "")
	inClone := func(cache, file string) string {
		found, _ := filepath.Glob(filepath.Join(cache, "*", "*", "git"))
		if len(found) != 1 {
			t.Fatal("the clones are", found)
		}
		return filepath.Join(found[0], file)
	}
	lock := inClone(o.cache, "index.lock")
	testenv.Write(t, lock, "")
	o.build(exitCannotRun, "index.lock")
	o.build(exitDone, " 0 written")
	if inClone(o.cache, "index.lock") == lock {
		t.Error("the new clone is where a git that outlived its build would still write")
	}

	// CI restores a cache wherever it likes, and later builds only update it.
	testenv.Write(t, inClone(o.cache, "mark"), "")
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(o.cache, moved); err != nil {
		t.Fatal(err)
	}
	o.build(exitDone, " 0 written", "--cache", moved)
	testenv.Read(t, inClone(moved, "mark"))
}
