package repair

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// A draft is the repaired workspace, as it is being put together.
type draft struct {
	*repairer
	*store.Scratch
	trunk trunk
	clock clock
	code  code
	redo  redo

	placed  map[key]string    // the id that each record has in the draft, or "" if it is aside
	renamed map[string]string // the new ids of records whose digests changed with their times
	toRun   map[string]bool   // by scope id
}

// build returns the repaired files.
func (r *repairer) build(ctx context.Context, redo redo) (_ store.Files, err error) {
	if len(r.sides) == 0 {
		return nil, r.present.failure()
	}
	d := &draft{repairer: r, trunk: r.trunk(), redo: redo, placed: map[key]string{}, renamed: map[string]string{}, toRun: map[string]bool{}}
	if d.code, err = openCode(ctx, r.Dir); err != nil {
		return nil, err
	}
	if d.clock, err = r.newClock(ctx, d.code); err != nil {
		return nil, err
	}
	// Runs rest on the ledger and the approvals, and the other records rest on the runs.
	for _, stage := range []func() error{
		d.start, d.keepReplayedLinesAside, d.addLedger, d.addApprovals, func() error { return d.addRuns(ctx) }, d.addTheRest,
		d.keepLeftovers, d.keepLayout, d.tidyAside, d.check,
	} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	d.report()
	return d.Files, nil
}

// start makes the draft of the files that need no decision: the trunk, and the records that no two branches can both have.
func (d *draft) start() (err error) {
	files := maps.Clone(d.present.Files)
	maps.DeleteFunc(files, func(file string, _ []byte) bool { return kindAt(file) != nil })
	for _, s := range d.sides { // Files that fail the audit may be what is left of a repair that was undone.
		if s.commit == "" || s.commit == d.past.head || slices.Contains(d.past.incoming, s.commit) {
			for k := range s.aside {
				d.placed[k] = ""
			}
		}
	}
	runs := slices.DeleteFunc(d.trunk.runs(), func(run run) bool { return d.clock.ahead(run.ReviewedAt.UTC()) })
	if d.redo.needed() {
		runs = runs[:min(len(runs), d.redo.from)]
	}
	putRuns(files, runs...)
	for _, run := range runs {
		d.place(run, run.RunID)
	}
	for s, r := range d.eachRecord() {
		pin, inTrunk := logPin(r.value), slices.Contains(d.trunk, s)
		switch {
		case r.kind.Layout == format.Lines, files[r.path] != nil, d.clock.ahead(r.at), s.unsound[r.path]:
		case pin != nil && pin.Store == rules.OwnStore && pin.Version-1 > len(runs):
		case inTrunk || pin == nil && serialID(r.value) == nil && !d.isPlaced(r):
			files[r.path], d.placed[r.key()] = r.text, r.name()
		}
	}
	if err := d.putLog(files, d.trunk, runs, d.present.Records); err != nil {
		return err
	}
	d.Scratch, err = d.scratch(files)
	return err
}

func (d *draft) place(run run, id string) {
	d.placed[entryKey(run.Entry)] = id
	for _, k := range run.keys() {
		d.placed[k] = id
	}
}

func (d *draft) isPlaced(r *record) bool {
	_, placed := d.placed[r.key()]
	return placed
}

// eachRecord yields the valid records other than runs, side by side. Those that are only among
// the present files come last. It leaves out those that someone has removed on purpose.
func (d *draft) eachRecord() iter.Seq2[*side, *record] {
	return func(yield func(*side, *record) bool) {
		for _, s := range append(slices.Clip(d.sides), d.present) {
			isDefault := s.commit != "" && (s.commit == d.past.published || s.commit == d.past.local)
			for _, r := range s.others() {
				if r.value != nil && (isDefault || s == d.present || !d.past.dismissed[r.key()]) && !yield(s, r) {
					return
				}
			}
		}
	}
}

// keepLeftovers deals with the present files that no side has, so that none is lost.
func (d *draft) keepLeftovers() error {
	inASide := keySet{}
	for _, s := range d.sides {
		for _, r := range s.others() {
			inASide[r.key()] = true
		}
		for _, run := range s.runs {
			for _, r := range run.records() {
				inASide[r.key()] = true
			}
		}
	}
	for _, r := range d.present.records {
		h, marked := split(r.text)
		known := func(half []byte) bool {
			return all(d.parse(r.path, half), func(r *record) bool { return inASide[r.key()] })
		}
		if d.isPlaced(r) || inASide[r.key()] || marked && known(h.ours) && known(h.theirs) {
			continue
		}
		if err := d.keepLeftover(r); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) keepLeftover(r *record) error {
	switch run := d.present.runOf(rules.Entry{RunID: stem(r.path)}); {
	case r.value == nil && d.contested(r.path):
		return d.keepAside(r.key(), store.Files{r.path: r.text}, Step{Record: r.path, Why: "it is what neither side of the merge had"})
	case r.value == nil: // The audit refuses it.
		return d.Put(r.path, d.present.Files[r.path])
	case r.kind == runKind:
		run.ScopeID = r.value.(*rules.Run).ScopeID
		return d.keepStray(run)
	case run.file != nil && d.placed[run.file.key()] == "": // It is the evidence of a stray.
		return nil
	case run.file == nil && d.Files[r.path] == nil: // A killed command may have left it.
		return d.Put(r.path, r.text)
	}
	return wasEdited(r, "git")
}

// keepStray deals with a run that no log has. It drops an uncommitted copy of a run that the draft has dealt with.
func (d *draft) keepStray(stray run) error {
	files, earlier := store.Files{}, stray.evidence.earlierKeys()
	putRuns(files, stray)
	committed := slices.ContainsFunc(d.past.added, func(a addition) bool { return a.key() == stray.key() })
	switch {
	case len(earlier) == 0:
		return d.keepRunAside(stray, files, "it follows a run that neither the workspace nor git has")
	case !slices.ContainsFunc(earlier, func(k key) bool { _, placed := d.placed[k]; return placed }):
		return d.keepRunAside(stray, files, leftByUndoneRepair+". Merging again brings back the run that it was made from, if git has that")
	case committed:
		return d.keepAside(stray.key(), files, stray.step(KeptAside, leftByUndoneRepair))
	case d.Files[stray.file.path] == nil:
		d.step(stray.step(Removed, leftByUndoneRepair+", and the run that it was made from is not lost"))
	}
	return nil
}
