package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules/audit"
)

// An oldProject has commits on chosen days of February 2027, and a workspace that git does not track. Today is the first of March.
type oldProject struct{ *project }

const fromFebruary = "--since=2027-02-01" // and so also the 8th, 15th and 22nd, and the first of March

// newOldProject has no commit yet. Its check "script" runs a shell script on the text files.
func newOldProject(t *testing.T, catalog, keys, script string) oldProject {
	t.Helper()
	p := oldProject{scripted(t, keys, script, map[string]string{})}
	p.write(".review/catalog.yaml", catalog)
	p.write(".git/info/exclude", ".review*\n")
	p.git("update-ref", "-d", "HEAD")
	p.git("rm", "-rqf", "--cached", ".review")
	return p
}

// commitOn writes pairs of a path and its text, or "" to delete it, and commits them at noon of a day.
func (p oldProject) commitOn(day int, pathsAndTexts ...string) string {
	p.Helper()
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		if pair[1] == "" {
			p.remove(pair[0])
		} else {
			p.write(pair[0], pair[1])
		}
	}
	env, at := p.env, time.Date(2027, 2, day, 12, 0, 0, 0, time.UTC).Format(time.RFC3339)
	p.env = append(slices.Clip(env), "GIT_COMMITTER_DATE="+at, "GIT_AUTHOR_DATE="+at)
	defer func() { p.env = env }()
	return p.commit()
}

// logged describes each run: its day, its scope, and the checks that did not run.
func (p oldProject) logged() (runs []string) {
	p.Helper()
	for _, run := range p.auditedHistory().Reviews() {
		text := run.ReviewedAt.UTC().Format("Jan 2 ") + strings.TrimPrefix(run.ScopeID, "repo:")
		if !run.Replayed() {
			text = "now " + strings.TrimPrefix(run.ScopeID, "repo:")
		}
		for _, missed := range run.Run.ChecksNotRun {
			text += " without " + missed.Check
		}
		runs = append(runs, text)
	}
	return runs
}

// lives describes each finding: its title, the day on which it was first seen, and how it ended.
func lives(h *audit.History) (all []string) {
	for _, f := range h.Findings() {
		current := status.Of(h, f)
		text := fmt.Sprintf("%s in %s since %s: %s", f.Last().Details.Title, f.Last().Details.Path, f.First().Review.ReviewedAt.UTC().Format("Jan 2"), current.Class)
		if fix, _ := current.Fix(); current.Fixed() {
			text += fmt.Sprintf(" by %s in %s", fix.By, revision.Version(fix.Ref).Commit())
		} else if doubt := f.Last().Unsettled; doubt != nil {
			text += ", " + string(doubt.Doubt)
		}
		all = append(all, text)
	}
	return slices.Sorted(slices.Values(all))
}

func (p oldProject) expectEqual(want, got []string) {
	p.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("-want +got:\n%s", diff)
	}
}

