package audit

import (
	"slices"
	"strings"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

var schema = newRule("schema", Block,
	"Each file can be read as its kind of record: it has every required field, no unknown field, and values of the right type.",
	func(p *pass, faults []rules.Fault) {
		for _, fault := range faults {
			if p.logIsUnreadable() && !strings.Contains(fault.Message, "rota repair") {
				fault.Message += "; rota repair rebuilds a log"
			}
			p.report(location{p.file, fault.Line, fault.Field}, "%s", fault.Message)
		}
	})

func (p *pass) logIsUnreadable() bool {
	return p.records != nil && p.file == p.records.Log.Path && p.records.Log.Record == nil
}

func checkFormat[T any](a *auditor, files ...rules.File[T]) {
	for _, file := range files {
		if !file.Present() {
			continue
		}
		faults := file.Faults
		if a.StrictPack {
			faults = slices.Concat(faults, file.Excess)
		}
		schema.apply(a, locationOf(file), faults)
		for _, twin := range file.Twins {
			idsUnique.apply(a, location{file: twin, line: 1}, file.Path)
		}
	}
}

func anyInvalid[T any](files []rules.File[T]) bool {
	return slices.ContainsFunc(files, func(f rules.File[T]) bool { return f.Valid() == nil })
}

var idsUnique = newRule("ids-unique", Block,
	`No two scopes share an id, and no two records of one kind do. Ids that differ only in case count
	as the same, and so do a JSON and a YAML file with the same name.`,
	func(p *pass, firstUse string) {
		if firstUse != "" {
			p.report(p.location, "repeats %s; remove one of them, or give it another id"+orRepair, firstUse)
		}
	})

// An idSet remembers where each id was first used.
type idSet map[string]location

// add returns the location that had the id before. It is zero if the id is new.
func (ids idSet) add(id string, at location) location {
	first, taken := ids[id]
	if !taken {
		ids[id] = at
	}
	return first
}

// claim adds an id that must be unique.
func (ids idSet) claim(a *auditor, id string, at location) {
	first := ids.add(id, at)
	firstUse := first.field
	if firstUse != "" && (first.file != at.file || first.line != 0) {
		firstUse = "the id of a record in " + first.file
	}
	idsUnique.apply(a, at, firstUse)
}

// checkKinds applies the rules that are the same for every kind of record.
func (a *auditor) checkKinds() {
	a.recordPaths = map[*rules.RecordHeader]string{}
	for _, kind := range format.Kinds {
		ids, lines := idSet{}, map[string]any{}
		for file := range kind.Files(a.records) {
			checkFormat(a, file)
			id := kind.ID(file)
			if kind.Layout == format.Lines {
				// A merge can repeat a line, which is allowed.
				if file.Valid() == nil || lines[id] != nil && rules.Digest(lines[id]) == rules.Digest(file.Record) {
					continue
				}
				lines[id] = *file.Record
			}
			if id != "" {
				ids.claim(a, strings.ToLower(id), location{file.Path, file.Line, kind.IDField})
			}
			if kind.HasHeader {
				a.checkHeader(file)
			}
		}
	}
	a.checkListedIDs()
}

func (a *auditor) checkListedIDs() {
	r := a.records
	if catalog := r.Catalog.Valid(); catalog != nil {
		ids := idSet{}
		for i, scope := range catalog.Scopes {
			ids.claim(a, scope.ID, locationOf(r.Catalog).at("scopes[%d].scope_id", i))
		}
	}
	if log := r.Log.Valid(); log != nil {
		ids := make(idSet, len(log.Entries))
		for i, entry := range log.Entries {
			ids.claim(a, strings.ToLower(entry.RunID), locationOf(r.Log).item("entries", i).at("run_id"))
		}
	}
}
