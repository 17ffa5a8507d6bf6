package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// review runs a folder's scope at a new commit. It sees some findings and takes some over.
func review(w *story, folder string, seen []string, takeOver ...rules.Handover) *rules.Evidence {
	report := sample.Report{Manual: true, Seen: sample.LintIn(folder, seen...), TakeOver: takeOver}
	report.Version = "commit " + rules.Digest(len(w.Evidence))[:40]
	return w.Evidence[w.Run("repo:"+folder, report).ID]
}

// recatalog edits the catalog's scope at an index, and has the new catalog approved.
func recatalog(w *story, index int, edit func(*rules.Scope)) {
	catalog := w.Catalog
	catalog.Scopes = slices.Clone(catalog.Scopes)
	edit(&catalog.Scopes[index])
	w.SetCatalog(catalog)
	w.Approve(200)
	w.SelfReviews = nil // They name the scopes of the old catalog.
}

// In these stories, repo:api has found "f" in RR-1, and repo:web nothing in RR-2.
var (
	onlyF   = []string{"f"}
	fromAPI = sample.From("repo:api", "f")[0]
)

func twoScopes() *story {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"), sample.Folder("web", "lint")))
	w.Approve(200)
	review(w, "api", onlyF)
	review(w, "web", nil)
	return w
}

func renameAPI(w *story)  { recatalog(w, 0, func(s *rules.Scope) { s.ID = "repo:core" }) }
func renameLint(w *story) { recatalog(w, 0, func(s *rules.Scope) { s.Checks = []string{"style"} }) }

func mergeAPIIntoWeb(w *story) {
	recatalog(w, 0, func(s *rules.Scope) { s.Selector = "rest" })
	recatalog(w, 1, func(s *rules.Scope) { s.Selector = "{api,web}" })
}

var honestHandovers = map[string]struct {
	then  func(w *story)
	steps string // after RR-1
	open  int
}{
	"the new scope runs first": {steps: "web:still_open", open: 1, then: func(w *story) {
		review(w, "web", onlyF, fromAPI)
		review(w, "api", nil)
	}},
	"the old scope runs first": {steps: "api:gone_unexplained web:still_open", open: 1, then: func(w *story) {
		review(w, "api", nil)
		review(w, "web", onlyF, fromAPI)
	}},
	"there and back again": {steps: "web:still_open api:still_open", open: 1, then: func(w *story) {
		review(w, "web", onlyF, fromAPI)
		review(w, "api", onlyF, sample.From("repo:web", "f")...)
		review(w, "web", nil)
	}},
	"unseen, with a verified fix": {steps: "web:not_checked web:fixed", then: func(w *story) {
		w.Verify(w.Fix("f"), rules.Worker)
		mergeAPIIntoWeb(w)
		review(w, "web", nil, fromAPI)
		review(w, "web", nil)
	}},
	"seen, with a verified fix": {steps: "web:reopened web:gone_unexplained", open: 1, then: func(w *story) {
		w.Verify(w.Fix("f"), rules.Worker)
		review(w, "web", onlyF, fromAPI)
		review(w, "web", nil)
	}},
	"fixed, and back elsewhere": {steps: "api:fixed web:reopened", open: 1, then: func(w *story) {
		w.Verify(w.Fix("f"), rules.Worker)
		review(w, "api", nil)
		review(w, "web", onlyF, fromAPI)
	}},
	"decided": {steps: "api:decided_unseen web:decided_seen", then: func(w *story) {
		w.Close("f", rules.WontFix, "Harmless.", 0)
		review(w, "api", nil)
		review(w, "web", onlyF, fromAPI)
	}},
	"a decision lapses after the move": {steps: "api:decided_seen web:decided_seen web:gone_unexplained", open: 1, then: func(w *story) {
		w.Close("f", rules.WontFix, "For now.", 2)
		review(w, "api", onlyF)
		review(w, "web", onlyF, fromAPI)
		w.Wait(5)
		review(w, "api", nil)
		review(w, "web", nil)
	}},
	"a decision lapses before the move": {steps: "api:decided_seen web:still_open", open: 1, then: func(w *story) {
		w.Close("f", rules.WontFix, "For now.", 2)
		review(w, "api", onlyF)
		w.Wait(5)
		review(w, "web", onlyF, fromAPI)
		review(w, "api", nil)
	}},
	"into a first run": {steps: "core:still_open core:still_open", open: 1, then: func(w *story) {
		renameAPI(w)
		review(w, "core", onlyF, fromAPI)
		review(w, "core", onlyF)
	}},
	"into a first run, unseen": {steps: "core:not_checked core:gone_unexplained", open: 1, then: func(w *story) {
		renameAPI(w)
		review(w, "core", nil, fromAPI)
		review(w, "core", nil)
	}},
	"into a first run, decided": {steps: "core:decided_seen", then: func(w *story) {
		w.Close("f", rules.FalsePositive, "Misread.", 0)
		renameAPI(w)
		review(w, "core", onlyF, fromAPI)
	}},
	"into a first run, decided and unseen": {steps: "core:decided_unseen", then: func(w *story) {
		w.Close("f", rules.FalsePositive, "Misread.", 0)
		renameAPI(w)
		review(w, "core", nil, fromAPI)
	}},
	"into a first run, fixed and back": {steps: "api:fixed core:reopened core:gone_unexplained", open: 1, then: func(w *story) {
		w.Verify(w.Fix("f"), rules.Worker)
		review(w, "api", nil)
		renameAPI(w)
		review(w, "core", onlyF, fromAPI)
		review(w, "core", nil)
	}},
	"to another check": {steps: "api:still_open", open: 1, then: func(w *story) {
		renameLint(w)
		seen := sample.Lint("f")
		seen[0].Check = "style"
		w.Run("repo:api", sample.Report{Manual: true, Seen: seen, TakeOver: toStyle("f")})
	}},
	"to another check, unseen": {steps: "api:not_checked api:fixed", then: func(w *story) {
		w.Verify(w.Fix("f"), rules.Worker)
		renameLint(w)
		review(w, "api", nil, toStyle("f")...)
		review(w, "api", nil)
	}},
}