func TestReplayProvesOldFixesAndLeavesTheCheckoutAlone(t *testing.T) {
	t.Parallel()
	p := newOldProject(t, catalogOf("script", "src", "late"), "format: lines", `grep -Hn BAD "$@" | grep -v allowed | sed 's/$/ [bad]/'`)
	p.commitOn(0, "src/a.txt", "BAD one\n\nBAD two\n\nBAD three\n")
	fix := p.commitOn(3, "src/a.txt", "good\n\nBAD two\n\nBAD three\n")
	p.commitOn(4, "src/b.txt", "more\n")
	p.commitOn(10, "src/a.txt", "good\n\nBAD two # allowed\n\nBAD three\n")
	p.commitOn(17, "late/c.txt", "BAD four\n")
	p.write("src/b.txt", "not committed\n")
	p.write("src/staged.txt", "staged\n")
	p.git("add", "src/staged.txt")

	index, before := testenv.Read(p, p.dir, ".git/index"), p.sourceStatus()
	code, stdout, stderr := p.try("replay", fromFebruary)
	if code != exitDone || !strings.Contains(stdout, "Replayed 5 dates from 2027-02-01 to 2027-03-01 in 7 runs, followed by 2 runs at HEAD.") ||
		!strings.Contains(stderr, "Replaying 2027-02-22 (4 of 5), about ") {
		t.Fatalf("exit %d\n%s%s", code, stdout, stderr)
	}
	if !bytes.Equal(index, testenv.Read(p, p.dir, ".git/index")) || before != p.sourceStatus() {
		t.Error("it touched the index or the checkout")
	}
	p.expectValid()
	p.expectEqual([]string{"Feb 1 src", "Feb 8 src", "Feb 15 src", "Feb 22 src", "Feb 22 late", "Mar 1 src", "Mar 1 late", "now src", "now late"}, p.logged())
	h := p.auditedHistory()
	p.expectEqual([]string{
		"BAD four in late/c.txt since Feb 22: still_open",
		"BAD one in src/a.txt since Feb 1: fixed by " + theAuthor + " in " + fix,
		"BAD three in src/a.txt since Feb 1: still_open",
		"BAD two in src/a.txt since Feb 1: gone_unexplained, suppressed",
	}, lives(h))
	if made := h.Reviews()[0].ReplayedAt; !made.Equal(p.now) {
		t.Errorf("the first run says that it was made at %v", made)
	}

	records := p.records()
	if again := decoded[show.Replay](p.project, "replay"); again.ReplayedRuns != 7 || again.Fixed != 1 || !cmp.Equal(records, p.records()) {
		t.Errorf("a second replay wrote something, or gave %+v", again)
	}
	p.refused(exitViolation, "log_not_empty: the log has a replay of other dates", "replay", "--since=2027-02-02")
	p.rota("run", "repo:src")
	p.refused(exitViolation, "log_not_empty: the log has 10 runs", "replay")
}

func TestReplayFollowsCodeThatWasSomewhereElse(t *testing.T) {
	t.Parallel()
	rest := strings.Replace(catalogOf("script", "src", "."), "scopes:", "nested: true\nscopes:", 1)
	for name, catalog := range map[string]string{"in no scope": catalogOf("script", "src"), "in the rest": rest} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const filler = "a line\nand another line\nand a third line\n"
			p := newOldProject(t, catalog, "format: lines", grepBad)
			p.commitOn(0, "lib/a.txt", filler+"BAD stays\n\nBAD goes later\n", "lib/old.txt", "BAD goes first\n")
			first := p.commitOn(3, "lib/old.txt", "")
			p.git("mv", "lib", "code")
			p.commitOn(10)
			p.git("mv", "code", "src")
			p.commitOn(17)
			later := p.commitOn(24, "src/a.txt", filler+"BAD stays\n\ngood\n")
			p.rota("replay", fromFebruary)
			p.expectEqual([]string{
				"BAD goes first in lib/old.txt since Feb 1: fixed by " + theAuthor + " in " + first,
				"BAD goes later in src/a.txt since Feb 1: fixed by " + theAuthor + " in " + later,
				"BAD stays in src/a.txt since Feb 1: still_open",
			}, lives(p.auditedHistory()))
		})
	}
}

