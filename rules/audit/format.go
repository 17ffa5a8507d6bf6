package audit

import (
	"slices"
	"strings"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

type fileFaults struct {
	path           string
	faults, excess []rules.Fault
}

var schema = newRule("schema", Block,
	"Each file can be read as its kind of record: it has every required field, no unknown field, and values of the right type.",
	func(p *pass, file fileFaults) {
		report := func(faults []rules.Fault) {
			for _, fault := range faults {
				p.report(location{file.path, fault.Line, fault.Field}, "%s", fault.Message)
			}
		}
		report(file.faults)
		if p.StrictPack {
			report(file.excess)
		}
	})

func checkFormat[T any](a *auditor, files ...rules.File[T]) {
	for _, file := range files {
		if !file.Present() {
			continue
		}
		schema.apply(a, fileFaults{file.Path, file.Faults, file.Excess})
		for _, twin := range file.Twins {
			idsUnique.apply(a, duplicate{location{file: twin, line: 1}, file.Path})
		}
	}
}

func anyInvalid[T any](files []rules.File[T]) bool {
	return slices.ContainsFunc(files, func(f rules.File[T]) bool { return f.Valid() == nil })
}

// A duplicate is the location of an id, and where it was first used, if it was.
type duplicate struct {
	at    location
	first string
}

var idsUnique = newRule("ids-unique", Block,
	`No two scopes share an id, and no two records of one kind do. Ids that differ only in case count
	as the same, and so do a JSON and a YAML file with the same name.`,
	func(p *pass, c duplicate) {
		if c.first != "" {
			p.report(c.at, "repeats %s; remove one of them, or give it another id", c.first)
		}
	})

// An idSet remembers where each id was first used.
type idSet map[string]location

func (ids idSet) claim(a *auditor, id string, at location) {
	first, taken := ids[id]
	switch {
	case !taken:
		ids[id] = at
		idsUnique.apply(a, duplicate{at: at})
	case first.file == at.file && first.line == 0:
		idsUnique.apply(a, duplicate{at, first.field})
	default:
		idsUnique.apply(a, duplicate{at, "the id of a record in " + first.file})
	}
}

// checkKinds applies the rules that apply to the files of every kind of record.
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
				ids.claim(a, strings.ToLower(id), locationOf(file).at("%s", kind.IDField))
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
			ids.claim(a, strings.ToLower(entry.RunID), locationOf(r.Log).at("entries[%d].run_id", i))
		}
	}
}
