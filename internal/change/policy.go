package change

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
)

// ErrNoPolicy is wrapped by the error of [Look] for a base that has no workspace.
var ErrNoPolicy = errors.New("it has no catalog")

// A Policy says how a change is reviewed. It is never read from the change itself.
type Policy struct {
	Catalog  *rules.Catalog
	Config   rules.Config
	Register *rules.Register

	files  map[string]git.Entry // all that its workspace has
	apart  bool                 // it is on a records branch
	edited []string             // those of its files that differ in that branch's checkout
}

// readPolicy reads the workspace at the base's tip, or where it has a branch of
// its own, at that branch's tip on the remote.
func readPolicy(ctx context.Context, dir, baseTip string) (*Policy, error) {
	repo := git.In(dir)
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		p, err := policyAt(ctx, repo, baseTip)
		if err != nil {
			return nil, fmt.Errorf("a change is judged by %s as the base has it, and that cannot be read: %w", dir, err)
		}
		return p, nil
	}
	p, err := policyApart(ctx, repo)
	if err != nil {
		return nil, fmt.Errorf("a change is judged by %s as the remote's records branch has it, and that cannot be read: %w", dir, err)
	}
	return p, nil
}

func policyApart(ctx context.Context, repo git.Repo) (*Policy, error) {
	ref, err := repo.RemoteTip(ctx)
	if err != nil {
		return nil, err
	}
	base, edits, err := editsSince(ctx, repo, ref, func(path string) bool { return !workspace.IsPolicy(path) })
	if err != nil {
		return nil, err
	}
	p, err := policyAt(ctx, repo, base.Tip)
	if err != nil {
		return nil, err
	}
	p.apart = true
	for _, edit := range edits {
		p.edited = append(p.edited, edit.Path)
	}
	return p, nil
}

func policyAt(ctx context.Context, repo git.Repo, commit string) (p *Policy, err error) {
	p = new(Policy)
	if p.files, err = repo.Entries(ctx, commit); err != nil {
		return nil, err
	}
	for path, entry := range p.files {
		if workspace.IsPolicy(path) && !entry.Regular() {
			return nil, fmt.Errorf("%s is a link; put the file itself there", path)
		}
	}
	past, err := os.MkdirTemp("", "rota-base-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(past) //nolint:errcheck // A leftover temporary folder changes no result.
	if err := repo.Export(ctx, commit, past, func(dir string) bool { return dir == "." }); err != nil {
		return nil, err
	}
	records, err := workspace.Open(past)
	if errors.Is(err, workspace.ErrNoCatalog) {
		return nil, fmt.Errorf("%w; merge the workspace first", ErrNoPolicy)
	} else if err != nil {
		return nil, err
	}
	if p.Catalog, p.Register = records.Catalog.Record, records.Register.Record; records.Config.Record != nil {
		p.Config = *records.Config.Record
	}
	return p, errors.Join(faultOf(records.Catalog), faultOf(records.Config), faultOf(records.Register))
}

func faultOf[T any](file rules.File[T]) error {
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
