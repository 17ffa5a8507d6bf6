package repair

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// past is what git knows of the workspace. It is zero if that is nothing.
type past struct {
	repo          git.Repo
	head          string
	incoming      []string // the commits that are being merged into it
	defaultBranch git.Trunk
	// The last commit of the default branch that head or incoming has: on the remote, and here. Either may be "".
	published, local string
	ofDefault        []key // the records of those two

	added      []addition // every record that a commit ever had, the newest first
	logCommits []string   // those that changed the log, the newest first
	// dismissed are the records that someone deleted or edited on purpose, and edited are the results of those edits.
	dismissed, edited keySet
	recordedAgain     keySet // the runs that a repair has replaced

	contents map[string][]byte // by git's id
}

type addition struct {
	*record
	commit string
}

func (r *repairer) readPast(ctx context.Context) error {
	repo := git.In(r.Dir)
	head, err := repo.Commit(ctx, "HEAD")
	if errors.Is(err, git.ErrNoRepository) || errors.Is(err, git.ErrNoCommit) || errors.Is(err, exec.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	p := &r.past
	*p = past{repo: repo, head: head, dismissed: keySet{}, edited: keySet{}, recordedAgain: keySet{}, contents: map[string][]byte{}}
	p.incoming = repo.Incoming(ctx, func(file string) bool { return kindAt(file) != nil && kindAt(file).Layout != format.PerRun })
	heads := append([]string{head}, p.incoming...)

	prefix, err := repo.Prefix(ctx)
	if err != nil {
		return err
	}
	r.OwnCheckout = prefix == ""
	if err := r.findDefault(ctx, heads); err != nil {
		return err
	}
	changes, err := repo.FileChanges(ctx, append(heads, repo.BeforeRebases(ctx)...))
	if err != nil {
		return err
	}
	return r.readChanges(ctx, changes)
}

// findDefault finds the branch whose records keep their ids. If the repository's
// default branch does not hold the workspace, that is the records branch which does.
func (r *repairer) findDefault(ctx context.Context, heads []string) error {
	repo := r.past.repo
	if r.Base != "" {
		base := repo.Trunk(ctx, r.Base)
		if base.Name == "" {
			return fmt.Errorf("--base is %q, but git has no such branch", r.Base)
		}
		_, err := r.tryDefault(ctx, base, heads)
		return err
	}
	if holds, err := r.tryDefault(ctx, repo.DefaultBranch(ctx), heads); holds || err != nil || !r.OwnCheckout {
		return err
	}
	own := repo.Trunk(ctx, repo.WorkingBranch(ctx))
	if own.Remote == "" { // It may have been made from the records branch.
		for _, name := range repo.RemoteBranches(ctx) {
			if holds, err := r.tryDefault(ctx, repo.Trunk(ctx, name), heads); holds || err != nil {
				return err
			}
		}
	}
	_, err := r.tryDefault(ctx, own, heads)
	return err
}

// tryDefault takes a branch as the default, and reports whether it holds the workspace.
func (r *repairer) tryDefault(ctx context.Context, branch git.Trunk, heads []string) (holds bool, err error) {
	p := &r.past
	p.defaultBranch, p.ofDefault = branch, nil
	p.published, p.local = p.repo.MergeBase(ctx, branch.Remote, heads), p.repo.MergeBase(ctx, branch.Local, heads)
	for _, commit := range []string{p.published, p.local} {
		files, err := p.filesAt(ctx, commit)
		if err != nil {
			return false, err
		}
		for file := range files {
			holds = holds || withoutExtension(file) == "catalog"
		}
		p.ofDefault = append(p.ofDefault, r.keysIn(files)...)
	}
	return holds, nil
}

// counts reports whether the loss of a record matters by itself. Evidence goes with its run, and the log is made from those.
func counts(r *record) bool { return r.value != nil && r.kind != evidenceKind && r.kind != logKind }

// lost returns the records that git has had, and that are neither accounted for nor dismissed.
func (p *past) lost(accounted keySet) []addition {
	return slices.DeleteFunc(slices.Clone(p.added), func(a addition) bool {
		return !counts(a.record) || accounted[a.key()] || p.dismissed[a.key()]
	})
}

// defaultHasMore reports whether the default branch has a record that is not accounted for, dismissed or not.
func (p *past) defaultHasMore(accounted keySet) bool {
	return slices.ContainsFunc(p.ofDefault, func(k key) bool { return !accounted[k] })
}

// keysIn returns the keys of the records in some files. A log entry counts as one if its run has no file.
func (r *repairer) keysIn(files store.Files) (keys []key) {
	var entries []rules.Entry
	hasFile := map[string]bool{}
	for file, content := range files {
		for _, record := range r.parse(file, content) {
			if log, ok := record.value.(*rules.Log); ok {
				entries = log.Entries
			} else if counts(record) {
				keys = append(keys, record.key())
			}
			if record.kind == runKind {
				hasFile[stem(file)] = true
			}
		}
	}
	for _, entry := range entries {
		if !hasFile[entry.RunID] {
			keys = append(keys, entryKey(entry))
		}
	}
	return keys
}

// filesAt returns the workspace as a commit has it, or a stash with its untracked files. The commit may be "".
func (p *past) filesAt(ctx context.Context, commit string) (store.Files, error) {
	if commit == "" {
		return store.Files{}, nil
	}
	entries := map[string]git.Entry{}
	for _, tree := range []string{commit, p.repo.Untracked(ctx, commit)} {
		if tree != "" {
			found, err := p.repo.Entries(ctx, tree)
			if err != nil {
				return nil, err
			}
			maps.Copy(entries, found)
		}
	}
	maps.DeleteFunc(entries, func(file string, e git.Entry) bool { return !e.Regular() || !store.Holds(file) })
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	err := p.fetch(ctx, ids)
	files := store.Files{}
	for file, entry := range entries {
		files[file] = p.contents[entry.ID]
	}
	return files, err
}

func (p *past) fetch(ctx context.Context, ids []string) error {
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" || p.contents[id] != nil })
	contents, err := p.repo.Contents(ctx, ids)
	maps.Copy(p.contents, contents)
	return err
}

// ranking returns commits by their claim to keep their ids: what the remote's default branch has, then the default
// branch and HEAD's branch as they went. Where one of these lost runs to a merge, those had their ids first.
func (p *past) ranking(ctx context.Context) ([]string, error) {
	ranked := []string{p.published}
	for _, tip := range []string{p.local, p.head} {
		if tip != "" {
			line, err := p.repo.MainLine(ctx, tip, p.defaultBranch.Name)
			if err != nil {
				return nil, err
			}
			ranked = append(ranked, line...)
		}
	}
	return ranked, nil
}
