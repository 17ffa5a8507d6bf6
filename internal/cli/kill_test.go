package cli

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// recordID matches the id of a record of any kind, but not that of a finding.
var recordID = regexp.MustCompile(`\b[A-Z]{2}-[0-9a-f]+\b`)

// An action is a command, and the ways in which it may end if it is not killed.
type action struct {
	args []string
	// It must exit 0, unless it has a refusal. A command that was killed may have
	// written its record anyway, and then trying again can be refused.
	refusalCode  int
	refusalWords string
}

func succeeds(args ...string) action { return action{args: args} }

func (a action) orExits(code int, words string) action { return action{a.args, code, words} }

// A storedRecord is a record that the workspace has.
type storedRecord struct {
	kind    *format.Kind
	id      string
	content string // or a digest of it
}

// A killer runs commands, kills some at a random moment, and checks the workspace after each.
type killer struct {
	*team
	random       *rand.Rand
	kills        int
	took         map[string]time.Duration // by the first two arguments
	acknowledged map[storedRecord]bool    // those whose ids a command has printed
}

func TestSlowTwoHundredKillsAtRandom(t *testing.T) {
	t.Parallel()
	k := &killer{
		team: newTeam(t), random: rand.New(rand.NewPCG(5, 0)), took: map[string]time.Duration{}, acknowledged: map[storedRecord]bool{},
	}
	k.write(".review/schedule.yaml", weeklySchedule)
	k.write("web/page.py", "# TODO: fix it\n# TODO: close it\n")
	k.commit()
	web := decoded[show.Runs](k.project, "run", "repo:web").Runs[0].Findings

	// Nothing is killed in the first round, which shows how long each command takes.
	for round := 0; k.kills < 200; round++ {
		tasks := k.tasks(k.startRound(round), web[0].ID, web[1].ID)
		for len(tasks) > 0 {
			i := k.random.IntN(len(tasks))
			if k.attempt(tasks[i][0], round > 0 && k.random.IntN(4) > 0) {
				tasks[i] = tasks[i][1:]
			}
			tasks = slices.DeleteFunc(tasks, func(task []action) bool { return len(task) == 0 })
		}
	}

	k.attempt(succeeds("run", "--all"), false)
	k.attempt(succeeds("build", "--out", ".review/site"), false)
	k.auditPasses("at the end", "--strict")
	k.expectNothingLost("at the end", nil)

	counts := map[*format.Kind]int{}
	for record := range k.acknowledged {
		counts[record.kind]++
	}
	// Pins and the log have no ids to print. The strict audit fails if they lose anything.
	for _, kind := range format.Kinds {
		hasIDs := kind.IDField != "" || kind.Layout == format.PerRun
		if !kind.Edited && hasIDs && counts[kind] == 0 {
			t.Errorf("no command acknowledged a record in %s; add one that does to killer.tasks", kind.Path)
		}
	}
}

// A roundSetup holds the ids that the commands of a round need.
type roundSetup struct {
	gone     []string // findings that the last commit fixed
	incident string   // an open one
}

// startRound gives every command something to write: a new window of the schedule, a
// branch that fixes ten findings, one that settling must leave open, an open incident, and a catalog that needs a new pin.
func (k *killer) startRound(round int) (setup roundSetup) {
	k.now = k.now.AddDate(0, 0, 7)
	var todos strings.Builder
	for i := range 10 {
		fmt.Fprintf(&todos, "# TODO: number %d of round %d\n", i, round)
	}
	file := fmt.Sprintf("api/round%d.py", round)
	stray := fmt.Sprintf("api/stray%d.py", round)
	k.write(file, todos.String())
	k.write(stray, fmt.Sprintln("# TODO: leave the scope in round", round))
	k.git("add", file, stray)
	k.git("commit", "-qam", "Add findings")
	for _, f := range decoded[show.Runs](k.project, "run", "repo:api").Runs[0].Findings {
		if f.Class == rules.New && f.Path == file {
			setup.gone = append(setup.gone, f.ID)
		}
	}

	k.git("mv", stray, filepath.Base(stray))
	k.git("commit", "-qm", "Move a finding out of every scope")

	k.git("checkout", "-qb", fmt.Sprint("round-", round))
	k.write(file, fmt.Sprintln("fixed_in =", round))
	k.commitOnly(file)
	k.rota("run", "repo:api")
	setup.incident = k.create("incident", "open", "repo:web", "--level=S3", "--note=It was slow.")
	k.edit(".review/catalog.yaml", fmt.Sprint("version: ", round+1), fmt.Sprint("version: ", round+2))
	return setup
}

