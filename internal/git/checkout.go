package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Checkout is a temporary repository that reads the objects of another, through
// git's alternates. Unlike a linked worktree, it leaves no trace in the other repository,
// except for the objects that a partial clone has to fetch.
type Checkout struct {
	// Dir has the same path in the checkout as the original folder has in its repository.
	Dir string

	top       Repo
	original  Repo
	promisors []string // the original's, if it is a partial clone
	kept      []string // untracked paths that Switch does not remove
}

// Checkout makes an empty temporary checkout, which the caller must Remove.
func (r Repo) Checkout(ctx context.Context) (*Checkout, error) {
	out, err := r.line(ctx, "rev-parse", "--show-object-format", "--path-format=absolute",
		"--git-path", "objects", "--git-path", "shallow", "--show-prefix", "--local-env-vars")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(out, "\n")
	format, objects, shallow, prefix, local := lines[0], lines[1], lines[2], lines[3], lines[4:]
	promisors, err := r.promisors(ctx)
	if err != nil {
		return nil, err
	}
	top, err := os.MkdirTemp("", "rota-checkout-")
	if err != nil {
		return nil, err
	}

	// Inside a hook, these variables would lead git back to the user's index.
	env := append(environWithout(local), "GIT_LFS_SKIP_SMUDGE=1")
	c := &Checkout{Dir: filepath.Join(top, prefix), top: Repo{dir: top, env: env}, original: r, promisors: promisors}
	if err := c.initialize(ctx, format, objects, shallow); err != nil {
		return nil, errors.Join(err, c.Remove())
	}
	return c, nil
}

func (c *Checkout) initialize(ctx context.Context, format, objects, shallow string) error {
	if _, err := c.top.output(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	gitDir := filepath.Join(c.top.dir, ".git")
	if err := os.WriteFile(filepath.Join(gitDir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o666); err != nil {
		return err
	}
	shallowCommits, err := os.ReadFile(shallow)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, "shallow"), shallowCommits, 0o666) //nolint:gosec // The path is in our own temporary folder.
}

// Switch checks out a commit, or a [Repo.Snapshot] of it if tree is not "", and
// returns the regular files in Dir. It removes untracked files, except those that
// [Checkout.Keep] has listed.
func (c *Checkout) Switch(ctx context.Context, commit, tree string) ([]string, error) {
	if _, err := c.top.output(ctx, "update-ref", "--no-deref", "--end-of-options", "HEAD", commit); err != nil {
		return nil, err
	}
	if c.promisors != nil {
		if err := c.original.fetchMissing(ctx, c.promisors, cmp.Or(tree, commit)); err != nil {
			return nil, err
		}
	}
	if _, err := c.top.output(ctx, "read-tree", "-u", "--reset", "--end-of-options", cmp.Or(tree, commit)); err != nil {
		return nil, err
	}
	untracked, err := c.untracked(ctx)
	for _, path := range untracked {
		if !slices.ContainsFunc(c.kept, func(kept string) bool { return within(kept, path) || within(path, kept) }) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.top.dir, path)))
		}
	}
	if err := errors.Join(err, os.MkdirAll(c.Dir, 0o777)); err != nil {
		return nil, err
	}
	w, err := Repo{dir: c.Dir, env: c.top.env}.list(ctx)
	return w.Files, err
}

// within reports whether path is entry, or is below it. A folder ends in a slash.
func within(path, entry string) bool {
	return path == entry || strings.HasSuffix(entry, "/") && strings.HasPrefix(path, entry)
}

// Top returns the top folder of the checkout.
func (c *Checkout) Top() string { return c.top.dir }

// Cache returns a folder that is not among the checked-out files, and is removed with them.
func (c *Checkout) Cache() string { return filepath.Join(c.top.dir, ".git", "rota-cache") }

// Keep protects the files that are untracked now, such as installed dependencies, from Switch.
func (c *Checkout) Keep(ctx context.Context) (err error) {
	c.kept, err = c.untracked(ctx)
	return err
}

func (c *Checkout) untracked(ctx context.Context) ([]string, error) {
	out, err := c.top.output(ctx, "ls-files", "-z", "--others", "--directory")
	return slices.Collect(records(out)), err
}

// Unversioned returns the paths in the folder that no checkout has: what git ignores, installed packages, and other repositories.
func (r Repo) Unversioned(ctx context.Context) ([]string, error) {
	ignored, err := r.output(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	paths := slices.AppendSeq([]string{".git"}, records(ignored))
	others, err := r.output(ctx, "ls-files", "-z", "--stage", "--others", "--exclude-standard")
	var untracked []string
	for record := range records(others) {
		if about, path, staged := strings.Cut(record, "\t"); staged && strings.HasPrefix(about, submodule) {
			paths = append(paths, path)
		} else if strings.HasSuffix(record, "/") {
			paths = append(paths, record)
		} else if !staged {
			untracked = append(untracked, record)
		}
	}
	return append(paths, r.Installed(ctx, untracked)...), err
}

// Remove deletes the checkout, even where a tool has made its folders read-only.
func (c *Checkout) Remove() error {
	if os.RemoveAll(c.top.dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(c.top.dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) //nolint:gosec // It is our own temporary folder. If this fails, RemoveAll reports it.
		}
		return nil
	})
	return os.RemoveAll(c.top.dir)
}
