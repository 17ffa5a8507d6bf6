package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// findSides finds versions of the workspace that pass the audit, until they account for every run.
func (r *repairer) findSides(ctx context.Context) error {
	if err := r.sidesInGit(ctx); err != nil {
		return err
	}
	if err := r.refuseEdits(); err != nil {
		return err
	}
	if err := r.sidesInConflicts(); err != nil {
		return err
	}
	return r.sideOfStrayRuns()
}

func (r *repairer) accounted() keySet {
	keys := r.present.keys()
	for _, s := range r.sides {
		maps.Copy(keys, s.keys())
	}
	return keys
}

func (r *repairer) sidesInGit(ctx context.Context) error {
	p, tried, accounted := &r.past, map[string]bool{"": true}, r.present.keys()
	try := func(commit string) error {
		if tried[commit] {
			return nil
		}
		tried[commit] = true
		s, err := r.sideAt(ctx, commit)
		if s != nil && s.passes() {
			r.sides = append(r.sides, s)
			maps.Copy(accounted, s.keys())
		}
		if errors.Is(err, workspace.ErrNoCatalog) { // The commit is from before the workspace.
			return nil
		}
		return err
	}
	for _, commit := range append([]string{p.published, p.local, p.head}, p.incoming...) {
		if err := try(commit); err != nil {
			return err
		}
	}
	logIsLost := r.present.log == nil && !r.present.passes()
	for _, commit := range p.logCommits {
		if logIsLost && !slices.ContainsFunc(r.sides, func(s *side) bool { return s.log != nil }) {
			if err := try(commit); err != nil {
				return err
			}
		}
	}
	for _, lost := range p.lost(accounted) {
		if !accounted[lost.key()] {
			if err := try(lost.commit); err != nil {
				return err
			}
		}
	}
	for _, lost := range p.lost(accounted) {
		if now := r.present.recordAt(withoutExtension(lost.path)); now == nil || now.digest != lost.digest {
			const warning = "%s of commit %.12s is left in git, because that commit fails the audit"
			r.Warnings = append(r.Warnings, fmt.Sprintf(warning, lost.name(), lost.commit))
		}
	}
	return r.rankSides(ctx)
}

func (r *repairer) sideAt(ctx context.Context, commit string) (*side, error) {
	files, err := r.past.filesAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	s, err := r.open(fmt.Sprintf("commit %.12s", commit), files)
	if err == nil {
		s.commit = commit
	}
	return s, err
}

// rankSides sorts those from git, and puts the present one after the commits that led to it.
func (r *repairer) rankSides(ctx context.Context) error {
	ranked, err := r.past.ranking(ctx)
	rank := func(s *side) int {
		if i := slices.Index(ranked, s.commit); i >= 0 && s != r.present {
			return i
		} else if s == r.present {
			return len(ranked)
		}
		return len(ranked) + 1
	}
	if r.present.passes() {
		r.sides = append(r.sides, r.present)
	}
	slices.SortStableFunc(r.sides, func(a, b *side) int { return cmp.Compare(rank(a), rank(b)) })
	return err
}

// refuseEdits refuses a record that has replaced one of HEAD's, and that neither a merge nor a repair put there.
func (r *repairer) refuseEdits() error {
	i := slices.IndexFunc(r.sides, func(s *side) bool { return s.commit != "" && s.commit == r.past.head })
	if i < 0 {
		return nil
	}
	inGit := keySet{}
	for _, a := range r.past.added {
		inGit[a.key()] = true
	}
	for _, now := range r.present.records {
		was := r.sides[i].recordAt(withoutExtension(now.path))
		if was != nil && now.value != nil && !inGit[now.key()] && !r.madeByRepair(was, now) {
			return wasEdited(now, "HEAD")
		}
	}
	return nil
}

// madeByRepair reports whether an earlier repair, which is not committed yet, explains why one record has the place of another.
func (r *repairer) madeByRepair(was, now *record) bool {
	switch now.value.(type) {
	case *rules.Line: // The audit checks its id.
		return true
	case *rules.Run, *rules.Evidence:
		return r.isCopy(now)
	}
	return r.present.keys()[was.key()]
}

func wasEdited(r *record, since string) error {
	const why = "%s is not as %s has it, and no merge explains that; restore it from git"
	return policy.Refuse("record_edited", why, r.path, since)
}

// contested reports whether two commits have different records in a file, so that a merge had to choose.
func (r *repairer) contested(file string) bool {
	digests := map[string]bool{}
	for _, s := range r.sides {
		if record := s.recordAt(withoutExtension(file)); record != nil && s.commit != "" {
			digests[record.digest] = true
		}
	}
	return len(digests) > 1
}

