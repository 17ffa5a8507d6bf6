package git

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/disk"
)

// LocationVariables are those of the environment that tie git to one repository, in whichever folder it runs.
var LocationVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}

// A Remote says what a [Clone] checks out.
type Remote struct {
	Address string
	Branch  string // "" for the default branch
	// Within is "", or the folder in which to check out Branch, inside a checkout of the default branch.
	Within string
}

// A Clone is a blobless copy of someone's repository, with its whole history, in a folder that lasts from one
// use to the next. Its files are untrusted: git runs no hook, filter or submodule for them.
type Clone struct {
	remote Remote
	dir    string
	repo   Repo // has no folder before [Clone.Update]
	unlock func() error
}

// OpenClone waits until nobody else uses the clone in dir, which need not exist yet. The caller must Close it.
func OpenClone(ctx context.Context, dir string, remote Remote) (*Clone, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	unlock, err := disk.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Clone{remote: remote, dir: dir, repo: Repo{env: environWithout(LocationVariables)}, unlock: unlock}, nil
}

// gitDir is beside the folder with the files, where no link among those can reach it.
func (c *Clone) gitDir() string { return filepath.Join(filepath.Dir(c.repo.dir), "git") }

// Close takes any credential out of the clone's settings. It had to be there while git might fetch more files.
func (c *Clone) Close(ctx context.Context) (err error) {
	if plain := WithoutCredentials(c.remote.Address); plain != c.remote.Address && c.repo.dir != "" {
		if _, statErr := os.Stat(c.gitDir()); statErr == nil {
			err = c.setAddress(context.WithoutCancel(ctx), plain)
		}
	}
	return errors.Join(err, c.unlock())
}

func (c *Clone) setAddress(ctx context.Context, address string) error {
	repo := Repo{dir: c.dir, env: c.repo.env}
	_, err := repo.output(ctx, "config", "--file", filepath.Join(c.gitDir(), "config"), "--", "remote.origin.url", address)
	return err
}

// Update makes the files those that the remote has now. Its error holds no credential.
func (c *Clone) Update(ctx context.Context) error {
	if err := c.update(ctx); err != nil {
		return errors.New(HideCredentials(err.Error(), c.remote.Address))
	}
	return nil
}

func (c *Clone) update(ctx context.Context) error {
	// This file names the folder of a complete clone, and is there only between updates. One that was
	// killed may have left git's locks, half of a checkout, or a git that is still writing.
	marker := filepath.Join(c.dir, "complete")
	name, err := os.ReadFile(marker)
	isComplete := err == nil && len(name) > 0 && os.Remove(marker) == nil
	if !isComplete {
		name = []byte(rand.Text()[:8])
	}
	markComplete := func() error { return os.WriteFile(marker, name, 0o600) } //nolint:gosec // The path is in our own folder.
	c.repo.dir = filepath.Join(c.dir, string(name), "files")
	if !isComplete {
		err = c.create(ctx)
	} else if WithoutCredentials(c.remote.Address) != c.remote.Address {
		err = c.setAddress(ctx, c.remote.Address)
	}
	if err != nil {
		return err
	}
	if err := c.fetch(ctx); err != nil {
		if ctx.Err() == nil { // The remote is out of reach, which does the clone no harm.
			err = errors.Join(err, markComplete())
		}
		return err
	}
	if err := c.checkOut(ctx); err != nil {
		return err
	}
	return markComplete()
}

// verbatim overrides .gitattributes, so that a file on disk is what was committed, and no filter program runs.
const verbatim = "* -filter -text -ident -working-tree-encoding\n"

func (c *Clone) create(ctx context.Context) error {
	earlier, _ := os.ReadDir(c.dir) // The next step reports a folder that cannot be used.
	for _, entry := range earlier {
		_ = os.RemoveAll(filepath.Join(c.dir, entry.Name())) // What is left of it is in nobody's way.
	}
	if err := os.Mkdir(filepath.Dir(c.repo.dir), 0o700); err != nil {
		return err
	}
	args := []string{
		"clone", "--quiet", "--filter=blob:none", "--no-local", "--no-checkout", "--single-branch", "--no-tags", "--template=",
		"--origin=origin", "--separate-git-dir", c.gitDir(),
		// Nothing may go on running once the clone is closed.
		"--config=core.fsmonitor=false", "--config=gc.autoDetach=false", "--config=maintenance.autoDetach=false",
	}
	if _, err := (Repo{dir: c.dir, env: c.repo.env}).output(ctx, append(args, "--", c.remote.Address, c.repo.dir)...); err != nil {
		return err
	}
	pointer := filepath.Join(c.repo.dir, ".git") // Git wrote an absolute path there, with which the clone could not be moved.
	return errors.Join(
		os.Remove(pointer),
		os.WriteFile(pointer, []byte("gitdir: ../git\n"), 0o600),
		os.MkdirAll(filepath.Join(c.gitDir(), "info"), 0o700),
		os.WriteFile(filepath.Join(c.gitDir(), "info", "attributes"), []byte(verbatim), 0o600),
	)
}

