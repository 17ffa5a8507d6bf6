package sample

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// A Finding is something that a check reports.
type Finding struct {
	Check, Fingerprint string
	rules.Details
}

// A Report is what the checks of one run said.
type Report struct {
	Seen     []Finding
	NotRun   map[string]string // check → why
	Partial  []string
	Versions map[string]string // by check; "1.0" if absent
	Manual   bool
	Version  string // of the reviewed code; a made-up commit if empty

	// TakeOver needs only each fingerprint and its scope, and the check if that is another.
	TakeOver      []rules.Handover
	NewlyReported []string
	BroughtBy     map[string]string           // a commit, by fingerprint
	Code          map[string]rules.CodeChange // what its fix did, by fingerprint
}

const firstVersion = "1.0"

type scopeState struct {
	lastRun  *string
	tracked  []*tracked
	index    map[string]*tracked
	versions map[string]string
}

type tracked struct {
	Finding
	class        rules.Class
	verification *rules.Line // the one that closed it as fixed
	listedIn     string      // the last run that listed or closed it
}

func (w *Workspace) scope(id string) *scopeState {
	if w.scopes[id] == nil {
		w.scopes[id] = &scopeState{index: map[string]*tracked{}, versions: map[string]string{}}
	}
	return w.scopes[id]
}

func (w *Workspace) definition(id string) rules.Scope {
	return w.Catalog.Scopes[slices.IndexFunc(w.Catalog.Scopes, func(s rules.Scope) bool { return s.ID == id })]
}

func (s *scopeState) openHigh() (n int) {
	for _, f := range s.tracked {
		if f.class.Open() && f.Severity.High() {
			n++
		}
	}
	return n
}

// Run records a run of a scope, with its evidence and its entry.
func (w *Workspace) Run(scopeID string, report Report) *rules.Run {
	w.Now = w.Now.Add(time.Minute).Truncate(time.Minute)
	state := w.scope(scopeID)
	id := fmt.Sprint("RR-", len(w.Log.Entries)+1)
	run := &rules.Run{
		ID: id, ScopeID: scopeID, Catalog: w.catalogPin, Trigger: rules.Manual, RequestedBy: "project owner",
		TargetVersion: cmp.Or(report.Version, "commit "+rules.Digest(w.Now.Format(time.DateOnly))[:40]),
		FirstRun:      state.lastRun == nil, PreviousRunRef: state.lastRun, ReviewedBy: "review job", ReviewedAt: rules.At(w.Now),
	}
	if !w.ReplayedAt.IsZero() {
		run.ReplayedAt = rules.At(w.ReplayedAt)
	} else if !report.Manual {
		run.Trigger, run.RequestedBy, run.ApprovalRef = rules.Scheduled, "", "approval "+rules.InForce(w.Approvals, w.Now).ID
	}
	evidence := w.recordChecks(run, report)
	w.takeOver(state, evidence, report.TakeOver)
	w.recordTexts(state, evidence, report)
	w.addHistory(state, evidence, report)
	classify(run, evidence)
	w.updateState(state, run, evidence, report)

	entry := run.Entry()
	w.Runs[id], w.Evidence[id], w.latest[scopeID] = run, evidence, &entry
	w.Log.Entries = append(w.Log.Entries, entry)
	w.logPinner.Add(entry)
	w.updateTotals()
	return run
}

// classify computes a run's rows from its evidence.
func classify(run *rules.Run, evidence *rules.Evidence) {
	run.Diff, run.DecidedSeen = evidence.Sort()
	run.Carried = run.Diff.Counts().Carried()
}

// recordChecks fills in the run's checks, and starts its evidence with what they saw.
func (w *Workspace) recordChecks(run *rules.Run, report Report) *rules.Evidence {
	state := w.scope(run.ScopeID)
	e := &rules.Evidence{
		ScopeID: run.ScopeID, PreviousRun: run.PreviousRunRef, ChecksPartial: report.Partial, NewlyReported: report.NewlyReported,
		SeenNow: map[string][]string{}, CheckVersions: map[string]string{}, Details: map[string]rules.Details{},
		BroughtBy: report.BroughtBy,
	}
	for _, f := range report.Seen {
		if report.NotRun[f.Check] == "" {
			e.SeenNow[f.Check] = append(e.SeenNow[f.Check], f.Fingerprint)
			e.Details[f.Fingerprint] = f.WithTexts(rules.FindingTexts{})
		}
	}
	for _, check := range w.definition(run.ScopeID).Checks {
		if why := report.NotRun[check]; why != "" {
			run.ChecksNotRun = append(run.ChecksNotRun, rules.CheckNotRun{Check: check, Reason: why})
			continue
		}
		ran := rules.CheckRun{Check: check, Result: rules.Pass, OutputSHA256: rules.Digest(e.SeenNow[check])}
		if len(e.SeenNow[check]) > 0 {
			ran.Result = rules.Fail
		}
		version := cmp.Or(report.Versions[check], firstVersion)
		if cmp.Or(state.versions[check], version) != version || slices.Contains(report.Partial, check) {
			run.ChecksChanged = append(run.ChecksChanged, check)
		}
		run.ChecksRun = append(run.ChecksRun, ran)
		e.ChecksRun = append(e.ChecksRun, check)
		state.versions[check], e.CheckVersions[check] = version, version
	}
	e.ChecksNotRun, e.ChecksChanged = slices.Clone(run.ChecksNotRun), slices.Clone(run.ChecksChanged)
	return e
}

