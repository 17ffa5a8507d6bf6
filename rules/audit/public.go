package audit

import (
	"github.com/rota/rota/internal/notrun"
	"github.com/rota/rota/rules"
)

// Public returns the history with only what anyone may see: the scopes, the runs with
// their counts, the picks, the schedule and its approvals, and whether a scope is signed
// off or quarantined. It has no finding, ledger line or page, and no text that could quote one.
//
// It copies field by field, so a new field is private until it is added here. For values
// that are computed from findings, such as the next pick, use the full history.
func (h *History) Public() *History {
	public := &History{
		asOf: h.asOf, catalog: h.catalog, pins: h.pins, schedule: h.schedule,
		config:   rules.Config{Title: h.config.Title, RepoURL: h.config.RepoURL, BaseURL: h.config.BaseURL},
		problems: publicProblems(h.problems), scopeByID: map[string]*Scope{},
	}
	public.division = new(rules.Catalog).Divide(rules.Config{}) // It would reveal the selectors.
	public.config.Scopes = map[string]rules.ScopeConfig{}
	public.loadGovernance(new(rules.Records))
	public.signedOff = map[string]rules.SignoffState{}
	for _, a := range h.approvals {
		public.approvals = append(public.approvals, &rules.Approval{
			ID: a.ID, PlanRef: a.PlanRef, Decision: a.Decision, DecidedAt: a.DecidedAt, Expires: a.Expires, Scopes: a.Scopes,
		})
	}
	for _, file := range h.picks {
		p := file.Record
		public.picks = append(public.picks, &Audited[rules.Pick]{Problems: publicProblems(file.Problems), Record: &rules.Pick{
			ID: p.ID, AsOf: p.AsOf, Catalog: p.Catalog, Log: p.Log, ScopesPerWindow: p.ScopesPerWindow,
			Candidates: p.Candidates, Picked: p.Picked,
		}})
	}
	for _, s := range h.scopes {
		// The selector is left out: for a one-file scope it would reveal a finding's path.
		definition := rules.Scope{ID: s.ID, Kind: s.Kind, Checks: s.Checks, Interval: s.Interval, Churn: s.Churn}
		public.addScope(definition, s.Retired)
		public.quarantined[s.ID], public.signedOff[s.ID] = h.Quarantined(s), h.SignoffState(s)
		public.config.Scopes[s.ID] = rules.ScopeConfig{Owner: h.config.Scopes[s.ID].Owner}
	}
	for _, r := range h.reviews {
		scope := public.scopeByID[r.ScopeID]
		review := &Review{
			Entry: r.Entry, Scope: scope, Previous: scope.Last(), Run: publicRun(r.Run), PartialChecks: r.PartialChecks,
			Problems: publicProblems(r.Problems), index: r.index, nth: r.nth, missedCheck: r.missedCheck,
			MovedIn: r.MovedIn, NewlyReported: r.NewlyReported, counted: r.counted, departures: r.departures, ReplayedAt: r.ReplayedAt,
		}
		if review.Previous != nil {
			review.Previous.Next = review
		}
		public.reviews = append(public.reviews, review)
		scope.Reviews = append(scope.Reviews, review)
	}
	return public
}

func publicRun(r *rules.Run) *rules.Run {
	if r == nil {
		return nil
	}
	run := &rules.Run{
		ID: r.ID, ScopeID: r.ScopeID, Catalog: r.Catalog, FirstRun: r.FirstRun, ReviewedAt: r.ReviewedAt, ChecksChanged: r.ChecksChanged,
		ReplayedAt: r.ReplayedAt,
	}
	for _, c := range r.ChecksRun {
		run.ChecksRun = append(run.ChecksRun, rules.CheckRun{Check: c.Check, Result: c.Result})
	}
	for _, c := range r.ChecksNotRun {
		missed := rules.CheckNotRun{Check: c.Check}
		if c.Reason == notrun.TestsLeftOut { // rota's own words, which quote nothing
			missed.Reason = c.Reason
		}
		run.ChecksNotRun = append(run.ChecksNotRun, missed)
	}
	return run
}

// publicProblems keeps only the rule and the severity of each problem.
func publicProblems(problems []Problem) (public []Problem) {
	for _, p := range problems {
		public = append(public, Problem{Rule: p.Rule, Severity: p.Severity})
	}
	return public
}
