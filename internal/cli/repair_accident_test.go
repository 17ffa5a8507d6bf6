package cli

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// afterAnAbort is what people do with the new files of a repair, which git leaves when it undoes the merge.
var afterAnAbort = map[string]func(fork){
	"nothing":   func(fork) {},
	"committed": func(f fork) { f.commit() },
	"repaired":  func(f fork) { f.rota("repair"); f.expectValid(); f.commit() },
}

func TestSlowRepairAfterAnAbortedMerge(t *testing.T) {
	for next, again := range map[string]func(fork){
		"nothing":   func(f fork) { f.git("merge", "-X", "theirs", "main") },
		"committed": func(f fork) { f.conflicts("merge", "main"); f.takes("--theirs"); f.finish() },
		"repaired":  func(f fork) { f.conflicts("rebase", "main") },
	} {
		t.Run(next, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			f.supplies("m")
			f.on("work").supplies("w")
			f.conflicts("merge", "main")
			f.contains(f.rota("repair"), "RR-3 of repo:c by "+theAuthor+": keeps this id", "RR-3 has another supplied report of eyes")
			f.git("merge", "--abort")
			afterAnAbort[next](f)
			again(f)
			f.repairs()
			f.expectKept("main")
			f.expectOpen("a", "b", "w", "m not_checked")
		})
	}
	t.Run("nothing is left", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		f.finds("a", "m")
		f.on("work").finds("a", "w")
		f.does("run", "repo:a") // It is kept aside.
		before := f.records()
		f.conflicts("merge", "main")
		f.rota("repair")
		f.git("merge", "--abort")
		if f.repairs(); !maps.Equal(before, f.records()) {
			t.Errorf("it left:\n%s", f.git("status", "--short"))
		}
	})
}

func TestSlowRepairOnARecordsBranch(t *testing.T) {
	for _, pull := range []string{"--no-rebase", "--rebase"} {
		t.Run(pull, func(t *testing.T) {
			t.Parallel()
			f, remote := newFork(t), t.TempDir()
			f.git("branch", "records", f.git("commit-tree", "-m", "Move", "HEAD:.review"))
			f.git("rm", "-rq", ".review")
			f.write(".gitignore", ".review\n")
			f.commit()
			f.git("worktree", "add", ".review", "records")
			f.git("init", "-q", "--bare", remote)
			f.git("remote", "add", "origin", remote)
			records := fork{new(*f.project)}
			records.dir = filepath.Join(f.dir, ".review")

			f.supplies("pushed")
			records.commit()
			f.git("push", "-qu", "origin", "main", "records")
			records.git("reset", "-q", "--hard", "HEAD~")
			f.supplies("mine")
			records.commit()
			records.conflicts("pull", pull)
			f.warns("git -C .review add --all", "repair")
			records.git("add", "--all")
			f.rota("check", "--strict", "--since=origin/records")
			f.expectOpen("a", "b", "mine", "pushed not_checked")
		})
	}
}

func TestSlowCheckNamesRepairOnlyIfThatHelps(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.fixes("a", "a")
	f.on("work").does("run", "repo:a")
	f.refused(exitViolation, "merge it", "check", "--since=main")
	f.conflicts("merge", "main")
	f.takes("--ours")
	f.commit()
	f.refused(exitViolation, "run rota repair, and then check again", "check", "--since=main")
	f.contains(f.rota("check"), "ledger-used", "run rota repair")
	f.repairs()
	if code, out, errs := f.try("check", "--since=HEAD"); code != exitViolation || strings.Contains(out+errs, "repair") {
		t.Errorf("exit %d:\n%s%s", code, out, errs)
	}
}

func TestSlowRepairOfADeletedRun(t *testing.T) {
	const run, evidence = ".review/runs/RR-4.json", ".review/evidence/RR-4.json"
	for name, c := range map[string]struct {
		files            []string
		commit, putsBack bool
	}{
		"put back":               {[]string{run}, false, true},
		"committed and put back": {[]string{run}, true, true},
		"missing":                {[]string{run, evidence}, false, false},
		"committed":              {[]string{run, evidence}, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			many := f.large()
			f.finds("a", "m")
			f.does("run", "repo:a")
			whole := f.git("rev-parse", "HEAD")
			f.git(append([]string{"rm", "-q"}, c.files...)...)
			f.rota("run", "repo:a", "repo:b")
			f.rota("run", "repo:a")
			if c.commit {
				f.commit()
			}
			if c.putsBack {
				f.git("checkout", whole, "--", run)
			}
			other := f.records()["evidence/RR-7.json"]
			if view := f.expectSteps("recorded_again RR-6 RR-6", "recorded_again RR-8 RR-8"); view.Rewrites != c.commit {
				t.Errorf("it is wrong about check --since: %+v", view)
			}
			if f.records()["evidence/RR-7.json"] != other {
				t.Error("the run of another scope has changed")
			}
			f.commit()
			f.expectKept(whole)
			f.expectOpen(append(many, "a", "b", "m")...)
			f.expectHealthy()
		})
	}
	t.Run("with no run since", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		f.large()
		f.finds("a", "m")
		f.does("run", "repo:a")
		want := f.records()
		for _, files := range [][]string{{evidence}, {run, ".review/runs/RR-3.json"}} {
			f.git(append([]string{"rm", "-q"}, files...)...)
			f.commit()
			if f.expectSteps(); !maps.Equal(want, f.records()) {
				t.Errorf("%s did not come back", files)
			}
		}
	})
	t.Run("put back, and the log is lost", func(t *testing.T) {
		t.Parallel()
		f := newFork(t)
		f.finds("a", "m")
		f.finds("b", "n")
		f.does("run", "repo:a")
		f.git("rm", "-q", run)
		f.commit()
		f.git("checkout", "HEAD~", "--", run)
		f.remove(".review/log.json")
		f.refused(exitViolation, "move it out", "repair")
		f.remove(run)
		f.rota("repair")
		f.git("checkout", "HEAD~", "--", run)
		f.expectValid()
	})
}

func TestSlowRepairLosesNoSuppliedReport(t *testing.T) {
	prepare := func(t *testing.T) fork {
		t.Helper()
		t.Parallel()
		f := newFork(t)
		f.supplies("s")
		f.git("branch", "-f", "work")
		f.on("work").does("fix", f.idOf("s"), "--ref=HEAD")
		f.does("verify", f.idOf("s"), "--by=other@example.org", "--role=person")
		f.supplies()
		return f.on("main")
	}
	t.Run("newer code was run without it", func(t *testing.T) {
		f := prepare(t)
		f.finds("c", "m")
		f.conflicts("merge", "work")
		f.expectSteps("recorded_again RR-4 RR-5")
		f.expectOpen("a", "b", "m not_checked")
	})
	t.Run("it is too old", func(t *testing.T) {
		f := prepare(t)
		f.now = f.now.AddDate(0, 1, 0)
		f.finds("a", "m")
		f.conflicts("merge", "work")
		f.contains(f.rota("repair"), "kept aside in .review/aside/", "must be supplied again with rota run repo:c --from 'eyes=FILE'")
	})
}
