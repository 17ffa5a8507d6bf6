package audit

import (
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

var logPresent = newRule("log-present", Block, "A workspace that has runs has a log. A first run that was killed does not count.",
	func(p *pass, r *rules.Records) {
		if lost := runsWithNoLog(r); len(lost) > 0 {
			p.report(location{"log.json", 1, "the log"}, "is missing, but the workspace has %s; run rota repair",
				phrase.Count(len(lost), "run"))
		}
	})

// runsWithNoLog returns the names of the runs that show that a log was lost.
func runsWithNoLog(r *rules.Records) []string {
	if r.Log.Present() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.RunNames), func(name string) bool { return slices.Contains(r.Unfinished, name) })
}

var logInOrder = newRule("log-in-order", Block, "The log's entries are in time order, and none is later than its as_of.",
	func(p *pass, e *entry) {
		log, at := p.History.log, e.ReviewedAt.UTC()
		if e.index > 0 {
			if before := log.Entries[e.index-1]; at.Before(before.ReviewedAt.UTC()) {
				p.report(p.inLog(e).at("reviewed_at"), "is %s, before %s at %s"+restore, e.ReviewedAt, before.RunID, before.ReviewedAt)
			}
		}
		if e.index == len(log.Entries)-1 && log.AsOf.UTC().Before(at) {
			p.report(locationOf(p.records.Log).at("as_of"), "is %s, before the last entry at %s; set it to that time or later",
				log.AsOf, e.ReviewedAt)
		}
	})

func (a *auditor) inLog(e *entry) location {
	return locationOf(a.records.Log).at("entries[%d]", e.index)
}

var scopeKnown = newRule("scope-known", Warn,
	"The catalog still has every scope that was reviewed. A scope that was removed is shown as retired.",
	func(p *pass, e *entry) {
		switch {
		case !e.Scope.Retired:
		case e.Previous == nil:
			p.report(p.inLog(e).at("scope_id"), "is %q, which is not in the catalog; it is shown as retired unless you put it back",
				e.ScopeID)
		default:
			p.decide(warned) // One message for each scope is enough.
		}
	})

var coverageRecomputes = newRule("coverage-recomputes", Block,
	"Recounting the entries with the catalog that the log pins gives the log's coverage and open_findings.",
	func(p *pass, log *rules.Log) {
		catalog := p.resolve("catalog_ref", log.Catalog)
		if catalog == nil {
			return
		}
		latest := rules.LatestOf(log.Entries)
		got, want := log.Coverage, catalog.Coverage(latest, log.AsOf.UTC())
		equal(p, p.at("coverage.scopes_total"), got.Total, want.Total)
		equal(p, p.at("coverage.reviewed_within_interval"), got.Fresh, want.Fresh)
		p.sameList(p.at("coverage.never_reviewed"), got.NeverReviewed, want.NeverReviewed)
		p.sameList(p.at("coverage.overdue"), got.Overdue, want.Overdue)
		equal(p, p.at("open_findings"), log.OpenFindings, catalog.Open(latest).Total())
	})

var runFilePresent = newRule("run-file-present", Unproven, "Each log entry has a file in runs/.",
	func(p *pass, e *entry) {
		if !e.file.Present() {
			p.report(p.inLog(e), "has no run file to prove its counts; add runs/%s.json if you have it", e.RunID)
		}
	})

type namedRun struct {
	run  *rules.Run // nil if it does not parse
	name string     // of its file
}

var runLogged = newRule("run-logged", Warn,
	"Every file in runs/ has a log entry. A run without one is left off the site, and fails a strict audit.",
	func(p *pass, r namedRun) {
		switch {
		case p.History.logged[r.name]:
		case r.run != nil && r.run.ID != r.name:
			p.report(p.at("run_id"), "is %q, but the log finds a run by the name of its file; rename the file, or delete it", r.run.ID)
		default:
			p.report(p.location, "is not in the log, so it does not count; run rota repair")
		}
	})

var logPinHolds = newRule("log-pin-holds", Block,
	"The log entries that a pick or a coverage review pinned in the rota store still have that digest.",
	func(p *pass, pin rules.Pin) {
		switch actual, reached := p.logPins[pin.Version]; {
		case pin.Store != rules.OwnStore:
			p.decide(notApplied)
		case !reached:
			p.report(p.at("log_ref.version"), "names %d entries, but the log has %d"+restore, pin.Version-1, len(p.History.log.Entries))
		case actual.SHA256 != pin.SHA256:
			p.report(p.at("log_ref.value_sha256"),
				"does not match the log's first %d entries, so one of them or this pin was edited"+restore, pin.Version-1)
		}
	})

// logPins hashes the log once, as far as any record names it.
func (h *History) logPins() map[int]rules.Pin {
	var versions []int
	want := func(pin rules.Pin) {
		if pin.Store == rules.OwnStore && pin.Version-1 <= len(h.log.Entries) {
			versions = append(versions, pin.Version)
		}
	}
	for _, pick := range h.picks {
		want(pick.Record.Log)
	}
	for _, review := range h.coverageReviews {
		want(review.Record.Log)
	}
	for _, proof := range h.proofs {
		want(proof.Record.Log)
	}
	slices.Sort(versions)

	pins, hashed := map[int]rules.Pin{}, 0
	var pinner rules.LogPinner
	for _, version := range versions {
		for ; hashed < version-1; hashed++ {
			pinner.Add(h.log.Entries[hashed])
		}
		pins[version] = pinner.Pin()
	}
	return pins
}