// The refs that hold what was fetched.
const (
	wantedRef  = "refs/rota/wanted"
	defaultRef = "refs/rota/default/HEAD"
)

func (c *Clone) fetch(ctx context.Context) error {
	source, missing := "HEAD", "it has no default branch; name a branch"
	if c.remote.Branch != "" {
		source, missing = "refs/heads/"+c.remote.Branch, "it has no branch "+c.remote.Branch
	}
	args := []string{
		"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--refmap=",
		"--", "origin", "+" + source + ":" + wantedRef,
	}
	if c.remote.Within != "" { // A pattern may match nothing, and a remote need not have a default branch.
		args = append(args, "+HEAD*:"+defaultRef+"*")
	}
	_, err := c.repo.output(ctx, args...)
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return errors.New(missing)
	}
	return err
}

func (c *Clone) checkOut(ctx context.Context) (err error) {
	tree, head := wantedRef, []string{"update-ref", "--no-deref", "HEAD", wantedRef}
	if c.remote.Within != "" {
		if tree, head, err = c.combine(ctx); err != nil {
			return err
		}
	}
	if _, err := c.repo.output(ctx, head...); err != nil {
		return err
	}
	_, err = c.repo.output(ctx, "read-tree", "-u", "--reset", "--no-recurse-submodules", "--no-sparse-checkout", tree)
	return err
}

// combine returns a tree of the default branch with the wanted one within it, and the arguments that set HEAD.
// If there is no other branch than the wanted one, that is all that the tree has, and HEAD has no commit.
// Git then writes all the files, so none goes through a link that the default branch has in that place.
func (c *Clone) combine(ctx context.Context) (tree string, head []string, err error) {
	ids, err := c.repo.resolve(ctx, []string{wantedRef, defaultRef})
	if err != nil {
		return "", nil, err
	}
	start, head := defaultRef, []string{"update-ref", "--no-deref", "HEAD", defaultRef}
	if ids[defaultRef] == "" || ids[defaultRef] == ids[wantedRef] {
		start, head = "--empty", []string{"symbolic-ref", "HEAD", "refs/heads/rota/no-commit"}
	}
	index := filepath.Join(c.gitDir(), "combined-index")
	defer os.Remove(index) //nolint:errcheck // The next update starts it anew.
	repo := c.repo.with("GIT_INDEX_FILE=" + index)
	if _, err := repo.output(ctx, "read-tree", start); err != nil {
		return "", nil, err
	}
	there, err := repo.output(ctx, "ls-files", "-z", "--", c.remote.Within)
	if err == nil && there != "" {
		_, err = repo.outputWithInput(ctx, there, "update-index", "--force-remove", "-z", "--stdin")
	}
	if err != nil {
		return "", nil, err
	}
	if _, err := repo.output(ctx, "read-tree", "-i", "--prefix="+c.remote.Within+"/", wantedRef); err != nil {
		return "", nil, err
	}
	tree, err = repo.line(ctx, "write-tree", "--missing-ok")
	return tree, head, err
}

// Folder returns the place on disk of a slash-separated folder of the clone. It refuses one to which a link leads from
// outside the clone. It also refuses one below files that look like a repository, since git would obey their settings.
func (c *Clone) Folder(ctx context.Context, folder string) (string, error) {
	root, err := os.OpenRoot(c.repo.dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	switch info, err := root.Stat(folder); {
	case errors.Is(err, os.ErrNotExist), err == nil && !info.IsDir():
		return "", fmt.Errorf("%s: %w", folder, os.ErrNotExist)
	case err != nil:
		return "", fmt.Errorf("%s cannot be opened within the repository: %w", folder, errors.Unwrap(err))
	}
	dir := filepath.Join(c.repo.dir, filepath.FromSlash(folder))
	if filepath.Dir(dir) == c.repo.dir {
		return dir, nil
	}
	found, err := Repo{dir: filepath.Dir(dir), env: c.repo.env}.line(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil || disk.RealPath(found) != disk.RealPath(c.gitDir()) {
		return "", fmt.Errorf("%s is below files that git takes for another repository", folder)
	}
	return dir, nil
}

// environWithout returns this process's environment, less some variables.
func environWithout(names []string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}
