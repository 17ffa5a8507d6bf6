package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
		{"incident", "open", "repo:c", "--level=S3", "--note=It was slow."}, // as every record of a judgement is written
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

// eachFault runs a command with a fault at its first step, then its second, and so
// on until it gets through, and calls after for each that struck.
func (p *project) eachFault(kind string, args []string, after func(fault string)) {
	p.Helper()
	before, faulty := p.records(), *p
	for step := 1; ; step++ {
		fault := fmt.Sprint(kind, " ", step)
		faulty.env = append(slices.Clone(p.env), faultVariable+"="+fault)
		code, _, stderr := faulty.try(args...)
		if !strings.Contains(stderr, faultVariable) {
			if step == 1 || code != exitDone {
				p.Errorf("%v took %d steps on the disk, and exited %d: %s", args, step-1, code, stderr)
			}
			p.restore(before)
			return
		}
		// To fail at tidying up after a write is no failure of the write.
		if kind == "full" && code != exitDone && (code != exitCannotRun || !strings.Contains(stderr, "no space left")) {
			p.Errorf("%v, %s: exit %d: %s", args, fault, code, stderr)
		}
		after(fmt.Sprint(args, ", ", fault))
		p.restore(before)
	}
}

// passes audits in this process, which is quicker.
func (p *project) passes(when string, flags ...string) {
	p.Helper()
	var out strings.Builder
	if execute(append([]string{"check", "--as-of=2027-03-02", "-C", filepath.Join(p.dir, ".review")}, flags...), &out, &out) != exitDone {
		p.Fatalf("%s:\n%s", when, &out)
	}
}

// keeps fails unless the records hold all that they did, and nothing half made.
func (p *project) keeps(when string, before map[string]string) {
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

func TestAFaultAtAnyStepOfAWriteLosesNothing(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"kill", "full"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p, commands := readyToWrite(t)
			p.git("clean", "-fdq", ".review/site")
			before := p.records()
			if kind == "full" { // The others write as the first does, only less.
				commands = commands[:1]
			}
			for _, args := range commands {
				p.eachFault(kind, args, func(fault string) {
					p.passes(fault)
					p.rota("fix", "--scope=repo:b", "--ref=the next command")
					p.passes(fault, "--strict") // which also finds a run that lost its entry
					p.keeps(fault, before)
				})
			}
		})
	}
}

func TestTheNextCommandRemovesOnlyWhatTheKilledOneLeft(t *testing.T) {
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

func TestAKilledInitLeavesAWholeWorkspaceOrNone(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"src/a.py": "# TODO: one\n"})
	for step, killed := 1, true; killed; step++ {
		faulty := *p
		faulty.env = append(slices.Clone(p.env), fmt.Sprint(faultVariable, "=kill ", step))
		_, _, stderr := faulty.try("init")
		if killed = strings.Contains(stderr, faultVariable); step == 1 && !killed {
			t.Fatal("it took no step on the disk")
		}
		if _, err := os.Stat(filepath.Join(p.dir, ".review")); err != nil {
			p.rota("init")
		}
		p.passes(fmt.Sprint("step ", step), "--strict")
		p.restore(nil)
	}
}

func TestTheNextBuildMendsOneKilledAtAnyStep(t *testing.T) {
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

var recordID = regexp.MustCompile(`\b(RR|AP|SR|FX|VF|DC)-[0-9a-f]+`)

func TestTwoHundredKillsAtRandom(t *testing.T) {
	t.Parallel()
	p, commands := readyToWrite(t)
	commands = append(commands, []string{"run", "--all"}, []string{"build", "--out", ".review/site"})
	chance, took := rand.New(rand.NewPCG(5, 0)), map[int]time.Duration{}
	var acknowledged []string
	for kills := 0; kills < 200; {
		i := chance.IntN(len(commands))
		p.now = p.now.Add(time.Minute)
		var stdout strings.Builder
		cmd := p.command("rota", commands[i]...)
		cmd.Stdout = &stdout
		started := time.Now()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// The first of each command runs to its end, to show how long it takes.
		wait := cmp.Or(time.Duration(chance.Float64()*float64(took[i])), time.Hour)
		timer := time.AfterFunc(wait, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait() // It may be killed, or have nothing to do.
		if timer.Stop(); cmd.ProcessState.Exited() {
			took[i] = time.Since(started)
		} else {
			kills++
		}
		acknowledged = append(acknowledged, recordID.FindAllString(stdout.String(), -1)...)
		p.passes(fmt.Sprint("after ", commands[i]))
	}

	p.rota("run", "--all")
	p.passes("at the end", "--strict")
	p.keeps("at the end", nil)
	p.rota("build", "--out", ".review/site")
	all := strings.Join(slices.Collect(maps.Values(testenv.Files(t, filepath.Join(p.dir, ".review")))), "")
	for _, id := range acknowledged {
		if !strings.Contains(all, `"`+id+`"`) {
			t.Errorf("%s was acknowledged, and is lost", id)
		}
	}
}
