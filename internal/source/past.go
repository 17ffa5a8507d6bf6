package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
)

// A Past runs checks on other versions of a folder, in one temporary checkout
// that is made when first needed. The caller must Close it.
type Past struct {
	*Folder
	checkout    *git.Checkout
	setupErrors map[string]error // by check, for each whose setup has run
	copied      revision.Version // the version of every [Copy]
	plainCopy   string           // the folder of a [Copy] that was made without git
}

// Past returns a Past for the folder.
func (f *Folder) Past() *Past { return &Past{Folder: f, setupErrors: map[string]error{}} }

// Close removes the temporary checkout.
func (p *Past) Close() error {
	if p.checkout == nil {
		return os.RemoveAll(p.plainCopy)
	}
	return p.checkout.Remove()
}

// RunAt runs a check, configured as it is today, on a scope as it was at a version.
func (p *Past) RunAt(ctx context.Context, version revision.Version, c *check.Check, scope Scope, now time.Time) check.Result {
	return p.Try(ctx, Trial{Version: version}, c, scope, now)
}

// A Trial is a version of the folder, with some changes that were never made.
type Trial struct {
	Version  revision.Version
	Replaced map[string]string // the content of files, by path; they need not exist in the version
	Only     []string          // if not nil, the files to check in place of the scope's; sorted
}

// Try is like [Past.RunAt], but runs the check on a trial.
func (p *Past) Try(ctx context.Context, trial Trial, c *check.Check, scope Scope, now time.Time) check.Result {
	tree, err := p.checkOut(ctx, trial.Version, c)
	files := &Copy{Tree: tree, folder: p.Folder}
	for name, content := range trial.Replaced {
		if err == nil {
			files.Dir = p.checkout.Dir
			err = files.Put(name, []byte(content))
		}
	}
	if err != nil {
		return check.Skipped(c.Name, err.Error())
	}
	target := check.Target{Dir: p.checkout.Dir, Cache: p.checkout.Cache(), Selector: scope.Selector, Tree: files.Tree, Now: now}
	if trial.Only == nil {
		target.Files = scope.filter(files.Files())
	} else {
		target.Files = slices.DeleteFunc(slices.Clone(trial.Only), func(file string) bool { return !slices.Contains(files.Tree, file) })
	}
	if target.Files != nil && len(target.Files) == 0 { // An empty scope is an error today, but in the past it may not have existed yet.
		return check.Result{Check: c.Name, Status: check.Complete}
	}
	return c.ResultOf(target, c.Run(ctx, target))
}

// checkOut checks out a version, makes it ready for a check, and returns its files.
func (p *Past) checkOut(ctx context.Context, version revision.Version, c *check.Check) (tree []string, err error) {
	if p.checkout == nil {
		if p.checkout, err = p.Git.Checkout(ctx); err != nil {
			return nil, fmt.Errorf("cannot make a temporary checkout: %w", err)
		}
	}
	tracked, err := p.checkout.Switch(ctx, version.Commit(), version.Uncommitted())
	if err != nil {
		return nil, fmt.Errorf("cannot check it out: %w", err)
	}
	tree, err = p.configure(c, tracked)
	if err != nil {
		return nil, fmt.Errorf("cannot give it today's configuration: %w", err)
	}
	setupErr, tried := p.setupErrors[c.Name]
	if !tried {
		setupErr = errors.Join(c.Setup(ctx, p.checkout.Dir), p.checkout.Keep(ctx))
		p.setupErrors[c.Name] = setupErr
	}
	return tree, setupErr
}

// configure replaces the check's config files in the checkout with today's. It also copies
// today's workspace, which may hold the check's script. It returns the checkout's files.
func (p *Past) configure(c *check.Check, tracked []string) (tree []string, err error) {
	root, err := os.OpenRoot(p.checkout.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, file := range tracked {
		if c.Configures(file) {
			if err := root.Remove(file); err != nil {
				return nil, err
			}
		} else if !p.InWorkspace(file) { // There may be many records, and no check reads them.
			tree = append(tree, file)
		}
	}
	for _, file := range p.tree {
		if !c.Configures(file) && !p.InWorkspace(file) {
			continue
		}
		if err := copyFile(root, file, filepath.Join(p.Dir, file)); err == nil {
			tree = append(tree, file)
		} else if !errors.Is(err, os.ErrNotExist) { // Another rota process may have just removed it.
			return nil, err
		}
	}
	slices.Sort(tree)
	return tree, nil
}

func copyFile(root *os.Root, name, from string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.RemoveAll(name), root.WriteFile(name, content, info.Mode().Perm()))
}

