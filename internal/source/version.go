package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
)

// Version returns the version of a scope as it is on disk.
func (f *Folder) Version(ctx context.Context, scope Scope) (revision.Version, error) {
	if f.Head == "" {
		return f.digest(f.Files(scope))
	}
	return f.snapshot(ctx, scope.filter(f.changed))
}

// WholeVersion returns the version of the whole folder, which must have a commit.
func (f *Folder) WholeVersion(ctx context.Context) (revision.Version, error) {
	return f.snapshot(ctx, f.changed)
}

// Changed returns the paths that may differ from Head.
func (f *Folder) Changed() []string { return f.changed }

func (f *Folder) snapshot(ctx context.Context, paths []string) (revision.Version, error) {
	tree, err := f.Git.Snapshot(ctx, f.Head, paths)
	return revision.Amended(f.Head, tree), err
}

// digest returns a version made from the content of files, for a folder that has no commit.
func (f *Folder) digest(files []string) (revision.Version, error) {
	sum := sha256.New()
	for _, path := range files {
		file, err := os.Open(filepath.Join(f.Dir, path))
		if err != nil {
			return "", err
		}
		size, err := io.Copy(sum, file)
		file.Close() //nolint:errcheck // It was only read.
		if err != nil {
			return "", err
		}
		fmt.Fprintf(sum, "\x00%d %s\x00", size, path)
	}
	return revision.Version(fmt.Sprintf("no commit, files %.8x", sum.Sum(nil))), nil
}

// Differ returns a function that compares any earlier version with this one.
func (f *Folder) Differ(ctx context.Context, to revision.Version) track.Differ {
	return func(from string, paths []string) track.Edits {
		if from == to.Tree() {
			return track.Edits{}
		}
		diffs, err := f.Git.Diff(ctx, from, to.Tree(), paths...)
		if err != nil { // The history is not in this clone, so findings are matched by their text alone.
			return nil
		}
		return track.EditsOf(diffs)
	}
}
