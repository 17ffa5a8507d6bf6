package source

import (
	"context"
	"slices"

	"github.com/rota/rota/internal/git"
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
	return f.Git.Diff(ctx, from, to, f.workspace, paths...)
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
			files[path] = similar.NewFile(text)
		}
		return files[path]
	}
}