// A Copy is a temporary copy of the folder as it is on disk, which may be edited
// freely. It is valid until the next call of [Past.Copy] or [Past.RunAt].
type Copy struct {
	Dir    string
	Tree   []string // every file, sorted
	folder *Folder
}

// CopyVersion returns the version that every copy has. In a repository, later edits on disk do not change it.
func (p *Past) CopyVersion(ctx context.Context) (_ revision.Version, err error) {
	switch {
	case p.copied != "":
	case p.Head == "":
		p.copied, err = p.digest(p.All)
	default:
		p.copied, err = p.WholeVersion(ctx)
	}
	return p.copied, err
}

// Copy returns a fresh copy in which the checks' setup commands have run. It needs at least one check.
func (p *Past) Copy(ctx context.Context, checks ...*check.Check) (*Copy, error) {
	if p.Head == "" {
		return p.copyWithoutGit(ctx, checks)
	}
	version, err := p.CopyVersion(ctx)
	if err != nil {
		return nil, err
	}
	for i, c := range checks {
		if setupErr, tried := p.setupErrors[c.Name]; i == 0 || !tried || setupErr != nil {
			if _, err := p.checkOut(ctx, version, c); err != nil {
				return nil, err
			}
		}
	}
	return &Copy{p.checkout.Dir, p.tree, p.Folder}, nil
}

// copyWithoutGit copies a folder that has no commit.
func (p *Past) copyWithoutGit(ctx context.Context, checks []*check.Check) (_ *Copy, err error) {
	if err := os.RemoveAll(p.plainCopy); err != nil {
		return nil, err
	}
	if p.plainCopy, err = os.MkdirTemp("", "rota-copy-"); err != nil {
		return nil, err
	}
	c := &Copy{p.plainCopy, p.tree, p.Folder}
	err = c.withRoot(func(root *os.Root) (err error) {
		for _, file := range c.Tree {
			// Another rota process may have just removed a file of the workspace.
			if failed := copyFile(root, file, filepath.Join(p.Dir, file)); !errors.Is(failed, os.ErrNotExist) {
				err = errors.Join(err, failed)
			}
		}
		return err
	})
	for _, check := range checks {
		if err == nil {
			err = check.Setup(ctx, c.Dir)
		}
	}
	return c, err
}

func (c *Copy) withRoot(change func(*os.Root) error) error {
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return err
	}
	return errors.Join(change(root), root.Close())
}

// Put writes a file, replacing any that is there.
func (c *Copy) Put(name string, content []byte) error {
	c.addToTree(name)
	return c.withRoot(func(root *os.Root) error {
		return cmp.Or(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, content, 0o666))
	})
}

// Remove deletes the files for which unwanted returns true.
func (c *Copy) Remove(unwanted func(file string) bool) error {
	return c.withRoot(func(root *os.Root) (err error) {
		for _, file := range c.Tree {
			if unwanted(file) {
				err = errors.Join(err, root.RemoveAll(file))
			}
		}
		c.Tree = slices.DeleteFunc(slices.Clone(c.Tree), unwanted)
		return err
	})
}

// Patch applies a unified diff.
func (c *Copy) Patch(ctx context.Context, patch string) error {
	paths, err := git.In(c.Dir).Apply(ctx, patch)
	c.addToTree(paths...)
	c.Tree = slices.DeleteFunc(c.Tree, func(file string) bool {
		_, err := os.Lstat(filepath.Join(c.Dir, file))
		return err != nil
	})
	return err
}

func (c *Copy) addToTree(paths ...string) {
	c.Tree = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Tree, paths))))
}

// Files returns the copy's files outside the workspace.
func (c *Copy) Files() []string { return slices.DeleteFunc(slices.Clone(c.Tree), c.folder.InWorkspace) }
