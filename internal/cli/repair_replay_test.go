package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/show"
)

// newForkWithAPast has an empty log on main and on work, and a month of commits. In it "fixed" was fixed, and "back" was fixed and came back.
func newForkWithAPast(t *testing.T) fork {
	t.Helper()
	f := fork{newProject(t, map[string]string{".review/catalog.yaml": catalogOf("todos", "a"), ".review/rota.yaml": "format: 2\n"})}
	f.env = append(f.env, "GIT_EDITOR=true")
	for i, files := range []map[string]string{
		{"a/kept.py": "# TODO: kept\n", "a/fixed.py": "# TODO: fixed\n", "a/back.py": "# TODO: back\n"},
		{"a/fixed.py": "fixed = True\n", "a/back.py": "back = False\n"},
		{"a/back.py": "# TODO: back\n"},
	} {
		for name, content := range files {
			f.write(name, content)
		}
		date := f.now.AddDate(0, 0, 10*i-30).Format(time.RFC3339)
		dated := *f.project
		dated.env = append(slices.Clip(f.env), "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
		dated.git("add", "-A")
		dated.git(append([]string{"commit", "-q", "-m", "A change", "--date", date}, []string{"--amend"}[min(i, 1):]...)...)
	}
	f.git("branch", "work")
	return f
}

func (f fork) replays(every string) {
	f.Helper()
	f.does("replay", "--since", f.now.AddDate(0, 0, -28).Format(time.DateOnly), "--every", every)
}

func TestRepairNeverPutsAReplayedRunAfterAReview(t *testing.T) {
	t.Parallel()
	for name, onMain := range map[string]func(fork){
		"main has replayed the same dates": func(f fork) { f.replays("7") },
		"main has replayed other dates":    func(f fork) { f.replays("11") },
		"main has not replayed":            func(f fork) { f.does("run", "repo:a") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newForkWithAPast(t)
			onMain(f)
			main := f.git("rev-parse", "HEAD")
			f.on("work").replays("7")
			f.on("main").conflicts("merge", "work")
			view, _ := f.repairs()
			isReplayed := func(step show.RepairStep) bool { return strings.Contains(step.Why, "it is replayed") }
			if !slices.ContainsFunc(view.Steps, isReplayed) {
				t.Errorf("no replayed run is aside: %+v", view.Steps)
			}
			f.expectKept(main)
			if changed := f.git("diff", "--name-only", main, "--", ".review/ledger"); changed != "" {
				t.Errorf("the ledger has gained lines of a replay that is aside: %s", changed)
			}
			f.finish()
			f.expectHealthy()
		})
	}
}

func TestRepairRebuildsTheLogOfAReplay(t *testing.T) {
	t.Parallel()
	f := newForkWithAPast(t)
	f.rota("replay", "--since", f.now.AddDate(0, 0, -28).Format(time.DateOnly))
	before := decoded[show.Run](f.project, "show", "RR-2")
	if err := os.Remove(filepath.Join(f.dir, ".review", "log.json")); err != nil {
		t.Fatal(err)
	}
	f.expectSteps()
	if after := decoded[show.Run](f.project, "show", "RR-2"); after.ReplayedAt.IsZero() || after.Entry != before.Entry {
		t.Errorf("RR-2 was %+v, and is %+v", before, after)
	}
}
