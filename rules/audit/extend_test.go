package audit_test

import (
	"fmt"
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

// A growingWorkspace is the history of a workspace's first runs, and the records that came later.
type growingWorkspace struct {
	history        *audit.History
	records, final *rules.Records
}

// grow audits the workspace, and then calls more to add to it.
func grow(t *testing.T, w *sample.Workspace, more func()) growingWorkspace {
	t.Helper()
	records := open(t, testenv.Dir(t, w.Files()))
	history, problems := run(t, records, audit.Options{})
	if history == nil {
		t.Fatal(problems)
	}
	more()
	final := open(t, testenv.Dir(t, w.Files()))
	records.Runs, records.Locate = final.Runs, final.Locate
	return growingWorkspace{history, records, final}
}

// addUpTo adds the files of final that were made by a time.
func addUpTo[T any](files *[]rules.File[T], final []rules.File[T], at time.Time, madeAt func(*T) rules.Time) {
	for _, file := range final {
		known := slices.ContainsFunc(*files, func(f rules.File[T]) bool { return f.Path == file.Path && f.Line == file.Line })
		if !known && !madeAt(file.Record).UTC().After(at) {
			*files = append(*files, file)
		}
	}
}

// extend adds the runs one by one, each with the records that were made before it.
func (g growingWorkspace) extend(t *testing.T) (all []audit.Problem) {
	t.Helper()
	log := g.records.Log.Record
	for _, entry := range g.final.Log.Record.Entries[len(log.Entries):] {
		at := entry.ReviewedAt.UTC()
		log.Entries, log.AsOf = append(log.Entries, entry), entry.ReviewedAt
		addUpTo(&g.records.Ledger, g.final.Ledger, at, func(l *rules.Line) rules.Time { return l.At })
		addUpTo(&g.records.Picks, g.final.Picks, at, func(p *rules.Pick) rules.Time { return p.AsOf })
		addUpTo(&g.records.Assessments, g.final.Assessments, at, func(j *rules.SampleJudgement) rules.Time { return j.At })
		problems, err := g.history.Extend(g.records, at)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, problems...)
	}
	return all
}

// describe lists a history's scopes, runs, findings, steps and invalidated ledger lines.
func describe(h *audit.History) (lines []string) {
	add := func(values ...any) { lines = append(lines, fmt.Sprintln(values...)) }
	add(h.AsOf(), h.Coverage(), h.Open(), len(h.Picks()))
	for _, s := range h.Scopes() {
		add(s.ID, s.Retired, s.Open(), s.Partial(), len(s.Findings()), len(s.OpenFindings()), s.CheckVersion("lint"))
		for _, r := range s.Reviews {
			add(r.RunID, r.Previous != nil, r.Next != nil, len(r.Steps), r.Problems, r.Counted(), r.MovedIn, r.NewlyReported)
		}
	}
	for _, f := range h.Findings() {
		add(f.Scope.ID, f.Fingerprint, f.Checks(), h.Lapsed(f) != nil, h.Overturned(f) != nil, f.CheckChangedIn() != nil)
		for _, step := range f.Steps {
			add(step.Review.RunID, step.Class, *step.Row, step.Check, *step.Details, step.Code, step.MovedFrom() != nil)
		}
		for _, line := range h.Ledger(f.Fingerprint) {
			if by := h.InvalidatedBy(line); by != nil {
				add(line.ID, "invalidated by", by.RunID)
			}
		}
	}
	return lines
}

// matchesOneAudit extends the history to the end of the log, and compares it with one audit of the whole.
func (g growingWorkspace) matchesOneAudit(t *testing.T) {
	t.Helper()
	g.extend(t)
	whole, problems := run(t, g.final, audit.Options{AsOf: g.history.AsOf()})
	if whole == nil {
		t.Fatal(problems)
	}
	if diff := cmp.Diff(describe(whole), describe(g.history)); diff != "" {
		t.Error("-one audit +extended:", diff)
	}
}

