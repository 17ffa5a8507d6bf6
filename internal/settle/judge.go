package settle

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
)

// A trace is where a problem is in one version, whether or not a run would report it there.
type trace struct {
	sighting
	version revision.Version
	home    string // a path at which the check is known to report such a problem
}

// judge follows a linter's finding from commit to commit, for as long as the problem
// is anywhere to be found. The commit after which it is not is the fix.
func (s *settler) judge(ctx context.Context, gone Gone, last trace, later []git.Commit) Verdict {
	at := last
	var doubt, hiddenSince Verdict
	var unclear []git.Commit // the commits since that trace that gave no answer
	for _, commit := range later {
		if !s.touches(ctx, commit, at.Path) {
			continue
		}
		change, next, verdict := s.lookFor(ctx, at, revision.AtCommit(commit.ID))
		switch {
		case next != nil && verdict.Unsettled == nil:
			at, unclear, hiddenSince, doubt = *next, nil, Verdict{}, Verdict{}
		case next != nil:
			hiddenSince = cmp.Or(hiddenSince, verdict)
			at, unclear, doubt = *next, nil, hiddenSince
		case verdict.Unsettled != nil:
			unclear, doubt = append(unclear, commit), cmp.Or(doubt, verdict)
		default:
			fix := s.firstToChange(ctx, at, append(unclear, commit))
			proved := Verdict{Commit: fix.ID, Author: fix.Author, Code: change.code()}
			return cmp.Or(s.onlyUntracked(change), s.stillSomewhere(ctx, gone, last, change, fix.ID), proved)
		}
	}
	isIt := func(x sighting) bool { return !x.suppressed && x.identity() == at.identity() }
	if s.inScope(at.Path) && slices.ContainsFunc(sightingsOf(at.Rule, &s.resultAt(ctx, revision.AtCommit(s.past.Head)).Result), isIt) {
		verdict := leaveOpen(rules.Moved, at.version.Commit(), "%s reports the same code at %s.", s.Check.Name, placeOf(at.Details))
		verdict.Now = new(placeAt(at.Details))
		return verdict
	}
	const detail = "It disappeared in a commit that changed no file that %s reads in this scope."
	return cmp.Or(doubt, leaveOpen(rules.Hidden, "", detail, s.Check.Name))
}

// firstToChange returns the first of some commits that changes a problem's line, or else the last of them.
func (s *settler) firstToChange(ctx context.Context, at trace, commits []git.Commit) git.Commit {
	for _, commit := range commits[:len(commits)-1] {
		if d, err := s.diffOf(ctx, at.version, revision.AtCommit(commit.ID)); err == nil && d.Follow(at.Path, at.Line).Hunk != nil {
			return commit
		}
	}
	return commits[len(commits)-1]
}

// stillSomewhere compares the version in which a finding was last seen with the newest. That
// finds a copy that was made before the original was fixed, and a fix that was undone later.
func (s *settler) stillSomewhere(ctx context.Context, gone Gone, last trace, fix lineChange, commit string) Verdict {
	origin := s.asLastSeen(gone, last)
	all, err := s.diffOf(ctx, origin.version, s.newest(ctx))
	if err != nil {
		return notReproduced("The commits could not be read: %v.", err)
	}
	// What the fix's own commit has shown need not be shown again.
	shown := func(file string) bool {
		return slices.Contains(fix.filesToSearch(), file) && slices.Equal(fix.New(file).Lines(), all.New(file).Lines())
	}
	files := all.follow(origin.Details).filesToSearch()
	if origin.Path == "" && !s.addsSuppression(all, "") || origin.Path != "" && len(slices.DeleteFunc(files, shown)) == 0 {
		return Verdict{}
	}
	_, next, verdict := s.lookFor(ctx, origin, all.to)
	switch {
	case verdict.Unsettled != nil:
		return leaveOpen(verdict.Unsettled.Doubt, commit, "%s", verdict.Unsettled.Detail)
	case next != nil:
		return leaveOpen(rules.Moved, commit, "%s reports the same code at %s.", s.Check.Name, placeOf(next.Details))
	}
	return Verdict{}
}

// onlyUntracked doubts the deletion of a file that is still on disk, or that matches a line added to a .gitignore.
func (s *settler) onlyUntracked(c lineChange) Verdict {
	deleted := c.finding.Path
	if deleted == "" || c.dest.Path != "" {
		return Verdict{}
	}
	ignores := func(file git.FileDiff) bool {
		matches := func(line string) bool {
			pattern := strings.TrimSpace(line)
			anchored := path.Join(path.Dir(file.New), pattern)
			return pattern != "" && (rules.Selects(anchored, deleted) || rules.Selects("**/"+pattern, deleted))
		}
		return path.Base(file.New) == ".gitignore" && addsLine(&file, matches)
	}
	_, err := os.Lstat(filepath.Join(s.past.Dir, deleted))
	if err == nil && !slices.Contains(s.past.All, deleted) || slices.ContainsFunc(c.Files, ignores) {
		const detail = "The commit removes %s from git, but the file is only ignored, and not deleted."
		return leaveOpen(rules.Hidden, c.to.Commit(), detail, deleted)
	}
	return Verdict{}
}

func addsLine(file *git.FileDiff, matches func(line string) bool) bool {
	return slices.ContainsFunc(file.Hunks, func(h git.Hunk) bool { return slices.ContainsFunc(h.Added, matches) })
}
