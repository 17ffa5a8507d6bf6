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
	"strings"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
)

// A Past runs checks on other versions of a folder, in a temporary checkout
// that is made when first needed. The caller must Close it.
type Past struct {
	*Folder
	checkout  *git.Checkout
	setups    map[string]*setup // by check, for each whose setup has run
	copied    revision.Version  // the version of every [Copy]
	plainCopy string            // the folder that holds a [Copy] that was made without git
	redirect  *check.Redirect   // to the checkout or the plain copy
	written   []string          // the files put into the checkout since its last switch, from its top

	spares []*Past // with checkouts of their own, to check several versions at once
	shares shares

	entries map[string]git.Entry // of the commit given to [Past.Rewind]; nil before that
	blames  map[string]blame     // by file
}

// Past returns a Past for the folder. From then on, the folder keeps its git processes open.
func (f *Folder) Past() *Past {
	f.Git = f.Git.KeepOpen()
	return &Past{Folder: f, setups: map[string]*setup{}, blames: map[string]blame{}}
}

// Close ends the git processes, and removes the temporary checkouts.
func (p *Past) Close() (err error) {
	p.Git.Close()
	for _, spare := range p.spares {
		err = errors.Join(err, spare.Close())
	}
	if p.checkout == nil {
		return errors.Join(err, os.RemoveAll(p.plainCopy))
	}
	return errors.Join(err, p.checkout.Remove())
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
	return p.try(ctx, trial, c, now, scope)
}

// try runs a check on the files of a scope, and of any others too.
func (p *Past) try(ctx context.Context, trial Trial, c *check.Check, now time.Time, scope Scope, others ...Scope) check.Result {
	tree, err := p.checkOut(ctx, trial.Version, c)
	if err != nil {
		return check.Skipped(c.Name, err.Error())
	}
	files := &Copy{p.checkout.Dir, tree, p}
	for name, content := range trial.Replaced {
		if err := files.Put(name, []byte(content)); err != nil {
			return check.Skipped(c.Name, err.Error())
		}
	}
	target := files.Target()
	target.Cache, target.Selector, target.Now = p.checkout.Cache(), scope.Selector, now
	if trial.Only == nil {
		all := files.Files()
		target.Files = scope.filter(all)
		for _, other := range others {
			target.Files = slices.Compact(slices.Sorted(slices.Values(append(target.Files, other.filter(all)...))))
		}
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
		if err := p.makeCheckout(ctx); err != nil {
			return nil, fmt.Errorf("cannot make a temporary checkout: %w", err)
		}
	}
	if err := withRoot(p.checkout.Top(), p.removeWritten); err != nil {
		return nil, fmt.Errorf("cannot clean the temporary checkout: %w", err)
	}
	tracked, err := p.checkout.Switch(ctx, version.Commit(), version.Uncommitted())
	if err != nil {
		return nil, fmt.Errorf("cannot check it out: %w", err)
	}
	files := &Copy{p.checkout.Dir, tracked, p}
	err = withRoot(p.checkout.Top(), func(top *os.Root) error { return p.configure(top, c, files) })
	if err != nil {
		return nil, fmt.Errorf("cannot give it today's configuration: %w", err)
	}
	isRewoundTo := p.entries != nil && version == revision.AtCommit(p.Head)
	return files.Tree, p.setUp(ctx, c, files, isRewoundTo)
}

func (p *Past) makeCheckout(ctx context.Context) error {
	checkout, err := p.Git.Checkout(ctx)
	if err != nil {
		return err
	}
	top := p.today().Path(strings.Repeat("../", strings.Count(p.prefix, "/")))
	if err := p.redirectTo(ctx, top, checkout.Top(), checkout.Cache()+"-redirect"); err != nil {
		return errors.Join(err, checkout.Remove())
	}
	p.checkout = checkout
	return nil
}

// redirectTo makes the checks' commands use a copy of a folder in place of the original.
func (p *Past) redirectTo(ctx context.Context, original, copied, scratch string) error {
	shared, err := git.In(original).Unversioned(ctx)
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return err
	}
	p.redirect, err = check.NewRedirect(original, copied, shared, scratch)
	return err
}

// today returns the folder as it is on disk, for finding a check's configuration.
func (p *Past) today() check.Target { return check.Target{Dir: p.Dir, Tree: p.tree, Prefix: p.prefix} }

// removeWritten removes the files that rota put into the checkout. A switch would
// miss those in a folder that it keeps, such as one that a setup command wrote to.
func (p *Past) removeWritten(top *os.Root) error {
	for _, file := range p.written {
		if err := top.RemoveAll(file); err != nil {
			return err
		}
		for dir := path.Dir(file); top.Remove(dir) == nil; { // It fails at the first folder that is not empty.
			dir = path.Dir(dir)
		}
	}
	p.written = nil
	return nil
}

// configure replaces the check's config files in the checkout with today's, also above the
// folder. It also copies today's workspace, which may hold the check's script.
func (p *Past) configure(top *os.Root, c *check.Check, files *Copy) error {
	for _, file := range c.ConfigFiles(files.Target()) {
		if err := top.RemoveAll(path.Join(p.prefix, file)); err != nil {
			return err
		}
	}
	// The workspace may have many records, and no check reads them.
	files.Tree = slices.DeleteFunc(files.Tree, func(file string) bool { return c.Configures(file) || p.InWorkspace(file) })

	today := p.today()
	included, err := c.IncludedFiles(today)
	if err != nil {
		return err
	}
	workspace := slices.DeleteFunc(slices.Clone(p.tree), func(file string) bool { return !p.InWorkspace(file) })
	var added []string
	for _, file := range slices.Concat(c.ConfigFiles(today), included, workspace) {
		fromTop := path.Join(p.prefix, file)
		err := copyFile(top, fromTop, today.Path(file))
		if errors.Is(err, os.ErrNotExist) { // Another rota process may have just removed it.
			continue
		} else if err != nil {
			return err
		}
		p.written = append(p.written, fromTop)
		if _, listed := slices.BinarySearch(p.tree, file); listed {
			added = append(added, file)
		}
	}
	files.addToTree(added...)
	return nil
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

func withRoot(dir string, change func(*os.Root) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	return errors.Join(change(root), root.Close())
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
