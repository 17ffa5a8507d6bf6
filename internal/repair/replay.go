package repair

import (
	"maps"
	"slices"
	"time"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// This file has what a repair does with a replay on a side that lost: its dates are past, and stay so.

const tooLateToReplay = "it is replayed, and the log has already passed the date that it stands for"

// checkReplayed refuses a replayed run that cannot keep its mark and its date. With a later date, it would say that old code is new.
func (r *rerun) checkReplayed(h *audit.History, at time.Time) error {
	if r.run.ReplayedAt.IsZero() || len(audit.Ordinary(h.Reviews())) == 0 && !at.After(r.was.ReviewedAt.UTC()) {
		return nil
	}
	return cannotFollow(tooLateToReplay)
}

func (r run) replayed() bool {
	if r.file == nil {
		return false
	}
	header, ok := r.file.value.(*rules.Run)
	return ok && !header.ReplayedAt.IsZero()
}

// keepReplayedLinesAside takes out the ledger lines of the replayed runs that will be aside. The trunk's runs never
// knew of those fixes, so one that had failed would seem to be a verified fix of a finding that is still there.
func (d *draft) keepReplayedLinesAside() error {
	byFile := map[string][]*record{}
	for _, s := range d.sides {
		for _, line := range d.passedLines(s) {
			if !d.isPlaced(line) {
				byFile[line.path], d.placed[line.key()] = append(byFile[line.path], line), ""
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var text []byte
		for _, line := range byFile[file] {
			text = append(text, line.text...)
		}
		if err := d.keepAside(byFile[file][0].key(), store.Files{file: text}, Step{Record: file, Why: tooLateToReplay}); err != nil {
			return err
		}
	}
	return nil
}

// passedLines returns the lines that a side's replay wrote, that the trunk lacks, and whose dates the trunk has passed.
func (d *draft) passedLines(s *side) (lines []*record) {
	var until time.Time
	for _, run := range s.runs {
		if run.replayed() {
			until = run.ReviewedAt.UTC()
		}
	}
	runs := d.trunk.runs()
	if until.IsZero() || len(runs) == 0 {
		return nil
	}
	inTrunk, last := keySet{}, runs[len(runs)-1]
	for _, kept := range d.trunk {
		maps.Copy(inTrunk, kept.keys())
	}
	for _, r := range s.others() {
		passed := !last.replayed() || last.ReviewedAt.UTC().After(r.at)
		if r.kind.Layout == format.Lines && r.value != nil && !r.at.After(until) && passed && !inTrunk[r.key()] {
			lines = append(lines, r)
		}
	}
	return lines
}
