package sample

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/rules"
)

// A Rotation simulates windows of reviews on a project in which problems appear
// and disappear at random. The same seed gives the same records.
type Rotation struct {
	*Workspace
	// Invent returns a problem that a check might find in a scope, without its fingerprint.
	Invent func(scope rules.Scope, check string, random *rand.Rand) Finding
	// Typical is about how many problems a scope has at a time.
	Typical int

	random   *rand.Rand
	problems map[string][]*problem // by scope id
	churn    map[string]float64
	versions map[string]string
	serial   int
}

type problem struct {
	Finding
	present  bool
	waived   bool
	unproven *rules.Line // its fix, until someone verifies it
	hidden   bool        // it disappeared, and no fix is recorded
	cameFrom string      // the scope that its code last moved from
}

// Rotate returns a rotation on the workspace.
func Rotate(w *Workspace, seed uint64) *Rotation {
	return &Rotation{
		Workspace: w, Typical: 10, Invent: genericProblem, random: rand.New(rand.NewPCG(seed, 0)),
		problems: map[string][]*problem{}, churn: map[string]float64{}, versions: map[string]string{},
	}
}

func genericProblem(scope rules.Scope, check string, random *rand.Rand) Finding {
	rule := fmt.Sprint("R", 100+random.IntN(40))
	return Finding{Check: check, Details: rules.Details{
		Severity: []rules.Severity{rules.P1, rules.P2, rules.P2, rules.P3}[random.IntN(4)], Rule: rule,
		Title: "Something that rule " + rule + " forbids",
		Path:  fmt.Sprintf("%s/file%d.go", scope.Selector, random.IntN(9)), Line: 1 + random.IntN(400),
	}}
}

func (r *Rotation) oneIn(n int) bool { return r.random.IntN(n) == 0 }

// Window waits for the next window, picks, and runs what it picked.
func (r *Rotation) Window() {
	r.Now = r.Now.AddDate(0, 0, r.Schedule.Cadence.Days()).Truncate(24 * time.Hour).Add(6 * time.Hour)
	for _, scope := range r.Catalog.Scopes {
		if r.oneIn(2) {
			r.churn[scope.ID] += math.Round(scope.Churn.Cap * 0.6 * r.random.Float64())
		}
	}
	for _, id := range r.Pick(r.churn) {
		scope := r.definition(id)
		r.develop(scope)
		r.Run(id, r.report(scope))
		delete(r.churn, id)
	}
}

// Move moves the code of a known problem to another folder's scope, which must have the same checks.
func (r *Rotation) Move(from, to string) {
	known := r.scope(from).index
	i := slices.IndexFunc(r.problems[from], func(f *problem) bool { return f.present && known[f.Fingerprint] != nil })
	if i < 0 {
		return
	}
	f := r.problems[from][i]
	f.cameFrom, f.Path = from, path.Join(strings.TrimSuffix(r.definition(to).Selector, "**"), path.Base(f.Path))
	r.problems[from] = slices.Delete(r.problems[from], i, i+1)
	r.problems[to] = append(r.problems[to], f)
}

// Upgrade gives a check a new version. What that reports first in a scope is newly reported.
func (r *Rotation) Upgrade(check string) { r.versions[check] = fmt.Sprint("1.", len(r.Picks)) }

var waivers = []struct {
	reason rules.Reason
	note   string
	days   int
}{
	{rules.WontFix, "This part is to be replaced next quarter.", 90},
	{rules.FalsePositive, "The check misreads this case.", 0},
	{rules.Duplicate, "Another finding covers it.", 0},
}

// develop simulates what people did to a scope since its last run.
func (r *Rotation) develop(scope rules.Scope) {
	state := r.scope(scope.ID)
	present := 0
	r.problems[scope.ID] = slices.DeleteFunc(r.problems[scope.ID], func(f *problem) bool {
		if state.index[f.Fingerprint] != nil { // Nobody acts on what no run has reported.
			r.advance(f)
		}
		if f.present {
			present++
		}
		return !f.present && !f.hidden && f.unproven == nil && r.oneIn(4) // It can no longer come back.
	})
	for missing := r.Typical - present; missing > 0; missing-- {
		if state.lastRun == nil || r.oneIn(3) {
			f := r.Invent(scope, scope.Checks[r.random.IntN(len(scope.Checks))], r.random)
			r.serial++
			f.Fingerprint = fmt.Sprintf("%s/%s/%s", scope.ID, f.Rule, rules.Digest(r.serial)[:8])
			r.problems[scope.ID] = append(r.problems[scope.ID], &problem{Finding: f, present: true})
		}
	}
}

