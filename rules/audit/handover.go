package audit

import (
	"slices"
	"time"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
)

// A handover is a claim of the evidence, with what the history had before it.
type handover struct {
	rules.Handover
	finding *Finding // nil if the scope that it names does not have the finding
	from    *Scope
	checks  []string // that last reported it
	taken   bool     // the finding is now in the run's scope
}

// A departure is an open finding of a scope's last run that another scope's run took over.
type departure struct {
	class rules.Class
	by    int       // that run's index in the log
	at    time.Time // and its time
}

// takeOver moves the findings that an entry takes over into its scope, so that the other
// rules treat them as the scope's own. If handover-holds blocks, the history is never returned.
func (h *History) takeOver(e *entry) {
	givers, once := map[*Scope]bool{}, map[string]bool{}
	for _, claim := range e.evidence.Handovers {
		ho := handover{Handover: claim, from: h.scopeByID[claim.FromScope]}
		if ho.from != nil && !once[claim.Fingerprint] {
			ho.finding = ho.from.findings[claim.Fingerprint]
		}
		once[claim.Fingerprint] = true
		if f := ho.finding; f != nil && (ho.from == e.Scope || e.Scope.findings[f.Fingerprint] == nil) {
			ho.checks, ho.taken = f.checks.value, true
			f.checks = lastKnown[[]string]{value: []string{claim.Check}}
			if ho.from != e.Scope {
				givers[ho.from] = true
				h.move(f, e)
			}
		}
		e.handovers = append(e.handovers, ho)
	}
	for giver := range givers {
		giver.repetition.clean = false
		left := func(f *Finding) bool { return f.Scope != giver }
		giver.listed, giver.waived = slices.DeleteFunc(slices.Clone(giver.listed), left), slices.DeleteFunc(giver.waived, left)
	}
}

func (h *History) move(f *Finding, e *entry) {
	last := f.Last()
	if last.Class.Open() && last.Review == f.Scope.Last() {
		last.Review.departures = append(last.Review.departures, departure{last.Class, e.index, e.ReviewedAt.UTC()})
	}
	if last.Class.Open() || last.Row.DecisionRef != "" && h.expired(f, e.ReviewedAt.UTC()) {
		e.due = append(e.due, f)
	}
	f.stop()
	delete(f.Scope.findings, f.Fingerprint)
	f.Scope, f.moved = e.Scope, true
	e.Scope.findings[f.Fingerprint], e.Scope.listed = f, append(e.Scope.listed, f)
	e.MovedIn++
}

// withCarried returns a first run as it would be if it could carry the findings that it takes over.
func (e *entry) withCarried() *rules.Run {
	handed := map[string]bool{}
	for _, ho := range e.handovers {
		handed[ho.Fingerprint] = ho.taken
	}
	evidence, run := *e.evidence, *e.Run
	evidence.PreviousRun = new("")
	open, closed := slices.Clone(evidence.PreviousOpen), slices.Clone(evidence.ClosedBefore)
	evidence.PreviousOpen = slices.DeleteFunc(open, func(o rules.OpenFinding) bool { return !handed[o.Fingerprint] })
	evidence.ClosedBefore = slices.DeleteFunc(closed, func(c rules.Closure) bool { return !handed[c.Fingerprint] })
	run.Diff, run.DecidedSeen = evidence.Sort()
	return &run
}

// undoLaterMoves gives each finding back to the scope that had it after the log's first n entries.
func (h *History) undoLaterMoves(n int) {
	for _, s := range h.scopes {
		s.listed = nil
		if last := s.Last(); last != nil {
			last.departures = slices.DeleteFunc(last.departures, func(d departure) bool { return d.by >= n })
		}
	}
	for _, f := range h.findings {
		f.Scope = f.lastSpan().Review.Scope
		f.Scope.listed = append(f.Scope.listed, f)
	}
}