func toStyle(fingerprint string) []rules.Handover {
	return []rules.Handover{{Fingerprint: fingerprint, FromScope: "repo:api", Check: "style"}}
}

// openEverywhere counts retired scopes too.
func openEverywhere(h *audit.History) (n int) {
	for _, s := range h.Scopes() {
		n += s.Open().Total()
	}
	return n
}

// requireCountedOnce requires that the counts of each scope, also in public, are those of its findings.
func requireCountedOnce(t *testing.T, h *audit.History) {
	t.Helper()
	open, listed := map[*audit.Scope]int{}, map[*audit.Scope]int{}
	for _, f := range h.Findings() {
		scope := f.Last().Review.Scope
		if f.Scope != scope {
			t.Errorf("as of %s, %s is in %s, but %s last listed it", h.AsOf(), f.Fingerprint, f.Scope.ID, scope.ID)
		}
		listed[scope]++
		if f.Open() {
			open[scope]++
		}
	}
	public := h.Public()
	for _, s := range h.Scopes() {
		got := []int{len(s.Findings()), s.Open().Total(), len(s.OpenFindings()), public.Scope(s.ID).Open().Total()}
		if want := []int{listed[s], open[s], open[s], open[s]}; !slices.Equal(got, want) {
			t.Errorf("as of %s, %s has the counts %v, want %v", h.AsOf(), s.ID, got, want)
		}
	}
}

func TestAnHonestHandoverKeepsOneFinding(t *testing.T) {
	for name, c := range honestHandovers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := twoScopes()
			c.then(w)
			h, problems := auditOf(t, w, audit.Options{StrictPack: true})
			if h == nil || strings.TrimSuffix(verdicts(problems), "scope-known:warn") != "" {
				t.Fatal(problems)
			}
			var steps []string
			for _, step := range finding(h, "f").Steps[1:] {
				steps = append(steps, fmt.Sprint(strings.TrimPrefix(step.Review.ScopeID, "repo:"), ":", step.Class))
			}
			if got := strings.Join(steps, " "); got != c.steps || len(h.Findings()) != 1 || openEverywhere(h) != c.open {
				t.Errorf("got %q, with %d findings and %d open", got, len(h.Findings()), openEverywhere(h))
			}
			for _, r := range h.Reviews() {
				then, _ := auditOf(t, w, audit.Options{AsOf: r.ReviewedAt.UTC()})
				requireCountedOnce(t, then)
				for _, s := range then.Scopes() {
					if n := len(s.Reviews); n > 0 && h.Scope(s.ID).Reviews[n-1].OpenAt(then.AsOf()) != s.Open() {
						t.Errorf("the whole history misremembers what was open in %s after %s", s.ID, r.RunID)
					}
				}
			}
		})
	}
}

