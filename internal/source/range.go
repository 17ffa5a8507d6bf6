package source

import (
	"context"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
)

// A Range is the first-parent commits that lead from one version to another, without those that
// change only the workspace. A merge stands for all that it brings in.
type Range struct {
	folder  *Folder
	commits []git.Commit     // newest first
	byPath  map[string][]int // the commits that change each file, by their indexes
	diffs   map[int]*track.Diff
}

// longestRange is the most commits that a [Range] reads.
const longestRange = 1000

// Between returns the commits after one version, up to another. It returns nil if they do not account for the
// whole difference, as in a shallow clone, after a rebase or with uncommitted changes, or if there are too many.
func (f *Folder) Between(ctx context.Context, from, to revision.Version) *Range {
	if from.Commit() == "" || to.Commit() == "" || from == to || from.Dirty() || to.Dirty() {
		return nil
	}
	commits, err := f.Git.FirstParents(ctx, from.Commit(), to.Commit())
	if err != nil || len(commits) == 0 || len(commits) > longestRange || commits[len(commits)-1].Parent != from.Commit() {
		return nil
	}
	r := &Range{folder: f, byPath: map[string][]int{}, diffs: map[int]*track.Diff{}}
	for _, commit := range commits {
		paths, err := f.Edited(ctx, commit.Parent, commit.ID)
		if err != nil {
			return nil
		}
		for _, path := range paths {
			r.byPath[path] = append(r.byPath[path], len(r.commits))
		}
		if len(paths) > 0 {
			r.commits = append(r.commits, commit)
		}
	}
	return r
}

// OnlyCommit returns the range's commit if it has just one, and otherwise "".
func (r *Range) OnlyCommit() string {
	if len(r.commits) != 1 {
		return ""
	}
	return r.commits[0].ID
}

// OnlyCommitOf returns the commit that changes a file if just one does, and otherwise "".
func (r *Range) OnlyCommitOf(ctx context.Context, path string) string {
	if len(r.byPath[path]) != 1 {
		return ""
	}
	i := r.byPath[path][0]
	if diff := r.diff(ctx, i); diff == nil || r.changesBefore(i, diff.Back(path, 0).Path) { // It may have had another name.
		return ""
	}
	return r.commits[i].ID
}

// Wrote returns the commit that wrote a line of the last version, and whether it did so by editing or moving an older one.
// It returns "" if the line is older than the range. It also does if another commit may be to blame for a problem on that
// line: a later one took something out of the file or added to the line's block, or the line
// was edited and an earlier one changed the file too.
func (r *Range) Wrote(ctx context.Context, path string, line int) (commit string, isEdit bool) {
	for i := r.next(path, 0); i >= 0; i = r.next(path, i+1) {
		diff := r.diff(ctx, i)
		if diff == nil || line == 0 {
			break
		}
		before := diff.Back(path, line)
		switch {
		case before.Path == "": // The file is new.
			return r.commits[i].ID, false
		case before.Hunk != nil:
			isEdit = len(before.Hunk.Added) > 0 || removesLine(diff, before.Path, before.Hunk.Removed[line-before.Hunk.OldLine])
			if isEdit && r.changesBefore(i, before.Path) {
				return "", false
			}
			return r.commits[i].ID, isEdit
		case before.Line == 0 || diff.Removes(before.Path) > 0 || addsBelow(diff, before.Path, path, line):
			return "", false
		}
		path, line = before.Path, before.Line
	}
	return "", false
}

// addsBelow reports whether a diff adds to the block that a line of the new version opens.
func addsBelow(diff *track.Diff, oldPath, path string, line int) bool {
	inBlock := func(h git.Hunk) bool { return line < h.NewLine && h.NewLine <= diff.New(path).LastBelow(line) }
	return slices.ContainsFunc(diff.HunksOf(oldPath), inBlock)
}

// removesLine reports whether a diff takes a line with this text out of a file.
func removesLine(diff *track.Diff, path, text string) bool {
	text = marks.StripSpace(text)
	isIt := func(line string) bool { return marks.StripSpace(line) == text }
	return slices.ContainsFunc(diff.HunksOf(path), func(h git.Hunk) bool { return slices.ContainsFunc(h.Removed, isIt) })
}

// next returns the index of the newest commit that changes a file, from an index on, or -1.
func (r *Range) next(path string, from int) int {
	if n, _ := slices.BinarySearch(r.byPath[path], from); n < len(r.byPath[path]) {
		return r.byPath[path][n]
	}
	return -1
}

// changesBefore reports whether a commit older than the one at an index changes a file.
func (r *Range) changesBefore(i int, path string) bool { return r.next(path, i+1) >= 0 }

// diff returns what a commit changes, or nil if git cannot say.
func (r *Range) diff(ctx context.Context, i int) *track.Diff {
	if _, asked := r.diffs[i]; !asked {
		r.diffs[i] = r.folder.Differ(ctx, revision.AtCommit(r.commits[i].ID))(r.commits[i].Parent, nil)
	}
	return r.diffs[i]
}
