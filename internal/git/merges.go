package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A FileChange is what one commit did to a file. For a merge, it is a file that none of its parents has.
type FileChange struct {
	Commit   string
	Merge    bool
	Path     string
	Old, New string // the ids of its content, or "" where there is no file. Old is that of the first parent.
}

// FileChanges returns the changes below the folder in the whole history of some commits, the
// newest first. It includes the side of a merge whose changes were thrown away.
func (r Repo) FileChanges(ctx context.Context, tips []string) ([]FileChange, error) {
	commits, err := r.outputWithInput(ctx, strings.Join(tips, "\n"), "rev-list", "--full-history", "--topo-order", "--stdin", "--", ".")
	if err != nil {
		return nil, err
	}
	prefix, err := r.Prefix(ctx)
	if err != nil {
		return nil, err
	}
	out, err := r.outputWithInput(ctx, commits, "diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--", ".")
	var changes []FileChange
	var commit string
	for fields := slices.Collect(records(out)); len(fields) > 0; fields = fields[1:] {
		if !strings.HasPrefix(fields[0], ":") {
			commit = fields[0]
			continue
		}
		about := strings.Fields(fields[0]) // a mode for each parent and the result, then as many ids, then the status
		n := len(about) / 2
		fields = fields[1:]
		changes = append(changes, FileChange{commit, n > 2, fromFolder(prefix, fields[0]), fileID(about, 0, n), fileID(about, n-1, n)})
	}
	return changes, err
}

func fileID(about []string, i, n int) string {
	if (Entry{Mode: strings.TrimLeft(about[i], ":")}).Regular() {
		return about[n+i]
	}
	return ""
}

// Contents returns the contents that have these ids.
func (r Repo) Contents(ctx context.Context, ids []string) (map[string][]byte, error) {
	out, err := r.outputWithInput(ctx, strings.Join(ids, "\n"), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := make(map[string][]byte, len(ids))
	for _, id := range ids {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(out) {
			return nil, fmt.Errorf("git does not have the object %s; fetch the whole history", id)
		}
		contents[id], out = []byte(out[:size]), out[size+1:]
	}
	return contents, nil
}

// Incoming returns the commits that are being merged, rebased or picked onto HEAD. Git names none for a
// squash or a stash, so those are found by the wanted files that conflict, or did so last.
func (r Repo) Incoming(ctx context.Context, wanted func(path string) bool) (commits []string) {
	for _, ref := range []string{"MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"} {
		if commit, err := r.Commit(ctx, ref); err == nil {
			commits = append(commits, commit)
		}
	}
	if commits != nil {
		return commits
	}
	conflicts, _ := r.output(ctx, "ls-files", "-z", "--unmerged", "--resolve-undo") // An index that cannot be read shows none.
	for record := range records(conflicts) {
		about, path, _ := strings.Cut(record, "\t") // "MODE ID STAGE\tPATH"
		if fields := strings.Fields(about); fields[2] == "3" && wanted(path) {
			if commit := r.commitWith(ctx, path, fields[1]); commit != "" {
				commits = append(commits, commit)
			}
		}
	}
	return commits
}

// commitWith returns a stash that has a file with this content, or else the first such commit, or "".
func (r Repo) commitWith(ctx context.Context, path, id string) string {
	stashes, _ := r.output(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--") // It fails if there is none.
	others, _ := r.output(ctx, "rev-list", "--all", "--reflog", "--full-history", "--topo-order", "--reverse", "--", path)
	commits := strings.Fields(stashes + others)
	var names strings.Builder
	for _, commit := range commits {
		names.WriteString(commit + ":./" + path + "\n")
	}
	ids, _ := r.outputWithInput(ctx, names.String(), "cat-file", "--batch-check=%(objectname)")
	if i := slices.Index(strings.Split(ids, "\n"), id); 0 <= i && i < len(commits) {
		return commits[i]
	}
	return ""
}

// Untracked returns the commit in which a stash keeps untracked files, or "".
func (r Repo) Untracked(ctx context.Context, stash string) string {
	out, _ := r.line(ctx, "rev-list", "--no-walk", "--parents", "--end-of-options", stash+"^3", "--") // It fails if there is none.
	if strings.Contains(out, " ") {
		return ""
	}
	return out
}

// BeforeRebases returns what branches were before the rebases that led to HEAD. Only this clone knows them.
func (r Repo) BeforeRebases(ctx context.Context) (commits []string) {
	branches, _ := r.output(ctx, "for-each-ref", "--format=%(refname)", "refs/heads")
	for branch := range strings.FieldsSeq(branches) {
		entries := r.reflog(ctx, branch)
		for i := 1; i < len(entries); i++ {
			if after := entries[i-1]; strings.Contains(after.message, " (finish): ") && r.Contains(ctx, "HEAD", after.commit) {
				commits = append(commits, entries[i].commit)
			}
		}
	}
	return commits
}

type reflogEntry struct{ commit, message string }

// reflog returns where a ref has been, the latest first.
func (r Repo) reflog(ctx context.Context, ref string) (entries []reflogEntry) {
	out, _ := r.output(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "--end-of-options", ref, "--")
	for line := range strings.Lines(out) {
		commit, message, _ := strings.Cut(line, " ")
		entries = append(entries, reflogEntry{commit, message})
	}
	return entries
}

// CommitTime returns when a commit was committed, or the zero time if git does not have it.
func (r Repo) CommitTime(ctx context.Context, commit string) time.Time {
	out, _ := r.line(ctx, "rev-list", "--no-walk", "--no-commit-header", "--format=%ct", "--end-of-options", commit, "--")
	if seconds, err := strconv.ParseInt(out, 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Time{}
}
