package cli

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/show"
)

// fourScopes has a TODO in each of the folders a to d, and its schedule reviews two a week.
func fourScopes(tb testing.TB) *project {
	tb.Helper()
	files := map[string]string{".review/catalog.yaml": catalogOf("todos", "a", "b", "c", "d"), ".review/schedule.yaml": weeklySchedule}
	for _, folder := range []string{"a", "b", "c", "d"} {
		files[folder+"/notes.py"] = "# TODO: one\n# TODO: two\n"
	}
	return newProject(tb, files)
}

func (p *project) approve(flags ...string) {
	p.Helper()
	p.rota(append([]string{"approve", "--role=person", "--expires=2027-06-30"}, flags...)...)
}

// due runs what is due, and expects an exit code and the folders that it logs.
func (p *project) due(code int, folders string, flags ...string) {
	p.Helper()
	got, stdout, stderr := p.try(append([]string{"run", "--due", "--format=json"}, flags...)...)
	var report show.Runs
	logged := ""
	err := json.Unmarshal([]byte(stdout), &report)
	for _, run := range report.Runs {
		logged += strings.TrimPrefix(run.ScopeID, "repo:")
	}
	if err != nil || got != code || logged != folders {
		p.Errorf("exit %d and %q, want %d and %q: %v\n%s", got, logged, code, folders, err, stderr)
	}
	if problems := p.rota("check", "--strict"); problems != "" {
		p.Error(problems)
	}
}

func TestTheScheduleWaitsForAPerson(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.refused(exitViolation, "approval_needed", "run", "--due")
	p.refused(exitViolation, "person_required", "approve", "--expires=2027-06-30")
	p.refused(exitCannotRun, "has passed", "approve", "--expires=2027-02-28", "--role=person")
	p.refused(exitCannotRun, `did you mean "repo:a"`, "approve", "--expires=2027-06-30", "--role=person", "--scope=a")
	p.approve()
	p.due(exitDone, "ab")

	p.rota("approve", "--decline", "--role=person") // in the same second as that pick
	p.refused(exitViolation, "approval_needed", "run", "--due")
	p.expectValid()
	p.approve()
	p.edit(".review/catalog.yaml", "max_interval_days: 7", "max_interval_days: 8")
	p.refused(exitViolation, "new_approval_needed: the catalog changed", "run", "--due")
	p.approve()
	p.now = p.now.Add(time.Minute)
	p.edit(".review/schedule.yaml", "A test.", "A test.   # a comment changes nothing")
	p.due(exitDone, "")

	p.now = time.Date(2027, 7, 1, 0, 0, 0, 0, time.UTC)
	p.refused(exitViolation, "approval_expired", "run", "--due")
	p.refused(exitViolation, "new_approval_needed", "run", "--due")
	p.rota("run", "repo:a") // A manual run needs no approval.
	p.expectValid()
}

func TestEachWindowHasOnePick(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.edit(".review/schedule.yaml", "start: null", "start: 2027-03-02")
	p.approve("--scope", "repo:a", "repo:c", "repo:d")
	p.due(exitDone, "")
	p.now = time.Date(2027, 3, 2, 0, 0, 0, 0, time.UTC)
	p.due(exitDone, "ac")
	p.now = time.Date(2027, 3, 8, 5, 59, 59, 0, time.UTC)
	p.due(exitDone, "")
	p.now = p.now.Add(time.Second)
	p.due(exitDone, "da")
	p.now = p.now.AddDate(0, 0, 30) // Missed windows are skipped.
	p.due(exitDone, "ca")
	p.due(exitDone, "")
	if picks, _ := filepath.Glob(filepath.Join(p.dir, ".review/picks/*")); len(picks) != 3 {
		t.Errorf("the picks are %v", picks)
	}
}

func TestABrokenScopeDoesNotBlockOthers(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.git("rm", "-rq", "a")
	p.approve("--scope=repo:a", "--scope=repo:b", "--scope=repo:d")
	p.due(exitCannotRun, "bd")
	p.git("reset", "-q", "--hard")
	p.due(exitDone, "") // Another scope took its place in the pick.

	p.now = p.now.AddDate(0, 0, 7)
	p.git("rm", "-rq", "a", "d")
	p.due(exitCannotRun, "b")
	p.git("reset", "-q", "--hard")
	p.due(exitDone, "a") // Only what is left.
}

func TestFanOut(t *testing.T) {
	t.Parallel()
	p, saved := fourScopes(t), t.TempDir()
	p.approve()
	p.rota("run", "--all")
	p.edit("a/notes.py", "# TODO: one\n", "")
	p.commit()
	p.now = p.now.AddDate(0, 0, 7)

	var jobs struct{ Include []struct{ Scope string } }
	if err := json.Unmarshal([]byte(p.rota("pick", "--format=github-matrix")), &jobs); err != nil || !slices.Equal(jobs.Include, []struct{ Scope string }{{"repo:a"}, {"repo:b"}}) {
		t.Fatal(jobs, err)
	}
	p.refused(exitCannotRun, "has nothing", "run", "--due", "--load", saved)
	p.refused(exitDone, "", "run", "repo:a", "--settle", "--save", filepath.Join(saved, "job 1"))
	p.write("a/notes.py", "# TODO: not what was saved\n")
	p.due(exitCannotRun, "a", "--load", saved) // The other job has not finished.
	if run := decoded[show.Run](p, "show", "RR-5"); run.Counts.Fixed != 1 || run.Counts.StillOpen != 1 || run.Counts.New != 0 {
		t.Errorf("the saved run has %+v", run.Counts)
	}

	p.rota("run", "repo:b", "--save", filepath.Join(saved, "job 2"))
	p.due(exitDone, "b", "--load", saved)
	p.commit()
	p.now = p.now.AddDate(0, 0, 7)
	p.refused(exitCannotRun, "another commit", "run", "--due", "--load", saved)
}

func TestTheClockMayLagALittle(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	first := decoded[show.Runs](p, "run", "repo:a").Runs[0]
	p.now = p.now.Add(-5 * time.Minute)
	if second := decoded[show.Runs](p, "run", "repo:b").Runs[0]; second.ReviewedAt != first.ReviewedAt {
		t.Errorf("the second run is at %v", second.ReviewedAt)
	}
	p.now = p.now.Add(-time.Second)
	p.refused(exitViolation, "clock_behind", "run", "repo:c")
	p.refused(exitViolation, "clock_behind", "fix", first.Findings[0].ID, "--ref=HEAD")
}
