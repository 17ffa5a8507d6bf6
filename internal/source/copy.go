package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
)

// A Copy is a temporary copy of the folder as it is on disk, which may be edited
// freely. It is valid until the next call of [Past.Copy] or [Past.RunAt].
type Copy struct {
	Dir  string
	Tree []string // every file, sorted
	past *Past
}

// Target returns the copy as the target of a check, without a scope.
func (c *Copy) Target() check.Target {
	target := check.Target{Dir: c.Dir, Tree: c.Tree, Redirect: c.past.redirect, Versions: &c.past.versions}
	if c.past.checkout != nil { // A plain copy has nothing above the folder.
		target.Prefix = c.past.prefix
	}
	return target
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
		if i == 0 || !p.isSetUp(c) {
			if _, err := p.checkOut(ctx, version, c); err != nil {
				return nil, err
			}
		}
	}
	p.clean = cleanCheckout{} // The caller may edit it.
	return &Copy{p.checkout.Dir, p.tree, p}, nil
}

// copyWithoutGit copies a folder that has no commit.
func (p *Past) copyWithoutGit(ctx context.Context, checks []*check.Check) (_ *Copy, err error) {
	if err := os.RemoveAll(p.plainCopy); err != nil {
		return nil, err
	}
	if p.plainCopy, err = os.MkdirTemp("", "rota-copy-"); err != nil {
		return nil, err
	}
	c := &Copy{filepath.Join(p.plainCopy, "files"), p.tree, p}
	if err := os.Mkdir(c.Dir, 0o777); err != nil {
		return nil, err
	}
	if err := p.redirectTo(ctx, p.Dir, c.Dir, filepath.Join(p.plainCopy, "redirect")); err != nil {
		return nil, err
	}
	err = withRoot(c.Dir, func(root *os.Root) (err error) {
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
			err = check.Setup(ctx, c.Target())
		}
	}
	return c, err
}

// Put writes a file, replacing any that is there.
func (c *Copy) Put(name string, content []byte) error {
	c.addToTree(name)
	err := withRoot(c.Dir, func(root *os.Root) error {
		return cmp.Or(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, content, 0o666))
	})
	if err == nil {
		c.past.written = append(c.past.written, path.Join(c.past.prefix, name))
	}
	return err
}

// Remove deletes the files for which unwanted returns true.
func (c *Copy) Remove(unwanted func(file string) bool) error {
	return withRoot(c.Dir, func(root *os.Root) (err error) {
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
func (c *Copy) Files() []string { return slices.DeleteFunc(slices.Clone(c.Tree), c.past.InWorkspace) }
