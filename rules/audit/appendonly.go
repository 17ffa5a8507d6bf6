package audit

import (
	"maps"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// A kept record is one of the earlier workspace, and what became of it.
type kept struct {
	at       spot
	was, now string // digests; "" where the record is faulty
	removed  bool
}

var appendOnly = rule[kept]{
	Rule{"append-only", Block, "Applied only with --since REF. Every record that a command wrote by that commit is still there, unchanged: log entries, ledger lines, pinned catalogs and all other kinds. Only the files that people edit, such as the catalog, may change. Records are compared as read, so layout, syntax and ignored keys do not count."},
	func(p *pass, k kept) {
		switch {
		case k.removed:
			p.report(k.at, "was in %s and has been removed; records are only added, so restore it from there", p.SinceName)
		case k.was == "":
			p.reportAs(Unproven, k.at, "was faulty in %s, so it cannot be compared; use a later commit", p.SinceName)
		case k.was != k.now:
			p.report(k.at, "has changed since %s; records are only added, so restore it from there", p.SinceName)
		}
	},
}

// past is what the forward pass needs of the earlier workspace's runs and
// evidence, by name. It removes each name that it meets.
type past struct{ runs, evidence map[string]kept }

func remember(since *rules.Records) (*past, error) {
	p := &past{map[string]kept{}, map[string]kept{}}
	if since == nil {
		return p, nil
	}
	i := 0
	for files, err := range since.Runs(since.RunNames) {
		if err != nil {
			return nil, err
		}
		if files.Run.Present() {
			p.runs[since.RunNames[i]] = keep(files.Run)
		}
		if files.Evidence.Present() {
			p.evidence[since.RunNames[i]] = keep(files.Evidence)
		}
		i++
	}
	return p, nil
}

// keep returns an earlier record as removed, until it is found again.
func keep[T any](file rules.File[T]) kept {
	return kept{at: spot{file: file.Path, line: max(file.Line, 1)}, was: digestOf(file), removed: true}
}

func digestOf[T any](file rules.File[T]) string {
	if file.Valid() == nil {
		return ""
	}
	return rules.Digest(file.Record)
}

func findAgain[T any](a *auditor, earlier map[string]kept, key string, file rules.File[T]) {
	if k, ok := earlier[key]; ok && file.Present() {
		delete(earlier, key)
		appendOnly.apply(a, kept{at: spotOf(file), was: k.was, now: digestOf(file)})
	}
}

func (a *auditor) checkRunKept(past *past, name string, files rules.RunFiles) {
	findAgain(a, past.runs, name, files.Run)
	findAgain(a, past.evidence, name, files.Evidence)
}

func (a *auditor) checkRemoved(earlier map[string]kept) {
	for _, key := range slices.SortedFunc(maps.Keys(earlier), rules.CompareIDs) {
		appendOnly.apply(a, earlier[key])
	}
}

// checkKept judges all that the forward pass did not.
func (a *auditor) checkKept(past *past) {
	if a.Since == nil {
		return
	}
	a.checkEntriesKept()
	a.checkRemoved(past.runs)
	a.checkRemoved(past.evidence)
	for _, kind := range format.Kinds {
		if !kind.Edited && kind.Format != format.Log { // The log is one file, and it grows.
			a.checkKindKept(kind)
		}
	}
}

func (a *auditor) checkKindKept(kind *format.Kind) {
	key := func(file rules.File[any]) string {
		if kind.IDField == "" { // A pinned catalog is found by its digest.
			return rules.Digest(file.Record)
		}
		return kind.ID(file)
	}
	earlier := map[string]kept{}
	for file := range kind.Files(a.Since) {
		if file.Record == nil {
			appendOnly.apply(a, kept{at: keep(file).at})
		} else {
			earlier[key(file)] = keep(file)
		}
	}
	for file := range kind.Files(a.records) {
		if file.Record != nil {
			findAgain(a, earlier, key(file), file)
		}
	}
	a.checkRemoved(earlier)
}

func (a *auditor) checkEntriesKept() {
	before, now := a.Since.Log, a.records.Log
	switch {
	case !before.Present(), now.Present() && now.Valid() == nil:
		return
	case before.Valid() == nil:
		appendOnly.apply(a, kept{at: keep(before).at})
		return
	case !now.Present():
		if len(before.Record.Entries) > 0 {
			appendOnly.apply(a, keep(before))
		}
		return
	}
	entries := now.Record.Entries
	for i, entry := range before.Record.Entries {
		k := kept{at: spotOf(now).at("entries[%d]", i), was: rules.Digest(entry), removed: i >= len(entries)}
		if !k.removed {
			k.now = rules.Digest(entries[i])
		}
		appendOnly.apply(a, k)
		if k.removed || k.was != k.now && entries[i].RunID != entry.RunID {
			return // All the rest have moved, and would only repeat this.
		}
	}
}
