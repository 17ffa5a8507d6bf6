package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

// begin returns the history before its first run, made of the sound records. It
// returns nil if the catalog or the log is faulty.
func (a *auditor) begin() *History {
	r := a.records
	if r.Catalog.Valid() == nil || r.Log.Present() && r.Log.Valid() == nil {
		return nil
	}
	h := &History{
		logged: map[string]bool{}, pins: map[string]*pinned{}, spent: map[*rules.Line]*Review{},
		scopeByID: map[string]*Scope{}, provenance: a.Provenance,
	}
	h.load(r, a.AsOf)
	for _, scope := range h.catalog.Scopes {
		h.addScope(scope, false)
	}
	return h
}

// load takes in all but the runs. It is called again when records have been added.
func (h *History) load(r *rules.Records, asOf time.Time) {
	h.log = cmp.Or(r.Log.Valid(), new(rules.Log))
	h.asOf = cmp.Or(asOf, h.log.AsOf.UTC()).UTC()
	h.catalog, h.schedule, h.config = r.Catalog.Record, r.Schedule.Valid(), *cmp.Or(r.Config.Valid(), new(rules.Config))
	h.ledger, h.approvals, h.pages = rules.NewLedger(sound(r.Ledger)), sound(r.Approvals), sound(r.Pages)
	h.picks = audited(r.Picks, h.picks)
	h.selfReviews = audited(r.SelfReviews, h.selfReviews)
	h.coverageReviews = audited(r.CoverageReviews, h.coverageReviews)
	h.proving = provingOf(r, h.proofs)
	slices.SortFunc(h.approvals, rules.CompareApprovals)
	slices.SortStableFunc(h.picks, func(a, b *Audited[rules.Pick]) int {
		return cmp.Or(a.Record.AsOf.UTC().Compare(b.Record.AsOf.UTC()), rules.CompareIDs(a.Record.ID, b.Record.ID))
	})
	slices.SortStableFunc(h.coverageReviews, func(a, b *Audited[rules.CoverageReview]) int {
		return a.Record.Window.To.UTC().Compare(b.Record.Window.To.UTC())
	})
	for _, entry := range h.log.Entries[len(h.reviews):] {
		h.logged[entry.RunID] = true
	}
	// A pin resolves by what a file holds, whatever the file is named.
	for _, catalog := range append(sound(r.Pins), h.catalog) {
		version := &pinned{catalog, make(map[string]*rules.Scope, len(catalog.Scopes))}
		for i, scope := range catalog.Scopes {
			version.scopes[scope.ID] = &catalog.Scopes[i]
		}
		h.pins[rules.Digest(catalog)] = version
	}
	h.gatherPeople(r, h.provenance)
}

func (h *History) addScope(definition rules.Scope, retired bool) *Scope {
	scope := &Scope{Scope: definition, Retired: retired, findings: map[string]*Finding{}, versions: map[string]recollection[string]{}}
	h.scopes, h.scopeByID[scope.ID] = append(h.scopes, scope), scope
	return scope
}

func sound[T any](files []rules.File[T]) []*T {
	var records []*T
	for _, file := range files {
		if record := file.Valid(); record != nil {
			records = append(records, record)
		}
	}
	return records
}

// audited returns the valid records, with the problems that are known of them already.
func audited[T any](files []rules.File[T], known []*Audited[T]) (records []*Audited[T]) {
	problems := map[*T][]Problem{}
	for _, k := range known {
		problems[k.Record] = k.Problems
	}
	for _, file := range files {
		if record := file.Valid(); record != nil {
			records = append(records, &Audited[T]{record, file.Path, problems[record]})
		}
	}
	return records
}