// tasks returns the commands of a round. Those of one task run in order, and the
// tasks are mixed at random, so that any command may follow a killed one.
func (k *killer) tasks(setup roundSetup, toFix, toClose string) [][]action {
	// One defect among ten judgements suspends the worker.
	sampling := []action{succeeds("settle"), succeeds("sample", "draw")}
	defect := rules.Major
	for _, id := range setup.gone {
		sampling = append(sampling, succeeds(judging(ann, id, defect)...).orExits(exitCannotRun, "already"))
		defect = rules.NoDefect
	}
	sampling = append(sampling, succeeds(as(ann, "sample", "resume", settleWorker)...).orExits(exitCannotRun, "is not suspended"))

	sendBack := succeeds(verdict(bot, rules.AskForCorrection)...).orExits(exitViolation, "circuit_breaker")
	return [][]action{
		sampling,
		slices.Repeat([]action{succeeds("run", "--all"), succeeds("run", "repo:api", "--settle")}, 3),
		{succeeds(as(ann, "approve", "--expires=2030-01-01")...), succeeds("run", "--due", "--format=json")},
		{
			succeeds("fix", toFix, "--ref=HEAD"),
			// A run that still sees the finding invalidates the fix that a killed command verified.
			succeeds(as(bob, "verify", toFix)...).orExits(exitCannotRun, "no fix to verify"),
			succeeds(as(ann, "close", toClose, "--reason=duplicate", "--note=Of another.")...),
		},
		{
			succeeds("change", "open", "--base=HEAD~", "--claim=It works.", "--format=json"), sendBack, sendBack,
			succeeds(as(ann, "change", "decide", "--route=deferred", "--note=Later.")...),
		},
		{succeeds("self-review", "--base=HEAD~", "--to", bob)},
		{succeeds("coverage", "--save", "--format=json")},
		{succeeds("prove", "--save")},
		{succeeds(as(ann, "signoff", "repo:auth", "--verdict=approved", k.key(ann))...)},
		{succeeds("incident", "open", "repo:auth", "--level=S3", "--note=It was slow.")},
		{succeeds(as(ann, "incident", "close", setup.incident, "--cause=No test.")...).orExits(exitCannotRun, "closed already")},
		{succeeds("build", "--out", ".review/site")},
	}
}

// attempt runs a command, and reports whether it ended without being killed.
func (k *killer) attempt(a action, kill bool) (finished bool) {
	k.now = k.now.Add(time.Minute)
	var stdout, stderr strings.Builder
	cmd := k.command("rota", a.args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	name, delay := fmt.Sprint(a.args[:min(2, len(a.args))]), time.Hour
	if kill {
		delay = time.Duration(k.random.Float64() * float64(k.took[name]))
	}
	started := time.Now()
	if err := cmd.Start(); err != nil {
		k.Fatal(err)
	}
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }) // It may have exited by then.
	_ = cmd.Wait()                                                    // Its state says more than the error.
	killSent := !timer.Stop()

	state := cmd.ProcessState
	refused := a.refusalWords != "" && state.ExitCode() == a.refusalCode && strings.Contains(stderr.String(), a.refusalWords)
	switch {
	case killSent && diedOfKill(state):
		k.kills++
	case state.Success():
		k.took[name] = time.Since(started)
	case !refused || k.kills == 0:
		k.Fatalf("rota %v: %v\n%s%s", a.args, state, &stdout, &stderr)
	}

	when := fmt.Sprintf("after %v (%v)", a.args, state)
	k.auditPasses(when)
	k.expectAcknowledgedRecords(when, stdout.String())
	return state.Exited()
}

// expectAcknowledgedRecords fails unless the workspace has a record for each id that
// was just printed, and still has those from before, unchanged.
func (k *killer) expectAcknowledgedRecords(when, printed string) {
	stored := k.storedRecords()
	wholeLines := printed[:strings.LastIndex(printed, "\n")+1] // A kill may have cut an id short.
	for _, id := range recordID.FindAllString(wholeLines, -1) {
		if len(stored[id]) == 0 {
			k.Fatalf("%s: %s was printed, but is not in the workspace", when, id)
		}
		for _, record := range stored[id] {
			k.acknowledged[record] = true
		}
	}
	for id, records := range stored {
		if strings.HasPrefix(id, "ST-") && strings.Contains(wholeLines, "no scope runs") { // Settling prints its reasons, and no id.
			k.acknowledged[records[0]] = true
		}
	}
	for record := range k.acknowledged {
		if !slices.Contains(stored[record.id], record) {
			k.Fatalf("%s: %s was acknowledged, and is now lost from %s or changed", when, record.id, record.kind.Path)
		}
	}
}

// storedRecords returns the records that have ids. A run and its evidence share one.
func (k *killer) storedRecords() map[string][]storedRecord {
	dir := filepath.Join(k.dir, ".review")
	records, err := workspace.Open(dir)
	if err != nil {
		k.Fatal(err)
	}
	stored := map[string][]storedRecord{}
	add := func(kind *format.Kind, id, content string) {
		stored[id] = append(stored[id], storedRecord{kind, id, content})
	}
	for _, kind := range format.Kinds {
		if kind.Layout == format.PerRun { // Its files count only once the log names them.
			for _, entry := range records.Log.Record.Entries {
				add(kind, entry.RunID, string(testenv.Read(k, dir, kind.Path, entry.RunID+".json")))
			}
		}
		for file := range kind.Files(records) {
			if id := kind.ID(file); id != "" {
				add(kind, id, rules.Digest(*file.Record))
			}
		}
	}
	return stored
}