func TestExtendMatchesOneAuditOfARotation(t *testing.T) {
	for seed, firstRuns := range map[uint64]int{1: 0, 2: 1, 3: 30, 4: 60} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := sample.Large(seed, 3, 2, firstRuns)
			r.Approve(1000)
			g := grow(t, r.Workspace, func() {
				for len(r.Log.Entries) < 100 {
					r.Window()
				}
			})
			g.matchesOneAudit(t)
			if !strings.Contains(fmt.Sprint(describe(g.history)), "invalidated by") {
				t.Error("this seed invalidates no ledger line, so it tests too little")
			}
		})
	}
}

func TestExtendMatchesOneAuditOfRareCases(t *testing.T) {
	manual := sample.Report{Manual: true}
	for name, more := range map[string]func(w *story){
		"a verification of a fix that is already invalidated": func(w *story) {
			w.Verify(line(w, rules.Fix, "regressed"), rules.Person)
			w.Run("repo:web", manual)
		},
		"a judgement that invalidates a verification": func(w *story) {
			w.Judge(sample.Reviewer, line(w, rules.Verification, "patched").ID, rules.Major, "")
			w.Run("repo:api", manual)
		},
		"more runs out of turn than picked scopes": func(w *story) {
			picked := w.Pick(nil)
			other := slices.IndexFunc(w.Catalog.Scopes, func(s rules.Scope) bool { return !slices.Contains(picked, s.ID) })
			for range len(picked) + 1 {
				w.Run(w.Catalog.Scopes[other].ID, sample.Report{})
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := sample.Story()
			grow(t, w, func() { more(w) }).matchesOneAudit(t)
		})
	}
}

func TestExtendReportsAForgedRun(t *testing.T) {
	for want, forge := range map[string]func(w *story, e *rules.Evidence){
		"ledger-agrees": func(_ *story, e *rules.Evidence) {
			claimFixed(e, "vanished", "FX-0123456789", "VF-0123456789", rules.ByPerson)
		},
		"nothing-dropped": func(_ *story, e *rules.Evidence) { forget(e, "vanished") },
		"schema":          func(_ *story, e *rules.Evidence) { e.ScopeID = "" },
	} {
		w := sample.Story()
		problems := grow(t, w, func() {
			id := w.Run("repo:api", sample.Report{Manual: true}).ID
			forge(w, w.Evidence[id])
			w.Forge(id)
		}).extend(t)
		if verdicts(problems) != want || problems[0].Line == 0 {
			t.Errorf("got %+v, want %s with its line", problems, want)
		}
	}
}

func TestExtendReportsARunThatIgnoresALaterLapse(t *testing.T) {
	w := sample.Story()
	w.Close("vanished", rules.WontFix, "For good.", 0)
	w.Run("repo:api", sample.Report{Manual: true})
	problems := grow(t, w, func() {
		w.Close("vanished", rules.WontFix, "Only for a day.", 1)
		w.Wait(5)
		id := w.Run("repo:api", sample.Report{Manual: true}).ID
		forget(w.Evidence[id], "vanished")
		w.Forge(id)
	}).extend(t)
	if verdicts(problems) != "nothing-dropped" {
		t.Error(problems)
	}
}

func TestExtendRefusesWhatItCannotFollow(t *testing.T) {
	w := sample.Story()
	dir := testenv.Dir(t, w.Files())
	for name, c := range map[string]struct {
		asOf   time.Time
		public bool
		edit   func(r *rules.Records)
	}{
		"a history as of an earlier time": {asOf: w.Runs["RR-4"].ReviewedAt.UTC()},
		"a public history":                {public: true},
		"a shorter log":                   {edit: func(r *rules.Records) { r.Log.Record = new(rules.Log) }},
		"an invalid log":                  {edit: func(r *rules.Records) { r.Log.Faults = []rules.Fault{{}} }},
		"another catalog":                 {edit: func(r *rules.Records) { r.Catalog.Record = new(sample.Catalog()) }},
	} {
		records := open(t, dir)
		history, _ := run(t, records, audit.Options{AsOf: c.asOf})
		if c.public {
			history = history.Public()
		}
		if c.edit != nil {
			c.edit(records)
		}
		if _, err := history.Extend(records, w.Now); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
