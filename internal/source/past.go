package source

import (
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

// The Past runs checks on other versions of a folder, in one temporary checkout
// that is made when first needed. The caller must Close it.
type Past struct {
	*Folder
	checkout *git.Checkout
	setUp    map[string]error // by check
	copied   revision.Version // that every [Copy] has
	loose    string           // the folder of a [Copy] that git could not make
}

// Past returns the folder's past.
func (f *Folder) Past() *Past { return &Past{Folder: f, setUp: map[string]error{}} }

// Close removes the temporary checkout.
func (p *Past) Close() error {
	if p.checkout == nil {
		return os.RemoveAll(p.loose)
	}
	return p.checkout.Remove()
}

// RunAt runs a check, configured as it is today, on a scope as it was.
func (p *Past) RunAt(ctx context.Context, version revision.Version, c *check.Check, scope Scope, now time.Time) check.Result {
	target, err := p.Visit(ctx, version, c)
	if err != nil {
		return check.Skipped(c.Name, err.Error())
	}
	return target.Run(ctx, c, scope, now)
}

// A Visit is the temporary checkout at one version, until the next visit.
type Visit struct {
	Dir         string
	cache       string
	files, tree []string
}

// Run runs a check on a scope of the checkout.
func (v *Visit) Run(ctx context.Context, c *check.Check, scope Scope, now time.Time) check.Result {
	target := check.Target{Dir: v.Dir, Cache: v.cache, Selector: scope.Selector, Files: scope.among(v.files), Tree: v.tree, Now: now}
	if scope.Glob != "" && len(target.Files) == 0 { // Today that is a mistake, but in the past the scope was just not there.
		return check.Result{Check: c.Name, Status: check.Complete}
	}
	return c.ResultOf(target, c.Run(ctx, target))
}

// Visit checks out a version, and makes it ready for a check.
func (p *Past) Visit(ctx context.Context, version revision.Version, c *check.Check) (visit *Visit, err error) {
	if p.checkout == nil {
		if p.checkout, err = p.Repo.Checkout(ctx); err != nil {
			return nil, fmt.Errorf("cannot make a temporary checkout: %w", err)
		}
	}
	tracked, err := p.checkout.Switch(ctx, version.Commit(), version.Uncommitted())
	if err != nil {
		return nil, fmt.Errorf("cannot check it out: %w", err)
	}
	tree, err := p.configure(c, tracked)
	if err != nil {
		return nil, fmt.Errorf("cannot give it today's configuration: %w", err)
	}
	failed, tried := p.setUp[c.Name]
	if !tried {
		failed = errors.Join(c.Setup(ctx, p.checkout.Dir), p.checkout.Keep(ctx))
		p.setUp[c.Name] = failed
	}
	return &Visit{Dir: p.checkout.Dir, cache: p.checkout.Cache(), files: p.outside(slices.Clone(tree)), tree: tree}, failed
}

// configure puts today's config files in place of the checkout's, with today's
// workspace, where a check's script may be kept. It returns the files that result.
func (p *Past) configure(c *check.Check, tracked []string) (tree []string, err error) {
	root, err := os.OpenRoot(p.checkout.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	todays := func(file string) bool { return c.Configures(file) || p.InWorkspace(file) }
	for _, file := range tracked {
		if p.InWorkspace(file) && !c.Configures(file) {
			continue // There may be many records, and no check reads them.
		} else if !c.Configures(file) {
			tree = append(tree, file)
		} else if err := root.Remove(file); err != nil {
			return nil, err
		}
	}
	for _, file := range p.tree {
		if !todays(file) {
			continue
		}
		if err := copyFile(root, file, filepath.Join(p.Dir, file)); err == nil {
			tree = append(tree, file)
		} else if !errors.Is(err, os.ErrNotExist) { // Another writer may have tidied it away.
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
