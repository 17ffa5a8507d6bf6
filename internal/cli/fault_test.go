package cli

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

const faultVariable = "ROTA_TEST_FAULT"

// injectFault makes the rota of these tests die, or find the disk full, at one of
// its steps on the disk, if the environment says "kill N" or "full N".
func injectFault() {
	var kind string
	var at int64
	if _, err := fmt.Sscan(os.Getenv(faultVariable), &kind, &at); err != nil {
		return
	}
	var steps atomic.Int64
	disk.Fault = func() error {
		if steps.Add(1) != at {
			return nil
		}
		fmt.Fprintln(os.Stderr, faultVariable)
		if self, err := os.FindProcess(os.Getpid()); err == nil && kind == "kill" && self.Kill() == nil {
			select {}
		}
		return syscall.ENOSPC
	}
}

// readyToWrite returns a project in which each of the commands has something to write.
func readyToWrite(t *testing.T) (p *project, commands [][]string) {
	t.Helper()
	p = fourScopes(t)
	p.approve()
	p.rota("run", "repo:a", "repo:b")
	p.edit("a/notes.py", "# TODO: one\n", "")
	p.commit()
	p.rota("run", "repo:a")
	p.rota("fix", "--scope=repo:b", "--ref=HEAD")
	p.edit(".review/catalog.yaml", "version: 1", "version: 2") // so that there is a pin to write
	p.approve()
	p.rota("build", "--out", ".review/site")
	p.now = p.now.Add(time.Hour)
	return p, [][]string{
		{"run", "repo:a", "--settle"},
		{"run", "--due"},
		{"settle"},
		{"approve", "--role=person", "--expires=2027-06-30"},
		{"fix", "--scope=repo:a", "--ref=HEAD"},
		{"verify", "--scope=repo:b", "--by=checker@example.org"},
		{"close", "--scope=repo:b", "--reason=duplicate", "--note=Of a.", "--role=person"},
		{"self-review", "--base=HEAD~", "--to=checker@example.org"},
		{"coverage", "--save"},
		{"incident", "open", "repo:c", "--level=S3", "--note=It was slow."}, // All records with a header are written as this one is.
	}
}

// restore makes the workspace hold exactly these files.
func (p *project) restore(files map[string]string) {
	p.Helper()
	if err := os.RemoveAll(filepath.Join(p.dir, ".review")); err != nil {
		p.Fatal(err)
	}
	for path, content := range files {
		p.write(filepath.Join(".review", path), content)
	}
}

// diedOfKill reports whether SIGKILL ended a process.
func diedOfKill(state *os.ProcessState) bool {
	status, ok := state.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == syscall.SIGKILL
}

// withFault runs a command with a fault at one of its steps on the disk, and checks how
// it ended. It returns false if the command has fewer steps, and so succeeded.
func (p *project) withFault(kind string, step int, args ...string) (reached bool) {
	p.Helper()
	cmd := p.command("rota", args...)
	cmd.Env = append(cmd.Env, fmt.Sprint(faultVariable, "=", kind, " ", step))
	state, _, stderr := p.capture(cmd)
	reached = strings.Contains(stderr, faultVariable)
	var expected bool
	switch {
	case !reached:
		expected = state.Success() && step > 1
	case kind == "kill":
		expected = diedOfKill(state)
	default: // It succeeds if only the clean-up after the write failed.
		expected = state.Success() || state.ExitCode() == exitCannotRun && strings.Contains(stderr, "no space left")
	}
	if !expected {
		p.Errorf("%v, %s at step %d (reached: %t): %v\n%s", args, kind, step, reached, state, stderr)
	}
	return reached
}

// eachFault runs a command with a fault at its first step, then its second, and so
// on until it succeeds. It calls after for each fault, and then restores the workspace.
func (p *project) eachFault(kind string, args []string, after func(fault string)) {
	p.Helper()
	before := p.records()
	for step := 1; p.withFault(kind, step, args...); step++ {
		after(fmt.Sprint(args, ", ", kind, " ", step))
		p.restore(before)
	}
	p.restore(before)
}

