package cli

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

// atOnce runs commands that must succeed side by side, and returns what they printed.
func (p *project) atOnce(commands ...[]string) string {
	var all sync.WaitGroup
	printed := make([]string, len(commands))
	for i, args := range commands {
		all.Go(func() {
			code, stdout, stderr := p.try(args...)
			printed[i] = stdout
			if code != exitDone {
				p.Errorf("%v: exit %d: %s", args, code, stderr)
			}
		})
	}
	all.Wait()
	return strings.Join(printed, "")
}

func TestSixteenWritersLoseNoEntryAndShareNoID(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.rota("run", "repo:a")
	var runs, others [][]string
	for i := range 16 {
		runs = append(runs, []string{"run", "repo:" + "abcd"[i%4:][:1]})
		others = append(others, [][]string{
			{"fix", "--scope=repo:a", fmt.Sprint("--ref=try ", i)}, {"approve", "--role=person", "--expires=2027-06-30"}, {"run", "repo:a", "repo:b"},
		}[i%3])
	}
	ids := map[string]bool{}
	for line := range strings.Lines(p.atOnce(runs...) + p.atOnce(others...)) {
		if id := recordID.FindString(line); id != "" && !strings.HasPrefix(line, " ") {
			ids[id] = true
		}
	}
	records := p.records()
	if want := 16 + 6*2 + 5 + 5*2; len(ids) != want || strings.Count(records["log.json"], `"run_id"`) != 1+16+5*2 {
		t.Errorf("%d ids were given out, want %d, or the log is short:\n%s", len(ids), want, records["log.json"])
	}
	p.expectValid()
}

func TestConcurrentRunsOfWhatIsDueMakeOnePick(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.approve()
	for week := 1; week <= 3; week++ {
		due := []string{"run", "--due"}
		p.atOnce(due, due, due, due)
		picks, _ := filepath.Glob(filepath.Join(p.dir, ".review/picks/*"))
		if runs := strings.Count(p.records()["log.json"], `"run_id"`); len(picks) != week || runs != 2*week {
			t.Errorf("week %d has %d picks and %d runs", week, len(picks), runs)
		}
		p.now = p.now.AddDate(0, 0, 7)
	}
	if problems := p.rota("check", "--strict"); problems != "" {
		t.Error(problems)
	}
}

// A run file without its entry, or the reverse, would fail a strict build.
func TestSlowABuildSeesAWriteWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	for range 6 {
		write := []string{"run", "--all"}
		p.atOnce(write, write, []string{"build", "--strict", "--out", t.TempDir()}, []string{"check", "--strict"}, []string{"check", "--strict"})
	}
}

func TestBranchesThatEachRecordedFixesMerge(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.rota("run", "--all")
	p.commit()
	branch := func(name, folder string) {
		p.git("switch", "-qc", name, "main")
		p.write(folder+"/notes.py", "")
		p.rota("fix", "--scope=repo:"+folder, "--ref", name)
		p.rota("verify", "--scope=repo:"+folder, "--by=checker@example.org")
		p.rota("self-review", "--to=checker@example.org")
		p.commit()
	}
	branch("one", "a")
	branch("two", "b")
	p.git("switch", "-q", "main")
	p.git("merge", "-q", "--no-edit", "one", "two")
	for _, run := range decoded[show.Runs](p, "run", "repo:a", "repo:b").Runs {
		if run.Counts.Fixed != 2 {
			t.Errorf("%s has %+v", run.RunID, run.Counts)
		}
	}
	p.rota("check", "--strict", "--since=one")

	// Only one branch may write the log. With two there is a merge conflict, and rota says so.
	p.commit()
	p.git("switch", "-q", "one")
	p.rota("run", "repo:c")
	p.commit()
	if p.command("git", "merge", "main").Run() == nil || !strings.Contains(string(testenv.Read(t, p.dir, ".review/log.json")), "<<<<<<<") {
		t.Fatal("the logs did not conflict")
	}
	p.refused(exitViolation, "conflict", "run", "repo:c")
}
