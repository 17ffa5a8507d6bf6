package source_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// A workTree is a git repository's folder on disk.
type workTree struct {
	*testing.T
	dir string
}

func newWorkTree(t *testing.T) workTree {
	t.Helper()
	testenv.Program(t, "git")
	testenv.Program(t, "sh")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	w := workTree{t, t.TempDir()}
	w.git("init", "-q")
	return w
}

func (w workTree) path(name string) string { return filepath.Join(w.dir, name) }

func (w workTree) exec(program string, args ...string) string {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), program, args...) //nolint:gosec // The arguments are the test's own.
	cmd.Dir = w.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (w workTree) git(args ...string) string {
	w.Helper()
	return w.exec("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.org"}, args...)...)
}

// write takes pairs of a path and its content.
func (w workTree) write(files ...string) {
	for pair := range slices.Chunk(files, 2) {
		testenv.Write(w, w.path(pair[0]), pair[1])
	}
}

func (w workTree) commit(files ...string) revision.Version {
	w.write(files...)
	w.git("add", "-A")
	w.git("commit", "-qm", "An edit")
	return revision.AtCommit(w.git("rev-parse", "HEAD"))
}

// past opens the workspace in a folder.
func (w workTree) past(folder string) *source.Past {
	w.Helper()
	f, err := source.Open(w.Context(), filepath.Join(w.dir, folder, ".review"))
	if err != nil {
		w.Fatal(err)
	}
	past := f.Past()
	w.Cleanup(func() {
		if err := past.Close(); err != nil {
			w.Error(err)
		}
	})
	return past
}

func (w workTree) check(config rules.CheckConfig) *check.Check {
	w.Helper()
	c, err := check.Resolve("tool", rules.Config{Checks: map[string]rules.CheckConfig{"tool": config}})
	if err != nil {
		w.Fatal(err)
	}
	return c
}

// saying returns a check whose only finding has the output of a shell script for its title.
func saying(script string) rules.CheckConfig {
	return rules.CheckConfig{Run: []string{"sh", "-c", `printf '{"findings": [{"title": "%s"}]}' "$(echo $(` + script + `))"`}, Format: "json"}
}

var everyFile = source.Scope{Glob: "**"}

func (w workTree) expect(past *source.Past, trial source.Trial, c *check.Check, want string) check.Result {
	w.Helper()
	result := past.Try(w.Context(), trial, c, everyFile, time.Time{})
	if len(result.Sightings) != 1 || result.Sightings[0].Title != want {
		w.Errorf("got %+v, want the title %q", result, want)
	}
	return result
}

func TestThePastGetsTodaysConfigAboveTheFolder(t *testing.T) {
	w := newWorkTree(t)
	old := w.commit("apps/svc/a.txt", "", "lintrc", "old", "apps/lintrc", "dropped", "shared/a.rules", "old", "other/lintrc", "old")
	w.git("rm", "-q", "apps/lintrc")
	w.commit("lintrc", "new", "shared/a.rules", "new", "shared/b.rules", "added", "other/lintrc", "new")
	config := saying("grep -s . ../../lintrc ../lintrc ../../shared/* ../../other/lintrc -h")
	config.Config = []string{"lintrc", "../../shared/*.rules"}
	c, past := w.check(config), w.past("apps/svc")

	then := w.expect(past, source.Trial{Version: old}, c, "new new added old")
	if now := past.Run(t.Context(), c, everyFile, time.Time{}); now.Version != then.Version {
		t.Errorf("the check is %q today, and %q in the past", now.Version, then.Version)
	}
	config.Config = nil
	w.expect(past, source.Trial{Version: old}, w.check(config), "old dropped old old")
}

func TestThePastGetsTheFilesThatTodaysConfigIncludes(t *testing.T) {
	w := newWorkTree(t)
	old := w.commit("svc/a.py", "", "lint/base.toml", "old")
	w.commit("svc/ruff.toml", "extend = '../lint/base.toml'", "lint/base.toml", "new")
	config := saying("cat ../lint/base.toml")
	config.Use, config.Version = "ruff", []string{}
	w.expect(w.past("svc"), source.Trial{Version: old}, w.check(config), "new")
}

