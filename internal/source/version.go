package source

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/rota/rota/internal/track"
)

// A Version says exactly what was reviewed. It is a run's target_version:
// "commit ID", with " + TREE" after it if something was not committed.
type Version string

var inGit = regexp.MustCompile(`^commit ([0-9a-f]{7,64})\b(?: \+ ([0-9a-f]{16})$)?`)

// AtCommit returns the version of a commit.
func AtCommit(id string) Version { return Version("commit " + id) }

// Amended returns the version of a tree that was made from a commit's, or if the
// tree is "", of the commit.
func Amended(commit, tree string) Version {
	if tree == "" {
		return AtCommit(commit)
	}
	return AtCommit(commit) + Version(" + "+tree[:16])
}

func (v Version) part(n int) string {
	if match := inGit.FindStringSubmatch(string(v)); match != nil {
		return match[n]
	}
	return ""
}

// Commit returns the id of the version's commit, or "" if it has none.
func (v Version) Commit() string { return v.part(1) }

// Uncommitted returns the id of the tree that holds what was not committed, or "".
// Only the clone that made it has that tree, and only until git prunes it.
func (v Version) Uncommitted() string { return v.part(2) }

// Tree returns what git knows the version's files by, or "".
func (v Version) Tree() string { return cmp.Or(v.Uncommitted(), v.Commit()) }

// Version returns the version of a scope as it is on disk.
func (f *Folder) Version(ctx context.Context, scope Scope) (Version, error) {
	if f.Head == "" {
		return f.digest(f.Files(scope))
	}
	return f.snapshot(ctx, scope.among(f.changed))
}

// WholeVersion returns the version of the whole folder, which must have a commit.
func (f *Folder) WholeVersion(ctx context.Context) (Version, error) {
	return f.snapshot(ctx, f.changed)
}

// Changed returns the paths that may differ from Head.
func (f *Folder) Changed() []string { return f.changed }

func (f *Folder) snapshot(ctx context.Context, paths []string) (Version, error) {
	tree, err := f.Repo.Snapshot(ctx, f.Head, paths)
	return Amended(f.Head, tree), err
}

// digest stands in for a commit where there is none.
func (f *Folder) digest(files []string) (Version, error) {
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
	return Version(fmt.Sprintf("no commit, files %.8x", sum.Sum(nil))), nil
}

// Differ returns the way from any earlier version to this one.
func (f *Folder) Differ(ctx context.Context, to Version) track.Differ {
	return func(from string, paths []string) track.Edits {
		if from == to.Tree() {
			return track.Edits{}
		}
		diffs, err := f.Repo.Diff(ctx, from, to.Tree(), paths...)
		if err != nil { // The history is not in this clone, so text alone must do.
			return nil
		}
		return track.EditsOf(diffs)
	}
}
