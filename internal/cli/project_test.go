package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// A project is a real git repository with a workspace, on which rota runs as a
// real process. Its clock is stopped until a test moves it.
type project struct {
	testing.TB
	dir, temp string
	now       time.Time
	env       []string
}

const theAuthor = "author@example.org"

// catalogOf returns a catalog in which each folder is a scope with these checks.
func catalogOf(checks string, folders ...string) string {
	catalog := "catalog_id: SC-1\ntarget: A test\nversion: 1\nscopes:\n"
	for _, folder := range folders {
		catalog += fmt.Sprintf("  - {scope_id: 'repo:%s', kind: repo_path, selector: %[1]s, checks: [%s], max_interval_days: 7, churn: {measure: lines, cap: 50}}\n", folder, checks)
	}
	return catalog
}

const weeklySchedule = `schedule_id: RS-1
catalog_ref: {store: rota, key: catalog, version: 1, value_sha256: 0000000000000000000000000000000000000000000000000000000000000000}
activation: not_activated
activation_path: A test.
cadence: {every: P1W, at_utc: "06:00"}
scopes_per_window: 2
per_window: {max_runtime_seconds: 600, max_model_calls: 0, max_outstanding: 1}
enqueues: [continuous-self-review.pick-scope]
start: null
stop: null
approval_needed: true
missed_windows: Skipped.
enqueue_identity: The window.
`

// newProject commits the files.
func newProject(tb testing.TB, files map[string]string) *project {
	tb.Helper()
	testenv.Program(tb, "git")
	p := &project{TB: tb, dir: testenv.Dir(tb, files), temp: tb.TempDir(), now: time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)}
	config := filepath.Join(tb.TempDir(), "gitconfig")
	testenv.Write(tb, config, "[user]\nname = An Author\nemail = "+theAuthor+"\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	p.env = append(os.Environ(), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+config, "TMPDIR="+p.temp, "ROTA_BY=", "ROTA_ROLE=")
	p.git("init", "-q", "--template=") // Copying the sample hooks only takes time.
	p.commit()
	return p
}

func (p *project) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), program, args...) //nolint:gosec // The test names both.
	cmd.Dir, cmd.Env = p.dir, append(slices.Clone(p.env), fmt.Sprint("SOURCE_DATE_EPOCH=", p.now.Unix()))
	return cmd
}

func (p *project) git(args ...string) string {
	p.Helper()
	out, err := p.command("git", args...).CombinedOutput()
	if err != nil {
		p.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit commits everything, and returns the commit's id.
func (p *project) commit() string {
	p.Helper()
	p.git("add", "-A")
	p.git("commit", "-q", "--allow-empty", "-m", "A change")
	return p.git("rev-parse", "HEAD")
}

func (p *project) write(path, content string) { testenv.Write(p, filepath.Join(p.dir, path), content) }

// edit replaces the first of each old text with the new one that follows it.
func (p *project) edit(path string, oldNew ...string) {
	p.Helper()
	text := string(testenv.Read(p, p.dir, path))
	for pair := range slices.Chunk(oldNew, 2) {
		if !strings.Contains(text, pair[0]) {
			p.Fatalf("%s does not contain %q", path, pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	p.write(path, text)
}

// try runs rota, and returns its exit code and what it printed.
func (p *project) try(args ...string) (code int, stdout, stderr string) {
	p.Helper()
	state, stdout, stderr := p.capture(p.command("rota", args...))
	return state.ExitCode(), stdout, stderr
}

// capture runs a command that must not panic, and returns how it ended and what it printed.
func (p *project) capture(cmd *exec.Cmd) (state *os.ProcessState, stdout, stderr string) {
	p.Helper()
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	err := cmd.Run()
	if cmd.ProcessState == nil || strings.Contains(errs.String(), "goroutine ") {
		p.Errorf("%v: %v\n%s", cmd.Args, err, &errs)
	}
	return cmd.ProcessState, out.String(), errs.String()
}

// rota runs a command that must succeed, and returns its stdout.
func (p *project) rota(args ...string) string {
	p.Helper()
	code, stdout, stderr := p.try(args...)
	if code != exitDone {
		p.Fatalf("rota %v: exit %d\n%s%s", args, code, stdout, stderr)
	}
	return stdout
}

// refused runs a command that must exit with a code, print some words on stderr and write nothing.
func (p *project) refused(want int, words string, args ...string) {
	p.Helper()
	before := p.records()
	if code, _, stderr := p.try(args...); code != want || !strings.Contains(stderr, words) {
		p.Errorf("rota %v: exit %d and %q, want %d and %q", args, code, stderr, want, words)
	}
	if !maps.Equal(before, p.records()) {
		p.Errorf("rota %v wrote something", args)
	}
}

func (p *project) records() map[string]string {
	return testenv.Files(p, filepath.Join(p.dir, ".review"))
}

// decoded runs a command that must succeed with --format json.
func decoded[T any](p *project, args ...string) (view T) {
	p.Helper()
	if err := json.Unmarshal([]byte(p.rota(append(args, "--format=json")...)), &view); err != nil {
		p.Fatal(err)
	}
	return view
}

// review runs repo:src, and checks that the strict audit passes afterwards.
func (p *project) review(flags ...string) show.Run {
	p.Helper()
	index, status := testenv.Read(p, p.dir, ".git/index"), p.sourceStatus()
	run := decoded[show.Runs](p, append([]string{"run", "repo:src"}, flags...)...).Runs[0]
	if !bytes.Equal(index, testenv.Read(p, p.dir, ".git/index")) || status != p.sourceStatus() {
		p.Error("the run touched the index or the checkout")
	}
	p.expectValid()
	return run
}

func (p *project) sourceStatus() string {
	return p.git("--no-optional-locks", "status", "--porcelain", "--ignored", "--", ".", ":!.review")
}

// expectValid fails unless the strict audit passes, and no temporary file is left.
func (p *project) expectValid() {
	p.Helper()
	p.rota("check", "--strict")
	if left, _ := filepath.Glob(filepath.Join(p.temp, "rota-*")); len(left) > 0 {
		p.Errorf("temporary files are left: %v", left)
	}
}

// outcomes maps the id of each finding in a run to its class, or to the reason why
// settling left it open. The key "new" has a "+" for each new finding that is not listed.
type outcomes map[string]string

func (p *project) expect(run show.Run, want outcomes) {
	p.Helper()
	got := outcomes{}
	for _, f := range run.Findings {
		got[f.ID] = string(f.Class)
		if f.Unsettled != nil && f.Class.Open() {
			got[f.ID] = string(f.Unsettled.Doubt)
		}
		if f.Class == rules.New && want[f.ID] == "" {
			delete(got, f.ID)
			got["new"] += "+"
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("%s (-want +got):\n%s\n%s", run.RunID, diff, p.rota("show", run.RunID))
	}
}

func (p *project) remove(path string) {
	p.Helper()
	if err := os.Remove(filepath.Join(p.dir, path)); err != nil {
		p.Fatal(err)
	}
}
