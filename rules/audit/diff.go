package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

var diffRecomputes = newRule("diff-recomputes", Block,
	`Recomputing the diff from the evidence gives the run's rows, and both name the same scope, previous run and
	checks. No check passes while it reports findings. No check closes a finding with a partial report or a new
	version. No finding is assigned to a check that did not report it. A finding is newly reported only if it is new,
	and its check changed or is new to the scope.`,
	func(p *pass, e *entry) {
		switch {
		case !e.evidenceFile.Present():
			p.reportAs(Unproven, p.at("diff"), "has no evidence to recompute it from; add evidence/%s.json if you have it",
				e.RunID)
		case e.evidence == nil:
			p.decide(cannotTell)
		default:
			p.sameSubject(e)
			p.checksConsistent(e)
			p.sameReporters(e)
			p.sameRows(e)
			p.newlyReportedAreNew(e)
		}
	})

// sameSubject checks that the evidence belongs to this run.
func (p *pass) sameSubject(e *entry) {
	run, evidence, at := e.Run, e.evidence, locationOf(e.evidenceFile)
	if evidence.ScopeID != run.ScopeID {
		p.report(at.at("scope_id"), "is %q, but the run has %q"+restore, evidence.ScopeID, run.ScopeID)
	}
	got, want := orEmpty(evidence.PreviousRun), orEmpty(run.PreviousRunRef)
	same := got == want || rules.Names(want, got) || e.Previous != nil && rules.Names(got, e.Previous.RunID)
	if !same || (evidence.PreviousRun == nil) != run.FirstRun {
		p.report(at.at("previous_run"), "is %q, but the run has %q and first_run %t"+restore, got, want, run.FirstRun)
	}
	agree := func(field string, got, want []string) {
		if !sameSet(got, want) {
			p.report(at.at("%s", field), "is %s, but the run has %s"+restore, quoted(got), quoted(want))
		}
	}
	missed := func(c rules.CheckNotRun) string { return c.Check }
	agree("checks_run", evidence.ChecksRun, mapped(run.ChecksRun, func(c rules.CheckRun) string { return c.Check }))
	agree("checks_not_run", mapped(evidence.ChecksNotRun, missed), mapped(run.ChecksNotRun, missed))
	agree("checks_changed", evidence.ChecksChanged, run.ChecksChanged)
}

// checksConsistent reports a check that is recorded as more complete or more successful than it was.
func (p *pass) checksConsistent(e *entry) {
	run, evidence, inEvidence := e.Run, e.evidence, locationOf(e.evidenceFile)
	for i, c := range run.ChecksRun {
		if n := len(evidence.SeenNow[c.Check]); n > 0 && c.Result == rules.Pass {
			p.report(p.at("checks_run[%d].result", i), "is pass, but the evidence has findings from %q"+restore, c.Check)
		}
		version, given := evidence.CheckVersions[c.Check]
		last, known := e.Scope.versions[c.Check]
		if given && known && version != last.value && !slices.Contains(run.ChecksChanged, c.Check) {
			p.reportAs(last.severity(), p.at("checks_changed"), "should list %q, which went from version %q to %q",
				c.Check, last.value, version)
		}
	}
	for _, check := range sortedKeys(evidence.SeenNow) {
		if len(evidence.SeenNow[check]) > 0 && !slices.Contains(evidence.ChecksRun, check) {
			p.report(inEvidence.at("seen_now.%s", check), "has findings from a check that is not in checks_run"+restore)
		}
	}
	for _, check := range evidence.ChecksPartial {
		if slices.Contains(evidence.ChecksRun, check) && !slices.Contains(run.ChecksChanged, check) {
			p.report(p.at("checks_changed"), "must list %q, because a partial report cannot close findings", check)
		}
	}
}

// sameReporters stops a finding from being moved to a check that ran.
func (p *pass) sameReporters(e *entry) {
	allChecked := len(e.Run.ChecksNotRun)+len(e.Run.ChecksChanged) == 0
	for i, open := range e.evidence.PreviousOpen {
		f := e.Scope.findings[open.Fingerprint]
		if f == nil || slices.Contains(f.checks.value, open.Check) {
			continue
		}
		at := locationOf(e.evidenceFile).at("previous_open[%d].check", i)
		if last := f.reporters(); last.value != nil {
			p.reportAs(last.severity(), at, "is %q, but the records show that %q last reported this finding"+restore,
				open.Check, last.value[0])
		} else if !allChecked && e.rows[open.Fingerprint].Class == rules.Fixed {
			p.reportAs(Unproven, at,
				"is %q, but no evidence shows that this check reported the finding; add the earlier evidence if you have it", open.Check)
		}
	}
}