func TestAStepSaysWhereItsFindingMoved(t *testing.T) {
	w := twoScopes()
	honestHandovers["there and back again"].then(w)
	moves := func(options audit.Options) (all []string) {
		h, _ := auditOf(t, w, options)
		for _, step := range finding(h, "f").Steps {
			if from := step.MovedFrom(); from != nil {
				all = append(all, fmt.Sprint(step.Review.RunID, " took ", step.Review.MovedIn, " from ", from.ID))
			}
			if by := step.MovedBy(); by != nil {
				all = append(all, step.Review.RunID+" gave it to "+by.RunID)
			}
		}
		return all
	}
	want := []string{"RR-1 gave it to RR-3", "RR-3 took 1 from repo:api", "RR-3 gave it to RR-4", "RR-4 took 1 from repo:web"}
	earlier := audit.Options{AsOf: w.Runs["RR-3"].ReviewedAt.UTC()}
	if diff := cmp.Diff(want, moves(audit.Options{})) + cmp.Diff(want[:2], moves(earlier)); diff != "" {
		t.Error(diff)
	}
}

func TestTheLogKeepsThePacksCounts(t *testing.T) {
	w := twoScopes()
	recatalog(w, 1, func(s *rules.Scope) { s.ID = "repo:site" })
	review(w, "site", []string{"f", "own"}, fromAPI)
	h, _ := auditOf(t, w, audit.Options{})
	first := h.Public().Scope("repo:site").Last()
	if w.Log.OpenFindings != 3 || first.Counts != (rules.Counts{New: 2}) {
		t.Errorf("the log has %d open, and %+v", w.Log.OpenFindings, first.Counts)
	}
	if h.Open().Total() != 2 || first.Counted() != (rules.Counts{New: 1, StillOpen: 1}) || first.MovedIn != 1 {
		t.Errorf("the history has %+v, and %+v", h.Open(), first.Counted())
	}
}

func TestExtendFollowsHandovers(t *testing.T) {
	for name, c := range honestHandovers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, final := twoScopes(), twoScopes()
			c.then(final)
			w.SetCatalog(final.Catalog) // Extend cannot follow a change of the catalog.
			w.Pins = final.Pins
			g := grow(t, w, func() { *w = *final })
			g.matchesOneAudit(t)
			requireCountedOnce(t, g.history)
		})
	}
}

func TestRotationsWithMovesCountEachFindingOnce(t *testing.T) {
	for seed := range uint64(3) {
		r := sample.Large(seed, 3, 2, 3)
		r.Approve(1000)
		g := grow(t, r.Workspace, func() {
			for i := range 30 {
				r.Move(r.Catalog.Scopes[i%3].ID, r.Catalog.Scopes[(i+1+i/3%2)%3].ID)
				r.Window()
			}
		})
		g.matchesOneAudit(t)
		requireCountedOnce(t, g.history)
		moved := 0
		for _, run := range g.history.Reviews() {
			moved += run.MovedIn
		}
		if moved < 20 {
			t.Errorf("seed %d moves only %d findings", seed, moved)
		}
	}
}

// moving has RR-7 of repo:web see "kept" of the story and take it over. It then forges that run.
func moving(edit func(w *story, e *rules.Evidence)) func(*story) {
	return func(w *story) {
		edit(w, review(w, "web", []string{"elsewhere", "kept"}, sample.From("repo:api", "kept")...))
		w.Forge("RR-7")
	}
}

// renaming has the first run of repo:core take over "vanished" unseen. It then forges that run.
func renaming(edit func(w *story, e *rules.Evidence)) func(*story) {
	return func(w *story) {
		renameAPI(w)
		edit(w, review(w, "core", nil, sample.From("repo:api", "vanished")...))
		w.Forge("RR-7")
	}
}

func unsee(e *rules.Evidence, fingerprint string) {
	e.SeenNow["lint"] = slices.DeleteFunc(e.SeenNow["lint"], func(seen string) bool { return seen == fingerprint })
	delete(e.Details, fingerprint)
}

