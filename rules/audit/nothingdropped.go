package audit

import "github.com/rota/rota/rules"

var nothingDropped = newRule("nothing-dropped", Block,
	`Each open finding, including one whose decision has lapsed, is listed in the next run or closed in
	its evidence, and none is invented. A known finding never returns as new. A fixed one returns only as
	reopened, unless a person has invalidated its verification.`,
	func(p *pass, e *entry) {
		switch at := locationOf(e.file); {
		case e.Previous == nil && !e.Run.FirstRun:
			p.reportAs(Unproven, at.at("diff"), "follows a run from before the log begins, so what that left open is unknown")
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
	at, due := locationOf(e.file).at("diff"), e.Previous.Counts.Open().Total()
	if accounted := e.Run.Diff.Counts().Carried() + len(e.closed); e.evidence != nil && accounted < due {
		p.report(at, "accounts for %d of the %d findings that %s left open"+restore, accounted, due, e.Previous.RunID)
	} else {
		p.reportAs(Unproven, at, "follows %s, which has no run file to say what it left open", e.Previous.RunID)
	}
}

func (p *pass) dueAreListed(e *entry) {
	for _, f := range e.due {
		_, listed := e.rows[f.Fingerprint]
		if _, closed := e.closed[f.Fingerprint]; listed || closed {
			continue
		}
		at, last := locationOf(e.file).at("diff"), f.Last()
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
	for row := range e.Run.Rows() {
		f := e.Scope.findings[row.Fingerprint]
		report := func(format, runID string) {
			p.report(locationOf(e.file).row(row.Class, row.Index), format+restore, row.Fingerprint, runID)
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
