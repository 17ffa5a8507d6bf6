package governance

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

func changeByID(h *audit.History, id string) (*rules.Change, error) {
	return byID(h.Changes(), func(c *rules.Change) string { return c.ID }, "change", id)
}

// findChange returns the checkout and its change, which is nil if none is on record.
// The change is the one named, or else the branch's, or else the one with the
// checkout's snapshot, or else one that its commits were part of.
func findChange(ctx context.Context, s *store.Store, which ChangeRef) (*Checkout, *rules.Change, error) {
	if err := s.CheckClock(); err != nil {
		return nil, nil, err
	}
	repo, changes, ref, compared := s.Git(), s.History.Changes(), which.Base, map[string]*Checkout{}
	compare := func(ref string) (_ *Checkout, err error) {
		if compared[ref] == nil {
			compared[ref], err = Compare(ctx, s.Dir, ref)
		}
		return compared[ref], err
	}
	compareFor := func(change *rules.Change) (*Checkout, error) {
		if own := change.LastSubmission().Base; ref == "" && own != "" {
			for _, ref := range []string{own, "origin/" + own} {
				if _, err := repo.Commit(ctx, ref); err == nil {
					return compare(ref)
				}
			}
		}
		return compare(ref)
	}
	if which.ID != nil {
		named, err := changeByID(s.History, *which.ID)
		if err != nil {
			return nil, nil, err
		}
		c, err := compareFor(named)
		return c, named, err
	}

	branch := repo.Branch(ctx)
	ofBranch := func(s *rules.ChangeSubmission) bool { return branch != "" && s.Branch == branch }
	for _, change := range slices.Backward(changes) {
		if slices.ContainsFunc(change.Submissions(), ofBranch) {
			if c, err := compareFor(change); err != nil || !c.landed(ctx, change) {
				return c, change, err
			}
			break
		}
	}
	c, err := compare(ref)
	if err != nil {
		return nil, nil, err
	}
	for _, change := range slices.Backward(changes) {
		if change.Survey(c.Snapshot) != nil && !c.landed(ctx, change) {
			return c, change, nil
		}
	}
	// A detached HEAD, as in CI, or a new name for the branch must not lose its reviews.
	edits, err := c.ownEdits(ctx)
	for _, change := range slices.Backward(changes) {
		partOf := func(e git.Edit) bool {
			surveyed := func(f rules.FileChange) bool { return f.Path == e.Path && f.New != "" && f.New == e.New.String() }
			return e.Path == c.workspace+"/"+submissionFile(change) || slices.ContainsFunc(change.LastSurvey().Files, surveyed)
		}
		if slices.ContainsFunc(edits, partOf) && !c.landed(ctx, change) {
			return c, change, nil
		}
	}
	return c, nil, err
}

func submissionFile(change *rules.Change) string {
	return rules.ChangeSubmission{}.Folder() + "/" + change.ID + ".json"
}

// ownEdits returns what each commit since the merge base did.
func (c *Checkout) ownEdits(ctx context.Context) (edits []git.Edit, err error) {
	commits, err := c.repo.Log(ctx, c.base.MergeBase, "HEAD")
	for _, commit := range commits {
		edits = append(edits, commit.Edits...)
	}
	return edits, err
}

// refuseRemovedRecords refuses a branch whose commits once had a record of a change's
// review that is not there now.
func (c *Checkout) refuseRemovedRecords(ctx context.Context, dir string) error {
	folders := []string{rules.ChangeSubmission{}.Folder(), rules.ChangeReview{}.Folder(), rules.ChangeDecision{}.Folder()}
	edits, err := c.ownEdits(ctx)
	for _, e := range edits {
		if own, in := c.inWorkspace(e.Path); in && slices.Contains(folders, path.Dir(own)) {
			if _, err := os.Stat(filepath.Join(dir, own)); errors.Is(err, fs.ErrNotExist) {
				return policy.Refuse("append-only", "this branch had the record %s, and has removed it; restore it from git", e.Path)
			}
		}
	}
	return err
}

// onBase reports whether the work is on the base's own branch, where a commit needs no merge.
func (c *Checkout) onBase(ctx context.Context) bool {
	head, _ := c.repo.Commit(ctx, "HEAD") // There is one, or there would be no merge base.
	return head == c.base.Tip && c.Branch != "" && (c.Ref == c.Branch || c.Ref == "" && (c.Branch == "main" || c.Branch == "master"))
}

// landed reports whether a change is in the base, so that its branch's name is
// free for another. One that was sent back never is, whatever has been merged.
func (c *Checkout) landed(ctx context.Context, change *rules.Change) bool {
	if change.Cycle().Correction != nil {
		return false
	}
	last := change.LastSurvey()
	if last.Snapshot == c.Snapshot {
		return false
	}
	_, merged := c.files[submissionFile(change)]
	if merged && !c.ownBranch && (!c.onBase(ctx) || change.LastSubmission().Branch != c.Branch) {
		return true
	}
	// Its records may be elsewhere, and its commits gone, so only the content can show it.
	if slices.ContainsFunc(c.Files, func(now rules.FileChange) bool { return slices.Contains(last.Files, now) }) {
		return false
	}
	var paths []string
	for _, f := range last.Files[:min(len(last.Files), 100)] {
		paths = append(paths, f.Path)
	}
	commits, _ := c.repo.Log(ctx, "", c.base.MergeBase, paths...) // If git fails, the change continues.
	return slices.ContainsFunc(commits, func(commit *git.LogEntry) bool {
		return slices.ContainsFunc(commit.Edits, func(e git.Edit) bool { return slices.Contains(last.Files, fileChange(e)) })
	})
}
