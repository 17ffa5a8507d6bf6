package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// diverge runs repo:b twice on work, and then repo:a on main, whose commit it returns.
func (f fork) diverge() string {
	f.on("work").finds("b", "w1")
	f.finds("b", "w2")
	f.on("main").finds("a", "m")
	return f.git("rev-parse", "HEAD")
}

var (
	waysToConflict = map[string]func(fork){
		"into main":   func(f fork) { f.conflicts("merge", "work") },
		"into work":   func(f fork) { f.on("work").conflicts("merge", "main") },
		"diff3":       func(f fork) { f.conflicts("-c", "merge.conflictStyle=diff3", "merge", "work") },
		"squash":      func(f fork) { f.conflicts("merge", "--squash", "work") },
		"rebase":      func(f fork) { f.squashWork(); f.conflicts("rebase", "main") },
		"cherry-pick": func(f fork) { f.squashWork(); f.on("main").conflicts("cherry-pick", "work") },
		"stash": func(f fork) {
			f.on("work").git("reset", "-q", f.git("merge-base", "main", "work"))
			f.git("stash", "-u")
			f.on("main").conflicts("stash", "pop")
		},
		"pull": func(f fork) {
			remote := f.TempDir()
			f.git("clone", "-q", "--bare", ".", remote)
			f.git("remote", "add", "origin", remote)
			f.git("reset", "-q", "--hard", "work")
			f.git("branch", "-D", "work")
			f.conflicts("pull", "--no-rebase", "origin", "main")
		},
	}
	waysToResolve = map[string]func(fork){
		"not at all":        func(fork) {},
		"markers committed": func(f fork) { f.finish() },
		"ours":              func(f fork) { f.takes("--ours") },
		"theirs":            func(f fork) { f.takes("--theirs") },
		"ours committed":    func(f fork) { f.takes("--ours"); f.finish() },
		"theirs committed":  func(f fork) { f.takes("--theirs"); f.finish() },
		"only the log":      func(f fork) { f.git("checkout", "--ours", ".review/log.json") },
		"mixed and committed": func(f fork) {
			f.git("checkout", "--ours", ".review/log.json")
			f.git("add", ".review/log.json")
			if f.git("ls-files", "--unmerged") != "" {
				f.takes("--theirs")
			}
			f.finish()
		},
	}
)

// squashWork leaves work checked out, with one commit.
func (f fork) squashWork() {
	f.on("work").git("reset", "--soft", f.git("merge-base", "main", "work"))
	f.commit()
}

// finish commits the files as they are, and ends a rebase.
func (f fork) finish() {
	f.commit()
	if _, err := os.Stat(filepath.Join(f.dir, ".git", "rebase-merge")); err == nil {
		f.git("rebase", "--continue")
	}
}

func repairAfter(t *testing.T, conflict, resolution string) {
	t.Helper()
	t.Run(conflict+", "+resolution, func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		main := f.diverge()
		waysToConflict[conflict](f)
		waysToResolve[resolution](f)
		f.expectSteps("recorded_again RR-3 RR-4", "recorded_again RR-4 RR-5")
		f.expectKept(main)
		f.expectOpen("a", "b", "m", "w1", "w2")
		f.finish()
		f.expectHealthy()
	})
}

func TestRepairAfterBothBranchesRan(t *testing.T) {
	repairAfter(t, "into main", "theirs committed")
	repairAfter(t, "into work", "not at all")
	repairAfter(t, "pull", "mixed and committed")
}

// Each conflict meets one resolution, and each resolution one conflict. With MERGES set, all meet all.
func TestSlowRepairAfterEveryConflictAndResolution(t *testing.T) {
	for i, conflict := range slices.Sorted(maps.Keys(waysToConflict)) {
		for j, resolution := range slices.Sorted(maps.Keys(waysToResolve)) {
			if (i+j)%len(waysToResolve) == 4 || os.Getenv("MERGES") != "" {
				repairAfter(t, conflict, resolution)
			}
		}
	}
}