func (p *pass) sameRows(e *entry) {
	var sorted rules.Run
	sorted.Diff, sorted.DecidedSeen = e.evidence.Sort()
	matched := 0
	for want := range sorted.Rows() {
		got, listed := e.rows[want.Fingerprint]
		switch {
		case !listed:
			p.report(p.at("diff"), "is missing %q, which the evidence classifies as %s"+restore, want.Fingerprint, want.Class)
			continue
		case got.Class != want.Class:
			p.report(p.row(got.Class, got.Index), "is %q, which the evidence classifies as %s"+restore, want.Fingerprint, want.Class)
		default:
			want.FindingRef, want.ClosedRef = got.FindingRef, got.ClosedRef // free text
			wanted := fieldsOf(want.Row)
			for i, g := range fieldsOf(got.Row) {
				if g != wanted[i] {
					p.report(p.row(got.Class, got.Index).at("%s", g.field), "is %q, but the evidence gives %q"+restore,
						g.text, wanted[i].text)
				}
			}
		}
		matched++
	}
	if matched == len(e.rows) {
		return
	}
	want := rowsOf(&sorted)
	for got := range e.Run.Rows() {
		if _, ok := want[got.Fingerprint]; !ok {
			p.report(p.row(got.Class, got.Index), "is %q, which the evidence lists as neither seen nor open"+restore, got.Fingerprint)
		}
	}
}

func (p *pass) newlyReportedAreNew(e *entry) {
	rows, changedChecks := e.listedRows(), e.changedChecks()
	changed := func(check string) bool {
		_, ranBefore := e.Scope.versions[check]
		return !ranBefore || slices.Contains(changedChecks, check)
	}
	for i, fingerprint := range e.evidence.NewlyReported {
		if rows[fingerprint].Class != rules.New || !slices.ContainsFunc(e.reporters()[fingerprint], changed) {
			at := locationOf(e.evidenceFile).at("newly_reported[%d]", i)
			p.report(at, "is %q, which is not a new finding of a check that changed"+restore, fingerprint)
		}
	}
}

var nothingDropped = newRule("nothing-dropped", Block,
	`Each open finding, including one whose decision has lapsed, is listed in the next run or closed in
	its evidence, and none is invented. A known finding never returns as new. A fixed one returns only as
	reopened, unless a person has invalidated its verification.`,
	func(p *pass, e *entry) {
		switch {
		case e.Previous == nil && !e.Run.FirstRun:
			p.reportAs(Unproven, p.at("diff"), "follows a run from before the log begins, so what that left open is unknown")
		case e.Previous != nil && e.Previous.invalid:
			p.decide(cannotTell)
		case e.Previous != nil && e.Previous.Run == nil:
			p.followsCountsOnly(e)
		}
		p.dueAreListed(e)
		p.listedAreDue(e)
	})

// followsCountsOnly checks a run whose previous run has no file. The counts can show
// that a finding was dropped, but not that none was.
func (p *pass) followsCountsOnly(e *entry) {
	at, due := p.at("diff"), e.Previous.Counts.Open().Total()
	if accounted := e.Run.Diff.Counts().Carried() + len(e.closed); e.evidence != nil && accounted < due {
		p.report(at, "accounts for %d of the %d findings that %s left open"+restore, accounted, due, e.Previous.RunID)
	} else {
		p.reportAs(Unproven, at, "follows %s, which has no run file to say what it left open", e.Previous.RunID)
	}
}

func (p *pass) dueAreListed(e *entry) {
	rows := e.listedRows()
	for _, f := range e.due {
		_, listed := rows[f.Fingerprint]
		if _, closed := e.closed[f.Fingerprint]; listed || closed {
			continue
		}
		at, last := p.at("diff"), f.Last()
		decision := p.History.ledger[f.Fingerprint].By(e.ReviewedAt.UTC()).Decision()
		couldBeClosed := !e.ownStore() || decision != nil && !decision.Lapsed(e.ReviewedAt.UTC())
		switch {
		case e.evidence == nil && couldBeClosed:
			p.reportAs(Unproven, at, "is missing %q, and has no evidence to show that a decision closed it", f.Fingerprint)
		case last.Class.Open():
			p.report(at, "is missing %q, which %s left open"+restore, f.Fingerprint, last.Review.RunID)
		default:
			p.report(at, "is missing %q, which is open again because %s lapsed at %s"+restore, f.Fingerprint, decision.ID, decision.Until)
		}
	}
}

func (p *pass) listedAreDue(e *entry) {
	for row := range e.listed.Rows() {
		f := e.Scope.findings[row.Fingerprint]
		report := func(format, runID string) {
			p.report(p.row(row.Class, row.Index), format+restore, row.Fingerprint, runID)
		}
		switch t := e.ReviewedAt.UTC(); {
		case row.Class == rules.New && f != nil:
			report("is %q, which is not new: %s listed it", f.Last().Review.RunID)
		case row.Class == rules.New, row.Class == rules.Reopened, row.Class == rules.DecidedSeen:
		case f != nil && !row.Class.Present() && p.History.overturnedAt(f.Last(), t) != nil:
		case f != nil && f.fullyTracked() && f.Last().Class == rules.Fixed:
			report("is %q, which %s found fixed, so it can come back only as reopened", f.Last().Review.RunID)
		case f == nil && e.Previous != nil && e.Previous.Run != nil && p.History.ledger[row.Fingerprint].Lapsed(t) == nil:
			report("carries %q, which %s did not leave open", e.Previous.RunID)
		}
	}
}