func TestATrialLeavesNothingBehind(t *testing.T) {
	w := newWorkTree(t)
	version := w.commit("a.txt", "one")
	w.write("conf/lintrc", "")
	config := saying("grep -rh --exclude-dir=.git . . | sort; ls -d new")
	// A checkout keeps the folders that were untracked after setup.
	config.Config, config.Setup = []string{"conf/lintrc"}, []string{"sh", "-c", "mkdir deps && echo dep > deps/d"}
	c, past := w.check(config), w.past(".")
	for range 3 {
		replaced := map[string]string{"a.txt": "two", "new/sub/b.txt": "b", "conf/c.txt": "c", "deps/e": "e"}
		w.expect(past, source.Trial{Version: version, Replaced: replaced}, c, "b c dep e two new")
		w.expect(past, source.Trial{Version: version, Replaced: map[string]string{"a.txt": "six"}}, c, "dep six")
		w.expect(past, source.Trial{Version: version}, c, "dep one")
	}
}

func TestAPartialCloneFetchesACheckoutInOneGo(t *testing.T) {
	for filter, want := range map[string]int{"blob:none": 1, "tree:0": 2} { // The trees must come first, to name the files.
		t.Run(filter, func(t *testing.T) {
			origin := newWorkTree(t)
			origin.git("config", "uploadpack.allowFilter", "true")
			first := origin.commit("svc/a/x", "0")
			second := origin.commit("svc/a/x", "1", "svc/b/c/x", "2", "d/x", "3")
			origin.commit("svc/a/x", "4", "svc/b/c/x", "5", "d/x", "6")
			clone := workTree{t, t.TempDir()}
			clone.git("clone", "-q", "--origin=upstream", "--filter="+filter, "file://"+filepath.ToSlash(origin.dir), ".")
			packs := func() int {
				all, _ := filepath.Glob(clone.path(".git/objects/pack/*.pack"))
				return len(all)
			}
			state := func() string {
				return clone.git("for-each-ref") + clone.git("config", "--list", "--local") + clone.git("status", "-s")
			}
			packsBefore, stateBefore := packs(), state()

			c, past := clone.check(saying("cat a/x b/c/x ../d/x")), clone.past("svc")
			clone.expect(past, source.Trial{Version: second}, c, "123")
			if got := packs() - packsBefore; got != want {
				t.Errorf("fetched %d times, want %d", got, want)
			}
			if state() != stateBefore {
				t.Errorf("the clone was:\n%s\nand is:\n%s", stateBefore, state())
			}

			clone.git("remote", "set-url", "upstream", "file://"+filepath.ToSlash(origin.path("gone")))
			got := past.RunAt(t.Context(), first, c, everyFile, time.Time{})
			if got.Ran() || !strings.Contains(got.Reason, "cannot fetch them from upstream") || strings.Contains(got.Reason, "\n") {
				t.Errorf("without its remote it is %s: %s", got.Status, got.Reason)
			}
			clone.expect(past, source.Trial{Version: second}, c, "123")
		})
	}
}

func TestASparseCheckoutAndALinkedWorkTreeHaveAWholePast(t *testing.T) {
	origin := newWorkTree(t)
	origin.git("config", "uploadpack.allowFilter", "true")
	old := origin.commit("in/x", "1", "out/x", "2")
	origin.commit("in/x", "3", "out/x", "4")
	sparse, linked := workTree{t, t.TempDir()}, workTree{t, t.TempDir()}
	sparse.git("clone", "-q", "--sparse", "--filter=blob:none", "file://"+filepath.ToSlash(origin.dir), ".")
	sparse.git("sparse-checkout", "set", "in")
	sparse.git("worktree", "add", "-q", "--detach", linked.dir)
	for _, w := range []workTree{linked, sparse} {
		w.write("in/x", "5")
		c, past := w.check(saying("cat in/x out/x")), w.past(".")
		edited, err := past.WholeVersion(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		w.expect(past, source.Trial{Version: edited}, c, "54")
		w.expect(past, source.Trial{Version: old}, c, "12")
	}
}
