package audit

import (
	"slices"
	"strings"

	"github.com/rota/rota/internal/format"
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

func checkFormat[T any](a *auditor, files ...rules.File[T]) {
	for _, file := range files {
		if !file.Present() {
			continue
		}
		schema.apply(a, faultyFile{file.Path, file.Faults, file.Excess})
		for _, twin := range file.Twins {
			idsUnique.apply(a, clash{spot{file: twin, line: 1}, file.Path})
		}
	}
}

func anyInvalid[T any](files []rules.File[T]) bool {
	return slices.ContainsFunc(files, func(f rules.File[T]) bool { return f.Valid() == nil })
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

// checkKinds applies the rules that hold for the files of every kind of record.
func (a *auditor) checkKinds() {
	a.actFiles = map[*rules.RecordHeader]string{}
	for _, kind := range format.Kinds {
		ids, lines := idSet{}, map[string]any{}
		for file := range kind.Files(a.records) {
			checkFormat(a, file)
			id := kind.ID(file)
			if kind.Layout == format.Lines {
				// A merge can repeat a line, which is no fault.
				if file.Valid() == nil || lines[id] != nil && rules.Digest(lines[id]) == rules.Digest(file.Record) {
					continue
				}
				lines[id] = *file.Record
			}
			if id != "" {
				ids.claim(a, strings.ToLower(id), spotOf(file).at("%s", kind.IDField))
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
			ids.claim(a, scope.ID, spotOf(r.Catalog).at("scopes[%d].scope_id", i))
		}
	}
	if log := r.Log.Valid(); log != nil {
		ids := make(idSet, len(log.Entries))
		for i, entry := range log.Entries {
			ids.claim(a, strings.ToLower(entry.RunID), spotOf(r.Log).at("entries[%d].run_id", i))
		}
	}
}
