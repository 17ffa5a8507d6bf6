// Package sample generates valid workspaces, for tests, benchmarks and the example.
// It uses the pure rules, but works out by itself which findings are open, so it
// is also an independent check of the audit. It touches no file.
package sample

import (
	"cmp"
	"fmt"
	"time"

	"github.com/rota/rota/rules"
)

// A Workspace holds records in memory. Its methods add only valid records; a test
// may then edit any of them to make it invalid.
type Workspace struct {
	Now time.Time
	// ReplayedAt, while it is not zero, makes each new run a replayed one that was really made at that time.
	ReplayedAt time.Time
	// AllAsChanges stores even small runs as their changes. Otherwise only large ones are, and only if Config says format 2.
	AllAsChanges bool
	// RuleTexts are what reports say of their rules, by rule. A run records those of its findings.
	RuleTexts map[string]rules.RuleText

	Catalog         rules.Catalog
	Schedule        *rules.Schedule
	Config          *rules.Config
	Log             rules.Log
	Pins            []rules.Catalog
	Approvals       []*rules.Approval
	Picks           []*rules.Pick
	Runs            map[string]*rules.Run      // by run id
	Evidence        map[string]*rules.Evidence // by run id
	Ledger          []*rules.Line
	SelfReviews     []*rules.SelfReview
	CoverageReviews []*rules.CoverageReview
	Standards       *rules.Standards
	Fixtures        map[string]string // by path below standards/
	Features        *rules.Features
	Proofs          []*rules.Proof
	Register        *rules.Register
	Checklists      map[string]string // by name
	Records         []rules.Record

	catalogPin  rules.Pin
	logPinner   rules.LogPinner
	latest      rules.Latest
	scopes      map[string]*scopeState
	lines       rules.Ledger
	invalidated map[*rules.Line]bool

	recordedRules map[[2]string]rules.RuleText // by check and rule
}

// New returns a workspace with a weekly schedule and nothing logged.
func New(start time.Time, scopesPerWindow int, catalog rules.Catalog) *Workspace {
	w := &Workspace{
		Now: start, Runs: map[string]*rules.Run{}, Evidence: map[string]*rules.Evidence{},
		latest: rules.Latest{}, scopes: map[string]*scopeState{}, lines: rules.Ledger{}, invalidated: map[*rules.Line]bool{},
	}
	w.SetCatalog(catalog)
	w.Schedule = &rules.Schedule{
		ID: "RS-1", Catalog: w.catalogPin, Activation: rules.NotActivated, ActivationPath: "A weekly job.",
		Cadence: rules.Cadence{Every: "P1W", AtUTC: "06:00"}, ScopesPerWindow: scopesPerWindow,
		PerWindow: rules.Allowance{MaxRuntimeSeconds: 1800, MaxOutstanding: 1}, Enqueues: []string{"continuous-self-review.pick-scope"},
		ApprovalNeeded: true, MissedWindows: "Skipped.", EnqueueIdentity: "The start of the window.",
	}
	return w
}

// Catalog returns a catalog of the scopes.
func Catalog(scopes ...rules.Scope) rules.Catalog {
	return rules.Catalog{ID: "SC-1", Target: "An invented project", Version: "1", Scopes: scopes}
}

// Folder returns the scope of a folder, with an interval of 14 days.
func Folder(name string, checks ...string) rules.Scope {
	return rules.Scope{
		ID: "repo:" + name, Kind: rules.RepoPath, Selector: name, Checks: checks,
		Interval: 14, Churn: rules.Churn{Measure: "changed lines", Cap: 200},
	}
}

// SetCatalog replaces the catalog, and keeps the old one as a pin.
func (w *Workspace) SetCatalog(catalog rules.Catalog) {
	if w.Catalog.ID != "" {
		w.Pins = append(w.Pins, w.Catalog)
	}
	w.Catalog = catalog
	w.catalogPin = rules.Pin{Store: rules.OwnStore, Key: "catalog", Version: len(w.Pins) + 1, SHA256: rules.Digest(catalog)}
	w.updateTotals()
}

// updateTotals brings the log's summary up to date.
func (w *Workspace) updateTotals() {
	w.Log.ID, w.Log.Catalog, w.Log.AsOf = "RL-1", w.catalogPin, rules.At(w.Now)
	w.Log.Coverage = w.Catalog.Coverage(w.latest, w.Now)
	w.Log.OpenFindings = w.Catalog.Open(w.latest).Total()
}

// Wait moves the clock forward.
func (w *Workspace) Wait(days int) { w.Now = w.Now.AddDate(0, 0, days) }

