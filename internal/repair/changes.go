package repair

import (
	"context"
	"maps"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
)

// readChanges notes every record that a commit added, and those that a commit removed or edited on purpose.
func (r *repairer) readChanges(ctx context.Context, changes []git.FileChange) error {
	p := &r.past
	for _, c := range changes {
		if kindAt(c.Path) == logKind {
			p.logCommits = append(p.logCommits, c.Commit)
		}
	}
	changes = slices.DeleteFunc(changes, func(c git.FileChange) bool {
		return kindAt(c.Path) == logKind || kindAt(c.Path) == nil && r.keysAside(c.Path, nil) == nil
	})
	var ids []string
	for _, c := range changes {
		ids = append(ids, c.Old, c.New)
	}
	if err := p.fetch(ctx, ids); err != nil {
		return err
	}
	recordsIn := func(file, id string) []*record {
		if id == "" {
			return nil
		}
		return r.parse(file, p.contents[id])
	}
	if err := r.dismissAside(ctx, changes); err != nil {
		return err
	}
	created := keySet{} // the records that a command made in a new file, and not by a change to another
	for _, c := range changes {
		for _, added := range recordsIn(c.Path, c.New) {
			p.added = append(p.added, addition{added, c.Commit})
			created[added.key()] = created[added.key()] || c.Old == ""
			for _, k := range added.earlierKeys() {
				p.recordedAgain[k] = true
			}
		}
	}
	replaced, deliberate := map[string][]key{}, map[string]bool{} // by commit
	for _, c := range changes {
		switch before, after := recordsIn(c.Path, c.Old), recordsIn(c.Path, c.New); {
		case c.Merge, before == nil:
		case after == nil, before[0].kind.Layout == format.Lines:
			p.noteRemovals(before, after)
			deliberate[c.Commit] = deliberate[c.Commit] || before[0].kind == runKind
		case !counts(after[0]), before[0].digest == after[0].digest, created[after[0].key()]: // The last is a rebase or a squash.
		case p.recordedAgain[before[0].key()]:
		default:
			replaced[c.Commit] = append(replaced[c.Commit], before[0].key())
			p.edited[after[0].key()] = sameMoment(before[0], after[0])
			deliberate[c.Commit] = deliberate[c.Commit] || !mayBeFromBranch(before[0], after[0])
		}
	}
	for commit, keys := range replaced {
		for _, k := range keys {
			p.dismissed[k] = p.dismissed[k] || deliberate[commit]
		}
	}
	return nil
}

// dismissAside dismisses the records that a commit has kept aside, so that the folder may be deleted.
func (r *repairer) dismissAside(ctx context.Context, changes []git.FileChange) error {
	read := map[string]bool{}
	for _, c := range changes {
		if read[c.Commit] || c.New == "" || r.keysAside(c.Path, nil) == nil {
			continue
		}
		read[c.Commit] = true
		files, err := r.past.filesAt(ctx, c.Commit)
		if err != nil {
			return err
		}
		maps.Copy(r.past.dismissed, r.dealtWith(files))
	}
	for _, record := range r.present.records { // A later merge may have brought one back, and it is then judged again.
		delete(r.past.dismissed, record.key())
	}
	return nil
}

func (p *past) noteRemovals(before, after []*record) {
	kept := keySet{}
	for _, now := range after {
		kept[now.key()] = true
	}
	for _, was := range before {
		p.dismissed[was.key()] = p.dismissed[was.key()] || !kept[was.key()]
	}
}

// sameMoment reports whether two records are of one time, and if they are runs, of one scope.
func sameMoment(a, b *record) bool {
	if run, ok := a.value.(*rules.Run); ok && run.ScopeID != b.value.(*rules.Run).ScopeID {
		return false
	}
	return a.at.Equal(b.at)
}

// mayBeFromBranch reports whether a plain commit that put one record in the place of another may be the squash of
// a branch that git no longer has. It is not if it edits a record, or starts the log again.
func mayBeFromBranch(was, now *record) bool {
	before, isRun := was.value.(*rules.Run)
	if !isRun || before.ID == "RR-1" || sameMoment(was, now) {
		return false
	}
	after := now.value.(*rules.Run)
	return before.ScopeID != after.ScopeID || before.TargetVersion != after.TargetVersion
}
