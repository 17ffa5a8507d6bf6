package site

import (
	"context"
	"io"
	"iter"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/git"
)

// Repository lets a build read code from a git repository. That may be bare or partial, and
// the result can be used until ctx ends.
func Repository(ctx context.Context, repo git.Repo) generator.Repository {
	return repository{ctx, repo}
}

type repository struct {
	ctx  context.Context
	repo git.Repo
}

func (r repository) Files(names []string) iter.Seq2[io.Reader, error] {
	return r.repo.Files(r.ctx, names)
}

func (r repository) Renames(paths, commits []string) ([][2]string, error) {
	return r.repo.Renames(r.ctx, paths, commits)
}

func (r repository) RenamesBy(commits []string) ([][2]string, error) {
	return r.repo.RenamesBy(r.ctx, commits)
}

// warnIfShallow explains why pages may lack their code.
func warnIfShallow(ctx context.Context, dir string) []string {
	if shallow, _ := git.Above(dir).Shallow(ctx); shallow { // If git fails, the pages say that they have no history.
		return []string{"this clone is shallow, so the pages of findings may lack their code; run git fetch --unshallow"}
	}
	return nil
}
