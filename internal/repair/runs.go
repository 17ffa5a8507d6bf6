package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// addRuns records again the runs that are not in the draft: first those of the trunk that were in the future, then the other sides'.
func (d *draft) addRuns(ctx context.Context) error {
	if _, _, err := d.audited(); err != nil {
		return err
	}
	last := d.trunk[len(d.trunk)-1]
	for _, s := range append([]*side{last}, d.sides...) {
		if err := d.addRunsOf(ctx, s, s == last); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) addRunsOf(ctx context.Context, s *side, keepIDs bool) error {
	known := map[string]bool{} // the draft's ids of the runs that the side has had so far
	var waiting []run
	var names []string
	asIs := map[string]bool{} // the runs that only wait because the log is written in order
	for place, run := range s.runs {
		asIs[run.RunID] = d.redo.needed() && !d.redo.covers(place, run)
		if d.loggedWithoutFile(run) {
			known[run.RunID] = true
			if now := d.present.recordAt(withoutExtension(run.file.path)); now != nil && now.digest == run.file.digest {
				const why = "%s is of a logged run whose file was deleted in git; move it out of the workspace, " +
					"run rota repair, put it back, and run rota repair again"
				return policy.Refuse("record_edited", why, run.file.path)
			}
		} else if i := slices.IndexFunc(run.keys(), func(k key) bool { _, placed := d.placed[k]; return placed }); i >= 0 {
			id := d.placed[run.keys()[i]]
			known[id], d.placed[run.key()] = true, id
		} else if run.file != nil && d.past.edited[run.key()] {
			return wasEdited(run.file, "the default branch")
		} else {
			waiting, names = append(waiting, run), append(names, run.RunID)
		}
	}
	i := 0
	for whole, err := range s.Records.Runs(names) {
		if err != nil {
			return err
		}
		again := &rerun{draft: d, side: s, was: waiting[i], run: whole.Run.Valid(), evidence: whole.Evidence.Valid(), known: known}
		i++
		if asIs[again.was.RunID] && again.keep() {
			continue
		}
		if err := again.record(ctx, keepIDs); err != nil {
			return err
		}
	}
	return nil
}

// loggedWithoutFile reports whether a side has the file of a run of which the draft has only the entry.
func (d *draft) loggedWithoutFile(run run) bool {
	return run.file != nil && d.placed[entryKey(run.Entry)] == run.RunID && d.Files[run.file.path] == nil
}

// A rerun is a run of a side that is being recorded again.
type rerun struct {
	*draft
	side     *side
	was      run
	run      *rules.Run // these two are whole, and are never changed
	evidence *rules.Evidence
	known    map[string]bool
}

// cannotFollow says why a run is kept aside.
type cannotFollow string

func (why cannotFollow) Error() string { return string(why) }

// keep adds the run just as it was, and reports whether the audit still accepts that.
func (r *rerun) keep() bool {
	kept := r.run != nil && r.evidence != nil && r.Update(r.was.ReviewedAt.UTC(), func(tx *store.Tx) error {
		tx.AddRun(new(*r.run), new(*r.evidence))
		return nil
	}) == nil
	if kept {
		r.place(r.was, r.was.RunID)
		r.known[r.was.RunID] = true
	}
	return kept
}

func (r *rerun) record(ctx context.Context, keepID bool) error {
	if r.run == nil || r.evidence == nil {
		return r.keepAside("its run file or its evidence is missing, so nothing says what it saw")
	}
	at := r.clock.back(r.was.ReviewedAt).UTC()
	if log := r.Records.Log.Record; log != nil && len(log.Entries) > 0 {
		at = slices.MaxFunc([]time.Time{at, log.Entries[len(log.Entries)-1].ReviewedAt.UTC()}, time.Time.Compare)
	}
	var run *rules.Run
	var partial string
	err := r.Update(at, func(tx *store.Tx) (err error) {
		if err := r.checkReplayed(tx.History, at); err != nil {
			return err
		}
		var evidence *rules.Evidence
		if run, evidence, partial, err = r.restate(ctx, tx.History, at); err != nil {
			return err
		}
		if !keepID {
			run.ID = ""
		}
		r.renewApproval(run, tx.History, at)
		earlier := rules.EarlierRun{RunID: r.was.RunID, ReviewedAt: r.was.ReviewedAt, SHA256: r.was.file.digest}
		evidence.RecordedBefore = append(slices.Clip(evidence.RecordedBefore), earlier)
		tx.AddRun(run, evidence)
		return nil
	})
	if why, ok := errors.AsType[cannotFollow](err); ok {
		return r.keepAside(string(why))
	} else if broken, ok := errors.AsType[*store.RuleError](err); ok {
		return r.keepAside("after the other runs it would break the rule " + broken.Rule)
	} else if err != nil {
		return err
	}
	return r.recorded(run, partial)
}

func (r *rerun) recorded(run *rules.Run, whyPartial string) error {
	r.place(r.was, run.ID)
	r.known[run.ID] = true
	step := r.was.step(RecordedAgain, "")
	step.As = run.ID
	if r.redo.needed() {
		step.Why = "an earlier run's file was missing when it was written"
		r.Rewrites = r.Rewrites || slices.Contains(r.past.ofDefault, r.was.key())
	}
	if !run.ReviewedAt.UTC().Equal(r.was.ReviewedAt.UTC()) {
		step.At = run.ReviewedAt.String()
	}
	if r.clock.ahead(r.was.ReviewedAt.UTC()) {
		step.Action = MovedBack
	}
	if whyPartial == "" {
		r.step(step)
		return nil
	}
	step.Why = "it is partial, since " + whyPartial + ". It adds its findings, and a partial check closes none"
	step.File, r.toRun[run.ScopeID] = asidePath(r.was.key(), original), true
	r.step(step)
	files, err := r.wholeFiles()
	for file, content := range files {
		err = errors.Join(err, r.Put(asidePath(r.was.key(), original, file), content))
	}
	return err
}

func (r *rerun) keepAside(why string) error {
	files, err := r.wholeFiles()
	if err != nil {
		return err
	}
	return r.keepRunAside(r.was, files, why)
}

// wholeFiles returns the run's files in a form that rests on no other, or its log entry if it has none.
func (r *rerun) wholeFiles() (files store.Files, err error) {
	files = store.Files{}
	put := func(folder string, record any) {
		content, failed := store.Encode(record)
		files[fmt.Sprintf("%s/%s.json", folder, r.was.RunID)], err = content, errors.Join(err, failed)
	}
	putRuns(files, r.was)
	if r.run != nil {
		put(runKind.Path, r.run)
	} else {
		put("entries", r.was.Entry)
	}
	if r.evidence != nil {
		put(evidenceKind.Path, r.evidence)
	}
	return files, err
}

// renewApproval makes a scheduled run name its approval by the id that it has now. If that is aside,
// or has expired by the run's new time, the run is one that the repair asked for.
func (r *rerun) renewApproval(run *rules.Run, h *audit.History, at time.Time) {
	if run.Trigger != rules.Scheduled {
		return
	}
	for _, approval := range r.side.records {
		if approval.kind != approvalKind || !rules.Names(run.ApprovalRef, approval.id) {
			continue
		}
		id := r.placed[approval.key()]
		if slices.ContainsFunc(h.ApprovalsNamed(id), func(a *rules.Approval) bool { return a.Covers(run.ScopeID, at) }) {
			if id != approval.id {
				run.ApprovalRef = "approval " + id
			}
			return
		}
	}
	run.Trigger, run.ApprovalRef, run.RequestedBy = rules.Manual, "", cmp.Or(run.RequestedBy, "rota repair")
}
