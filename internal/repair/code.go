package repair

import (
	"context"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
)

// code compares the versions that runs reviewed. Where git cannot tell, only equal versions are alike.
type code struct{ *source.Folder }

func openCode(ctx context.Context, dir string) (code, error) {
	folder, err := source.Open(ctx, dir)
	return code{folder}, err
}

// same reports whether a scope's files are the same in two versions.
func (c code) same(ctx context.Context, scope source.Scope, a, b revision.Version) bool {
	if a == b || scope.Glob == "" || a.Tree() == "" || b.Tree() == "" {
		return a == b
	}
	edits, err := c.Git.Edits(ctx, a.Tree(), b.Tree())
	return err == nil && !slices.ContainsFunc(edits, func(e git.Edit) bool { return scope.Holds(e.Path) && !c.InWorkspace(e.Path) })
}

// includes reports whether a version of a scope has every change that another has.
func (c code) includes(ctx context.Context, scope source.Scope, version, other revision.Version) bool {
	descends := version.Commit() != "" && other.Commit() != "" && !other.Dirty() && c.Git.Contains(ctx, version.Commit(), other.Commit())
	return descends || c.same(ctx, scope, version, other)
}

// current reports whether a scope's files are still as they were in a version.
func (c code) current(ctx context.Context, scope source.Scope, version revision.Version) bool {
	now, err := c.Version(ctx, scope)
	return err == nil && c.same(ctx, scope, version, now)
}
