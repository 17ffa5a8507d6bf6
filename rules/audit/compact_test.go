package audit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// asChanges stores every run but a scope's first as its changes, and then edits the files.
func asChanges(edit func(files)) testCase {
	return testCase{records: func(w *story) { w.AllAsChanges = true }, files: edit}
}

func (d testCase) gives(name, want, says string) testCase {
	d.name, d.want, d.says = name, want, says
	return d
}

const lostRuns = "base-holds:unproven counts-recompute:unproven"

var compactCases = []testCase{
	asChanges(nil).gives("runs stored as changes", "", ""),
	asChanges(editing("runs/RR-5.json", `"review job"`, `"someone else"`)).
		gives("an edited base", "base-holds", "not the digest of runs/RR-5.json"),
	asChanges(editing("evidence/RR-5.json", `"The regressed finding"`, `"Another title"`)).
		gives("edited evidence of a base", "base-holds", "not the digest of evidence/RR-5.json"),
	asChanges(editing("runs/RR-5.json", `"reviewed_by": `, `"reviewed_by":`)).gives("a base that was laid out again", "", ""),
	asChanges(removing("runs/RR-4.json")).gives("a missing base", lostRuns+" run-file-present:unproven", "rests on runs/RR-4.json, which is missing"),
	asChanges(removing("evidence/RR-4.json")).
		gives("missing evidence of a base", "base-holds:unproven diff-recomputes:unproven", "rests on evidence/RR-4.json"),
	asChanges(editing("runs/RR-6.json", `"run_id": "RR-5"`, `"run_id": "RR-4"`)).
		gives("a base that is not the previous run", "base-holds", "not the previous run"),
	asChanges(editing("runs/RR-6.json", `"gone_unexplained": {`, `"gone_unexplained": {"remove": ["kept"],`)).
		gives("changes that do not fit their base", "base-holds", `names "kept", which is not in that list`),
	asChanges(editing("runs/RR-6.json", `"changes": {`, `"decided_seen": [], "changes": {`)).
		gives("both rows and changes", "schema", "cannot be given together with changes"),
}

// both audits a workspace written in full in the usual way, and stored as changes with only spans.
func both(t *testing.T, w *sample.Workspace, options audit.Options) (full, compact *audit.History, inFull, inCompact []audit.Problem) {
	t.Helper()
	w.AllAsChanges = false
	full, inFull = auditOf(t, w, options)
	w.AllAsChanges, options.SpansOnly = true, true
	compact, inCompact = auditOf(t, w, options)
	return full, compact, inFull, inCompact
}

func TestEveryForgeryInTheCasesIsCaughtInACompactRun(t *testing.T) {
	for _, d := range allCases() {
		if d.records == nil || d.files != nil || d.since {
			continue
		}
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			w := sample.Story()
			d.records(w)
			full, compact, inFull, inCompact := both(t, w, audit.Options{Provenance: w.Provenance()})
			if (full == nil) != (compact == nil) || full != nil && verdicts(inFull) != verdicts(inCompact) {
				t.Errorf("in full: %+v\nas changes: %+v", inFull, inCompact)
			}
		})
	}
}

// calm returns two scopes that are run daily, and in which little changes from day to day. Some findings are in both.
func calm(seed uint64, days int) *sample.Workspace {
	random := rand.New(rand.NewPCG(seed, 1))
	w := sample.New(sample.Start, 2, sample.Catalog(sample.Folder("api", "lint", "vet"), sample.Folder("web", "lint", "vet")))
	present, versions := map[string][]sample.Finding{}, map[string]string{}
	var known []string
	add := func(folder string) {
		f := sample.LintIn(folder, fmt.Sprint("f", len(known)))[0]
		f.Check, known = []string{"lint", "vet"}[random.IntN(2)], append(known, f.Fingerprint)
		present[folder] = slices.Insert(present[folder], random.IntN(len(present[folder])+1), f)
	}
	for range 14 {
		add("api")
		add("web")
	}
	var gone []sample.Finding
	for day := range days {
		for _, folder := range []string{"api", "web"} {
			report := sample.Report{Manual: true, Versions: versions}
			i := random.IntN(len(present[folder]))
			f, someone := &present[folder][i], known[random.IntN(len(known))]
			switch event := random.IntN(30); {
			case day == 0:
			case event < 3:
				add(folder)
			case event < 7 && len(present[folder]) > 4:
				if event < 5 {
					w.Verify(w.Fix(f.Fingerprint), rules.Worker)
				} else if event < 6 {
					w.Fix(f.Fingerprint)
				}
				gone = append(gone, *f)
				present[folder] = slices.Delete(present[folder], i, i+1)
			case event < 9 && len(gone) > 0:
				if back := gone[random.IntN(len(gone))]; strings.HasPrefix(back.Path, folder) && !slices.Contains(present[folder], back) {
					present[folder] = append(slices.DeleteFunc(present[folder], func(f sample.Finding) bool { return f.Fingerprint == back.Fingerprint }), back)
				}
			case event < 11:
				w.Close(f.Fingerprint, rules.WontFix, "Not now.", random.IntN(3)*4)
			case event < 12:
				w.Close(someone, rules.FalsePositive, "It is fine.", 0)
			case event < 14:
				f.Line += 3
			case event < 15:
				f.Check = "vet"
			case event < 16:
				f.Title += "!"
			case event < 17 && random.IntN(2) == 0:
				report.NotRun = map[string]string{"vet": "It timed out."}
			case event < 17:
				versions["lint"] = fmt.Sprint("1.", day)
			}
			report.Seen = present[folder]
			w.Run("repo:"+folder, report)
		}
		w.Wait(1)
	}
	return w
}

