package repair

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// audited returns the draft's history and its problems, or a [Failure] if one of them blocks.
func (d *draft) audited() (*audit.History, []audit.Problem, error) {
	history, problems, err := d.Audit()
	if err == nil && history == nil {
		err = &Failure{"the workspace", slices.DeleteFunc(problems, func(p audit.Problem) bool { return p.Severity != audit.Block })}
	}
	return history, problems, err
}

// keepLayout leaves alone a file that has the draft's records already. Git may have given it other line endings.
func (d *draft) keepLayout() error {
	same := func(a, b *record) bool { return a.digest == b.digest && a.id == b.id }
	for file, content := range d.Files {
		had, ok := d.present.Files[file]
		if ok && !bytes.Equal(had, content) && slices.EqualFunc(d.parse(file, had), d.parse(file, content), same) {
			if err := d.Put(file, had); err != nil {
				return err
			}
		}
	}
	return nil
}

// check audits the draft. It also refuses if the only fault was a log that is neither lost nor cut short, since that was edited.
func (d *draft) check() error {
	if _, _, err := d.audited(); err != nil {
		return err
	}
	was, now := cmp.Or(d.present.Records.Log.Record, new(rules.Log)), cmp.Or(d.Records.Log.Record, new(rules.Log))
	n := len(was.Entries)
	cutShort := n == 0 || n < len(now.Entries) && slices.Equal(was.Entries, now.Entries[:n])
	damaged := !d.present.passes() || d.present.unsound[d.present.Records.Log.Path]
	if !cutShort && damaged && len(d.trunk) == len(d.sides) && len(d.Steps) == 0 && len(d.restored()) == 0 {
		return d.present.failure()
	}
	return nil
}

// restored returns the files that the draft has back from a side, as they were.
func (d *draft) restored() (files []string) {
	for _, file := range slices.Sorted(maps.Keys(d.Files)) {
		content := d.Files[file]
		has := func(s *side) bool { return bytes.Equal(s.Files[file], content) }
		if kindAt(file) != logKind && !has(d.present) && slices.ContainsFunc(d.sides, has) {
			files = append(files, file)
		}
	}
	return files
}

// report completes the result with the steps that follow from the files.
func (d *draft) report() {
	var steps []Step
	for _, file := range d.restored() {
		replaced := d.present.recordAt(runKind.Path+"/"+stem(file)) != nil && belongsToLog(file)
		if !replaced {
			steps = append(steps, Step{Action: Restored, Record: file})
			continue
		}
		for _, run := range d.trunk.runs() {
			if step := run.step(KeptID, ""); run.RunID == stem(file) && !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	d.Steps = append(steps, d.Steps...)
	was, now := d.present.Records.Log, d.Records.Log
	if was.Path != now.Path || !bytes.Equal(d.present.Files[was.Path], d.Files[now.Path]) {
		d.step(Step{Action: RebuiltLog, Record: cmp.Or(now.Path, was.Path)})
	}
	d.Run = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(d.Run, maps.Keys(d.toRun)))))
	d.Rewrites = d.Rewrites || slices.ContainsFunc(d.Steps, func(s Step) bool { return s.Action == MovedBack })
	for _, s := range d.sides {
		if s.commit != "" && s.commit == cmp.Or(d.past.published, d.past.local) && !slices.Contains(d.trunk, s) {
			d.Rewrites = true
		}
	}
}