// Approve records an approval of every scope for some days.
func (w *Workspace) Approve(days int) *rules.Approval {
	a := &rules.Approval{
		ID: fmt.Sprint("AP-", len(w.Approvals)+1), Decision: rules.Approved,
		PlanRef:   rules.PlanRef(w.Schedule, &w.Catalog),
		Allowance: "As the schedule proposes.", DecidedByRole: "project owner",
		DecidedAt: rules.At(w.Now), Expires: rules.LastDays(1, w.Now.AddDate(0, 0, days)).To,
	}
	for _, scope := range w.Catalog.Scopes {
		a.Scopes = append(a.Scopes, scope.ID)
	}
	w.Approvals = append(w.Approvals, a)
	return a
}

// Pick records a pick, and returns the scopes that it picked.
func (w *Workspace) Pick(churn map[string]float64) []string {
	pressure := map[string]rules.Pressure{}
	for _, scope := range w.Catalog.Scopes {
		pressure[scope.ID] = rules.Pressure{Churn: churn[scope.ID], OpenHigh: w.scope(scope.ID).openHigh()}
	}
	pick := &rules.Pick{
		ID: fmt.Sprint("SP-", len(w.Picks)+1), Catalog: w.catalogPin, Log: w.logPinner.Pin(), AsOf: rules.At(w.Now),
		ScopesPerWindow: w.Schedule.ScopesPerWindow, Candidates: w.Catalog.Rank(w.latest, pressure, w.Now),
	}
	pick.Picked, _ = rules.Choose(pick.Candidates, pick.ScopesPerWindow, rules.InForce(w.Approvals, w.Now), w.Now)
	w.Picks = append(w.Picks, pick)
	return pick.Picked
}

// ReviewCoverage records a coverage review of the last days.
func (w *Workspace) ReviewCoverage(days int) {
	var entries []rules.Entry
	var runs []*rules.Run
	for _, entry := range w.Log.Entries {
		if run := w.Runs[entry.RunID]; run.ReplayedAt.IsZero() {
			entries, runs = append(entries, entry), append(runs, run)
		}
	}
	window := rules.LastDays(days, w.Now)
	gaps := w.Catalog.Gaps(window, entries, runs)
	w.CoverageReviews = append(w.CoverageReviews, &rules.CoverageReview{
		ID: fmt.Sprint("CR-", len(w.CoverageReviews)+1), Log: w.logPinner.Pin(), Window: window, Gaps: gaps, Proposals: gaps.Proposals(),
	})
}

// ReviewOwnChange records a self-review in which one check found one thing.
func (w *Workspace) ReviewOwnChange(change, check, fingerprint string, paths ...string) {
	w.SelfReviews = append(w.SelfReviews, &rules.SelfReview{
		ID: fmt.Sprint("SR-", len(w.SelfReviews)+1), Change: change, ChangedPaths: paths,
		ScopesTouched: w.Catalog.Touched(*cmp.Or(w.Config, new(rules.Config)), paths),
		ChecksRun:     []rules.OwnCheck{{Check: check, Result: rules.Fail, OutputRef: "the branch's CI log"}},
		OwnFindings:   []rules.OwnFinding{{Fingerprint: fingerprint, FindingRef: rules.FindingID(fingerprint), FixedInChange: true}},
		HandedTo:      "review worker",
	})
}

// Record gives a line its time and its id, and adds it to the ledger.
func (w *Workspace) Record(line rules.Line) *rules.Line {
	w.Now = w.Now.Add(time.Second)
	if line.At.IsZero() {
		line.At = rules.At(w.Now)
	}
	line.ID = line.WantID()
	w.Ledger = append(w.Ledger, &line)
	w.lines[line.Fingerprint] = append(w.lines[line.Fingerprint], &line)
	return &line
}

// Fix records a fix.
func (w *Workspace) Fix(fingerprint string) *rules.Line {
	commit := rules.Digest([]string{fingerprint, w.Now.String()})[:9]
	return w.Record(rules.Line{Type: rules.Fix, Fingerprint: fingerprint, By: "fix worker", Ref: "commit " + commit})
}

// Verify records someone else's verification of a fix.
func (w *Workspace) Verify(fix *rules.Line, role rules.Role) *rules.Line {
	by := map[rules.Role]string{rules.Worker: "recheck worker", rules.Person: "scope owner"}[role]
	return w.Record(rules.Line{Type: rules.Verification, Fingerprint: fix.Fingerprint, By: by, Fix: fix.ID, Role: role})
}

// Close records a decision that expires after some days, or never if days is 0.
func (w *Workspace) Close(fingerprint string, reason rules.Reason, note string, days int) *rules.Line {
	line := rules.Line{Type: rules.Decision, Fingerprint: fingerprint, By: "project owner", Reason: reason, Note: note}
	if days > 0 {
		line.Until = rules.LastDays(1, w.Now.AddDate(0, 0, days)).To
	}
	return w.Record(line)
}
