package source

import (
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Churn returns how much each scope of the workspace dir has changed between the commit of
// its last run and HEAD, by scope id. A value in given is used instead of asking git.
// A scope that git cannot measure is left out, and is then shown as not measured.
func Churn(ctx context.Context, h *audit.History, dir string, given map[string]float64) map[string]float64 {
	churn := map[string]float64{}
	maps.Copy(churn, given)
	since := map[string][]*audit.Scope{} // by commit
	for _, scope := range h.CatalogScopes() {
		if _, known := given[scope.ID]; known || scope.Last() == nil || h.Config().Selector(scope.Scope) == "" {
			continue
		}
		if commit := revision.Version(scope.Last().TargetVersion).Commit(); commit != "" {
			since[commit] = append(since[commit], scope)
		}
	}
	dir, err := filepath.Abs(dir)
	if err != nil || len(since) == 0 {
		return churn
	}
	repo := git.Above(dir)
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return churn
	}

	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for commit, scopes := range since {
		group.Go(func() error {
			changes, err := repo.Changes(ctx, commit, head)
			if err != nil {
				return err
			}
			for _, scope := range scopes {
				n := countChanges(ScopeOf(scope.Scope, h.Division()), changes, filepath.Base(dir)+"/")
				mu.Lock()
				churn[scope.ID] = float64(n)
				mu.Unlock()
			}
			return nil
		})
	}
	_ = group.Wait() // If this clone is missing a commit, its scopes are not measured.
	return churn
}

// countChanges counts changed lines, or for a page or a video, changed files.
func countChanges(scope Scope, changes []git.Change, workspace string) (n int) {
	start := scope.start()
	for _, change := range changes {
		switch {
		case strings.HasPrefix(change.Path, workspace) || !strings.HasPrefix(change.Path, start) || !scope.Holds(change.Path):
		case scope.Kind == rules.SitePage || scope.Kind == rules.VideoSegment:
			n++
		default:
			n += change.Lines
		}
	}
	return n
}
