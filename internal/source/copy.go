package source

import (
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

// A Copy is the folder as it is on disk, in a temporary place where it may be
// damaged. It lasts until the next copy or visit.
type Copy struct {
	Dir    string
	Tree   []string // every file, sorted
	folder *Folder
}

// Copied returns the version that every copy has, whatever is edited meanwhile.
func (p *Past) Copied(ctx context.Context) (_ revision.Version, err error) {
	switch {
	case p.copied != "":
	case p.Head == "":
		p.copied, err = p.digest(p.files)
	default:
		p.copied, err = p.WholeVersion(ctx)
	}
	return p.copied, err
}

// Copy returns a fresh copy that is set up for the checks, of which there is at
// least one.
func (p *Past) Copy(ctx context.Context, checks ...*check.Check) (*Copy, error) {
	if p.Head == "" {
		return p.copyLoose(ctx, checks)
	}
	version, err := p.Copied(ctx)
	if err != nil {
		return nil, err
	}
	var visit *Visit
	for _, c := range checks {
		if failed, tried := p.setUp[c.Name]; visit == nil || !tried || failed != nil {
			if visit, err = p.Visit(ctx, version, c); err != nil {
				return nil, err
			}
		}
	}
	return &Copy{visit.Dir, p.tree, p.Folder}, nil
}

// copyLoose copies a folder of which git has no commit.
func (p *Past) copyLoose(ctx context.Context, checks []*check.Check) (_ *Copy, err error) {
	if err := os.RemoveAll(p.loose); err != nil {
		return nil, err
	}
	if p.loose, err = os.MkdirTemp("", "rota-copy-"); err != nil {
		return nil, err
	}
	c := &Copy{p.loose, p.tree, p.Folder}
	err = c.fill()
	for _, check := range checks {
		if err == nil {
			err = check.Setup(ctx, c.Dir)
		}
	}
	return c, err
}

func (c *Copy) fill() error {
	return c.in(func(root *os.Root) (err error) {
		for _, file := range c.Tree {
			// Another writer may have tidied a file of the workspace away.
			if failed := copyFile(root, file, filepath.Join(c.folder.Dir, file)); !errors.Is(failed, os.ErrNotExist) {
				err = errors.Join(err, failed)
			}
		}
		return err
	})
}

func (c *Copy) in(change func(*os.Root) error) error {
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return err
	}
	return errors.Join(change(root), root.Close())
}

// Put writes a file, in place of any that is there.
func (c *Copy) Put(name string, content []byte) error {
	c.touched(name)
	return c.in(func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		return root.WriteFile(name, content, 0o666)
	})
}

// Remove deletes the files that are unwanted.
func (c *Copy) Remove(unwanted func(file string) bool) error {
	return c.in(func(root *os.Root) (err error) {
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
	c.touched(paths...)
	c.Tree = slices.DeleteFunc(c.Tree, func(file string) bool {
		_, err := os.Lstat(filepath.Join(c.Dir, file))
		return err != nil
	})
	return err
}

func (c *Copy) touched(paths ...string) {
	c.Tree = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Tree, paths))))
}

// Files returns the copy's files outside the workspace.
func (c *Copy) Files() []string { return c.folder.outside(slices.Clone(c.Tree)) }

// All returns the folder's files outside the workspace.
func (f *Folder) All() []string { return f.files }
