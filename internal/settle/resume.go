package settle

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/similar"
	"github.com/rota/rota/rules"
)

// noCommit is the [rules.Basis.Reported] of a finding that no first-parent commit has.
const noCommit = "none"

// notWalkedYet returns the commits of a history, without those that a kept doubt has searched without success.
func (s *settler) notWalkedYet(ctx context.Context, gone Gone, h *history) []git.Commit {
	if !s.sameInputs(ctx, gone) || gone.Kept.Basis.Reported == "" {
		return h.commits
	}
	n := h.index(gone.Kept.Run.Commit())
	if n < 0 {
		return h.commits
	}
	searched := func(c git.Commit) bool { return c.Parent != gone.Kept.Basis.Reported }
	return slices.Concat(h.commits[:n], slices.DeleteFunc(slices.Clone(h.commits[n:]), searched))
}

// resume follows a linter's finding from where its kept doubt left it. The record only says where to look: the check
// must find the problem there. For a fix, the check must also report it where it was last seen, and not from there to HEAD.
func (s *settler) resume(ctx context.Context, gone Gone) (_ Verdict, resumed bool) {
	if gone.Kept == nil || gone.Kept.Basis.Line == 0 || gone.Marks.Test != "" {
		return Verdict{}, false
	}
	p, newer, found := s.keptPursuit(ctx, gone)
	if !found {
		return Verdict{}, false
	}
	if cameBack, _, _ := s.walkBack(ctx, gone, &history{commits: newer}); cameBack != nil {
		return Verdict{}, false
	}
	p = s.pursue(ctx, p, oldestFirst(newer))
	var verdict Verdict
	switch {
	case p.fix == nil:
		verdict = s.notFixed(ctx, p)
	case s.hasSeen(ctx, gone) && s.resultAt(ctx, gone.Seen).has(gone):
		verdict = s.confirm(ctx, p, s.resultAt(ctx, gone.Seen).traceOf(gone), nil)
	default:
		return Verdict{}, false
	}
	verdict.Basis.Reported = gone.Kept.Basis.Reported
	return verdict, true
}

// keptPursuit returns the pursuit in which a finding's kept doubt ended, and the commits since, newest first.
func (s *settler) keptPursuit(ctx context.Context, gone Gone) (p pursuit, newer []git.Commit, found bool) {
	kept, h := gone.Kept, s.historySince(ctx, gone.Seen.Commit())
	n := h.index(kept.Run.Commit())
	// The place that a run's own check gave is one in the files on disk.
	byRun := SaidByCheck(&kept.Unsettled) && !kept.Run.Dirty()
	if n < 0 || !byRun && !s.sameInputs(ctx, gone) {
		return p, nil, false
	}
	p.doubt = kept.Verdict()
	p.doubt.Basis = rules.Basis{Files: scopeFiles}
	version := cmp.Or(revision.Version(kept.Basis.Version), revision.AtCommit(kept.Run.Commit()))
	if kept.Basis.Version != "" {
		since := slices.IndexFunc(h.commits, func(c git.Commit) bool { return c.Parent == version.Commit() })
		if since < n {
			return p, nil, false
		}
		untouched := func(c git.Commit) bool { return !s.touches(ctx, c, kept.Basis.Path) }
		p.suspects = s.suspectsOf(ctx, gone)
		p.unclear = slices.DeleteFunc(oldestFirst(h.commits[n:since+1]), untouched)
		if len(p.unclear) == 0 { // No commit has shown why it went.
			p.doubt = Verdict{}
		}
	}
	p.at, found = s.traceAt(ctx, gone, version)
	return p, h.commits[:n], found
}

// suspectsOf returns the files that may have a finding's code, if its kept doubt lost track of it. It runs no check.
func (s *settler) suspectsOf(ctx context.Context, gone Gone) []string {
	basis, last := gone.Kept.Basis, gone.Details
	if basis.Version == "" {
		return nil
	}
	d, err := s.diffOf(ctx, revision.Version(basis.Version), revision.AtCommit(gone.Kept.Run.Commit()))
	if err != nil {
		return nil
	}
	last.Path, last.Line = basis.Path, basis.Line
	return d.follow(last).filesToSearch()
}

// traceAt has the check find a problem at the place in a kept doubt: in the scope, outside it, or else with nothing suppressed.
func (s *settler) traceAt(ctx context.Context, gone Gone, version revision.Version) (_ trace, found bool) {
	basis := gone.Kept.Basis
	file, home := basis.Path, cmp.Or(basis.Home, basis.Path)
	if !filepath.IsLocal(home) {
		return trace{}, false
	}
	asItIs := func() *check.Result {
		if s.inResult(file) {
			return &s.resultAt(ctx, version).Result
		}
		return s.try(ctx, version, file)
	}
	uncovered := func() *check.Result {
		text := s.past.Diff(ctx, version.Tree(), version.Tree(), nil).Old(file)
		plain := s.unsuppressed(plainTextKey{file: text, old: similar.NewFile("")}, func(int) bool { return true })
		return s.tryAs(ctx, version, file, home, plain)
	}
	elsewhere := func(x sighting) bool { return x.Path != file || x.Line != basis.Line }
	for _, report := range []func() *check.Result{asItIs, uncovered} {
		there := slices.DeleteFunc(sightingsOf(gone.Rule, report()), elsewhere)
		if len(there) > 1 {
			there = slices.DeleteFunc(there, func(x sighting) bool { return x.Title != gone.Title })
		}
		if len(there) == 1 {
			return trace{there[0], version, home}, true
		}
	}
	return trace{}, false
}