// These are the cases in which it matters what each branch did. Work is merged into main.
var disagreements = map[string]struct {
	work, main  func(fork)
	mainIsFirst bool
	steps, run  []string
	open, after []string // after the repair, and after the next runs
}{
	"nothing changed": {
		work: func(f fork) { f.does("run", "repo:a") }, main: func(f fork) { f.does("run", "repo:a") },
		steps: []string{"recorded_again RR-3 RR-4"}, open: []string{"a", "b"}, after: []string{"a", "b"},
	},
	"each found something": {
		work: func(f fork) { f.finds("a", "w") }, main: func(f fork) { f.finds("a", "m") },
		steps: []string{"recorded_again RR-3 RR-4"}, run: []string{"repo:a"},
		open: []string{"a", "b", "w", "m not_checked"}, after: []string{"a", "b", "w", "m"},
	},
	"main fixed what work still saw": {
		work: func(f fork) { f.finds("a", "w") }, main: func(f fork) { f.fixes("a", "a") }, mainIsFirst: true,
		steps: []string{"recorded_again RR-3 RR-4"}, run: []string{"repo:a"}, open: []string{"b", "w"}, after: []string{"b", "w"},
	},
	"work fixed what main still saw": {
		work: func(f fork) { f.fixes("a", "a") }, main: func(f fork) { f.does("run", "repo:a") },
		steps: []string{"recorded_again RR-3 RR-4"}, open: []string{"b"}, after: []string{"b"},
	},
	"work fixed it, and main went on": {
		work: func(f fork) { f.fixes("a", "a") }, main: func(f fork) { f.finds("a", "m") },
		steps: []string{"kept_aside RR-3"}, run: []string{"repo:a"}, open: []string{"a", "b", "m"}, after: []string{"b", "m"},
	},
	"work reviewed older code": {
		work: func(f fork) { f.does("run", "repo:a") }, main: func(f fork) { f.fixes("a", "a") }, mainIsFirst: true,
		steps: []string{"kept_aside RR-3"}, run: []string{"repo:a"}, open: []string{"b"}, after: []string{"b"},
	},
	"work closed what it found": {
		work: func(f fork) { f.finds("a", "w"); f.closes("w"); f.does("run", "repo:a") }, main: func(f fork) { f.closes("a"); f.finds("a", "m") },
		steps: []string{"recorded_again RR-3 RR-4", "kept_aside RR-4"}, run: []string{"repo:a"},
		open: []string{"b", "w", "m not_checked"}, after: []string{"b", "m"},
	},
	"each supplied a report": {
		work: func(f fork) { f.supplies("w") }, main: func(f fork) { f.supplies("m") },
		steps: []string{"recorded_again RR-3 RR-4"}, run: []string{"repo:c"},
		open: []string{"a", "b", "w", "m not_checked"}, after: []string{"a", "b", "w", "m not_checked"},
	},
	"work handed a finding over": {
		work: func(f fork) {
			f.git("mv", "a/a.py", "b/a.py")
			f.write("a/ok.py", "ok = 1\n")
			f.commit()
			f.does("run", "repo:b")
		},
		main:  func(f fork) { f.finds("a", "m") },
		steps: []string{"recorded_again RR-3 RR-4"}, open: []string{"a", "b", "m"}, after: []string{"a", "b", "m"},
	},
	"main handed a finding over": {
		work: func(f fork) { f.finds("a", "w") },
		main: func(f fork) {
			f.git("mv", "a/a.py", "b/a.py")
			f.write("a/ok.py", "ok = 1\n")
			f.commit()
			f.does("run", "repo:b")
		},
		steps: []string{"recorded_again RR-3 RR-4"}, run: []string{"repo:a"}, open: []string{"a", "b", "w"}, after: []string{"a", "b", "w"},
	},
	"work ran long ago, and the code has changed": {
		work: func(f fork) { f.finds("b", "w") },
		main: func(f fork) {
			f.now = f.now.AddDate(0, 1, 0)
			f.write("b/m.py", "# TODO: m\n")
			f.commit()
			f.does("run", "repo:a")
		},
		steps: []string{"kept_aside RR-3"}, run: []string{"repo:b"}, open: []string{"a", "b"}, after: []string{"a", "b", "m", "w"},
	},
	"work ran long ago, on today's code": {
		work: func(f fork) { f.finds("b", "w") }, main: func(f fork) { f.now = f.now.AddDate(0, 1, 0); f.does("run", "repo:a") },
		steps: []string{"recorded_again RR-3 RR-4"}, open: []string{"a", "b", "w"}, after: []string{"a", "b", "w"},
	},
	"work had another catalog": {
		work: func(f fork) { f.finds("b", "w") },
		main: func(f fork) {
			f.edit(".review/catalog.yaml", "b, checks: [todos", "b, checks: [todos, links")
			f.does("run", "repo:a")
		},
		steps: []string{"recorded_again RR-3 RR-4"}, open: []string{"a", "b", "w"}, after: []string{"a", "b", "w"},
	},
}

