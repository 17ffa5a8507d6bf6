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

	placed  map[key]string    // the id that each record has in the draft, or "" if it is aside
	renamed map[string]string // the new ids of records whose digests changed with their times
	toRun   map[string]bool   // by scope id
}

// build returns the repaired files.
func (r *repairer) build(ctx context.Context) (_ store.Files, err error) {
	if len(r.sides) == 0 {
		return nil, r.present.failure()
	}
	d := &draft{repairer: r, trunk: r.trunk(), placed: map[key]string{}, renamed: map[string]string{}, toRun: map[string]bool{}}
	if d.code, err = openCode(ctx, r.Dir); err != nil {
		return nil, err
	}
	if d.clock, err = r.newClock(ctx, d.code); err != nil {
		return nil, err
	}
	// Runs rest on the ledger and the approvals, and the other records rest on the runs.
	for _, stage := range []func() error{
		d.start, d.addLedger, d.addApprovals, func() error { return d.addRuns(ctx) }, d.addTheRest, d.keepLeftovers, d.keepLayout, d.check,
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
	for k := range d.present.aside {
		d.placed[k] = ""
	}
	runs := slices.DeleteFunc(d.trunk.runs(), func(run run) bool { return d.clock.ahead(run.ReviewedAt.UTC()) })
	putRuns(files, runs...)
	for _, run := range runs {
		d.place(run, run.RunID)
	}
	for s, r := range d.eachRecord() {
		pin, inTrunk := logPin(r.value), slices.Contains(d.trunk, s)
		switch {
		case r.kind.Layout == format.Lines, files[r.path] != nil, d.clock.ahead(r.at), s.unsound[r.path]:
		case pin != nil && pin.Store == rules.OwnStore && pin.Version-1 > len(runs):
		case inTrunk || pin == nil && serialID(r.value) == nil && !d.present.aside[r.key()]:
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

// keepAside takes a record out of the history, with any files that go with it.
func (d *draft) keepAside(k key, files store.Files, step Step) error {
	d.placed[k], step.Action, step.File = "", KeptAside, asidePath(k, "")
	d.step(step)
	if step.Scope != "" {
		d.toRun[step.Scope] = true
	}
	for file, content := range files {
		if err := d.Put(asidePath(k, file), content); err != nil {
			return err
		}
	}
	return nil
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
		files := store.Files{}
		putRuns(files, run)
		step := Step{Record: r.id, Scope: r.value.(*rules.Run).ScopeID, Why: "it follows a run that neither the workspace nor git has"}
		return d.keepAside(r.key(), files, step)
	case run.file != nil && d.placed[run.file.key()] == "": // It is the evidence of a run that is kept aside.
		return nil
	case run.file == nil && d.Files[r.path] == nil: // A killed command may have left it.
		return d.Put(r.path, r.text)
	}
	return wasEdited(r, "git")
}
