package site

import (
	"context"
	"path"
	"path/filepath"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules/audit"
)

// Unscoped returns the files around the workspace dir that are in no scope, or nil if that is unknown.
func Unscoped(ctx context.Context, h *audit.History, dir string) []string {
	return source.List(ctx, dir).Unscoped(source.ScopesOf(h.Catalog(), h.Config()))
}

// placeIn returns the options that depend on the repository around the workspace dir. One that
// has none, or that stands alone, gives the same site wherever it lies.
func placeIn(ctx context.Context, listing *source.Listing, h *audit.History, dir, catalogFile string) generator.Options {
	scopes := source.ScopesOf(h.Catalog(), h.Config())
	if listing == nil || listing.Unrelated(scopes) {
		return generator.Options{CatalogFile: path.Join(".review", catalogFile)}
	}
	dir, _ = filepath.Abs(dir) // It was listed, so this works.
	return generator.Options{
		Unscoped: listing.Unscoped(scopes), Folder: listing.Prefix, CatalogFile: path.Join(listing.Prefix, filepath.Base(dir), catalogFile),
		Repository: Repository(ctx, git.Above(dir)),
	}
}