var handoverHolds = newRule("handover-holds", Block,
	`A finding that a run takes over was last listed by the scope, the run and the check that the hand-over names, and
	that scope no longer runs that check on its file, nor saw it in the same version. Either the run saw it,
	under the same rule unless the check changed, or it was open, and the run's scope has the same tool.`,
	func(p *pass, e *entry) {
		if e.evidence == nil {
			p.decide(cannotTell) // diff-recomputes has reported why.
		}
		if e.handovers == nil {
			return
		}
		catalog := p.resolve("scope_ref", e.Run.Catalog)
		for i, ho := range e.handovers {
			at := locationOf(e.evidenceFile).at("handovers[%d]", i)
			if p.comesFromItsSource(at, ho) {
				p.arrives(at, e, ho, catalog)
			}
		}
	})

func (p *pass) comesFromItsSource(at location, ho handover) bool {
	switch {
	case ho.finding == nil:
		p.report(at, "takes %q from %s, which does not have it"+restore, ho.Fingerprint, ho.FromScope)
	case !ho.taken:
		p.report(at, "takes %q, which this scope already has"+restore, ho.Fingerprint)
	case ho.FromRun != ho.finding.Last().Review.RunID:
		p.report(at.at("from_run"), "is %s, but %s last listed this finding"+restore, ho.FromRun, ho.finding.Last().Review.RunID)
	case ho.checks != nil && !slices.Contains(ho.checks, ho.FromCheck):
		p.report(at.at("from_check"), "is %q, but %q last reported this finding"+restore, ho.FromCheck, ho.checks[0])
	default:
		return true
	}
	return false
}

// stillThere reports whether the giver saw the finding, in a file that it still checks, in the very code that an entry reviewed.
func (ho handover) stillThere(e *entry, catalog *pinned) bool {
	last := ho.finding.Last()
	return last.Class.Present() && last.Review.TargetVersion == e.TargetVersion &&
		policy.Covers(catalog.division(), catalog.scopes[ho.FromScope], ho.FromCheck, last.Details.Path)
}

// arrives checks that a finding belongs where a hand-over puts it. The catalog is nil if it is not on file.
func (p *pass) arrives(at location, e *entry, ho handover, catalog *pinned) {
	before := *ho.finding.Last().Details
	now := before.Updated(e.evidence.Details[ho.Fingerprint])
	oldVersion, version := ho.from.versions[ho.FromCheck].value, e.evidence.CheckVersions[ho.Check]
	seen := slices.Contains(e.reporters()[ho.Fingerprint], ho.Check)
	switch {
	case catalog != nil && policy.Covers(catalog.division(), catalog.scopes[ho.FromScope], ho.FromCheck, now.Path):
		p.report(at, "takes %q from %s, which still runs %s on it"+restore, ho.Fingerprint, ho.FromScope, ho.FromCheck)
	case catalog != nil && ho.stillThere(e, catalog):
		p.report(at, "takes %q, but %s saw it in its own files in this same version"+restore, ho.Fingerprint, ho.FromRun)
	case seen && now.Rule != before.Rule && before.Rule != "" && oldVersion == version && ho.finding.CheckChangedIn() == nil:
		p.report(at, "takes a finding of the rule %q for one of %q"+restore, before.Rule, now.Rule)
	case seen:
	case !ho.finding.Last().Class.Open() || now != before:
		p.report(at, "takes %q, but %s did not report it"+restore, ho.Fingerprint, ho.Check)
	case catalog != nil && !policy.Covers(catalog.division(), catalog.scopes[e.ScopeID], ho.Check, ""):
		p.report(at, "takes %q, but this scope does not run %s"+restore, ho.Fingerprint, ho.Check)
	case ho.Check != ho.FromCheck && !policy.SameTool(oldVersion, version):
		p.report(at.at("check"), "is %q, which is another tool than %q and did not report this finding"+restore, ho.Check, ho.FromCheck)
	}
}
