package source

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/track"
)

// Run runs a check on a scope as it is on disk.
func (f *Folder) Run(ctx context.Context, c *check.Check, scope Scope, now time.Time) check.Result {
	target := f.target(ctx, scope, now)
	return c.ResultOf(target, c.Run(ctx, target))
}

// Read judges a report of a scope that was made elsewhere.
func (f *Folder) Read(ctx context.Context, c *check.Check, scope Scope, report []byte) check.Result {
	target := f.target(ctx, scope, time.Time{})
	return c.ResultOf(target, c.Read(target, bytes.NewReader(report)))
}

func (f *Folder) target(ctx context.Context, scope Scope, now time.Time) check.Target {
	return check.Target{
		Dir: f.Dir, Cache: f.cache(), Selector: scope.Selector, Files: f.Files(scope), Tree: f.tree, Now: now,
		Written: func(path string) []time.Time { return f.Repo.Written(ctx, path) },
	}
}

// cache returns where a tool may keep what it learns of this folder, or "".
func (f *Folder) cache() string {
	all, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(all, "rota", track.Hash(f.Dir))
}
