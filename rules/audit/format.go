package audit

import (
	"strings"

	"github.com/rota/rota/rules"
)

type faultyFile struct {
	path           string
	faults, excess []rules.Fault
}

var schema = rule[faultyFile]{
	Rule{"schema", Block, "Each file can be read as its kind of record, with every field that it needs, none that it should not have, and values of the right type."},
	func(p *pass, file faultyFile) {
		report := func(faults []rules.Fault) {
			for _, fault := range faults {
				p.report(spot{file.path, fault.Line, fault.Field}, "%s", fault.Message)
			}
		}
		report(file.faults)
		if p.StrictPack {
			report(file.excess)
		}
	},
}

// checkFormat reports whether all of the files that are present are sound.
func checkFormat[T any](a *auditor, files ...rules.File[T]) (sound bool) {
	sound = true
	for _, file := range files {
		if !file.Present() {
			continue
		}
		schema.apply(a, faultyFile{file.Path, file.Faults, file.Excess})
		for _, twin := range file.Twins {
			idsUnique.apply(a, clash{spot{file: twin, line: 1}, file.Path})
		}
		sound = sound && file.Valid() != nil
	}
	return sound
}

// A clash is an id, and what had it first, if anything.
type clash struct {
	at    spot
	first string
}

var idsUnique = rule[clash]{
	Rule{"ids-unique", Block, "No two scopes share an id. Nor do two records of one kind, even by a difference of case, or by one being JSON and the other YAML."},
	func(p *pass, c clash) {
		if c.first != "" {
			p.report(c.at, "repeats %s; remove one of them, or give it an id of its own", c.first)
		}
	},
}

// An idSet remembers where each id was first used.
type idSet map[string]spot

func (ids idSet) claim(a *auditor, id string, at spot) {
	first, taken := ids[id]
	switch {
	case !taken:
		ids[id] = at
		idsUnique.apply(a, clash{at: at})
	case first.file == at.file && first.line == 0:
		idsUnique.apply(a, clash{at, first.field})
	default:
		idsUnique.apply(a, clash{at, "the id of a record in " + first.file})
	}
}

func checkID[T any](a *auditor, ids idSet, file rules.File[T], field string, id func(*T) string) {
	if file.Record != nil && id(file.Record) != "" {
		ids.claim(a, strings.ToLower(id(file.Record)), spotOf(file).at("%s", field))
	}
}

func checkIDs[T any](a *auditor, files []rules.File[T], field string, id func(*T) string) {
	ids := idSet{}
	for _, file := range files {
		checkID(a, ids, file, field, id)
	}
}

func (a *auditor) checkIDs() {
	r := a.records
	if catalog := r.Catalog.Valid(); catalog != nil {
		ids := idSet{}
		for i, scope := range catalog.Scopes {
			ids.claim(a, scope.ID, spotOf(r.Catalog).at("scopes[%d].scope_id", i))
		}
	}
	if log := r.Log.Valid(); log != nil {
		ids := make(idSet, len(log.Entries))
		for i, entry := range log.Entries {
			ids.claim(a, strings.ToLower(entry.RunID), spotOf(r.Log).at("entries[%d].run_id", i))
		}
	}
	checkIDs(a, r.Approvals, "approval_id", func(r *rules.Approval) string { return r.ID })
	checkIDs(a, r.Picks, "pick_id", func(r *rules.Pick) string { return r.ID })
	checkIDs(a, r.SelfReviews, "self_review_id", func(r *rules.SelfReview) string { return r.ID })
	checkIDs(a, r.CoverageReviews, "review_id", func(r *rules.CoverageReview) string { return r.ID })
	checkIDs(a, r.Proofs, "proof_id", func(r *rules.Proof) string { return r.ID })

	ids, lines := idSet{}, map[rules.Line]bool{}
	for _, file := range r.Ledger {
		if line := file.Valid(); line != nil && !lines[*line] { // An exact repeat is ignored.
			lines[*line] = true
			checkID(a, ids, file, "id", func(l *rules.Line) string { return l.ID })
		}
	}
}