var handoverCases = []testCase{
	{name: "a true hand-over", records: moving(func(*story, *rules.Evidence) {})},
	{name: "a true hand-over into a first run", want: "scope-known:warn", records: renaming(func(*story, *rules.Evidence) {})},
	{
		name: "a hand-over from a scope that never had it", want: "handover-holds nothing-dropped", says: "from page:/, which does not have it",
		records: moving(func(_ *story, e *rules.Evidence) { e.Handovers[0].FromScope = "page:/" }),
	},
	{
		name: "a hand-over from no scope", want: "handover-holds nothing-dropped", says: "from repo:none, which does not have it",
		records: moving(func(_ *story, e *rules.Evidence) { e.Handovers[0].FromScope = "repo:none" }),
	},
	{
		name: "one hand-over twice", want: "handover-holds", says: "handovers[1] takes",
		records: moving(func(_ *story, e *rules.Evidence) { e.Handovers = append(e.Handovers, e.Handovers[0]) }),
	},
	{
		name: "a hand-over from an earlier run", want: "handover-holds", says: "is RR-5, but RR-6 last listed",
		records: moving(func(_ *story, e *rules.Evidence) { e.Handovers[0].FromRun = "RR-5" }),
	},
	{
		name: "a hand-over from another check", want: "handover-holds", says: `is "tests", but "lint" last reported`,
		records: moving(func(_ *story, e *rules.Evidence) { e.Handovers[0].FromCheck = "tests" }),
	},
	{
		name: "a hand-over of what has not moved", want: "handover-holds", says: "which still runs lint on it",
		records: moving(func(_ *story, e *rules.Evidence) { e.Details["kept"] = rules.Details{Path: "api/other.go"} }),
	},
	{
		name: "a hand-over of what is in its old place at the same commit", want: "handover-holds", says: "in this same version",
		records: func(w *story) {
			w.Run("repo:web", sample.Report{Manual: true, Seen: sample.LintIn("web", "elsewhere", "kept"), TakeOver: sample.From("repo:api", "kept")})
		},
	},
	{
		name: "a hand-over to a finding of another rule", want: "handover-holds", says: `of the rule "L1" for one of "L2"`,
		records: moving(func(_ *story, e *rules.Evidence) { e.Details["kept"] = rules.Details{Path: "web/main.go", Rule: "L2"} }),
	},
	{
		name: "an unseen finding given another path", want: "handover-holds", says: "lint did not report it",
		records: moving(func(_ *story, e *rules.Evidence) {
			unsee(e, "kept")
			e.Details["kept"] = rules.Details{Path: "web/main.go"}
		}),
	},
	{
		name: "a hand-over of what both scopes have", want: "handover-holds", says: "which this scope already has",
		records: func(w *story) {
			review(w, "web", []string{"kept"})
			e := review(w, "web", []string{"kept"})
			e.Handovers = []rules.Handover{{Fingerprint: "kept", FromScope: "repo:api", FromRun: "RR-6", FromCheck: "lint", Check: "lint"}}
		},
	},
	{
		name: "an unseen finding given to a scope without its check", want: "handover-holds scope-known:warn", says: "does not run lint",
		records: func(w *story) {
			renameAPI(w)
			recatalog(w, 1, func(s *rules.Scope) { s.Checks = []string{"style"} })
			review(w, "web", nil, sample.From("repo:api", "vanished")...)
		},
	},
	{
		name: "an unseen finding given to another tool", want: "handover-holds", says: `is "style", which is another tool than "lint"`,
		records: func(w *story) {
			renameLint(w)
			w.Run("repo:api", sample.Report{Manual: true, TakeOver: toStyle("kept"), Versions: map[string]string{"style": "other 2"}})
		},
	},
	{
		name: "a fixed finding handed over unseen", want: "handover-holds scope-known:warn", says: "lint did not report it",
		records: func(w *story) {
			renameAPI(w)
			review(w, "core", nil, sample.From("repo:api", "patched")...)
		},
	},
	{
		name: "a finding taken over and called new", want: "nothing-dropped", says: "which is not new: RR-6 listed it",
		records: moving(func(_ *story, e *rules.Evidence) { forget(e, "kept") }),
	},
	{
		name: "a finding taken over and dropped", want: "nothing-dropped scope-known:warn", says: `is missing "vanished", which RR-6 left open`,
		records: renaming(func(_ *story, e *rules.Evidence) { forget(e, "vanished") }),
	},
	{
		name: "a finding taken over and called resolved", want: "ledger-agrees scope-known:warn", says: "no run found",
		records: renaming(func(_ *story, e *rules.Evidence) { closeAs(e, "vanished", "fixed in RR-6", rules.Resolved) }),
	},
	{
		name: "a finding taken over with an invented decision", want: "ledger-agrees scope-known:warn", says: "no such decision",
		records: renaming(func(_ *story, e *rules.Evidence) { closeAs(e, "vanished", "DC-0123456789", rules.WontFix) }),
	},
	{
		name: "a finding taken over and fixed at once", want: "diff-recomputes", says: "classifies as not_checked",
		records: func(w *story) {
			w.Verify(line(w, rules.Fix, "claimed"), rules.Worker)
			mergeAPIIntoWeb(w)
			e := review(w, "web", nil, sample.From("repo:api", "claimed")...)
			handovers := e.Handovers
			e.Handovers = nil
			w.Forge("RR-7")
			e.Handovers = handovers
		},
	},
	{
		name: "the old scope drops what nobody took over", want: "nothing-dropped", says: `is missing "kept", which RR-6 left open`,
		records: func(w *story) {
			moving(func(_ *story, e *rules.Evidence) { e.Handovers = nil; forget(e, "kept") })(w)
			review(w, "api", nil)
		},
	},
	{
		name: "the old scope carries what it handed over", want: "nothing-dropped", says: `carries "kept"`,
		records: func(w *story) {
			moving(func(*story, *rules.Evidence) {})(w)
			e := review(w, "api", nil)
			e.PreviousOpen = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: "kept", Check: "lint"})
			w.Forge("RR-8")
		},
	},
	{
		name: "a finding taken over and called newly reported", want: "diff-recomputes scope-known:warn", says: "not a new finding",
		records: func(w *story) {
			renameAPI(w)
			review(w, "core", []string{"kept"}, sample.From("repo:api", "kept")...).NewlyReported = []string{"kept"}
		},
	},
}