// advance may fix a problem, verify its fix, waive it, hide it, move it or bring it back.
func (r *Rotation) advance(f *problem) {
	switch {
	case f.unproven != nil && r.oneIn(2):
		r.Verify(f.unproven, rules.Person)
		f.unproven = nil
	case f.hidden && r.oneIn(4):
		f.hidden, f.unproven = false, r.Fix(f.Fingerprint)
	case !f.present:
		if f.unproven == nil && r.oneIn(40) {
			f.present, f.hidden = true, false
		}
	case r.oneIn(12):
		f.present = false
		r.Verify(r.Fix(f.Fingerprint), rules.Worker)
	case r.oneIn(30):
		f.present, f.unproven = false, r.Fix(f.Fingerprint)
	case r.oneIn(35):
		f.present, f.hidden = false, true
	case !f.waived && r.oneIn(90):
		waiver := waivers[r.random.IntN(len(waivers))]
		f.waived = true
		r.Close(f.Fingerprint, waiver.reason, waiver.note, waiver.days)
	case f.Line > 0 && r.oneIn(6):
		f.Line += 1 + r.random.IntN(12)
	}
}

func (r *Rotation) report(scope rules.Scope) Report {
	report := Report{Versions: r.versions, Code: map[string]rules.CodeChange{}, BroughtBy: map[string]string{}}
	if scope.Kind == rules.SitePage || scope.Kind == rules.VideoSegment {
		report.Version = "build " + r.Now.Format("2006.01.02")
	}
	switch check := scope.Checks[r.random.IntN(len(scope.Checks))]; {
	case len(scope.Checks) > 1 && r.oneIn(12):
		report.NotRun = map[string]string{check: "It timed out after ten minutes."}
	case r.oneIn(40):
		report.Partial = []string{check}
	case r.oneIn(50):
		r.Upgrade(check)
	}
	for _, f := range r.problems[scope.ID] {
		if f.present && (!slices.Contains(report.Partial, f.Check) || r.oneIn(2)) {
			r.see(&report, r.scope(scope.ID), f)
		}
		if f.Path != "" {
			report.Code[f.Fingerprint] = []rules.CodeChange{rules.Deleted, rules.Corrected, rules.Corrected}[f.Line%3]
		}
	}
	return report
}

// see adds a problem to a report, and says how it came if the scope has not had it.
func (r *Rotation) see(report *Report, state *scopeState, f *problem) {
	report.Seen = append(report.Seen, f.Finding)
	version := cmp.Or(r.versions[f.Check], firstVersion)
	switch {
	case report.NotRun[f.Check] != "", state.index[f.Fingerprint] != nil:
	case f.cameFrom != "":
		report.TakeOver = append(report.TakeOver, rules.Handover{Fingerprint: f.Fingerprint, FromScope: f.cameFrom})
	case cmp.Or(state.versions[f.Check], version) != version:
		report.NewlyReported = append(report.NewlyReported, f.Fingerprint)
	case state.lastRun != nil && f.Line%3 > 0: // Git cannot always tell.
		report.BroughtBy[f.Fingerprint] = rules.Digest(f.Fingerprint)[:40]
	}
}

// Large returns a rotation over folders that has logged at least this many runs.
func Large(seed uint64, scopes, perWindow, runs int) *Rotation {
	catalog := Catalog()
	for i := range scopes {
		catalog.Scopes = append(catalog.Scopes, Folder(fmt.Sprint("pkg/part", i), "lint", "vet", "tests", "todos"))
	}
	w := New(Start, perWindow, catalog)
	w.Approve(7*runs/min(perWindow, scopes) + 60)
	r := Rotate(w, seed)
	for len(w.Log.Entries) < runs {
		r.Window()
	}
	return r
}
