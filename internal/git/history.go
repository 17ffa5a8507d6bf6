package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one step of a history.
type Commit struct {
	ID     string
	Parent string // the first parent; "" for a root commit, or where a shallow clone ends
	Author string // an email address, mapped by .mailmap
}

// FirstParents returns the first-parent commits of tip that are not in base, newest first.
func (r Repo) FirstParents(ctx context.Context, base, tip string) ([]Commit, error) {
	out, err := r.output(ctx, "rev-list", "--first-parent", "--format=%H%x00%P%x00%aE%x00%aN", "--end-of-options", tip, "^"+base, "--")
	var commits []Commit
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == 4 {
			parent, _, _ := strings.Cut(fields[1], " ")
			commits = append(commits, Commit{fields[0], parent, cmp.Or(fields[2], fields[3])})
		}
	}
	return commits, err
}

// Authors returns "Name <address>" for each author and co-author of the commits
// of tip that are not in base, leaving out merges.
func (r Repo) Authors(ctx context.Context, base, tip string) ([]string, error) {
	steps, err := r.listSteps(ctx, "--no-merges", "--end-of-options", tip, "^"+base, "--")
	var authors []string
	for _, s := range steps {
		authors = append(authors, s.Authors...)
	}
	slices.Sort(authors)
	return slices.Compact(authors), err
}

// A Base is the branch that a change will be merged into.
type Base struct {
	Tip       string // the commit that its ref names
	MergeBase string // the commit at which HEAD branched off it
}

// Base returns the Base that ref names. With no ref it takes the remote's default branch, or else
// main or master.
func (r Repo) Base(ctx context.Context, ref string) (Base, error) {
	refs := []string{ref}
	if ref == "" {
		refs = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
	}
	for _, ref := range refs {
		tip, err := r.Commit(ctx, ref)
		if errors.Is(err, ErrNoCommit) {
			continue
		} else if err != nil {
			return Base{}, err
		}
		base, err := r.line(ctx, "merge-base", tip, "HEAD")
		if err != nil {
			return Base{}, fmt.Errorf("%s and HEAD have no merge base; in a shallow clone, fetch the whole history", ref)
		}
		return Base{tip, base}, nil
	}
	tried := strings.Join(refs, " or ")
	return Base{}, fmt.Errorf("git has no %s; fetch the branch that the change will be merged into, and name it with --base", tried)
}

// MergeBase returns only the MergeBase field of [Repo.Base].
func (r Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	base, err := r.Base(ctx, ref)
	return base.MergeBase, err
}

// IsBranch reports whether ref names a branch, local or remote. Unlike HEAD~1,
// such a ref does not depend on what is checked out.
func (r Repo) IsBranch(ctx context.Context, ref string) bool {
	name, _ := r.line(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
	return strings.HasSuffix("/"+name, "/"+ref)
}

// Branch returns the name of the branch that is checked out, or "".
func (r Repo) Branch(ctx context.Context) string {
	name, _ := r.line(ctx, "symbolic-ref", "--quiet", "--short", "HEAD") // A detached HEAD has none.
	return name
}

// LineTimes returns when each line of a file was last changed, the first line at index 0.
// It returns nil for a file that git does not track.
func (r Repo) LineTimes(ctx context.Context, path string) []time.Time {
	out, _ := r.output(ctx, "blame", "--line-porcelain", "--no-textconv", "--", path)
	var times []time.Time
	for line := range strings.SplitSeq(out, "\n") {
		if text, ok := strings.CutPrefix(line, "author-time "); ok {
			seconds, _ := strconv.ParseInt(text, 10, 64)
			times = append(times, time.Unix(seconds, 0).UTC())
		}
	}
	return times
}
