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

// A Commit is what [Repo.FirstParents] knows about a commit.
type Commit struct {
	ID     string
	Parent string    // the first parent; "" for a root commit, or where a shallow clone ends
	Author string    // an email address, mapped by .mailmap
	Time   time.Time // when it was committed
}

// FirstParents returns the first-parent commits of tip that are not in base, newest first.
// With no base it returns all of them.
func (r Repo) FirstParents(ctx context.Context, base, tip string) ([]Commit, error) {
	args := []string{"rev-list", "--first-parent", "--format=%H%x00%P%x00%aE%x00%aN%x00%ct", "--end-of-options", tip}
	if base != "" {
		args = append(args, "^"+base)
	}
	out, err := r.output(ctx, append(args, "--")...)
	var commits []Commit
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.Split(line, "\x00"); len(fields) == 5 {
			parent, _, _ := strings.Cut(fields[1], " ")
			seconds, _ := strconv.ParseInt(fields[4], 10, 64)
			commits = append(commits, Commit{fields[0], parent, cmp.Or(fields[2], fields[3]), time.Unix(seconds, 0)})
		}
	}
	return commits, err
}

// Contains reports whether a commit is tip or one of its ancestors. It is false if git does not have both.
func (r Repo) Contains(ctx context.Context, tip, commit string) bool {
	key := [2]string{tip, commit}
	byID := r.sessions != nil && strings.Trim(tip+commit, "0123456789abcdef") == "" // A ref may move.
	if byID {
		if _, known := r.sessions.ancestors.Load(key); known {
			return true
		}
	}
	_, err := r.output(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	if byID && err == nil {
		r.sessions.ancestors.Store(key, true)
	}
	return err == nil
}

// Older reports whether a commit has older code than another: it is an ancestor
// of that one, or is on another branch and was committed earlier.
func (r Repo) Older(ctx context.Context, commit, than string) bool {
	if commit == than || r.Contains(ctx, commit, than) {
		return false
	} else if r.Contains(ctx, than, commit) {
		return true
	}
	committed := r.CommitTime(ctx, commit)
	return !committed.IsZero() && committed.Before(r.CommitTime(ctx, than))
}

// Authors returns "Name <address>" for each author and co-author of the commits
// of tip that are not in base, leaving out merges.
func (r Repo) Authors(ctx context.Context, base, tip string) ([]string, error) {
	commits, err := r.listCommits(ctx, "--no-merges", "--end-of-options", tip, "^"+base, "--")
	var authors []string
	for _, c := range commits {
		authors = append(authors, c.Authors...)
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
	return Base{}, fmt.Errorf("git has no branch or commit %s; fetch the target branch of the change, and name it with --base", tried)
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
	return r.blame(ctx, "--", path)
}

// LineTimesAt is [Repo.LineTimes] for the file as it is in the commit with this id.
func (r Repo) LineTimesAt(ctx context.Context, commit, path string) []time.Time {
	return r.blame(ctx, commit, "--", path)
}

func (r Repo) blame(ctx context.Context, args ...string) []time.Time {
	out, _ := r.output(ctx, append([]string{"blame", "--line-porcelain", "--no-textconv"}, args...)...)
	var times []time.Time
	for line := range strings.SplitSeq(out, "\n") {
		if text, ok := strings.CutPrefix(line, "author-time "); ok {
			seconds, _ := strconv.ParseInt(text, 10, 64)
			times = append(times, time.Unix(seconds, 0).UTC())
		}
	}
	return times
}

// A LogEntry is a commit, with its authors and the files that they changed.
type LogEntry struct {
	ID      string
	Parents []string
	Authors []string // "Name <address>", and then the co-authors
	Edits   []Edit   // compared with its first parent
	// Wrote lists the paths that its authors changed. For a merge, these are only
	// the files with lines that come from none of its parents.
	Wrote []string
}

// Log returns the commits of tip that are not in base, each after its parents. With no
// base it returns the whole history. Paths limit the edits that are listed, but not the commits.
func (r Repo) Log(ctx context.Context, base, tip string, paths ...string) ([]*LogEntry, error) {
	args := []string{"--topo-order", "--reverse", "--end-of-options", tip}
	if base != "" {
		args = append(args, "^"+base)
	}
	commits, err := r.listCommits(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	prefix, err := r.Prefix(ctx)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	if err := r.addEdits(ctx, commits, prefix, paths); err != nil {
		return nil, err
	}
	return commits, r.addMergeEdits(ctx, commits, prefix, paths)
}

// listCommits runs rev-list, and returns the commits without their edits.
func (r Repo) listCommits(ctx context.Context, args ...string) ([]*LogEntry, error) {
	const format = "--format=%x00%H %P%n%an <%ae>%n%(trailers:key=Co-authored-by,valueonly,unfold)%x00"
	out, err := r.output(ctx, append([]string{"rev-list", format}, args...)...)
	var commits []*LogEntry
	for i, part := range strings.Split(out, "\x00") {
		if i%2 == 1 { // The others are rev-list's own headers.
			lines := strings.FieldsFunc(part, func(r rune) bool { return r == '\n' })
			ids := strings.Fields(lines[0])
			commits = append(commits, &LogEntry{ID: ids[0], Parents: ids[1:], Authors: lines[1:]})
		}
	}
	return commits, err
}

func (r Repo) addEdits(ctx context.Context, commits []*LogEntry, prefix string, paths []string) error {
	byID := map[string]*LogEntry{}
	var input strings.Builder // a line for each commit, with its first parent
	for _, c := range commits {
		byID[c.ID] = c
		firstParent := c.Parents[:min(1, len(c.Parents))]
		input.WriteString(strings.Join(append([]string{c.ID}, firstParent...), " ") + "\n")
	}
	out, err := r.outputWithInput(ctx, input.String(), slices.Concat(rawDiff, []string{"--stdin", "--root", "--"}, paths)...)
	var c *LogEntry
	for fields := slices.Collect(records(out)); len(fields) > 0; fields = fields[1:] {
		if !strings.HasPrefix(fields[0], ":") {
			c = byID[fields[0]]
			continue
		}
		edit := editOf(prefix, fields[0], fields[1])
		fields = fields[1:]
		c.Edits = append(c.Edits, edit)
		if len(c.Parents) < 2 {
			c.Wrote = append(c.Wrote, edit.Path)
		}
	}
	return err
}

// addMergeEdits sets Wrote for merges. It reads combined diffs, which leave out whatever came from a parent.
func (r Repo) addMergeEdits(ctx context.Context, commits []*LogEntry, prefix string, paths []string) error {
	merges := map[string]*LogEntry{}
	var input strings.Builder
	for _, c := range commits {
		if len(c.Parents) > 1 && len(c.Edits) > 0 {
			merges[c.ID] = c
			input.WriteString(c.ID + "\n")
		}
	}
	if len(merges) == 0 {
		return nil
	}
	args := []string{"diff-tree", "--stdin", "-r", "--cc", "--unified=0", "--no-renames", "--"}
	out, err := r.with("GIT_DIFF_OPTS=").outputWithInput(ctx, input.String(), append(args, paths...)...)
	var c *LogEntry
	for line := range strings.SplitSeq(out, "\n") {
		if path, isFile := strings.CutPrefix(line, "diff --cc "); isFile {
			if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
				path = plain
			}
			c.Wrote = append(c.Wrote, escapeInvalidUTF8(fromFolder(prefix, path)))
		} else if merges[line] != nil {
			c = merges[line]
		}
	}
	return err
}

// Shallow reports whether the clone is missing the beginning of its history.
func (r Repo) Shallow(ctx context.Context) (bool, error) {
	answer, err := r.line(ctx, "rev-parse", "--is-shallow-repository")
	return answer != "false", err
}