func TestSlowRepairClaimsNothingFalse(t *testing.T) {
	for name, c := range disagreements {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			if c.mainIsFirst {
				c.main(f)
			}
			c.work(f.on("work"))
			f.on("main")
			if !c.mainIsFirst {
				c.main(f)
			}
			main := f.git("rev-parse", "HEAD")
			f.conflicts("merge", "work")
			view := f.expectSteps(c.steps...)
			if !slices.Equal(view.Run, c.run) || view.Rewrites {
				t.Errorf("got %+v, want to run %q", view, c.run)
			}
			for _, step := range view.Steps {
				if step.File != "" { // What is aside is whole.
					f.rota("check", filepath.Join(".review", step.File, "runs", step.Record+".json"))
				}
			}
			f.expectKept(main)
			f.expectOpen(c.open...)
			f.commit()
			f.does("run", "repo:a", "repo:b", "--settle")
			f.expectOpen(c.after...)
			f.expectValid()
			f.git("rm", "-rq", "--ignore-unmatch", ".review/aside")
			f.expectHealthy()
		})
	}
}

func TestSlowRepairAfterFurtherRuns(t *testing.T) {
	for side, steps := range map[string][]string{
		"--ours":   {"recorded_again RR-3 RR-6", "recorded_again RR-4 RR-7"},
		"--theirs": {"recorded_again RR-3 RR-4", "recorded_again RR-4 RR-5", "recorded_again RR-5 RR-6"},
	} {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			main := f.diverge()
			f.conflicts("merge", "work")
			f.takes(side)
			f.commit()
			f.git("branch", "-D", "work")
			f.finds("a", "later")
			if view := f.expectSteps(steps...); view.Rewrites != (side == "--theirs") {
				t.Errorf("it is wrong about check --since: %+v", view)
			}
			f.expectKept(main)
			f.expectOpen("a", "b", "m", "w1", "w2", "later")
		})
	}
}

func TestSlowRepairKeepsWhatIsPushed(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.diverge()
	f.conflicts("merge", "work")
	f.takes("--theirs")
	pushed := f.commit()
	f.git("update-ref", "refs/remotes/origin/main", pushed)
	f.expectSteps("recorded_again RR-3 RR-5")
	f.expectKept(pushed)
}

func TestSlowRepairAtEachStopOfARebaseAndAtTheNextMerge(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.diverge()
	f.on("work").conflicts("rebase", "main")
	f.expectSteps("recorded_again RR-3 RR-4")
	f.git("add", ".review")
	f.conflicts("rebase", "--continue")
	f.expectSteps("recorded_again RR-4 RR-5")
	f.finish()

	f.on("main").finds("a", "m2")
	main := f.git("rev-parse", "HEAD")
	f.conflicts("merge", "work")
	f.expectSteps("recorded_again RR-4 RR-5", "recorded_again RR-5 RR-6")
	f.expectKept(main)
	f.expectOpen("a", "b", "m", "m2", "w1", "w2")
}

func TestSlowRepairFindsTheDefaultBranch(t *testing.T) {
	for name, prepare := range map[string]func(fork) (flags []string){
		"by where the repository began": func(f fork) []string {
			f.git("branch", "-m", "main", "production")
			f.on("work").conflicts("merge", "production")
			return nil
		},
		"by the remote's HEAD": func(f fork) []string {
			f.git("update-ref", "refs/remotes/origin/live", "main")
			f.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/live")
			f.git("reset", "-q", "--hard", "work")
			f.conflicts("merge", "origin/live")
			return nil
		},
		"by a flag": func(f fork) []string {
			f.git("branch", "live")
			f.git("reset", "-q", "--hard", "work")
			f.conflicts("merge", "live")
			f.refused(exitCannotRun, "no such branch", "repair", "--base=dead")
			return []string{"--base=live"}
		},
		"after a fast-forward": func(f fork) []string {
			f.on("work").conflicts("merge", "main")
			f.takes("--ours")
			f.git("commit", "--no-edit")
			f.on("main").git("merge", "--ff-only", "work")
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			main := f.diverge()
			f.repairs(prepare(f)...)
			f.expectKept(main)
		})
	}
}

