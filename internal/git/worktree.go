package git

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Worktree is what is on disk, beside the commit that it was checked out from.
type Worktree struct {
	Head    string   // "" before the first commit
	Files   []string // the regular files, tracked or not, that git does not ignore; sorted
	Changed []string // the paths that may differ from Head, deleted ones included; sorted
}

// withMagic lets one command's paths be patterns after all.
const withMagic = "--no-literal-pathspecs"

// Worktree looks at the folder, less any paths to pass over, and leaves the index as it is.
func (r Repo) Worktree(ctx context.Context, without ...string) (Worktree, error) {
	paths := []string{"--", "."}
	for _, path := range without {
		paths = append(paths, ":(exclude,literal)"+path)
	}
	w, err := r.list(ctx, append([]string{"--others", "--deleted", "--modified", "--exclude-standard"}, paths...)...)
	if err != nil {
		return w, err
	}
	if w.Head, err = r.Commit(ctx, "HEAD"); errors.Is(err, ErrNoCommit) {
		return w, nil
	} else if err != nil {
		return w, err
	}
	staged, err := r.output(ctx, append([]string{withMagic, "diff-index", "--cached", "-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules", w.Head}, paths...)...)
	w.Changed = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(w.Changed, records(staged)))))
	return w, err
}

// Files returns the Files of the [Repo.Worktree].
func (r Repo) Files(ctx context.Context) ([]string, error) {
	w, err := r.Worktree(ctx)
	return w.Files, err
}

// list reads "TAG MODE ID STAGE\tPATH" for a path in the index, which may come
// under several tags, and "? PATH" for any other.
func (r Repo) list(ctx context.Context, which ...string) (w Worktree, err error) {
	out, err := r.output(ctx, append([]string{withMagic, "ls-files", "-z", "-t", "--stage"}, which...)...)
	files := map[string]bool{}
	for record := range records(out) {
		tag, about, path := record[0], "", record[2:]
		if tag != '?' {
			about, path, _ = strings.Cut(path, "\t")
		}
		switch {
		case strings.HasPrefix(about, "160000"), strings.HasSuffix(path, "/"): // another repository
		case tag == 'S': // left out of a sparse checkout
		case tag == 'H':
			files[path] = strings.HasPrefix(about, "100")
		default:
			info, err := os.Lstat(filepath.Join(r.dir, path))
			files[path], w.Changed = err == nil && info.Mode().IsRegular(), append(w.Changed, path)
		}
	}
	maps.DeleteFunc(files, func(_ string, regular bool) bool { return !regular })
	w.Files = slices.Sorted(maps.Keys(files))
	return w, err
}

// Snapshot returns the id of the tree that is a commit's with some paths as they
// are on disk, or "" if that is the commit's own. Like "git stash create" it adds
// objects that no ref names, and leaves the index alone.
func (r Repo) Snapshot(ctx context.Context, commit string, paths []string) (string, error) {
	if len(paths) == 0 {
		return "", nil
	}
	return r.amend(ctx, commit, strings.Join(paths, "\x00")+"\x00", "--stdin")
}

// amend gives git update-index some input, on a temporary index of a commit.
func (r Repo) amend(ctx context.Context, commit, input, inputOption string) (string, error) {
	scratch, err := os.MkdirTemp("", "rota-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // A leftover temporary folder changes no result.
	r = r.with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	const unsplit = "core.splitIndex=false" // A split index would leave its other half in the repository.
	if _, err := r.output(ctx, "-c", unsplit, "read-tree", commit); err != nil {
		return "", err
	}
	update := r.command(ctx, "-c", unsplit, "update-index", "--add", "--remove", "--replace", "-z", inputOption)
	update.Stdin = strings.NewReader(input)
	if _, err := outputOf(update); err != nil {
		return "", err
	}
	tree, err := r.line(ctx, "-c", unsplit, "write-tree")
	if err != nil {
		return "", err
	}
	if own, err := r.line(ctx, "rev-parse", commit+"^{tree}"); err != nil || own == tree {
		return "", err
	}
	return tree, nil
}