// takeOver moves findings into a scope, and adds the hand-overs to the evidence.
func (w *Workspace) takeOver(state *scopeState, e *rules.Evidence, handovers []rules.Handover) {
	for _, h := range handovers {
		from := w.scope(h.FromScope)
		f := from.index[h.Fingerprint]
		h.FromRun, h.FromCheck, h.Check = f.listedIn, f.Check, cmp.Or(h.Check, f.Check)
		e.Handovers = append(e.Handovers, h)

		delete(from.index, f.Fingerprint)
		from.tracked = slices.DeleteFunc(from.tracked, func(other *tracked) bool { return other == f })
		f.Check = h.Check
		state.index[f.Fingerprint], state.tracked = f, append(state.tracked, f)
	}
}

// addHistory adds to the evidence what earlier runs and the ledger say.
func (w *Workspace) addHistory(state *scopeState, e *rules.Evidence, report Report) {
	for _, f := range state.tracked {
		_, seen := e.Details[f.Fingerprint]
		closedBefore := func(ref string, reason rules.Reason) {
			e.ClosedBefore = append(e.ClosedBefore, rules.Closure{Fingerprint: f.Fingerprint, ClosedRef: ref, Reason: reason})
		}
		if f.class == rules.Fixed && (seen || !w.invalidated[f.verification]) {
			if seen {
				closedBefore("fixed in "+f.listedIn, rules.Resolved)
			}
			continue
		}
		lines := w.lines[f.Fingerprint]
		decision := lines.Decision()
		decided := decision != nil && !decision.Lapsed(w.Now)
		if decided && decision.Reason == rules.RuleRetired && (seen || w.invalidated[decision]) {
			decided, w.invalidated[decision] = false, true
		}
		if f.class.Open() || !decided {
			e.PreviousOpen = append(e.PreviousOpen, rules.OpenFinding{Fingerprint: f.Fingerprint, Check: f.Check})
		}
		if decided {
			if seen || f.class.Open() {
				closedBefore(decision.ID+": "+decision.Note, decision.Reason.InEvidence())
			}
			f.class = rules.DecidedUnseen
			continue
		}
		fix, verification := lines.Fix(func(l *rules.Line) bool { return w.invalidated[l] })
		if fix != nil {
			claim := rules.FixClaim{Fingerprint: f.Fingerprint, FixRef: fix.ID + ", " + fix.Ref, Code: report.Code[f.Fingerprint]}
			e.Fixes = append(e.Fixes, claim)
		}
		if verification != nil {
			e.Verifications = append(e.Verifications, rules.VerificationClaim{
				Fingerprint: f.Fingerprint, VerificationRef: verification.ID, VerifiedBy: verification.Role.Verifier(),
			})
		}
	}
}

// updateState keeps what the scope's next run needs to know about this one.
func (w *Workspace) updateState(state *scopeState, run *rules.Run, e *rules.Evidence, report Report) {
	state.lastRun = new(run.ID)
	for _, f := range report.Seen {
		if _, seen := e.Details[f.Fingerprint]; !seen {
			continue
		}
		if state.index[f.Fingerprint] == nil {
			state.index[f.Fingerprint] = new(tracked)
			state.tracked = append(state.tracked, state.index[f.Fingerprint])
		}
		state.index[f.Fingerprint].Finding = f
	}
	for _, closure := range e.ClosedBefore {
		state.index[closure.Fingerprint].listedIn = run.ID
	}
	listed := *run
	if run.FirstRun && e.Handovers != nil { // Its own rows cannot carry what it takes over.
		carrying := *e
		carrying.PreviousRun = new("")
		classify(&listed, &carrying)
	}
	for row := range listed.Rows() {
		f := state.index[row.Fingerprint]
		f.class, f.listedIn = row.Class, run.ID
		f.verification = w.lines[row.Fingerprint].Named(rules.Verification, row.VerificationRef)
		if row.Class == rules.Reopened {
			for _, line := range w.lines[row.Fingerprint] {
				w.invalidated[line] = true
			}
		}
	}
}

// Forge hides an edit of a run's evidence, as a careful forger would. It classifies the
// run's findings again, and updates the log's counts and totals and every pin of the log.
func (w *Workspace) Forge(runID string) {
	classify(w.Runs[runID], w.Evidence[runID])
	w.SyncLog()
}

// SyncLog makes the log, and the pins of it, agree with the run files.
func (w *Workspace) SyncLog() {
	var pinner rules.LogPinner
	pins := []rules.Pin{pinner.Pin()}
	for i, entry := range w.Log.Entries {
		if run := w.Runs[entry.RunID]; run != nil {
			run.Carried = run.Diff.Counts().Carried()
			w.Log.Entries[i] = run.Entry()
		}
		pinner.Add(w.Log.Entries[i])
		pins = append(pins, pinner.Pin())
	}
	for _, pick := range w.Picks {
		pick.Log = pins[pick.Log.Version-1]
	}
	for _, review := range w.CoverageReviews {
		review.Log = pins[review.Log.Version-1]
	}
	w.latest = rules.LatestOf(w.Log.Entries)
	w.updateTotals()
}