// everything describes all that a history says of its findings, run by run.
func everything(h *audit.History) (lines []string) {
	for _, r := range h.Reviews() {
		lines = append(lines, fmt.Sprint(r.RunID, r.Counted(), r.MovedIn, r.NewlyReported, len(r.Started())))
		for _, step := range r.AllSteps() {
			lines = append(lines, fmt.Sprint(step.Review.RunID, step.Class, *step.Row, step.Check, *step.Details, step.Unsettled,
				step.Code, step.NewlyReported, step.MovedFrom() != nil, step.MovedBy() != nil))
		}
	}
	for _, f := range h.Findings() {
		lines = append(lines, fmt.Sprint(f.ID, f.Scope.ID, f.Checks(), f.Last().Review.RunID, len(f.Spans), f.CheckChangedIn() != nil))
		for _, line := range h.Ledger(f.Fingerprint) {
			lines = append(lines, fmt.Sprint(line.ID, h.InvalidatedBy(line) != nil))
		}
	}
	return lines
}

func withMoves(seed uint64) *sample.Workspace {
	r := sample.Large(seed, 3, 3, 3)
	r.Approve(400)
	for i := range 25 {
		if i%6 == 5 {
			r.Move("repo:pkg/part0", "repo:pkg/part1")
		}
		r.Window()
	}
	return r.Workspace
}

func TestAnyHistoryStoredAsChangesEqualsTheOneInFull(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := calm(seed, 40)
			if seed%4 == 0 {
				w = withMoves(seed)
			}
			var options audit.Options
			if seed%3 == 0 {
				options.AsOf = w.Log.Entries[len(w.Log.Entries)/2].ReviewedAt.UTC()
			}
			full, compact, inFull, inCompact := both(t, w, options)
			if len(inFull)+len(inCompact) > 0 {
				t.Fatal(inFull, inCompact)
			}
			if diff := cmp.Diff(everything(full), everything(compact)); diff != "" {
				t.Errorf("the history (-full +compact):\n%s", diff)
			}
			stored := open(t, testenv.Dir(t, w.Files()))
			w.AllAsChanges = false
			if diff := cmp.Diff(wholeRuns(t, open(t, testenv.Dir(t, w.Files()))), wholeRuns(t, stored)); diff != "" {
				t.Errorf("the runs (-full +compact):\n%s", diff)
			}
		})
	}
}

func wholeRuns(t *testing.T, records *rules.Records) (digests []string) {
	t.Helper()
	for files, err := range records.Runs(records.RunNames) {
		if err != nil || files.Run.Valid() == nil || files.Evidence.Valid() == nil {
			t.Fatal(err, files)
		}
		digests = append(digests, rules.Digest(files.Run.Record), rules.Digest(files.Evidence.Record))
	}
	return digests
}

func TestStepsAreFilledUnlessOnlySpansAreWanted(t *testing.T) {
	full, compact, _, _ := both(t, calm(1, 20), audit.Options{})
	for i, f := range full.Findings() {
		var steps []*audit.Step
		for _, span := range f.Spans {
			for _, r := range span.Reviews() {
				steps = append(steps, span.In(r))
			}
		}
		if !slices.Equal(steps, f.Steps) || f.Last() != f.Steps[len(f.Steps)-1] || compact.Findings()[i].Steps != nil {
			t.Errorf("the steps of %s are not those of its spans", f.Fingerprint)
		}
	}
	for i, r := range full.Reviews() {
		n := 0
		for row := range r.Run.Rows() {
			if step := r.Steps[n]; *step.Row != *row.Row || step.Class != row.Class || step.Review != r {
				t.Errorf("%s has the step %+v for the row %+v", r.RunID, step, row)
			}
			n++
		}
		if other := compact.Reviews()[i]; n == 0 || other.Steps != nil || other.Run.Diff.StillOpen != nil {
			t.Errorf("%s has %d rows, and with only spans %+v", r.RunID, n, other)
		}
	}
}

