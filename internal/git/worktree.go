package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Worktree is the files on disk, and how they differ from the commit that is checked out.
type Worktree struct {
	Head    string   // "" before the first commit
	Files   []string // the regular files, tracked or not, that git does not ignore; sorted
	Changed []string // the paths that may differ from Head, deleted ones included; sorted
}

// allowPatterns undoes --literal-pathspecs for one command.
const allowPatterns = "--no-literal-pathspecs"

// Worktree lists the folder, leaving out the given paths. The index is not changed.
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
	args := []string{allowPatterns, "diff-index", "--cached", "-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules"}
	staged, err := r.output(ctx, slices.Concat(args, []string{w.Head}, paths)...)
	w.Changed = slices.AppendSeq(w.Changed, records(staged))
	slices.Sort(w.Changed)
	w.Changed = slices.Compact(w.Changed)
	return w, err
}

// list reads "TAG MODE ID STAGE\tPATH" for a path in the index, which may come
// under several tags, and "? PATH" for any other.
func (r Repo) list(ctx context.Context, which ...string) (w Worktree, err error) {
	out, err := r.output(ctx, append([]string{allowPatterns, "ls-files", "-z", "-t", "--stage"}, which...)...)
	files := map[string]bool{}
	for record := range records(out) {
		tag, about, path := record[0], "", record[2:]
		if tag != '?' {
			about, path, _ = strings.Cut(path, "\t")
		}
		switch {
		case strings.HasPrefix(about, submodule), strings.HasSuffix(path, "/"): // another repository
		case tag == 'S': // left out of a sparse checkout
		case tag == 'H':
			files[path] = strings.HasPrefix(about, "100")
		default:
			info, err := os.Lstat(filepath.Join(r.dir, path))
			files[path] = err == nil && info.Mode().IsRegular()
			w.Changed = append(w.Changed, path)
		}
	}
	maps.DeleteFunc(files, func(_ string, regular bool) bool { return !regular })
	w.Files = slices.Sorted(maps.Keys(files))
	return w, err
}

// Snapshot returns the id of a tree that is a commit's, with some paths as they are on
// disk. It returns "" if that changes nothing. Like "git stash create", it adds
// objects that no ref points to, and does not change the index.
func (r Repo) Snapshot(ctx context.Context, commit string, paths []string) (string, error) {
	if len(paths) == 0 {
		return "", nil
	}
	return r.amend(ctx, commit, strings.Join(paths, "\x00")+"\x00", "--stdin")
}

// ReplaceFiles is like [Repo.Snapshot], but takes the files from the commit source, and not from
// disk. files maps each path in the result to its path in source, or to "" to remove the file.
func (r Repo) ReplaceFiles(ctx context.Context, base, source string, files map[string]string) (string, error) {
	prefix, err := r.Prefix(ctx)
	if err != nil {
		return "", err
	}
	entries, err := r.listTree(ctx, path.Clean, "--full-tree", "--end-of-options", source)
	if err != nil {
		return "", err
	}
	own, err := r.treeID(ctx, base) // Ids in the input must have their full length.
	if err != nil {
		return "", err
	}
	var input strings.Builder
	for to, from := range files {
		entry := Entry{"0", strings.Repeat("0", len(own))} // This removes the path.
		if from != "" {
			entry = entries[path.Join(prefix, from)]
		}
		fmt.Fprintf(&input, "%s\t%s\x00", entry, path.Join(prefix, to))
	}
	return r.amend(ctx, base, input.String(), "--index-info")
}

// amend runs git update-index on a temporary index of a commit, and returns the new tree, or "" if it is the same.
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
	update := []string{"-c", unsplit, "update-index", "--add", "--remove", "--replace", "-z", inputOption}
	if _, err := r.outputWithInput(ctx, input, update...); err != nil {
		return "", err
	}
	tree, err := r.line(ctx, "-c", unsplit, "write-tree")
	if err != nil {
		return "", err
	}
	if own, err := r.treeID(ctx, commit); err != nil || own == tree {
		return "", err
	}
	return tree, nil
}

// Ignored returns those of the paths, which need not exist, that git would ignore.
func (r Repo) Ignored(ctx context.Context, paths ...string) []string {
	// check-ignore takes literal paths, but rejects --literal-pathspecs. It exits 1 if no path is ignored.
	out, _ := r.outputWithInput(ctx, strings.Join(paths, "\x00"), allowPatterns, "check-ignore", "-z", "--stdin")
	return slices.Collect(records(out))
}

// Generated returns those of the files that .gitattributes marks as generated or vendored.
func (r Repo) Generated(ctx context.Context, files []string) (map[string]bool, error) {
	args := []string{"check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored", "gitlab-generated"}
	out, err := r.outputWithInput(ctx, strings.Join(files, "\x00"), args...)
	marked := map[string]bool{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if value := fields[2]; value == "set" || value == "true" {
			marked[fields[0]] = true
		}
	}
	return marked, err
}

// OnDisk returns the id of a tree with the whole work tree as it is now: staged,
// unstaged and untracked files, but not ignored ones or installed packages. A path for which skip returns
// true stays as it is in HEAD. The index is not changed.
func (r Repo) OnDisk(ctx context.Context, skip func(path string) bool) (string, error) {
	out, err := r.line(ctx, "rev-parse", "--show-cdup", "--show-prefix")
	if err != nil {
		return "", err
	}
	up, prefix, _ := strings.Cut(out, "\n")
	// filepath.Join would resolve ".." wrongly behind a symbolic link.
	top := Repo{dir: r.dir + string(filepath.Separator) + up, env: r.env}
	if top.dir, err = filepath.EvalSymlinks(top.dir); err != nil {
		return "", err
	}
	w, err := top.Worktree(ctx)
	if err != nil {
		return "", err
	} else if w.Head == "" {
		return "", ErrNoCommit
	}
	// Worktree does not list submodules, so add those that changed.
	raw, err := top.output(ctx, "diff-index", "-z", "--raw", "--no-abbrev", "--ignore-submodules=dirty", w.Head, "--")
	if err != nil {
		return "", err
	}
	for fields := slices.Collect(records(raw)); len(fields) >= 2; fields = fields[2:] {
		if e := editOf("", fields[0], fields[1]); e.Old.Mode == submodule || e.New.Mode == submodule {
			w.Changed = append(w.Changed, fields[1])
		}
	}
	installed := top.Installed(ctx, w.Changed)
	changed := slices.DeleteFunc(w.Changed, func(path string) bool { return installed.Holds(path) || skip(fromFolder(prefix, path)) })
	tree, err := top.Snapshot(ctx, w.Head, changed)
	return cmp.Or(tree, w.Head), err
}
