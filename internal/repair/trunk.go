package repair

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// A trunk is the sides whose records keep their ids: the first, and each later one that only adds to it.
type trunk []*side

func (r *repairer) trunk() (t trunk) {
	for _, s := range r.sides {
		if all(t, s.extends) {
			t = append(t, s)
		}
	}
	return t
}

// runs returns the trunk's runs, each with its files from the first side that has them.
func (t trunk) runs() (runs []run) {
	for _, s := range t {
		for i := range runs {
			runs[i].file, runs[i].evidence = cmp.Or(runs[i].file, s.runs[i].file), cmp.Or(runs[i].evidence, s.runs[i].evidence)
		}
		runs = append(runs, s.runs[len(runs):]...)
	}
	return runs
}

// belongsToLog reports whether a file is the log, a run or evidence.
func belongsToLog(file string) bool {
	kind := kindAt(file)
	return kind == logKind || kind == runKind || kind == evidenceKind
}

func putRuns(files store.Files, runs ...run) {
	for _, run := range runs {
		for _, record := range run.records() {
			files[record.path] = record.text
		}
	}
}

// putLog adds the log of some runs. It is a side's own file if one has just these, and is otherwise as the last of them
// would have left it. The catalogs come from records.
func (r *repairer) putLog(files store.Files, t trunk, runs []run, records *rules.Records) (err error) {
	file, log := "log.json", rules.Log{ID: "RL-1", AsOf: rules.At(r.Now)}
	for _, s := range t {
		if s.log != nil {
			file, log.ID, log.Catalog = s.Records.Log.Path, s.log.ID, s.log.Catalog
			if slices.EqualFunc(s.runs, runs, run.same) && !s.unsound[file] && !store.InFuture(s.log.AsOf.UTC(), r.Now) {
				files[file] = s.Files[file]
				return nil
			}
		}
	}
	if len(runs) == 0 {
		return nil // A workspace needs no log until its first run.
	}
	for _, run := range runs {
		log.Entries, log.AsOf = append(log.Entries, run.Entry), run.ReviewedAt
		if run.file != nil {
			log.Catalog = run.file.value.(*rules.Run).Catalog
		}
	}
	catalog := cmp.Or(records.Catalog.Valid(), new(rules.Catalog))
	for _, pin := range records.Pins {
		if pin.Valid() != nil && rules.Digest(pin.Record) == log.Catalog.SHA256 {
			catalog = pin.Record
		}
	}
	latest := rules.LatestOf(log.Entries)
	log.Coverage, log.OpenFindings = catalog.Coverage(latest, log.AsOf.UTC()), catalog.Open(latest).Total()
	files[file], err = store.Encode(log)
	return err
}
