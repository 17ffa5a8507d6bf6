package git

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Trunk is a repository's default branch.
type Trunk struct {
	Name          string // "" if git cannot tell
	Local, Remote string // its last commit here and on the remote, or ""
}

// DefaultBranch returns the remote's default branch, or else main or master, or else
// the branch that the repository was made or cloned with.
func (r Repo) DefaultBranch(ctx context.Context) Trunk {
	heads, _ := r.output(ctx, "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD")
	others, _ := r.output(ctx, "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes")
	for _, name := range append(strings.Fields(heads+others), "main", "master") {
		if trunk := r.Trunk(ctx, name); trunk.Name != "" {
			return trunk
		}
	}
	branches, _ := r.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	for name := range strings.FieldsSeq(branches) {
		isStart := func(e reflogEntry) bool {
			return strings.HasPrefix(e.message, "commit (initial)") || strings.HasPrefix(e.message, "clone:")
		}
		if slices.ContainsFunc(r.reflog(ctx, "refs/heads/"+name), isStart) {
			return r.Trunk(ctx, name)
		}
	}
	return Trunk{}
}

// Trunk returns the branch of this name. It is zero if there is none, here or on the remote.
func (r Repo) Trunk(ctx context.Context, name string) (t Trunk) {
	t.Local, _ = r.Commit(ctx, "refs/heads/"+name)
	upstream, _ := r.line(ctx, "for-each-ref", "--format=%(upstream)", "refs/heads/"+name)
	for _, ref := range []string{upstream, "refs/remotes/origin/" + name, "refs/remotes/" + name} {
		if t.Remote == "" && strings.HasPrefix(ref, "refs/remotes/") {
			t.Remote, _ = r.Commit(ctx, ref)
		}
	}
	if t != (Trunk{}) {
		t.Name = name
	}
	return t
}

// WorkingBranch returns the branch that is checked out or is being rebased, or "".
func (r Repo) WorkingBranch(ctx context.Context) string {
	ref, _ := r.line(ctx, "symbolic-ref", "--quiet", "HEAD") // A rebase detaches HEAD.
	if dir, err := r.line(ctx, "rev-parse", "--absolute-git-dir"); ref == "" && err == nil {
		for _, state := range []string{"rebase-merge", "rebase-apply"} {
			name, _ := os.ReadFile(filepath.Join(dir, state, "head-name")) // It is there only during a rebase.
			ref += strings.TrimSpace(string(name))
		}
	}
	return strings.TrimPrefix(ref, "refs/heads/")
}

// RemoteBranches returns the names of the branches that the remotes have.
func (r Repo) RemoteBranches(ctx context.Context) []string {
	out, _ := r.output(ctx, "for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes")
	return slices.DeleteFunc(strings.Fields(out), func(name string) bool { return name == "HEAD" })
}

// MergeBase returns the last commit of tip that any of some other commits has, or "".
func (r Repo) MergeBase(ctx context.Context, tip string, others []string) string {
	base, _ := r.line(ctx, append([]string{"merge-base", "--end-of-options", tip}, others...)...) // They may have none in common.
	return base
}

// MainLine returns the commits that a branch went through to reach tip, oldest first. These are the first parents,
// except where the branch was merged into another and then fast-forwarded, which the merge's message shows.
func (r Repo) MainLine(ctx context.Context, tip, branch string) ([]string, error) {
	out, err := r.output(ctx, "rev-list", "--no-commit-header", "--format=%H %P%x00%s", "--end-of-options", tip, "--")
	mergedIn := regexp.MustCompile(`^Merge (remote-tracking )?branch '([^/']+/)?` + regexp.QuoteMeta(branch) + `'`)
	next := map[string]string{}
	for line := range strings.Lines(out) {
		ids, subject, _ := strings.Cut(line, "\x00")
		switch commits := strings.Fields(ids); {
		case len(commits) > 2 && mergedIn.MatchString(subject):
			next[commits[0]] = commits[2]
		case len(commits) > 1:
			next[commits[0]] = commits[1]
		}
	}
	var line []string
	for commit := tip; commit != ""; commit = next[commit] {
		line = append(line, commit)
	}
	slices.Reverse(line)
	return line, err
}
