package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

var carriedRecomputes = newRule("carried-recomputes", Block, "A run's carried equals the number of its rows that are not new.",
	func(p *pass, files view) {
		if got, want := files.Run.Record.Carried, files.counts.Carried(); got != want {
			p.report(p.at("carried"), "is %d, but %d rows are not new"+restore, got, want)
		}
	})

var oneClassEach = newRule("one-class-each", Block, "No finding has two rows in one run.",
	func(p *pass, files view) {
		run := files.Run.Record
		classes := make(map[string]rules.Class, rowCount(run))
		for row := range run.Rows() {
			if first, listed := classes[row.Fingerprint]; listed {
				p.report(p.row(row.Class, row.Index), "lists %q, which is already under %s"+restore, row.Fingerprint, first)
			}
			classes[row.Fingerprint] = row.Class
		}
	})

var baseHolds = newRule("base-holds", Block,
	`A run or evidence that is stored as its changes names the scope's previous run, has the digest of that run's
	file, and changes only what that has. Unproven if any file that it rests on is missing.`,
	func(p *pass, unresolved *rules.Unresolved) {
		switch {
		case unresolved == nil:
		case unresolved.Missing:
			p.reportAs(Unproven, p.at("%s", unresolved.Field), "%s", unresolved.Message)
		default:
			p.report(p.at("%s", unresolved.Field), "%s", unresolved.Message)
		}
	})

// checkBase reports a file whose changes could not be applied.
func checkBase[T any](a *auditor, file rules.File[T]) {
	if file.Unresolved != nil || file.Base != "" {
		baseHolds.apply(a, locationOf(file), file.Unresolved)
	}
}

var countsMatch = newRule("counts-match", Block,
	"Each log entry matches its run: the same id, scope, time, version, trigger and counts.",
	func(p *pass, e *entry) {
		got, want := *e.Entry, e.Run.Entry()
		want.Counts = e.counts
		if got == want {
			return
		}
		differ := func(field string, got, want any) {
			if got != want {
				p.report(p.inLog(e).at("%s", field), "is %#v, but %s has %#v"+restore, got, e.file.Path, want)
			}
		}
		differ("run_id", got.RunID, want.RunID)
		differ("scope_id", got.ScopeID, want.ScopeID)
		differ("target_version", got.TargetVersion, want.TargetVersion)
		differ("trigger", got.Trigger, want.Trigger)
		if !got.ReviewedAt.UTC().Equal(want.ReviewedAt.UTC()) {
			differ("reviewed_at", got.ReviewedAt.String(), want.ReviewedAt.String())
		}
		for _, class := range rules.Classes() {
			differ("counts."+string(class), got.Counts.Of(class), want.Counts.Of(class))
		}
	})

var previousRunMatches = newRule("previous-run-matches", Block,
	`Each run is compared with the previous run of its scope in the log, and only the earliest is marked as
	the first run. Unproven if the previous run is from before the log starts.`,
	func(p *pass, e *entry) {
		ref := orEmpty(e.Run.PreviousRunRef)
		switch {
		case e.Previous != nil && e.Run.FirstRun:
			p.report(p.at("first_run"), "is true, but %s reviewed this scope before"+restore, e.Previous.RunID)
		case e.Previous != nil && !rules.Names(ref, e.Previous.RunID):
			p.report(p.at("previous_run_ref"), "is %q, but this scope's previous run is %s"+restore, ref, e.Previous.RunID)
		case e.Previous != nil, e.Run.FirstRun && ref == "":
		case e.Run.FirstRun:
			p.report(p.at("previous_run_ref"), "is %q in a first run; it must be null", ref)
		case slices.ContainsFunc(slices.Collect(rules.Words(ref)), func(id string) bool { return p.History.logged[id] }):
			p.report(p.at("previous_run_ref"), "is %q, which is not an earlier run of this scope"+restore, ref)
		default:
			p.reportAs(Unproven, p.at("previous_run_ref"), "is %q, from before the log begins; add the earlier entries if you have them",
				ref)
		}
	})

var checksAccounted = newRule("checks-accounted", Block,
	"A run lists every check that its scope had at the time, and lists none twice.",
	func(p *pass, e *entry) {
		listed := map[string]bool{}
		list := func(field string, i int, check string) {
			if listed[check] {
				p.report(p.at("%s[%d]", field, i), "lists %q a second time; keep the correct one", check)
			}
			listed[check] = true
		}
		for i, c := range e.Run.ChecksRun {
			list("checks_run", i, c.Check)
		}
		for i, c := range e.Run.ChecksNotRun {
			list("checks_not_run", i, c.Check)
		}

		catalog := p.resolve("scope_ref", e.Run.Catalog)
		if catalog == nil {
			return
		}
		scope := catalog.scopes[e.Run.ScopeID]
		if scope == nil {
			p.report(p.at("scope_id"), "is %q, which the catalog that this run pins does not have"+restore, e.Run.ScopeID)
			return
		}
		for _, check := range scope.Checks {
			if !listed[check] {
				p.report(p.at("checks_run"), "and checks_not_run are both missing %q; list it in one of them", check)
			}
		}
	})
