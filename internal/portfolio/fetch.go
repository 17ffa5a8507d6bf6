package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
)

// cloneName is that of the project's folder in the cache. A new token, or a new name for the project, does not change it.
func (p Project) cloneName() string {
	return rules.Digest([]string{git.WithoutCredentials(p.Git), p.Branch, p.CheckoutAt})[:20]
}

// fetch brings a project's clone up to date, and returns it even after an error, unless it could not be opened.
func (b *builder) fetch(ctx context.Context, p Project) (*git.Clone, error) {
	remote := git.Remote{Address: p.Git, Branch: p.Branch, Within: p.CheckoutAt}
	clone, err := git.OpenClone(ctx, filepath.Join(b.Cache, p.cloneName()), remote)
	if err != nil {
		return nil, fmt.Errorf("cannot use the cache: %w; name another folder with --cache", err)
	}
	ctx, stop := b.limit(ctx)
	defer stop()
	if err := clone.Update(ctx); err != nil {
		// Git's advice comes in several lines.
		reason := strings.Join(strings.Fields(cmp.Or(context.Cause(ctx), err).Error()), " ")
		return clone, fmt.Errorf("cannot fetch %s: %s", git.WithoutCredentials(p.Git), reason)
	}
	return clone, nil
}

// limit gives git the time that it has for one step of a project.
func (b *builder) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, b.Timeout, fmt.Errorf("it timed out after %v; --timeout allows longer", b.Timeout))
}

// workspaceIn returns the project's workspace in its clone.
func (p Project) workspaceIn(ctx context.Context, clone *git.Clone) (string, error) {
	dir, err := clone.Folder(ctx, cmp.Or(p.CheckoutAt, p.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s has no folder %s; %s", p.branchInWords(), p.Dir, p.adviceOnDir())
	}
	return dir, err
}

func (p Project) adviceOnDir() string {
	switch {
	case p.Branch == "":
		return `name the workspace's folder with dir, or for a records branch give branch and dir: "."`
	case p.Dir != ".":
		return `name the workspace's folder with dir, which is "." for a records branch`
	}
	return "name the workspace's folder with dir, or another branch"
}

func (p Project) branchInWords() string {
	if p.Branch == "" {
		return "its default branch"
	}
	return "its branch " + p.Branch
}