// sidesInConflicts takes the sides from the conflict markers, if git does not have them.
func (r *repairer) sidesInConflicts() error {
	needed := false
	for file, content := range r.present.Files {
		if _, marked := split(content); marked && kindAt(file) != nil {
			needed = needed || len(r.sides) == 0 || kindAt(file) != logKind && !r.contested(file)
		}
	}
	if !needed {
		return nil
	}
	var failed []*side
	for _, files := range splitAll(r.present.Files, r.past.defaultBranch.Name) {
		half, err := r.open("one side of the conflict", files)
		if err != nil {
			return err
		}
		if half.passes() {
			r.sides = append(r.sides, half)
		} else {
			failed = append(failed, half)
		}
	}
	accounted := r.accounted()
	for _, half := range failed {
		if slices.ContainsFunc(half.records, func(r *record) bool { return r.kind != evidenceKind && !accounted[r.key()] }) {
			return half.failure()
		}
	}
	return nil
}

// strayRuns returns the run files that are not accounted for, oldest first.
func (r *repairer) strayRuns(accounted keySet) (strays []*record) {
	for _, record := range r.present.records {
		_, marked := split(record.text)
		if record.kind == runKind && !accounted[record.key()] && !marked && (record.value != nil || !r.contested(record.path)) {
			strays = append(strays, record)
		}
	}
	slices.SortFunc(strays, func(a, b *record) int { return cmp.Or(a.at.Compare(b.at), rules.CompareIDs(a.id, b.id)) })
	return strays
}

// sideOfStrayRuns makes a log for the run files that no side has.
func (r *repairer) sideOfStrayRuns() error {
	strays := r.strayRuns(r.accounted())
	if len(strays) == 0 && (len(r.sides) > 0 || r.present.Records.Log.Record != nil) || r.leftByRepair(strays) {
		return nil
	}
	files, err := r.withLogOf(strays)
	if err != nil {
		return err
	}
	s, err := r.open("the workspace with its log rebuilt", files)
	switch {
	case err != nil:
		return err
	case s.passes() && all(strays, func(stray *record) bool { return s.logs(stem(stray.path)) }):
		r.sides = append(r.sides, s)
		return nil
	}
	// The run may be what a merge left of a side that git no longer has. The draft keeps it aside.
	logged := func(stray *record) bool { return r.present.logs(stem(stray.path)) }
	afterRepair := slices.ContainsFunc(strays, r.isCopy) // A run that came after those copies may break any rule without them.
	if !r.present.passes() || slices.ContainsFunc(strays, logged) || !afterRepair && !all(s.blocking, followsAnotherRun) {
		return s.failure()
	}
	return nil
}

// isCopy reports whether a run of the present files is one that a repair recorded again.
func (r *repairer) isCopy(stray *record) bool {
	return len(r.present.runOf(rules.Entry{RunID: stem(stray.path)}).keys()) > 1
}

// leftByRepair reports whether some strays are all copies, which a repair made for a merge that git then undid.
// Such a copy may be in the place of a run of HEAD, since git merge --abort keeps changes that are not staged.
func (r *repairer) leftByRepair(strays []*record) bool {
	accounted := r.accounted()
	return r.past.head != "" && len(strays) > 0 && all(strays, func(stray *record) bool {
		earlier := r.present.runOf(rules.Entry{RunID: stem(stray.path)}).evidence.earlierKeys()
		inASide := slices.ContainsFunc(earlier, func(k key) bool { return accounted[k] })
		return inASide || len(earlier) > 0 && r.present.passes()
	})
}

// followsAnotherRun reports whether a problem may come from judging a sound run after the wrong history.
func followsAnotherRun(p audit.Problem) bool {
	return slices.Contains([]string{"previous-run-matches", "nothing-dropped", "handover-holds", "approval-covers"}, p.Rule)
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

// withLogOf returns the present files with a log of the runs that are known to come before the strays, and then of those.
func (r *repairer) withLogOf(strays []*record) (store.Files, error) {
	trunk := r.trunk()
	runs := trunk.runs()
	if i := slices.IndexFunc(runs, func(run run) bool {
		taken := func(stray *record) bool { return stem(stray.path) == run.RunID }
		return len(strays) > 0 && run.ReviewedAt.UTC().After(strays[0].at) || slices.ContainsFunc(strays, taken)
	}); i >= 0 {
		runs = runs[:i]
	}
	files := splitAll(r.present.Files, r.past.defaultBranch.Name)[0]
	maps.DeleteFunc(files, func(file string, _ []byte) bool { return belongsToLog(file) })
	for _, stray := range strays {
		putRuns(files, r.present.runOf(rules.Entry{RunID: stem(stray.path)}))
	}
	putRuns(files, runs...)

	scratch, err := r.scratch(files)
	if err != nil {
		return nil, err
	}
	if _, _, err := scratch.Audit(); err != nil {
		return nil, err
	}
	var names []string
	for _, stray := range strays {
		names = append(names, stem(stray.path))
	}
	i := 0
	for read, err := range scratch.Records.Runs(names) {
		if err != nil {
			return nil, err
		} else if whole := read.Run.Valid(); whole != nil {
			runs = append(runs, run{Entry: whole.Entry(), file: strays[i]})
		}
		i++
	}
	return files, r.putLog(files, trunk, runs, scratch.Records)
}
