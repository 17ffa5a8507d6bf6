package settle

import (
	"context"
	"slices"
	"sort"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
)

// A history is the first-parent commits that are not in some commit, from HEAD backwards.
type history struct {
	commits []git.Commit
	lost    bool // the clone does not have that commit, so these are all that there are
}

// index returns where a commit is among them, or -1.
func (h *history) index(id string) int {
	return slices.IndexFunc(h.commits, func(c git.Commit) bool { return c.ID == id })
}

func (s *settler) historySince(ctx context.Context, base string) *history {
	return cached(s.histories, base, func() *history {
		commits, err := s.past.Git.FirstParents(ctx, base, s.past.Head)
		if err != nil && base != "" {
			return &history{s.historySince(ctx, "").commits, true}
		}
		return &history{commits: commits}
	})
}

// Where the commit in which a finding was last seen is lost, the search goes back to the time of that
// run. Commits may have any date, so it first tries at least this many.
const fewestTried = 10

// lastReport finds the latest version in which the check reports a finding, even in a partial report. It returns
// that, and the commits after it, oldest first. The verdict is a doubt if there is none, and else has only a basis.
func (s *settler) lastReport(ctx context.Context, gone Gone) (last *result, later []git.Commit, verdict Verdict) {
	h := s.historySince(ctx, gone.Seen.Commit())
	var seen *result
	if s.hasSeen(ctx, gone) {
		seen = s.resultAt(ctx, gone.Seen)
		if seen.Complete() && !seen.has(gone) {
			return nil, nil, s.notEvenWhereSeen(gone, seen)
		}
	}
	last, later, failed := s.walkBack(ctx, gone, h)
	reported := noCommit
	if last != nil {
		reported = last.version.Commit()
	} else {
		last, later, verdict = s.beyondFirstParents(ctx, gone, h, seen, failed)
		if verdict.Unsettled != nil && s.shallow(ctx) {
			s.metFault = true
		}
	}
	if !s.metFault && (failed == nil || reported != noCommit) {
		verdict.Basis.Reported = reported
	}
	return last, later, verdict
}

// hasSeen reports whether the clone has the version in which a finding was last seen.
// Only one clone has a version that was never committed, until git prunes it.
func (s *settler) hasSeen(ctx context.Context, gone Gone) bool {
	tree := gone.Seen.Uncommitted()
	return !s.historySince(ctx, gone.Seen.Commit()).lost && (tree == "" || s.past.Git.Has(ctx, tree))
}

func (s *settler) shallow(ctx context.Context) bool {
	if s.isShallow == nil {
		shallow, _ := s.past.Git.Shallow(ctx) // It is true if git fails.
		s.isShallow = &shallow
	}
	return *s.isShallow
}

// walkBack goes from HEAD to the last first-parent commit that has a finding. It cannot bisect, because a finding
// may disappear and come back any number of times. It also returns the oldest result on its way that was not complete.
func (s *settler) walkBack(ctx context.Context, gone Gone, h *history) (last *result, later []git.Commit, failed *result) {
	commits, tried := s.notWalkedYet(ctx, gone, h), 0
	for i, commit := range commits {
		if commit.Parent == "" || ctx.Err() != nil || h.lost && tried >= fewestTried && commit.Time.Before(gone.SeenAt) {
			break
		} else if !s.touches(ctx, commit, "") {
			continue
		}
		s.runAhead(ctx, s.touching(ctx, commits[i:], "", func(c git.Commit) string { return c.Parent }))
		before := s.resultAt(ctx, revision.AtCommit(commit.Parent))
		if before.has(gone) {
			return before, oldestFirst(h.commits[:h.index(commit.ID)+1]), failed
		} else if !before.Complete() {
			failed = before
		}
		tried++
	}
	return nil, nil, failed
}

// beyondFirstParents is [settler.lastReport] for a finding that no first-parent commit has. Seen and failed may be nil.
func (s *settler) beyondFirstParents(ctx context.Context, gone Gone, h *history, seen, failed *result) (*result, []git.Commit, Verdict) {
	switch {
	case h.lost:
		const detail = "This clone does not have commit %.12s, where it was last seen, and no commit since has it; " +
			"fetch the whole history, or if that commit was squashed away, record the fix with rota fix."
		verdict := notReproduced(detail, gone.Seen.Commit())
		if failed != nil && failed.Fault != check.CodeFault {
			verdict = verdict.temporary()
		}
		return nil, nil, verdict
	case gone.Seen.Uncommitted() != "" && failed != nil:
		return nil, nil, failed.incomplete()
	case gone.Seen.Uncommitted() != "":
		return nil, nil, leaveOpen(rules.Hidden, "", "It was seen only in changes that were never committed.")
	case !seen.has(gone):
		return nil, nil, seen.incomplete()
	}
	// It was last seen on a branch that has been merged, or was gone before any commit that could fix it.
	n := sort.Search(len(h.commits), func(i int) bool { return !s.past.Git.Contains(ctx, h.commits[i].ID, gone.Seen.Commit()) })
	if n == 0 {
		n = s.squashOf(ctx, seen.traceOf(gone), h.commits) + 1
	}
	if n == 0 {
		const detail = "Commit %.12s, where it was last seen, is not in this branch, and no commit of this branch has it."
		return nil, nil, notReproduced(detail, gone.Seen.Commit())
	}
	return seen, oldestFirst(h.commits[:n]), Verdict{}
}

// squashOf returns the index of the commit that squashed a branch on which a finding came and went, or -1. That is
// the oldest to have code in the place of the finding's. It must bring more of the branch's lines to that file too.
func (s *settler) squashOf(ctx context.Context, seen trace, commits []git.Commit) int {
	compare := func(commit string) (hasPlace bool, missingLines int) {
		d, err := s.diffOf(ctx, seen.version, revision.AtCommit(commit))
		if err != nil {
			return false, 0
		}
		c := d.follow(seen.Details)
		return c.dest.Hunk != nil && c.replaced() || c.dest.Line > 0 && !c.leaves, d.Removes(seen.Path)
	}
	for i, commit := range slices.Backward(commits) {
		if commit.Parent == "" || !s.touches(ctx, commit, "") {
			continue
		}
		if hasPlace, missing := compare(commit.ID); hasPlace {
			if hadPlace, missingBefore := compare(commit.Parent); hadPlace || missing >= missingBefore {
				break
			}
			return i
		}
	}
	return -1
}

// asLastSeen returns a finding as a run last saw it. If this clone does not have that version, it returns the later trace.
func (s *settler) asLastSeen(gone Gone, later trace) trace {
	if seen := s.results[gone.Seen]; seen != nil && seen.has(gone) {
		return seen.traceOf(gone)
	}
	return later
}

func oldestFirst(commits []git.Commit) []git.Commit {
	commits = slices.Clone(commits)
	slices.Reverse(commits)
	return commits
}

func (s *settler) notEvenWhereSeen(gone Gone, seen *result) Verdict {
	if ended := seen.Tests[check.TestKey(gone.Marks)]; ended == check.TestPassed || ended == check.TestRetried {
		return s.unsteady(gone, "now passes it at commit %.12s, where it failed", gone.Seen.Commit())
	}
	const detail = "With today's version and configuration, %s does not report it even at commit %.12s, where it was last seen."
	return leaveOpen(rules.Hidden, "", detail, s.Check.Name, gone.Seen.Commit()).restingOn(noFiles)
}
