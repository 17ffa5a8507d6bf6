package governance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

var errNoCatalog = errors.New("it has no catalog")

// The settings say how a change is reviewed. They are never read from the change itself.
type settings struct {
	Catalog  *rules.Catalog
	Config   rules.Config
	Register *rules.Register

	files     map[string]git.Entry // all that its workspace has
	ownBranch bool                 // it is on a records branch
	edited    []string             // those of its files that differ in that branch's checkout
}

// readSettings reads the workspace at the base's tip, or where it has a branch of
// its own, at that branch's tip on the remote.
func readSettings(ctx context.Context, dir, baseTip string) (*settings, error) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		s, err := settingsAt(ctx, dir, baseTip)
		if err != nil {
			return nil, fmt.Errorf("a change is judged by %s as the base has it, and that cannot be read: %w", dir, err)
		}
		return s, nil
	}
	s, err := settingsOnOwnBranch(ctx, dir)
	if err != nil {
		return nil, fmt.Errorf("a change is judged by %s as the remote's records branch has it, and that cannot be read: %w", dir, err)
	}
	return s, nil
}

func settingsOnOwnBranch(ctx context.Context, dir string) (*settings, error) {
	repo := git.In(dir)
	ref, err := repo.RemoteTip(ctx)
	if err != nil {
		return nil, err
	}
	base, edits, err := editsSince(ctx, repo, ref, func(path string) bool { return !workspace.IsPolicy(path) })
	if err != nil {
		return nil, err
	}
	s, err := settingsAt(ctx, dir, base.Tip)
	if err != nil {
		return nil, err
	}
	s.ownBranch = true
	for _, edit := range edits {
		s.edited = append(s.edited, edit.Path)
	}
	return s, nil
}

func settingsAt(ctx context.Context, dir, commit string) (s *settings, err error) {
	s = new(settings)
	if s.files, err = git.In(dir).Entries(ctx, commit); err != nil {
		return nil, err
	}
	for path, entry := range s.files {
		if workspace.IsPolicy(path) && !entry.Regular() {
			return nil, fmt.Errorf("%s is a link; put the file itself there", path)
		}
	}
	records, closer, err := store.ReadAt(ctx, dir, commit, func(dir string) bool { return dir == "." })
	defer closer()
	if errors.Is(err, workspace.ErrNoCatalog) {
		return nil, fmt.Errorf("%w; merge the workspace first", errNoCatalog)
	} else if err != nil {
		return nil, err
	}
	s.Catalog, s.Register, s.Config = records.Catalog.Record, records.Register.Record, *cmp.Or(records.Config.Record, new(rules.Config))
	return s, errors.Join(errorIn(records.Catalog), errorIn(records.Config), errorIn(records.Register))
}

func errorIn[T any](file rules.File[T]) error {
	switch {
	case len(file.Faults) > 0:
		fault := file.Faults[0]
		return fmt.Errorf("%s:%d: %s", file.Path, fault.Line, strings.TrimSpace(fault.Field+" "+fault.Message))
	case len(file.Twins) > 0:
		return fmt.Errorf("%s repeats %s", file.Twins[0], file.Path)
	}
	return nil
}

// editsSince compares the merge base with what is on disk. A file that is as it was
// there, but not in the index, counts as the index has it, since a commit would.
func editsSince(ctx context.Context, repo git.Repo, ref string, skip func(path string) bool) (base git.Base, edits []git.Edit, err error) {
	if base, err = repo.Base(ctx, ref); err != nil {
		return base, nil, err
	}
	tree, err := repo.OnDisk(ctx, skip)
	if err != nil {
		return base, nil, err
	}
	if edits, err = repo.Edits(ctx, base.MergeBase, tree); err != nil {
		return base, nil, err
	}
	staged, err := repo.Staged(ctx, base.MergeBase)
	edits = append(edits, staged...)
	slices.SortStableFunc(edits, func(a, b git.Edit) int { return strings.Compare(a.Path, b.Path) })
	edits = slices.CompactFunc(edits, func(a, b git.Edit) bool { return a.Path == b.Path })
	return base, slices.DeleteFunc(edits, func(e git.Edit) bool { return skip(e.Path) }), err
}
