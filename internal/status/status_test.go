package status_test

import (
	"testing"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func historyOf(t *testing.T, w *sample.Workspace, without ...string) *audit.History {
	t.Helper()
	files := w.Files()
	for _, path := range without {
		delete(files, path)
	}
	records, err := workspace.Open(testenv.Dir(t, files))
	if err != nil {
		t.Fatal(err)
	}
	h, problems, err := audit.Run(records, audit.Options{AsOf: w.Now})
	if h == nil {
		t.Fatal(problems, err)
	}
	return h
}

func TestEachState(t *testing.T) {
	run := func(w *sample.Workspace, seen ...string) {
		w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint(seen...)})
	}
	fix := func(w *sample.Workspace) *rules.Line {
		verification := w.Verify(w.Fix("a"), rules.Worker)
		run(w)
		return verification
	}
	decide := func(w *sample.Workspace, days int) {
		w.Close("a", rules.WontFix, "Not now.", days)
		run(w, "a")
	}
	for name, c := range map[string]struct {
		then    func(*sample.Workspace)
		without []string
		state   status.State
		class   rules.Class
		open    bool
		listed  bool // by a filter that names nothing
	}{
		"seen again": {then: func(w *sample.Workspace) { run(w, "a") }, state: status.Present, class: rules.StillOpen, open: true, listed: true},
		"missed":     {then: func(w *sample.Workspace) { run(w) }, state: status.Gone, class: rules.GoneUnexplained, open: true, listed: true},
		"its check did not run": {
			then: func(w *sample.Workspace) {
				w.Run("repo:api", sample.Report{Manual: true, NotRun: map[string]string{"lint": "It crashed."}})
			},
			state: status.NotChecked, class: rules.NotChecked, open: true, listed: true,
		},
		"the last run has no file": {
			then: func(w *sample.Workspace) { run(w, "a") }, without: []string{"runs/RR-2.json"},
			state: status.Untraced, class: rules.New, open: true,
		},
		"fixed": {then: func(w *sample.Workspace) { fix(w) }, state: status.Fixed, class: rules.Fixed},
		"fixed, with no evidence": {
			then: func(w *sample.Workspace) { fix(w) }, without: []string{"evidence/RR-2.json"},
			state: status.FixedUnproven, class: rules.Fixed,
		},
		"judged defective": {
			then:  func(w *sample.Workspace) { w.Judge("judge@example.org", fix(w).ID, rules.Major, "") },
			state: status.Overturned, class: rules.Fixed, open: true, listed: true,
		},
		"decided, and seen": {then: func(w *sample.Workspace) { decide(w, 0) }, state: status.Decided, class: rules.DecidedSeen},
		"decided, seen, and then missed": {
			then:  func(w *sample.Workspace) { decide(w, 0); run(w) },
			state: status.Decided, class: rules.DecidedUnseen,
		},
		"decided, missed, and then seen again": {
			then:  func(w *sample.Workspace) { decide(w, 0); run(w); run(w, "a") },
			state: status.Decided, class: rules.DecidedSeen,
		},
		"its decision lapsed": {
			then:  func(w *sample.Workspace) { decide(w, 2); w.Wait(4) },
			state: status.Lapsed, class: rules.DecidedSeen, open: true, listed: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint", "tests")))
			run(w, "a")
			c.then(w)
			h := historyOf(t, w, c.without...)
			got := status.Of(h, h.Findings()[0])
			if got.State != c.state || got.Class != c.class || got.Open() != c.open {
				t.Errorf("got state %d, %s, open %t", got.State, got.Class, got.Open())
			}
			if listed := len(status.Filter{}.Apply(h)) == 1; listed != c.listed {
				t.Errorf("listed is %t", listed)
			}
			if ofClass := (status.Filter{Classes: []rules.Class{c.class}}).Apply(h); len(ofClass) != 1 {
				t.Errorf("the filter %s misses it", c.class)
			}
			if c.open && !c.listed && status.Unlisted(h) != 1 {
				t.Error("it is open, but neither listed nor counted as unlisted")
			}
		})
	}
}
