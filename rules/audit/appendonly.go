package audit

import (
	"maps"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// An earlierRecord is a record of the earlier workspace, and what became of it.
type earlierRecord struct {
	at       location // in the earlier workspace
	was, now string   // digests; "" where the record is invalid
	removed  bool
}

const onlyAdded = "; records may only be added, so restore it from that commit"

var appendOnly = newRule("append-only", Block,
	`Applied only with --since REF. Every record that a command wrote by that commit is still there, unchanged: log entries,
	ledger lines, pinned catalogs and all other kinds. Only the files that people edit, such as the catalog, may change.
	Records are compared as read, so layout, syntax and ignored keys do not count.`,
	func(p *pass, record earlierRecord) {
		switch {
		case record.removed:
			p.report(p.location, "was in %s and has been removed"+onlyAdded, p.SinceName)
		case record.was == "":
			p.reportAs(Unproven, p.location, "was invalid in %s, so it cannot be compared; use a later commit", p.SinceName)
		case record.was != record.now:
			p.report(p.location, "has changed since %s"+onlyAdded, p.SinceName)
		}
	})

func (a *auditor) digestEarlierRuns() error {
	if a.Since == nil {
		return nil
	}
	a.earlierRuns, a.earlierEvidence = map[string]earlierRecord{}, map[string]earlierRecord{}
	i := 0
	for files, err := range a.runsOf(a.Since)(a.Since.RunNames) {
		if err != nil {
			return err
		}
		if files.Run.Present() {
			a.earlierRuns[a.Since.RunNames[i]] = asRemoved(files.Run)
		}
		if files.Evidence.Present() {
			a.earlierEvidence[a.Since.RunNames[i]] = asRemoved(files.Evidence)
		}
		i++
	}
	return nil
}

// asRemoved returns an earlier record, marked as removed until it is found again.
func asRemoved[T any](file rules.File[T]) earlierRecord {
	return earlierRecord{at: location{file: file.Path, line: max(file.Line, 1)}, was: digestOf(file), removed: true}
}

func digestOf[T any](file rules.File[T]) string {
	if file.Valid() == nil {
		return ""
	}
	return rules.Digest(file.Record)
}

func compareWithEarlier[T any](a *auditor, earlier map[string]earlierRecord, key string, file rules.File[T]) {
	if record, ok := earlier[key]; ok && file.Present() {
		delete(earlier, key)
		appendOnly.apply(a, locationOf(file), earlierRecord{was: record.was, now: digestOf(file)})
	}
}

func (a *auditor) checkRemoved(earlier map[string]earlierRecord) {
	for _, key := range slices.SortedFunc(maps.Keys(earlier), rules.CompareIDs) {
		appendOnly.apply(a, earlier[key].at, earlier[key])
	}
}

// checkKept applies append-only to all that the pass over the log did not see.
func (a *auditor) checkKept() {
	if a.Since == nil {
		return
	}
	a.checkEntriesKept()
	a.checkRemoved(a.earlierRuns)
	a.checkRemoved(a.earlierEvidence)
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
	earlier := map[string]earlierRecord{}
	for file := range kind.Files(a.Since) {
		if file.Record == nil {
			appendOnly.apply(a, asRemoved(file).at, earlierRecord{})
		} else {
			earlier[key(file)] = asRemoved(file)
		}
	}
	for file := range kind.Files(a.records) {
		if file.Record != nil {
			compareWithEarlier(a, earlier, key(file), file)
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
		appendOnly.apply(a, asRemoved(before).at, earlierRecord{})
		return
	case !now.Present():
		if len(before.Record.Entries) > 0 {
			appendOnly.apply(a, asRemoved(before).at, earlierRecord{removed: true})
		}
		return
	}
	entries := now.Record.Entries
	for i, entry := range before.Record.Entries {
		record := earlierRecord{was: rules.Digest(entry), removed: i >= len(entries)}
		if !record.removed {
			record.now = rules.Digest(entries[i])
		}
		appendOnly.apply(a, locationOf(now).at("entries[%d]", i), record)
		if record.removed || record.was != record.now && entries[i].RunID != entry.RunID {
			return // Every later entry has moved, so one problem is enough.
		}
	}
}