// A lie changes what one run says of one finding. The forger may keep it up in the scope's later runs.
type lie func(w *sample.Workspace, run *rules.Run, e *rules.Evidence, fingerprint string)

func without[T any](list []T, fingerprint string) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return strings.HasPrefix(fmt.Sprint(item), "{"+fingerprint+" ") })
}

func hideFrom(e *rules.Evidence, fingerprint string) {
	for check, seen := range e.SeenNow {
		e.SeenNow[check] = slices.DeleteFunc(slices.Clone(seen), func(f string) bool { return f == fingerprint })
	}
}

// stale makes a run say of a finding just what the run before said, whatever has happened since.
func stale(w *sample.Workspace, run *rules.Run, e *rules.Evidence, fingerprint string) {
	before := w.Evidence[*run.PreviousRunRef]
	hideFrom(e, fingerprint)
	for check, seen := range before.SeenNow {
		if slices.Contains(seen, fingerprint) {
			e.SeenNow[check] = append(e.SeenNow[check], fingerprint)
		}
	}
	e.PreviousOpen, e.ClosedBefore = restored(e.PreviousOpen, before.PreviousOpen, fingerprint), restored(e.ClosedBefore, before.ClosedBefore, fingerprint)
	e.Fixes, e.Verifications = restored(e.Fixes, before.Fixes, fingerprint), restored(e.Verifications, before.Verifications, fingerprint)
}

func restored[T comparable](now, before []T, fingerprint string) []T {
	others := without(before, fingerprint)
	return append(without(now, fingerprint), slices.DeleteFunc(slices.Clone(before), func(item T) bool { return slices.Contains(others, item) })...)
}

var lies = []lie{
	stale, stale, stale, stale,
	func(_ *story, _ *rules.Run, e *rules.Evidence, f string) { forget(e, f) },
	func(_ *story, _ *rules.Run, e *rules.Evidence, f string) { forget(e, f); hideFrom(e, f) },
	func(_ *story, _ *rules.Run, e *rules.Evidence, f string) {
		hideFrom(e, f)
		e.Fixes, e.Verifications = without(e.Fixes, f), without(e.Verifications, f)
		claimFixed(e, f, "FX-0123456789", "VF-0123456789", rules.ByPerson)
	},
	func(_ *story, _ *rules.Run, e *rules.Evidence, f string) {
		e.ClosedBefore = without(e.ClosedBefore, f)
		closeAs(e, f, "fixed long ago", rules.Resolved)
	},
	func(_ *story, _ *rules.Run, e *rules.Evidence, f string) {
		e.PreviousOpen = append(without(e.PreviousOpen, f), rules.OpenFinding{Fingerprint: f, Check: "vet"})
	},
	func(_ *story, _ *rules.Run, e *rules.Evidence, f string) { e.NewlyReported = []string{f} },
	func(_ *story, _ *rules.Run, e *rules.Evidence, _ string) { e.ChecksPartial = []string{"lint"} },
	func(_ *story, run *rules.Run, _ *rules.Evidence, _ string) { run.ChecksRun[0].Result = rules.Pass },
	func(_ *story, run *rules.Run, e *rules.Evidence, _ string) {
		e.ChecksChanged, run.ChecksChanged = []string{"lint"}, []string{"lint"}
	},
	func(w *story, run *rules.Run, _ *rules.Evidence, f string) { // The ledger says what the runs ignore.
		at := rules.At(run.ReviewedAt.UTC().Add(-time.Hour))
		fix := w.Record(rules.Line{Type: rules.Fix, Fingerprint: f, At: at, By: "fix worker", Ref: "commit abc"})
		w.Record(rules.Line{Type: rules.Verification, Fingerprint: f, At: at, By: "another", Role: rules.Worker, Fix: fix.ID})
	},
}

// forge tells a lie about a finding in some consecutive runs of a scope. Half of the time it is one whose row changes there.
func forge(w *sample.Workspace, random *rand.Rand) {
	entries := w.Log.Entries[8+random.IntN(len(w.Log.Entries)-8):]
	first := w.Runs[entries[0].RunID]
	rows := slices.Collect(w.Runs[*first.PreviousRunRef].Rows())
	changed := slices.DeleteFunc(slices.Clone(rows), func(row rules.Listing) bool { return slices.Contains(*first.List(row.Class), *row.Row) })
	if len(changed) > 0 && random.IntN(4) > 0 {
		rows = changed
	}
	fingerprint, tell := rows[random.IntN(len(rows))].Fingerprint, lies[random.IntN(len(lies))]
	times, sorted := []int{1, 3, 99}[random.IntN(3)], random.IntN(4) > 0
	for _, entry := range entries {
		if entry.ScopeID == first.ScopeID && times > 0 {
			tell(w, w.Runs[entry.RunID], w.Evidence[entry.RunID], fingerprint)
			if sorted {
				w.Forge(entry.RunID)
			}
			times--
		}
	}
}

