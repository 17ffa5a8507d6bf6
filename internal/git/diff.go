package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A FileDiff is how one file changed, whitespace aside. A path outside the
// folder starts with "../".
type FileDiff struct {
	Old, New string // "" for a file that was added, or deleted
	Binary   bool   // so that it has no hunks to tell
	Hunks    []Hunk
}

// Path returns the file's new path, or its old one if it was deleted.
func (d FileDiff) Path() string { return cmp.Or(d.New, d.Old) }

// A Hunk replaces some lines with others.
type Hunk struct {
	OldLine, NewLine int // where each side starts, or would if it had lines
	Removed, Added   []string
}

// Diff compares two commits or trees, and follows renames. Paths are a hint that
// only those files matter, and that they are text whatever .gitattributes says.
// With none it covers the whole repository.
func (r Repo) Diff(ctx context.Context, from, to string, paths ...string) ([]FileDiff, error) {
	const longestHint = 16 << 10 // fits any system's command line
	args := []string{"diff-tree", "-r", "--patch", "--unified=0", "--find-renames", "-l0", "--ignore-all-space", "--ignore-submodules"}
	if len(strings.Join(paths, " ")) > longestHint {
		paths = []string{"."}
	} else if len(paths) > 0 {
		args = append(args, "--text")
	}
	prefix, err := r.Prefix(ctx)
	if err != nil {
		return nil, err
	}
	args = append(args, "--end-of-options", from, to, "--")
	patch, err := r.with("GIT_DIFF_OPTS=").output(ctx, append(args, paths...)...)
	if err != nil {
		return nil, err
	}
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil, fmt.Errorf("reading git's diff: %w", err)
	}
	diffs := make([]FileDiff, len(files))
	for i, file := range files {
		diffs[i] = FileDiff{Old: below(prefix, file.OldName), New: below(prefix, file.NewName), Binary: file.IsBinary}
		for _, fragment := range file.TextFragments {
			diffs[i].Hunks = append(diffs[i].Hunks, hunkOf(fragment))
		}
	}
	return diffs, nil
}

func hunkOf(fragment *gitdiff.TextFragment) Hunk {
	h := Hunk{OldLine: int(fragment.OldPosition), NewLine: int(fragment.NewPosition)}
	for _, line := range fragment.Lines {
		if line.Op == gitdiff.OpAdd {
			h.Added = append(h.Added, line.Line)
		} else {
			h.Removed = append(h.Removed, line.Line)
		}
	}
	// For a side with no lines, git gives the line before.
	if h.Removed == nil {
		h.OldLine++
	}
	if h.Added == nil {
		h.NewLine++
	}
	return h
}

// Prefix returns the folder's path from the top of the work tree.
func (r Repo) Prefix(ctx context.Context) (string, error) {
	return r.line(ctx, "rev-parse", "--show-prefix")
}

// below turns a path from the top of the work tree into one from the folder.
func below(prefix, path string) string {
	if prefix == "" || path == "" {
		return path
	}
	rel, _ := filepath.Rel(prefix, path) // Both are relative and clean.
	return filepath.ToSlash(rel)
}