// Whatever a forger adds to a run, and whichever of its files they remove, an open finding stays open and counted.
func TestNoForgedHandoverClosesOrDropsAFinding(t *testing.T) {
	claims := map[string]func(w *story, e *rules.Evidence){
		"nothing":  func(*story, *rules.Evidence) {},
		"resolved": func(_ *story, e *rules.Evidence) { closeAs(e, "f", "fixed in RR-1", rules.Resolved) },
		"decided":  func(w *story, e *rules.Evidence) { closeAs(e, "f", w.Ledger[0].ID, rules.WontFix) },
		"fixed":    func(w *story, e *rules.Evidence) { claimFixed(e, "f", w.Ledger[1].ID, w.Ledger[2].ID, rules.ByPerson) },
	}
	passed := 0
	for folder, prepare := range map[string]func(*story){"web": mergeAPIIntoWeb, "core": renameAPI, "api": renameLint} {
		for claim, add := range claims {
			for _, carried := range []bool{true, false} {
				for _, removed := range []string{"", "runs", "evidence", "pins"} {
					w := twoScopes()
					w.Close("another", rules.WontFix, "Not about f.", 0)
					w.Verify(w.Fix("f"), rules.Person)
					prepare(w)
					e := review(w, folder, nil)
					check := e.ChecksRun[0]
					e.Handovers = []rules.Handover{{Fingerprint: "f", FromScope: "repo:api", FromRun: "RR-1", FromCheck: "lint", Check: check}}
					e.PreviousOpen, e.Fixes, e.Verifications = nil, nil, nil
					if carried {
						e.PreviousOpen = []rules.OpenFinding{{Fingerprint: "f", Check: check}}
					}
					add(w, e)
					w.Forge("RR-3")
					switch removed {
					case "runs":
						delete(w.Runs, "RR-3")
					case "evidence":
						delete(w.Evidence, "RR-3")
					case "pins":
						w.Runs["RR-3"].Catalog.SHA256 = rules.Digest("no catalog")
					}
					h, _ := auditOf(t, w, audit.Options{})
					if h == nil {
						continue
					}
					passed++
					// A scope's own run with no file could always lose a finding, which is then untraced.
					if f := finding(h, "f"); !f.Last().Class.Open() || openEverywhere(h) == 0 && (folder != "api" || !f.Untraced()) {
						t.Errorf("%s claims %s, carried %t, without %q: it is %s, and %d are open",
							folder, claim, carried, removed, f.Last().Class, openEverywhere(h))
					}
				}
			}
		}
	}
	if passed == 0 {
		t.Error("even the honest hand-overs were refused")
	}
}