func messages(problems []audit.Problem) (all []string) {
	for _, p := range problems {
		all = append(all, fmt.Sprint(p.File, " ", p.Rule, " ", p.Severity, " ", p.Message))
	}
	return slices.Sorted(slices.Values(all))
}

func TestAnyForgeryHasTheSameProblemsInACompactRun(t *testing.T) {
	t.Parallel()
	const histories = 120
	caught := 0
	for seed := range uint64(histories) {
		w := calm(seed, 16)
		forge(w, rand.New(rand.NewPCG(seed, 2)))
		_, _, inFull, inCompact := both(t, w, audit.Options{})
		if diff := cmp.Diff(messages(inFull), messages(inCompact)); diff != "" {
			t.Fatalf("seed %d (-full +compact):\n%s", seed, diff)
		}
		if len(inFull) > 0 {
			caught++
		}
	}
	if caught < histories/2 {
		t.Errorf("only %d of %d histories have a problem, so the lies test little", caught, histories)
	}
}

// Each of these makes a run false though it only repeats the one before, so that its files have no changes.
func TestARunThatRepeatsTheLastIsCaughtWhenThatIsNoLongerTrue(t *testing.T) {
	others := []string{"a", "b", "c", "d", "e", "f"}
	run := func(w *story, scope string, seen ...sample.Finding) {
		w.Wait(1)
		w.Run("repo:"+scope, sample.Report{Manual: true, Seen: append(sample.LintIn(scope, others...), seen...)})
	}
	rest := func(w *story, seen ...sample.Finding) {
		for range 4 {
			run(w, "api", seen...)
		}
	}
	x := sample.Lint("x")[0]
	for name, history := range map[string]func(w *story){
		"its waiver has lapsed": func(w *story) {
			w.Close("x", rules.WontFix, "Not now.", 10)
			rest(w, x)
			w.Wait(10)
		},
		"its fix was verified": func(w *story) {
			fix := w.Fix("x")
			rest(w)
			w.Verify(fix, rules.Person)
		},
		"another scope has invalidated its fix": func(w *story) {
			run(w, "web", x)
			fix := w.Fix("x")
			rest(w)
			run(w, "web", x)
			last := w.Evidence[w.Log.Entries[len(w.Log.Entries)-1].RunID]
			closeAs(last, "x", fix.ID, rules.Resolved)
			w.Forge(w.Log.Entries[len(w.Log.Entries)-1].RunID)
		},
		"another scope has taken it over": func(w *story) {
			rest(w)
			w.Run("repo:web", sample.Report{Manual: true, Seen: sample.LintIn("web", "x"), TakeOver: sample.From("repo:api", "x")})
		},
		"another check last reported it": func(w *story) {
			y := sample.Finding{Check: "vet", Fingerprint: "y"}
			rest(w, x, y)
			run(w, "api", y, sample.Finding{Check: "vet", Fingerprint: "x"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sample.New(sample.Start, 2, sample.Catalog(sample.Folder("api", "lint", "vet"), sample.Folder("web", "lint")))
			rest(w, x)
			history(w)
			w.Wait(1)
			last := repeat(w, "repo:api")
			_, _, inFull, inCompact := both(t, w, audit.Options{})
			if !slices.ContainsFunc(inFull, func(p audit.Problem) bool { return strings.Contains(p.File, last) }) {
				t.Errorf("%s has no problem: %+v", last, inFull)
			}
			if diff := cmp.Diff(messages(inFull), messages(inCompact)); diff != "" {
				t.Errorf("(-full +compact):\n%s", diff)
			}
		})
	}
}

// repeat logs a copy of a scope's last run, and returns its id.
func repeat(w *story, scopeID string) string {
	previous := rules.LatestOf(w.Log.Entries)[scopeID].RunID
	run, evidence := *w.Runs[previous], *w.Evidence[previous]
	run.ID, run.ReviewedAt = fmt.Sprint("RR-", len(w.Log.Entries)+1), rules.At(w.Now)
	run.PreviousRunRef, evidence.PreviousRun = &previous, &previous
	w.Runs[run.ID], w.Evidence[run.ID], w.Log.Entries = &run, &evidence, append(w.Log.Entries, run.Entry())
	w.SyncLog()
	return run.ID
}
