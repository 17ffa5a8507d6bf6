package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// restoreMissing takes from git the files of logged runs that the workspace lacks. One that a commit
// deleted comes back only if the default branch has it, or if a later run is stored as changes from it.
func (r *repairer) restoreMissing() (err error) {
	if !r.present.passes() {
		return nil
	}
	files, wanted := maps.Clone(r.present.Files), map[string]bool{} // by digest
	var steps []Step
	for _, run := range slices.Backward(r.present.runs) {
		if run.file == nil || run.evidence == nil {
			run = r.complete(run, wanted)
		}
		for _, record := range run.records() {
			wanted[record.base] = true
			if files[record.path] == nil {
				files[record.path], steps = record.text, append(steps, Step{Action: Restored, Record: record.path})
			}
		}
	}
	if len(steps) > 0 {
		slices.Reverse(steps)
		r.Steps = append(r.Steps, steps...)
		r.present, err = r.open(r.present.name, files)
	}
	return err
}

// complete returns a logged run with those of its missing files that git has, and that should come back.
func (r *repairer) complete(logged run, wanted map[string]bool) run {
	p := &r.past
	due := func(k key) bool { // It is aside if a repair took it out of a log that git then put back.
		return !p.recordedAgain[k] && (!p.dismissed[k] || r.present.aside[k] || slices.Contains(p.ofDefault, k))
	}
	var commit string // that added its run file
	for _, a := range p.added {
		if logged.file != nil || a.kind != runKind || a.id != logged.RunID {
			continue
		}
		v := a.value.(*rules.Run)
		same := v.ScopeID == logged.ScopeID && v.TargetVersion == logged.TargetVersion && a.at.Equal(logged.ReviewedAt.UTC())
		if wanted[a.digest] || same && due(a.key()) {
			logged.file, commit = a.record, a.commit
		}
	}
	for _, a := range p.added {
		if logged.evidence == nil && a.kind == evidenceKind && stem(a.path) == logged.RunID && (wanted[a.digest] || a.commit == commit) {
			logged.evidence = a.record
		}
	}
	return logged
}

// A redo names the blind runs, which were written while an earlier run's file was missing, and which contradict that file.
type redo struct {
	from  int            // the first of them in the log
	first map[string]int // by scope id. It is empty if there is nothing to redo.
}

func (r redo) needed() bool { return len(r.first) > 0 }

// covers reports whether the run at a place in the log is blind, or follows a blind one of its scope.
func (r redo) covers(i int, run run) bool {
	first, ok := r.first[run.ScopeID]
	return ok && i >= first
}

// redoBlindRuns sorts the findings of blind runs again. A run counts as blind only if the workspace
// passes the audit without the earlier files of its scope, and it is as git has it.
func (r *repairer) redoBlindRuns(ctx context.Context) error {
	p, redo := r.present, r.present.suspects()
	if !redo.needed() {
		return nil
	}
	committed, err := r.past.filesAt(ctx, r.past.head)
	if err != nil {
		return err
	}
	without := maps.Clone(p.Files)
	for i, run := range p.runs {
		_, suspect := redo.first[run.ScopeID]
		for _, record := range run.records() {
			if r.differs(record, committed) {
				return nil
			} else if suspect && !redo.covers(i, run) {
				delete(without, record.path)
			}
		}
	}
	if then, err := r.open(p.name, without); err != nil || !then.passes() {
		return err
	}
	p.blocking, r.sides = nil, []*side{p}
	files, err := r.build(ctx, redo)
	if err == nil {
		r.sides = nil
		r.present, err = r.open(p.name, files)
	}
	return err
}

// differs reports whether some files have another record in the place of this one.
func (r *repairer) differs(record *record, files store.Files) bool {
	content, ok := files[record.path]
	return ok && r.parse(record.path, content)[0].digest != record.digest
}

// suspects returns, for each scope with a run that blocks, the last run by then that is written in full, as a blind run is.
func (s *side) suspects() redo {
	blocks := map[string]bool{}
	for _, problem := range s.blocking {
		if kind := kindAt(problem.File); kind != runKind && kind != evidenceKind || !s.logs(stem(problem.File)) {
			return redo{}
		}
		blocks[stem(problem.File)] = true
	}
	found, whole := redo{from: len(s.runs), first: map[string]int{}}, map[string]int{}
	for i, run := range s.runs {
		if run.file == nil || run.file.base == "" {
			whole[run.ScopeID] = i
		}
		if _, has := found.first[run.ScopeID]; !has && blocks[run.RunID] {
			found.first[run.ScopeID], found.from = whole[run.ScopeID], min(found.from, whole[run.ScopeID])
		}
	}
	return found
}
