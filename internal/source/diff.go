package source

import (
	"context"
	"crypto/sha256"
	"path"
	"slices"
	"unicode/utf8"
	"weak"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/similar"
	"github.com/rota/rota/internal/track"
)

// VersionOf returns the version of the folder with those of its changes on disk
// that are to wanted paths. The folder must have a commit.
func (f *Folder) VersionOf(ctx context.Context, wanted func(path string) bool) (revision.Version, error) {
	return f.snapshot(ctx, slices.DeleteFunc(slices.Clone(f.Changed), func(path string) bool { return !wanted(path) }))
}

// Differ returns a function that compares any earlier version, given by its [revision.Version.Key], with this one.
func (f *Folder) Differ(ctx context.Context, to revision.Version) track.Differ {
	return func(from string, paths []string) *track.Diff {
		var files []git.FileDiff
		var err error
		if from != to.Key() {
			files, err = f.Changes(ctx, from, to.Key(), paths...)
		}
		if err != nil { // The history is not in this clone, so findings are matched by their marks alone.
			return nil
		}
		return f.Diff(ctx, from, to.Key(), files)
	}
}

// Changes compares two commits or trees over the whole repository, except the workspace. See [git.Repo.Diff].
func (f *Folder) Changes(ctx context.Context, from, to string, paths ...string) ([]git.FileDiff, error) {
	if len(paths) > 0 {
		if files, ok := f.partOfChanges(ctx, from, to, paths); ok {
			return files, nil
		}
	}
	key := [3]string{from, to, marks.Hash(paths...)}
	if _, known := f.diffs[key]; !known {
		files, err := f.Git.Diff(ctx, from, to, f.workspace, paths...)
		if err != nil {
			return nil, err
		}
		f.keepDiff(key, files)
	}
	return slices.Clone(f.diffs[key]), nil
}

// mostLinesKept limits the memory for diffs. One from a version of years ago has most of the repository.
const mostLinesKept = 200_000

func (f *Folder) keepDiff(key [3]string, files []git.FileDiff) {
	lines := 0
	for _, file := range files {
		for _, hunk := range file.Hunks {
			lines += len(hunk.Removed) + len(hunk.Added)
		}
	}
	if f.linesKept+lines > mostLinesKept {
		f.forgetDiffs()
	}
	f.diffs[key], f.linesKept = files, f.linesKept+lines
}

func (f *Folder) forgetDiffs() {
	clear(f.diffs)
	f.linesKept = 0
}

// mostEdits is the size up to which a whole diff is quicker than a process for some of its files.
const mostEdits = 50

// partOfChanges takes the changes of some files from the whole diff, which needs no new process. That gives the
// same unless one of the files is binary, or is added or removed, and so may be renamed to one that is not among them.
func (f *Folder) partOfChanges(ctx context.Context, from, to string, paths []string) (files []git.FileDiff, ok bool) {
	edits, err := f.Git.Edits(ctx, from, to)
	if err != nil {
		return nil, false
	}
	edits = slices.DeleteFunc(edits, func(e git.Edit) bool { return f.InWorkspace(e.Path) })
	wanted, edited := map[string]bool{}, false
	for _, file := range paths {
		if file == "." || file != path.Clean(file) || !utf8.ValidString(file) {
			return nil, false
		}
		wanted[file] = true
	}
	for _, edit := range edits {
		if wanted[edit.Path] && (!edit.Old.Regular() || !edit.New.Regular()) {
			return nil, false
		}
		edited = edited || wanted[edit.Path]
	}
	if !edited || len(edits) > mostEdits {
		return nil, !edited
	}
	files, err = f.Changes(ctx, from, to)
	files = slices.DeleteFunc(files, func(file git.FileDiff) bool { return !wanted[file.Path()] })
	return files, err == nil && !slices.ContainsFunc(files, func(file git.FileDiff) bool { return file.Binary })
}

// Edited returns the paths, in the whole repository but outside the workspace, that differ between two commits or trees.
func (f *Folder) Edited(ctx context.Context, from, to string) (paths []string, err error) {
	edits, err := f.Git.Edits(ctx, from, to)
	for _, edit := range edits {
		if !f.InWorkspace(edit.Path) {
			paths = append(paths, edit.Path)
		}
	}
	return paths, err
}

// Diff adds the text of both sides to the changes between two commits or trees. It reads a file when first asked.
func (f *Folder) Diff(ctx context.Context, from, to string, files []git.FileDiff) *track.Diff {
	return track.NewDiff(files, f.reader(ctx, from), f.reader(ctx, to))
}

// reader returns the files of a tree. A file that git cannot give is empty.
func (f *Folder) reader(ctx context.Context, tree string) func(path string) *similar.File {
	files := map[string]*similar.File{}
	return func(path string) *similar.File {
		if files[path] == nil {
			text, _ := f.Git.File(ctx, tree, path)
			files[path] = f.parsed(text)
		}
		return files[path]
	}
}

// parsed returns the same file for the same text while any diff holds it, or it is among the latest, so that
// what is learned about it serves them all.
func (f *Folder) parsed(text string) *similar.File {
	key := sha256.Sum256([]byte(text))
	file := f.texts[key].Value()
	if file == nil {
		file = similar.NewFile(text)
		f.texts[key] = weak.Make(file)
		f.lastTexts[f.parses%len(f.lastTexts)] = file
		f.parses++
	}
	return file
}
