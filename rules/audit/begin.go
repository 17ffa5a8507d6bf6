package audit

import (
	"cmp"
	"slices"

	"github.com/rota/rota/rules"
)

// begin returns the history before its first run, made of the sound records. It
// returns nil if the catalog or the log is faulty.
func (a *auditor) begin() *History {
	r := a.records
	log := cmp.Or(r.Log.Valid(), new(rules.Log))
	if r.Catalog.Valid() == nil || r.Log.Present() && r.Log.Valid() == nil {
		return nil
	}
	h := &History{
		asOf:      cmp.Or(a.AsOf, log.AsOf.UTC()).UTC(),
		catalog:   r.Catalog.Record,
		schedule:  r.Schedule.Valid(),
		config:    *cmp.Or(r.Config.Valid(), new(rules.Config)),
		log:       log,
		logged:    make(map[string]bool, len(log.Entries)),
		pins:      map[string]*pinned{},
		ledger:    rules.NewLedger(sound(r.Ledger)),
		spent:     map[*rules.Line]*Review{},
		scopeByID: map[string]*Scope{},

		approvals:       sound(r.Approvals),
		picks:           audited(r.Picks),
		selfReviews:     audited(r.SelfReviews),
		coverageReviews: audited(r.CoverageReviews),
		pages:           sound(r.Pages),
		proving:         provingOf(r),
	}
	slices.SortFunc(h.approvals, rules.CompareApprovals)
	slices.SortStableFunc(h.picks, func(a, b *Audited[rules.Pick]) int {
		return cmp.Or(a.Record.AsOf.UTC().Compare(b.Record.AsOf.UTC()), rules.CompareIDs(a.Record.ID, b.Record.ID))
	})
	slices.SortStableFunc(h.coverageReviews, func(a, b *Audited[rules.CoverageReview]) int {
		return a.Record.Window.To.UTC().Compare(b.Record.Window.To.UTC())
	})

	for _, entry := range log.Entries {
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
	for _, scope := range h.catalog.Scopes {
		h.addScope(scope, false)
	}
	h.gatherPeople(r, a.Provenance)
	return h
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

func audited[T any](files []rules.File[T]) []*Audited[T] {
	var records []*Audited[T]
	for _, file := range files {
		if record := file.Valid(); record != nil {
			records = append(records, &Audited[T]{Record: record, File: file.Path})
		}
	}
	return records
}
