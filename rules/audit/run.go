package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

var carriedRecomputes = rule[runFile]{
	Rule{"carried-recomputes", Block, "Adding up the rows that are not new gives the run's carried."},
	func(p *pass, f runFile) {
		if want := f.Record.Diff.Counts().Carried(); f.Record.Carried != want {
			p.report(spotOf(f).at("carried"), "is %d, but the rows that are not new number %d"+restore, f.Record.Carried, want)
		}
	},
}

var oneClassEach = rule[runFile]{
	Rule{"one-class-each", Block, "No finding has two rows in one run."},
	func(p *pass, f runFile) {
		classes := make(map[string]rules.Class, rowCount(f.Record))
		for row := range f.Record.Rows() {
			if first, listed := classes[row.Fingerprint]; listed {
				p.report(spotOf(f).row(row.Class, row.Index), "lists %q, which is already under %s"+restore, row.Fingerprint, first)
			}
			classes[row.Fingerprint] = row.Class
		}
	},
}

var countsMatch = rule[*entry]{
	Rule{"counts-match", Block, "The log summarises each run faithfully: the same id, scope, time, version, trigger and counts."},
	func(p *pass, e *entry) {
		got, want := *e.Entry, e.Run.Entry()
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
	},
}

var previousRunMatches = rule[*entry]{
	Rule{"previous-run-matches", Block, "Each run is compared with the one that the log has before it for its scope, and only the earliest calls itself first. Unproven if that comparison reaches back before the log."},
	func(p *pass, e *entry) {
		at, ref := spotOf(e.file), orEmpty(e.Run.PreviousRunRef)
		switch {
		case e.Previous != nil && e.Run.FirstRun:
			p.report(at.at("first_run"), "is true, but %s reviewed this scope before"+restore, e.Previous.RunID)
		case e.Previous != nil && !rules.Names(ref, e.Previous.RunID):
			p.report(at.at("previous_run_ref"), "is %q, but this scope's previous run is %s"+restore, ref, e.Previous.RunID)
		case e.Previous != nil, e.Run.FirstRun && ref == "":
		case e.Run.FirstRun:
			p.report(at.at("previous_run_ref"), "is %q in a first run; it must be null", ref)
		case slices.ContainsFunc(slices.Collect(rules.Words(ref)), func(id string) bool { return p.History.logged[id] }):
			p.report(at.at("previous_run_ref"), "is %q, which is no earlier run of this scope"+restore, ref)
		default:
			p.reportAs(Unproven, at.at("previous_run_ref"), "is %q, from before the log begins; add the earlier entries if you have them", ref)
		}
	},
}

var checksAccounted = rule[*entry]{
	Rule{"checks-accounted", Block, "No check that the scope had at the time is left unmentioned, and no check is mentioned twice."},
	func(p *pass, e *entry) {
		at, listed := spotOf(e.file), map[string]bool{}
		list := func(field string, i int, check string) {
			if listed[check] {
				p.report(at.at("%s[%d]", field, i), "lists %q a second time; keep the one that is true", check)
			}
			listed[check] = true
		}
		for i, c := range e.Run.ChecksRun {
			list("checks_run", i, c.Check)
		}
		for i, c := range e.Run.ChecksNotRun {
			list("checks_not_run", i, c.Check)
		}

		catalog := p.resolve(at, "scope_ref", e.Run.Catalog)
		if catalog == nil {
			return
		}
		scope := catalog.scopes[e.Run.ScopeID]
		if scope == nil {
			p.report(at.at("scope_id"), "is %q, which the catalog that this run pins does not have"+restore, e.Run.ScopeID)
			return
		}
		for _, check := range scope.Checks {
			if !listed[check] {
				p.report(at.at("checks_run"), "and checks_not_run both lack %q; list it in one of them", check)
			}
		}
	},
}
