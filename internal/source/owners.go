package source

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/rules/audit"
)

// Top returns the top of the repository around the workspace dir, and the path from there of the
// folder that holds the workspace. Outside a repository, that folder is the top.
func Top(ctx context.Context, dir string) (top, folder string) {
	folder, _ = git.Above(dir).Prefix(ctx) // It is "" outside a repository.
	dir, _ = filepath.Abs(dir)             // Without a working folder nothing could be opened either.
	return filepath.Join(disk.RealPath(filepath.Dir(dir)), strings.Repeat("../", strings.Count(folder, "/"))), folder
}

// Codeowners reads the CODEOWNERS file of the repository around the workspace dir. A workspace
// that stands alone has none. The listing may be nil, and is then made if it is needed.
func Codeowners(ctx context.Context, h *audit.History, dir string, listing *Listing) owners.Codeowners {
	top, folder := Top(ctx, dir)
	root, err := os.OpenRoot(top) // A link must not lead out of the repository, since a warning quotes the file.
	if err != nil {
		return owners.Codeowners{Warnings: []string{"cannot look for CODEOWNERS: " + err.Error()}}
	}
	defer root.Close()
	file := owners.Read(root.FS(), folder, h.Config())
	if file.ByFile != nil && listing == nil {
		listing = List(ctx, dir)
	}
	if file.ByFile != nil && listing != nil && listing.Unrelated(ScopesOf(h.Catalog(), h.Config())) {
		return owners.Codeowners{}
	}
	return file
}