func TestReplayTriesAFailedSetupAgainOnlyWhenTheManifestsChange(t *testing.T) {
	t.Parallel()
	calls := filepath.Join(t.TempDir(), "calls")
	setup := "cat package.json >> " + calls + `; grep -q works package.json || { echo "error: no such package" >&2; exit 1; }`
	p := newOldProject(t, catalogOf("script, todos", "src"), "format: lines, setup: [sh, -c, '"+setup+"']", grepBad)
	p.commitOn(0, "package.json", "broken\n", "src/a.txt", "BAD\n")
	p.commitOn(3, "src/b.txt", "text\n")
	p.commitOn(10, "package.json", "also broken\n")
	p.commitOn(17, "package.json", "works\n")
	if _, _, stderr := p.try("replay", fromFebruary); strings.Count(stderr, "script gave no complete report on old code") != 1 {
		t.Errorf("it should warn once, and printed:\n%s", stderr)
	}
	result := decoded[show.Replay](p.project, "replay")
	p.expectEqual([]string{"Feb 1 src without script", "Feb 8 src without script", "Feb 15 src without script", "Feb 22 src", "Mar 1 src", "now src"}, p.logged())
	if got := string(testenv.Read(t, calls)); got != "broken\nalso broken\nworks\n" {
		t.Errorf("the setup ran on %q", got)
	}
	if len(result.Incomplete) != 1 || !strings.Contains(result.Incomplete[0].Reason, "no such package") {
		t.Errorf("it does not give the cause: %+v", result.Incomplete)
	}
}

func TestReplayRunsTestsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string][]string{
		"--tests=false": {"Feb 22 src without script", "Mar 1 src without script", "now src"},
		"--tests":       {"Feb 22 src", "Mar 1 src", "now src"},
	} {
		calls := filepath.Join(t.TempDir(), "calls")
		script := "echo >> " + calls + `; echo '<testsuite><testcase classname="a" name="b"/></testsuite>'`
		p := newOldProject(t, catalogOf("script, todos", "src"), "format: junit", script)
		p.commitOn(17, "src/a.txt", "text\n")
		p.rota("replay", fromFebruary, flag)
		p.expectEqual(want, p.logged())
		if n := len(testenv.Read(t, calls)); (n == 1) != (flag == "--tests=false") {
			t.Errorf("with %s the tests ran %d times", flag, n)
		}
	}
}

func TestTestsThatFirstRunAtHeadDoNotMakeTheCodeWorse(t *testing.T) {
	t.Parallel()
	const failing = `echo '<testsuite><testcase classname="a" name="b"><failure message="no"/></testcase></testsuite>'; exit `
	for _, code := range []string{"1", "3"} { // With 3 the report is partial.
		p := newOldProject(t, catalogOf("script, todos", "src"), "format: junit", failing+code)
		p.commitOn(17, "src/a.txt", "text\n")
		p.write("src/a.txt", "other text\n")
		p.rota("replay", fromFebruary)
		if last := p.auditedHistory().Scope("repo:src").Last(); last.Counts.New != 1 || last.NewlyReported != 1 {
			t.Errorf("with exit %s: %d new, of which %d newly reported", code, last.Counts.New, last.NewlyReported)
		}
	}
}

func TestReplayKeepsTheLogInOrderWhenCommitDatesAreNot(t *testing.T) {
	t.Parallel()
	p := newOldProject(t, catalogOf("script", "src"), "format: lines", grepBad)
	var commits []string
	for i, day := range []int{0, 3, 9000, 10, 17, -9000, 24} {
		commits = append(commits, p.commitOn(day, "src/a.txt", fmt.Sprintln("BAD\nversion", i)))
	}
	p.rota("replay", fromFebruary)
	var got []string
	for _, run := range p.auditedHistory().Reviews() {
		got = append(got, revision.Version(run.TargetVersion).Commit())
	}
	p.expectEqual([]string{commits[0], commits[1], commits[3], commits[5], commits[6], commits[6]}, got)
}

func TestReplaySaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	p := newOldProject(t, catalogOf("script", "src"), "format: lines, version: [no-such-tool]", grepBad)
	p.refused(exitCannotRun, "there is no git history to replay", "replay")
	p.commitOn(0, "src/a.txt", "# TODO: one\n")
	p.commitOn(10, "src/a.txt", "# TODO: two\n")
	p.refused(exitCannotRun, "--every is 0", "replay", "--every=0")
	p.refused(exitCannotRun, "not in the past", "replay", "--since=2027-03-02")
	p.refused(exitCannotRun, "write --since before it", "replay", "2027-01-01")
	p.refused(exitCannotRun, "script does not start", "replay", "--since=2027-02-27")

	shallow := *p.project
	shallow.dir = t.TempDir()
	p.git("clone", "-q", "--depth=1", "file://"+filepath.ToSlash(p.dir), shallow.dir)
	if err := os.CopyFS(filepath.Join(shallow.dir, ".review"), os.DirFS(filepath.Join(p.dir, ".review"))); err != nil {
		t.Fatal(err)
	}
	shallow.refused(exitCannotRun, "git fetch --unshallow", "replay")
}

