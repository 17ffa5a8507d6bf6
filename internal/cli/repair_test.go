package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestRepairRebuildsALostLog(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.does("approve", "--role=person", "--expires=2027-06-30", "--scope=repo:a")
	short := f.records()["log.json"]
	f.does("run", "--due")
	f.does("coverage", "--save")
	f.rota("run", "repo:b")
	want := f.records()
	for _, git := range []bool{true, false} {
		if !git {
			f.loseGit()
		}
		for name, log := range map[string]*string{"missing": nil, "empty": new(""), "cut": new(want["log.json"][:400]), "old": &short} {
			f.remove(".review/log.json")
			if log != nil {
				f.write(".review/log.json", *log)
			}
			f.refused(exitViolation, "rota repair", "run", "repo:a")
			f.contains(f.rota("repair"), "log.json: rebuilt.")
			if diff := cmp.Diff(want, f.records()); diff != "" {
				t.Fatalf("%s, git %t:\n%s", name, git, diff)
			}
		}
	}
}

func TestSlowALostLogComesFromGitWithTheEntriesThatHaveNoFiles(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.git("rm", "-q", ".review/runs/RR-2.json", ".review/evidence/RR-2.json")
	f.commit()
	log := f.records()["log.json"]
	f.remove(".review/log.json")
	f.commit()
	f.commit()
	f.rota("repair")
	if f.records()["log.json"] != log {
		t.Errorf("the log is:\n%s", f.records()["log.json"])
	}
}

func TestRepairMovesRecordsBackFromTheFuture(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	before, now := f.git("rev-parse", "HEAD"), f.now.Add(time.Hour)
	f.now = now.AddDate(1, 0, 0)
	f.does("approve", "--role=person", "--expires=2030-01-01", "--scope=repo:a", "--scope=repo:b")
	f.closes("b")
	f.fixes("a", "a")
	f.does("run", "--due")
	incident := f.create("incident", "open", "repo:a", "--level=S3", "--note=It was slow.")
	f.does("incident", "close", incident, "--cause=No test.", "--role=person")
	f.does("coverage", "--save")
	f.now = now
	f.refused(exitViolation, "rota repair", "run", "repo:a")
	f.warns("run rota repair", "check")
	f.contains(f.rota("repair", "--dry-run"),
		"RR-3 of repo:a by "+theAuthor+": moved back", "SP-1: moved back", "CR-1: kept aside", "check --since will report")

	f.env = append(f.env, "GIT_COMMITTER_DATE=2028-03-01T00:00:00Z")
	f.commit()
	f.refused(exitViolation, "--force", "repair")
	if _, steps := f.repairs("--force"); strings.Count(fmt.Sprint(steps), "kept_aside") != 1 {
		t.Errorf("more than the coverage review is aside: %q", steps)
	}
	for file, content := range f.records() {
		if !strings.HasPrefix(file, "aside/") && !strings.HasPrefix(file, "evidence/") && strings.Contains(file+content, "2028-") {
			t.Errorf("%s is still in the future:\n%s", file, content)
		}
	}
	f.expectKept(before)
	f.refused(exitViolation, "the audit failed", "check", "--since=HEAD")
	f.expectOpen()
	f.does("run", "repo:a", "repo:b")
	f.does("incident", "open", "repo:b", "--level=S3", "--note=It was slow too.")
	f.expectOpen()
	f.expectHealthy()
}

func TestALedgerLineFromTheFutureIsPointedOut(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.now = f.now.AddDate(1, 0, 0)
	f.closes("a")
	f.now = f.now.AddDate(-1, 0, 0)
	for _, args := range [][]string{{"run", "repo:a"}, {"show", f.idOf("a")}, {"check", "--strict"}} {
		f.warns("run rota repair", args...)
	}
	f.rota("repair")
	if _, _, stderr := f.try("check"); strings.Contains(stderr, "repair") {
		t.Error(stderr)
	}
}

func TestSlowASignoffFromTheFutureIsKeptAside(t *testing.T) {
	t.Parallel()
	team := newTeam(t)
	team.now = team.now.AddDate(1, 0, 0)
	id := team.create(as(ann, "signoff", "repo:auth", "--verdict=approved", team.key(ann))...)
	team.now = team.now.AddDate(-1, 0, 0)
	team.refused(exitViolation, "rota repair", "incident", "open", "repo:web", "--level=S3", "--note=It was slow.")
	fork{team.project}.expectSteps("kept_aside " + id)
}