// auditPasses fails unless the audit passes. It runs in this process, which is quicker.
func (p *project) auditPasses(when string, flags ...string) {
	p.Helper()
	var out strings.Builder
	args := []string{"check", "--as-of", p.now.Add(time.Hour).Format(time.RFC3339), "-C", filepath.Join(p.dir, ".review")}
	if execute(append(args, flags...), &out, &out) != exitDone {
		p.Fatalf("%s:\n%s", when, &out)
	}
}

// expectNothingLost fails if a record from before has changed, or a half-written one is left.
func (p *project) expectNothingLost(when string, before map[string]string) {
	p.Helper()
	now := p.records()
	for path, content := range before {
		if now[path] != content && path != "log.json" {
			p.Errorf("%s: %s was lost", when, path)
		}
	}
	for path := range now {
		run, isEvidence := strings.CutPrefix(path, "evidence/")
		if strings.HasPrefix(path, ".") || isEvidence && now["runs/"+run] == "" {
			p.Errorf("%s: %s was left", when, path)
		}
	}
}

func TestSlowAFaultAtAnyStepOfAWriteLosesNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"kill", "full"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p, commands := readyToWrite(t)
			p.git("clean", "-fdq", ".review/site")
			before := p.records()
			if kind == "full" { // The first command takes every kind of step that the others do.
				commands = commands[:1]
			}
			for _, args := range commands {
				p.eachFault(kind, args, func(fault string) {
					p.auditPasses(fault)
					p.rota("fix", "--scope=repo:b", "--ref=the next command")
					p.auditPasses(fault, "--strict") // which also finds a run that lost its entry
					p.expectNothingLost(fault, before)
				})
			}
		})
	}
}

func TestSlowTheNextCommandRemovesOnlyWhatTheKilledOneLeft(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.rota("run", "repo:a")
	theirs := map[string]string{"runs/RR-2.json": strings.ReplaceAll(p.records()["runs/RR-1.json"], "RR-1", "RR-2"), "notes.txt": "Ours."}
	for path, content := range theirs {
		p.write(".review/"+path, content)
	}
	p.eachFault("kill", []string{"run", "repo:b"}, func(fault string) {
		if run := decoded[show.Runs](p, "run", "repo:c").Runs[0]; run.RunID == "RR-2" {
			t.Errorf("%s: it took the id of a run that is not logged", fault)
		}
		for path, content := range theirs {
			if p.records()[path] != content {
				t.Errorf("%s: %s was lost", fault, path)
			}
		}
	})
}

func TestSlowAKilledInitLeavesAWholeWorkspaceOrNone(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/a.py": "# TODO: one\n"})
	for step, killed := 1, true; killed; step++ {
		killed = p.withFault("kill", step, "init")
		if _, err := os.Stat(filepath.Join(p.dir, ".review")); err != nil {
			p.rota("init")
		}
		p.auditPasses(fmt.Sprint("step ", step), "--strict")
		p.restore(nil)
	}
}

func TestSlowTheNextBuildRepairsOneKilledAtAnyStep(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.write(".review/catalog.yaml", catalogOf("todos", "a"))
	p.rota("run", "--all")
	site, clean := filepath.Join(p.dir, ".review", "site"), t.TempDir()
	p.rota("build", "--out", site)
	p.rota("run", "--all")
	// This build adds, changes and removes files.
	build := []string{"build", "--public", "--as-of=log", "-C", filepath.Join(p.dir, ".review"), "--out"}
	p.rota(append(build, clean)...)
	want := testenv.Files(t, clean)
	p.eachFault("kill", append(build, site), func(fault string) {
		if execute(append(build, site), io.Discard, io.Discard) != exitDone || !maps.Equal(want, testenv.Files(t, site)) {
			t.Fatalf("%s: the next build failed, or its site differs from a clean one", fault)
		}
	})
}