func TestTheAdviceForALogWithRunsWorks(t *testing.T) {
	t.Parallel()
	p := newOldProject(t, catalogOf("todos", "src"), "format: lines", grepBad)
	p.commitOn(20, "src/a.py", "# TODO: one\n")
	p.remove(".git/info/exclude")
	p.rota("run", "--all")
	p.commitOn(27)
	p.refused(exitViolation, "run rota init -C .review-replay and then rota replay -C .review-replay", "replay")
	p.rota("init", "-C", ".review-replay")
	if got := decoded[show.Replay](p.project, "replay", "-C", ".review-replay", fromFebruary); got.Dates != 2 || got.Open.Total() != 1 {
		t.Errorf("the new workspace has %+v", got)
	}
}

// People do not wait for a replay before they use the other commands.
func TestReplayGoesOnAfterOtherRecords(t *testing.T) {
	t.Parallel()
	p := newOldProject(t, catalogOf("todos", "src"), "format: lines", grepBad)
	p.write(".review/schedule.yaml", weeklySchedule)
	p.commitOn(0, "src/a.py", "# TODO: one\n\n# TODO: two\n\n# TODO: three\n")
	p.commitOn(10, "src/a.py", "x = 1\n\n# TODO: two\n\n# TODO: three\n")
	p.commitOn(17, "src/a.py", "x = 1\n\ny = 2\n\n# TODO: three\n")
	p.approve()
	p.rota("self-review", "--base=HEAD~", "--to=checker@example.org")
	p.killReplayWhen(func(h *audit.History) bool { return len(h.Reviews()) > 0 }, fromFebruary)

	p.now = p.now.AddDate(0, 0, 3)
	for _, f := range p.history(false).Findings() {
		if title := f.Last().Details.Title; strings.Contains(title, "one") {
			p.rota("fix", f.ID, "--ref=HEAD", "--by=fixer@example.org")
		} else {
			p.rota("close", f.ID, "--reason=wont_fix", "--note=It can wait.", "--role=person")
		}
	}
	p.rota("incident", "open", "repo:src", "--level=S3", "--note=It was slow.")
	p.rota("replay")
	p.expectValid()
	p.expectEqual([]string{"Feb 1 src", "Feb 8 src", "Feb 15 src", "Feb 22 src", "Mar 1 src", "now src"}, p.logged())
}

// killReplayWhen kills replays a few steps after they start to write, until the log is far enough.
func (p *project) killReplayWhen(enough func(*audit.History) bool, flags ...string) {
	p.Helper()
	for step := 20; !enough(p.history(false)); step = 20 + (step+37)%90 {
		cmd := p.command("rota", append([]string{"replay"}, flags...)...)
		cmd.Env = append(cmd.Env, fmt.Sprint(faultVariable, "=kill ", step), "TMPDIR="+p.TempDir())
		if _, _, stderr := p.capture(cmd); !strings.Contains(stderr, faultVariable) {
			p.Fatalf("it was not killed at step %d: %s", step, stderr)
		}
	}
}

func TestReplayRefusesALogThatARecordHasCounted(t *testing.T) {
	t.Parallel()
	p := newOldProject(t, catalogOf("todos", "src"), "format: lines", grepBad)
	p.write(".review/schedule.yaml", weeklySchedule)
	p.commitOn(0, "src/a.py", "# TODO: one\n")
	p.rota("coverage", "--save")
	p.refused(exitViolation, "log_not_empty: CR-1 says what the log had", "replay")
}