func TestSlowRepairOfABranchWithAFastClock(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.now = f.now.AddDate(1, 0, 0)
	f.on("work").fixes("b", "b")
	f.now = f.now.AddDate(-1, 0, 0)
	f.on("main").finds("a", "m")
	main := f.git("rev-parse", "HEAD")
	f.conflicts("merge", "work")
	f.repairs()
	f.expectKept(main)
	f.expectOpen("a", "m")
}

func TestSlowRepairLaundersNothing(t *testing.T) {
	hide := func(f fork, run string) { f.edit(".review/runs/"+run+".json", `"result": "fail"`, `"result": "pass"`) }
	rename := func(f fork, run string) { f.edit(".review/runs/"+run+".json", theAuthor, "other@example.org") } // The audit cannot see this.
	merge := func(f fork) { f.commit(); f.on("main").conflicts("merge", "work") }
	for name, damage := range map[string]func(fork){
		"an edited run":               func(f fork) { hide(f, "RR-3") },
		"an edited log":               func(f fork) { f.edit(".review/log.json", `"new": 1`, `"new": 0`) },
		"a run that only git shows":   func(f fork) { rename(f, "RR-3") },
		"an edit under a lost log":    func(f fork) { hide(f, "RR-3"); f.remove(".review/log.json"); f.commit() },
		"the same without git":        func(f fork) { hide(f, "RR-3"); f.remove(".review/log.json"); f.loseGit() },
		"a forged run on the branch":  func(f fork) { hide(f.on("work"), "RR-4"); merge(f) },
		"a shared run edited on work": func(f fork) { rename(f.on("work"), "RR-1"); merge(f) },
		"an edit during the merge":    func(f fork) { merge(f); rename(f, "RR-1") },
		"a conflict in the catalog": func(f fork) {
			f.edit(".review/catalog.yaml", "version: 1", "version: 2")
			f.commit()
			f.on("work").edit(".review/catalog.yaml", "version: 1", "version: 3")
			merge(f)
		},
		"a forged run from the future": func(f fork) {
			f.now = f.now.AddDate(1, 0, 0)
			f.rota("run", "repo:a")
			f.now = f.now.AddDate(-1, 0, 0)
			hide(f, "RR-4")
		},
		"an edited line from the future": func(f fork) {
			f.now = f.now.AddDate(1, 0, 0)
			f.closes("a")
			f.now = f.now.AddDate(-1, 0, 0)
			f.edit(f.git("ls-files", ".review/ledger"), "It is fine.", "It is great.")
		},
		"an edited approval": func(f fork) {
			f.does("approve", "--role=person", "--expires=2027-06-30")
			merge(f)
			f.edit(".review/approvals/AP-1.json", "2027-06-30", "2029-06-30")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			f.diverge()
			damage(f)
			f.refused(exitViolation, "rota: ", "repair")
		})
	}
}

func TestSlowRepairLeavesAloneWhatWasRemovedOnPurpose(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	f.finds("a", "m")
	f.git("revert", "--no-edit", "HEAD")
	f.expectHealthy()
	f.finds("b", "n")
	f.on("work").finds("a", "not merged")
	f.on("main").expectHealthy()

	f.git("rm", "-rq", ".review/log.json", ".review/runs", ".review/evidence")
	f.does("run", "repo:b", "repo:a", "repo:b")
	f.expectHealthy()
}

func TestSlowARepairKilledAtAnyStepIsFinishedByTheNext(t *testing.T) {
	for kind, stride := range map[string]int{"kill": 1, "full": 4} { // A full disk fails the same few calls for every file.
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := newFork(t)
			f.on("work").finds("b", "w")
			f.on("main").finds("a", "m")
			f.conflicts("merge", "work")
			f.takes("--theirs")
			f.rota("run", "repo:a") // Only the workspace has this run.
			before := f.records()
			f.rota("repair")
			want := f.records()
			f.restore(before)
			var interrupted map[string]string
			for step := 1; f.withFault(kind, step, "repair"); step += stride {
				fault := fmt.Sprint(kind, " ", step)
				if code, _, stderr := f.try("check"); strings.Contains(stderr, "run rota repair to finish") {
					interrupted = f.records()
					f.refused(exitViolation, "repair_interrupted", "run", "repo:a")
				} else if code != exitDone {
					t.Fatalf("%s: %s", fault, stderr)
				}
				f.rota("repair")
				if diff := cmp.Diff(want, f.records()); diff != "" {
					t.Fatalf("%s:\n%s", fault, diff)
				}
				f.restore(before)
			}

			// What is left of the plan is not forced on files that have changed since.
			f.restore(interrupted)
			f.git("reset", "-q", "--hard")
			f.rota("repair")
			f.expectValid()
			f.expectKept("main")
		})
	}
}
