package cli

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rota/rota/internal/show"
)

// large gives repo:a so many findings that its runs, from RR-3 on, are stored as their changes. It returns their titles.
func (f fork) large() (titles []string) {
	var text strings.Builder
	for i := range 85 {
		titles = append(titles, fmt.Sprint("number ", i))
		fmt.Fprintln(&text, "# TODO:", titles[i])
	}
	f.write("a/many.py", text.String())
	f.commit()
	f.does("run", "repo:a")
	f.git("branch", "-f", "work")
	return titles
}

func (f fork) expectCompact(runs ...string) {
	f.Helper()
	for _, run := range runs {
		f.contains(f.records()["runs/"+run+".json"], `"changes"`)
	}
}

func TestSlowRepairOfCompactRuns(t *testing.T) {
	for _, resolution := range []string{"not at all", "ours committed", "theirs", "mixed and committed", "no git"} {
		t.Run(resolution, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			many := f.large()
			f.on("work").finds("a", "w1")
			f.finds("a", "w2")
			f.does("run", "repo:a")
			f.on("main").finds("a", "m")
			main := f.git("rev-parse", "HEAD")
			f.conflicts("merge", "work")
			if resolution == "no git" {
				f.loseGit()
			} else {
				waysToResolve[resolution](f)
			}
			view := f.expectSteps("recorded_again RR-4 RR-5", "recorded_again RR-5 RR-6", "kept_aside RR-6")
			f.expectCompact("RR-4", "RR-5", "RR-6")
			f.expectOpen(append(many, "a", "b", "w1", "w2", "m not_checked")...)
			f.contains(f.records()[view.Steps[len(view.Steps)-2].File+"/evidence/RR-6.json"], "number 84")
			if resolution != "no git" {
				f.expectKept(main)
			}
		})
	}
	t.Run("one side taken, and no git", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		f.large()
		f.on("work").finds("a", "w1")
		f.finds("a", "w2")
		f.on("main").finds("a", "m")
		f.conflicts("merge", "work")
		f.takes("--ours")
		f.loseGit()
		f.expectSteps("kept_aside RR-5")
	})
	t.Run("a fast clock and a lost log", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		many := f.large()
		f.now = f.now.AddDate(1, 0, 0)
		f.finds("a", "m")
		f.fixes("a", "a")
		f.now = f.now.AddDate(-1, 0, 0)
		f.remove(".review/log.json")
		f.loseGit()
		f.repairs()
		f.expectCompact("RR-4", "RR-5")
		f.expectOpen(append(many, "b", "m")...)
	})
	t.Run("an edited predecessor", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		f.large()
		f.finds("a", "m")
		f.edit(".review/runs/RR-3.json", theAuthor, "other@example.org")
		f.refused(exitViolation, "restore", "repair")
		f.loseGit()
		f.refused(exitViolation, "restore", "repair")
		f.remove(".review/log.json")
		f.refused(exitViolation, "restore", "repair")
	})
}

// Each branch does a few things at random, twice over, and a merge may first be repaired and aborted.
// No finding, decision or supplied report may be lost. MERGES=100 plays more of them.
func TestSlowRepairAfterAnyMerge(t *testing.T) {
	merges, err := strconv.Atoi(os.Getenv("MERGES"))
	if err != nil {
		merges = 3
	}
	for seed := range merges {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			f, random := newFork(t), rand.New(rand.NewPCG(uint64(seed), 0)) //nolint:gosec // It is small.
			live, closed := map[string]bool{"a": true, "b": true}, map[string]bool{}
			if seed%3 == 0 {
				for _, title := range f.large() {
					live[title] = true
				}
			}
			f.does("approve", "--role=person", "--expires=2030-01-01", "--scope=repo:a", "--scope=repo:b")
			f.git("branch", "-f", "work")
			for range 2 {
				for range 6 {
					f.on([]string{"main", "work"}[random.IntN(2)]).actAtRandom(random, live, closed)
				}
				f.on("work").does("run", "repo:b")
				f.on("main").does("run", "repo:a")
				conflict := []string{"into main", "into work"}[random.IntN(2)]
				if random.IntN(3) > 0 {
					waysToConflict[conflict](f)
					f.rota("repair")
					next := slices.Sorted(maps.Keys(afterAnAbort))[random.IntN(len(afterAnAbort))]
					if conflict == "into main" && next == "committed" { // All that main has committed would have to stay.
						next = "repaired"
					}
					// An abort refuses some changes and keeps others, with which git would not merge again.
					if next == "nothing" || f.command("git", "merge", "--abort").Run() != nil {
						f.git("reset", "-q", "--hard")
					}
					f.Log("aborted, then", next)
					afterAnAbort[next](f)
				}
				main := f.git("rev-parse", "main")
				waysToConflict[conflict](f)
				resolution := slices.Sorted(maps.Keys(waysToResolve))[random.IntN(len(waysToResolve))]
				waysToResolve[resolution](f)
				f.Log(conflict, resolution)
				f.repairs()
				f.expectKept(main)
				merged := f.commit()
				f.on("main").git("merge", "-q", "--ff-only", merged)
				f.git("branch", "-f", "work")
				f.expectHealthy()
			}
			for range 2 { // A decision on a finding that was only aside applies once a run has listed it.
				f.does("run", "repo:a", "repo:b", "--settle")
			}
			f.expectValid()
			maps.DeleteFunc(live, func(title string, _ bool) bool { return closed[title] })
			for _, found := range f.openFindings() { // A supplied finding may be of any class that is open.
				if !live[titleOf(found)] || found.Path != "" && (!found.Class.Present() || found.Class == "reopened") {
					t.Errorf("%s is %s", found.Title, found.Class)
				}
				delete(live, titleOf(found))
			}
			if len(live) > 0 {
				t.Errorf("these are lost: %v", live)
			}
		})
	}
}

// actAtRandom keeps the titles of the findings that are in the code, and of those that a person closed.
func (f fork) actAtRandom(random *rand.Rand, live, closed map[string]bool) {
	folder := []string{"a", "b"}[random.IntN(2)]
	title := fmt.Sprintf("x%x_%x", random.Uint64(), random.Uint64()) // Two that are alike could be taken for moved code.
	open := slices.DeleteFunc(f.openFindings(), func(found show.Finding) bool { return found.Path != folder+"/"+titleOf(found)+".py" })
	switch n := random.IntN(10); {
	case n >= 8:
		live[title] = true
		f.supplies(title)
	case n == 0:
		f.now = f.now.AddDate(0, 0, 9)
		f.does("run", "--due")
	case n == 1:
		f.does("approve", "--role=person", "--expires=2030-01-01", "--scope=repo:a", "--scope=repo:b")
		f.does("coverage", "--save")
	case n == 2 && len(open) > 0:
		title := titleOf(open[random.IntN(len(open))])
		closed[title] = true
		f.closes(title)
	case n < 5 && len(open) > 0:
		title := titleOf(open[random.IntN(len(open))])
		delete(live, title)
		f.fixes(folder, title)
	default:
		live[title] = true
		f.finds(folder, title)
	}
}