func TestSlowRepairOfAWorkspaceElsewhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"sub/audit/catalog.yaml": catalogOf("todos", "a", "b"), "sub/a/a.py": "# TODO: a\n", "sub/b/b.py": "# TODO: b\n"})
	f := fork{p}
	f.git("checkout", "-qb", "work")
	f.does("-C", "sub/audit", "run", "repo:b")
	f.on("main").does("-C", "sub/audit", "run", "repo:a")
	f.on("work").conflicts("merge", "main")
	f.takes("--ours")
	f.commit()
	f.contains(f.rota("-C", "sub/audit", "repair"), "RR-1 of repo:b by "+theAuthor+": recorded again as RR-2")
	f.rota("-C", "sub/audit", "check", "--strict", "--since=main")
	_, _, stderr := f.try("repair")
	f.contains(stderr, "name the workspace with -C DIR")
}

func (f fork) loseGit() {
	if err := os.RemoveAll(filepath.Join(f.dir, ".git")); err != nil {
		f.Fatal(err)
	}
	f.env = append(f.env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(f.dir))
}

func TestSlowRepairWithoutGit(t *testing.T) {
	for _, conflict := range []string{"into work", "diff3"} {
		t.Run(conflict, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			f.diverge()
			waysToConflict[conflict](f)
			f.loseGit()
			f.expectSteps("recorded_again RR-3 RR-4", "recorded_again RR-4 RR-5")
			f.expectOpen("a", "b", "m", "w1", "w2")
		})
	}
	t.Run("one side taken", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		f.diverge()
		f.conflicts("merge", "work")
		f.takes("--ours")
		f.loseGit()
		stray := f.records()["runs/RR-4.json"]
		view := f.expectSteps("kept_aside RR-4")
		if f.records()[view.Steps[0].File+"/runs/RR-4.json"] != stray || !slices.Equal(view.Run, []string{"repo:b"}) {
			t.Errorf("the run is lost: %+v", view)
		}
	})
}

func TestSlowRepairOfPicksApprovalsCoverageReviewsAndProofs(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	schedule := func(expires string) {
		f.does("approve", "--role=person", "--expires="+expires, "--scope=repo:a", "--scope=repo:b")
		f.does("run", "--due")
		f.does("coverage", "--save")
		f.does("prove", "--save")
	}
	schedule("2027-06-30")
	main := f.git("rev-parse", "HEAD")
	f.on("work")
	schedule("2027-07-31")
	proof := strings.TrimSuffix(filepath.Base(f.git("ls-files", ".review/proofs")), ".json")
	f.conflicts("merge", "main")
	f.expectSteps("renumbered AP-1 AP-2", "recorded_again RR-3 RR-5", "recorded_again RR-4 RR-6", "kept_aside CR-1", "renumbered SP-1 SP-2", "kept_aside "+proof)
	f.expectKept(main)
	f.contains(f.records()["runs/RR-5.json"], `"approval AP-2"`)
	f.contains(f.records()["approvals/AP-2.json"], "2027-07-31")
}

func TestSlowRepairKeepsAsideAnApprovalThatWouldChangeAPick(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.does("approve", "--role=person", "--expires=2027-06-30", "--scope=repo:a", "--scope=repo:b")
	f.on("work").does("approve", "--role=person", "--expires=2027-06-30", "--scope=repo:b")
	f.does("run", "--due")
	f.on("main").does("run", "--due")
	main := f.git("rev-parse", "HEAD")
	f.conflicts("merge", "work")
	f.expectSteps("kept_aside AP-1", "recorded_again RR-3 RR-5", "kept_aside SP-1")
	f.expectKept(main)
	f.contains(f.records()["runs/RR-5.json"], `"manual"`)
}

func TestSlowRepairBringsBackLedgerLines(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	closeInOneFile := func(title string) {
		f.closes(title)
		f.git("mv", ".review/"+f.git("-C", ".review", "ls-files", "ledger"), ".review/ledger.jsonl")
		f.git("commit", "--amend", "--no-edit")
	}
	closeInOneFile("a")
	f.on("work")
	closeInOneFile("b")
	f.conflicts("merge", "main")
	f.expectSteps()
	f.does("run", "repo:a", "repo:b")
	f.expectOpen()
}
