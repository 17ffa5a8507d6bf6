package change

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/rules"
)

// Find returns the checkout and its change, which is nil if none is on record. The
// change is the one named, or else the branch's, or else the one with the
// checkout's snapshot, or else one that its commits have been. With no ref the base is the one that it was opened for.
func Find(ctx context.Context, dir, ref string, changes []*rules.Change, named *rules.Change) (*Checkout, *rules.Change, error) {
	repo, looks := git.In(filepath.Join(dir, "..")), map[string]*Checkout{}
	look := func(ref string) (_ *Checkout, err error) {
		if looks[ref] == nil {
			if looks[ref], err = Look(ctx, dir, ref); err != nil {
				delete(looks, ref)
			}
		}
		return looks[ref], err
	}
	lookFor := func(change *rules.Change) (*Checkout, error) {
		if own := change.LastSubmission().Base; ref == "" && own != "" {
			for _, ref := range []string{own, "origin/" + own} {
				if _, err := repo.Commit(ctx, ref); err == nil {
					return look(ref)
				}
			}
		}
		return look(ref)
	}
	if named != nil {
		c, err := lookFor(named)
		return c, named, err
	}

	branch := repo.Branch(ctx)
	for _, change := range slices.Backward(changes) {
		if branch != "" && slices.ContainsFunc(change.Submissions(), func(p *rules.ChangeSubmission) bool { return p.Branch == branch }) {
			if c, err := lookFor(change); err != nil || !c.Landed(ctx, change) {
				return c, change, err
			}
			break
		}
	}
	c, err := look(ref)
	if err != nil {
		return nil, nil, err
	}
	for _, change := range slices.Backward(changes) {
		if change.Survey(c.Snapshot) != nil && !c.Landed(ctx, change) {
			return c, change, nil
		}
	}
	// A detached HEAD, as in CI, or a new name for the branch must not shed its reviews.
	edits, err := c.ownEdits(ctx)
	for _, change := range slices.Backward(changes) {
		was := func(e git.Edit) bool {
			surveyed := func(f rules.FileChange) bool { return f.Path == e.Path && f.New != "" && f.New == e.New.String() }
			return e.Path == c.workspace+"/"+packageFile(change) || slices.ContainsFunc(change.LastSurvey().Files, surveyed)
		}
		if slices.ContainsFunc(edits, was) && !c.Landed(ctx, change) {
			return c, change, nil
		}
	}
	return c, nil, err
}

func packageFile(change *rules.Change) string {
	return rules.ChangeSubmission{}.Folder() + "/" + change.ID + ".json"
}

// ownEdits returns what each commit since the merge base did.
func (c *Checkout) ownEdits(ctx context.Context) (edits []git.Edit, err error) {
	steps, err := c.repo.Log(ctx, c.base.MergeBase, "HEAD")
	for _, step := range steps {
		edits = append(edits, step.Edits...)
	}
	return edits, err
}

// Withheld returns a record of a change's review that the checkout's commits once
// had, and that is not there now, or "".
func (c *Checkout) Withheld(ctx context.Context, dir string) (string, error) {
	edits, err := c.ownEdits(ctx)
	for _, e := range edits {
		own, in := c.inWorkspace(e.Path)
		if folder := path.Dir(own); in && (folder == rules.ChangeSubmission{}.Folder() || folder == rules.ChangeReview{}.Folder() || folder == rules.ChangeDecision{}.Folder()) {
			if _, err := os.Stat(filepath.Join(dir, own)); errors.Is(err, fs.ErrNotExist) {
				return e.Path, nil
			}
		}
	}
	return "", err
}

// OnBase reports whether the work is on the base's own branch, where to commit is to land.
func (c *Checkout) OnBase(ctx context.Context) bool {
	head, _ := c.repo.Commit(ctx, "HEAD") // There is one, or there would be no merge base.
	return head == c.base.Tip && c.Branch != "" && (c.Ref == c.Branch || c.Ref == "" && (c.Branch == "main" || c.Branch == "master"))
}

// Landed reports whether a change is in the base, so that its branch's name is
// free for another. One that was sent back never is, whatever has been merged.
func (c *Checkout) Landed(ctx context.Context, change *rules.Change) bool {
	if change.Cycle().Correction != nil {
		return false
	}
	last := change.LastSurvey()
	if last.Snapshot == c.Snapshot {
		return false
	}
	if _, merged := c.files[packageFile(change)]; merged && !c.apart && (!c.OnBase(ctx) || change.LastSubmission().Branch != c.Branch) {
		return true
	}
	// Its records may be elsewhere, and its commits gone, so content must tell.
	if slices.ContainsFunc(c.Files, func(now rules.FileChange) bool { return slices.Contains(last.Files, now) }) {
		return false
	}
	var paths []string
	for _, f := range last.Files[:min(len(last.Files), 100)] {
		paths = append(paths, f.Path)
	}
	steps, _ := c.repo.Log(ctx, "", c.base.MergeBase, paths...) // In doubt it goes on.
	return slices.ContainsFunc(steps, func(s *git.Step) bool {
		return slices.ContainsFunc(s.Edits, func(e git.Edit) bool { return slices.Contains(last.Files, fileChange(e)) })
	})
}
