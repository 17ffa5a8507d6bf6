// Package change looks at a checkout as a change to its base: what differs, how
// risky that is, who wrote it, and which change on record it is. It writes no record.
package change

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	loop "github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/selfreview"
	"github.com/rota/rota/internal/signoff"
	"github.com/rota/rota/rules"
)

// A Checkout is the work tree as a change to a base.
type Checkout struct {
	*Policy
	Ref      string // what names the base in a record; "" for the default branch
	Branch   string // or ""
	Files    []rules.FileChange
	Snapshot string

	repo      git.Repo
	base      git.Base
	workspace string // its name
}

// Look compares the work tree that holds the workspace dir with its merge base with ref.
func Look(ctx context.Context, dir, ref string) (*Checkout, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c := &Checkout{Ref: ref, repo: git.In(filepath.Dir(abs)), workspace: filepath.Base(abs)}
	var edits []git.Edit
	if c.base, edits, err = editsSince(ctx, c.repo, ref, c.isRecord); err != nil {
		return nil, err
	}
	for _, e := range edits {
		c.Files = append(c.Files, fileChange(e))
	}
	if ref != "" && !c.repo.IsBranch(ctx, ref) {
		c.Ref = c.base.Tip
	}
	c.Branch, c.Snapshot = strings.ToValidUTF8(c.repo.Branch(ctx), "\uFFFD"), rules.Snapshot(c.Files)
	c.Policy, err = readPolicy(ctx, dir, c.base.Tip)
	return c, err
}

func fileChange(e git.Edit) rules.FileChange {
	return rules.FileChange{Path: e.Path, Old: e.Old.String(), New: e.New.String()}
}

// inWorkspace returns a path as the workspace knows it, if it is the workspace's.
func (c *Checkout) inWorkspace(path string) (string, bool) {
	return strings.CutPrefix(path, c.workspace+"/")
}

// isRecord takes the workspace itself for one, which git lists if it is a repository.
func (c *Checkout) isRecord(path string) bool {
	own, in := c.inWorkspace(path)
	return path == c.workspace || in && workspace.IsRecord(own)
}

// Reach returns what the change touches.
func (c *Checkout) Reach() (reach rules.ChangeImpact) {
	var outside []string
	for _, f := range c.Files {
		reach.Paths = append(reach.Paths, f.Path)
		if own, in := c.inWorkspace(f.Path); !in {
			outside = append(outside, f.Path)
		} else if workspace.IsPolicy(own) {
			reach.Policy = append(reach.Policy, f.Path)
		}
	}
	for _, own := range c.edited {
		reach.Policy = append(reach.Policy, c.workspace+"/"+own)
	}
	reach.Scopes = c.Catalog.Touched(c.Config, outside)
	return reach
}

// Survey returns the change with its risk, and with a result that someone has.
func (c *Checkout) Survey(raised rules.Dimensions, result rules.SelfReviewResult) *rules.Survey {
	reach := c.Reach()
	return &rules.Survey{Snapshot: c.Snapshot, Files: c.Files, Scopes: reach.Scopes, Risk: reach.Risk(c.Config.Risk, raised), Result: result}
}

// Recorded returns the result that is on record for the checkout as it is, unless
// that lacks a check which the base asks for by now.
func (c *Checkout) Recorded(change *rules.Change) (result rules.SelfReviewResult, ok bool) {
	survey := change.Survey(c.Snapshot)
	if survey == nil {
		return result, false
	}
	listed, touched := slices.Clone(survey.Result.ChecksRun), c.Reach().Scopes
	for _, missed := range survey.Result.ChecksNotRun {
		listed = append(listed, missed.Check)
	}
	return survey.Result, !slices.ContainsFunc(c.Catalog.Scopes, func(scope rules.Scope) bool {
		return slices.Contains(touched, scope.ID) && slices.ContainsFunc(scope.Checks, func(check string) bool { return !slices.Contains(listed, check) })
	})
}

// SelfReview runs the base's checks on the change. A check with no command keeps
// what an earlier result of the same snapshot says of it.
func (c *Checkout) SelfReview(ctx context.Context, l *loop.Loop, earlier rules.SelfReviewResult) (result rules.SelfReviewResult, err error) {
	review, err := selfreview.RunUnder(ctx, l, c.base.Tip, c.Catalog, c.Config)
	if err != nil {
		return result, err
	}
	for _, f := range review.Added {
		text := phrase.Clip(cmp.Or(f.Rule, f.Check)+": "+f.Title, 300)
		result.Added = append(result.Added, rules.ReviewFinding{Severity: cmp.Or(f.Severity, rules.P3), Path: strings.ToValidUTF8(f.Path, "\uFFFD"), Line: max(f.Line, 0), Text: text})
	}
	kept := false
	for _, check := range review.Checks {
		switch {
		case check.Missed == "":
		case check.Manual && slices.Contains(earlier.ChecksRun, check.Name):
			kept = true
		default:
			result.ChecksNotRun = append(result.ChecksNotRun, rules.CheckNotRun{Check: check.Name, Reason: phrase.Clip(check.Missed, 300)})
			continue
		}
		result.ChecksRun = append(result.ChecksRun, check.Name)
	}
	for _, f := range earlier.Added {
		if kept && !slices.Contains(result.Added, f) {
			result.Added = append(result.Added, f)
		}
	}
	return result, nil
}

// Authors returns those of a change's reviewers, and of some more names, who are
// its authors. A commit of nothing but records makes nobody one.
func (c *Checkout) Authors(ctx context.Context, change *rules.Change, names ...string) (authors []string, err error) {
	steps, err := c.repo.Log(ctx, c.base.MergeBase, "HEAD")
	if err != nil {
		return nil, err
	}
	steps = slices.DeleteFunc(steps, func(s *git.Step) bool {
		return !slices.ContainsFunc(s.Wrote, func(path string) bool { return !c.isRecord(path) })
	})
	for _, step := range change.Steps {
		if _, opens := step.(*rules.ChangeSubmission); opens {
			steps = append(steps, &git.Step{Authors: []string{step.Head().By}})
		} else {
			names = append(names, step.Head().By)
		}
	}
	goesBy := signoff.Among(ctx, c.repo, c.Register, names, steps)
	for _, s := range steps {
		for _, contact := range s.Authors {
			authors = append(authors, goesBy[contact]...)
		}
	}
	return authors, nil
}
