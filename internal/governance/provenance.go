package governance

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
)

// Provenance returns the files of each scope that has a sign-off, and who changed them.
// It goes by content, since a squash keeps no commit id. What git cannot tell is left
// out, and so unproven. With no sign-off it asks nothing, and returns nil.
func Provenance(ctx context.Context, dir string, records *rules.Records) map[string]rules.Provenance {
	catalog, config := records.Catalog.Valid(), cmp.Or(records.Config.Valid(), new(rules.Config))
	if len(records.Signoffs) == 0 || catalog == nil {
		return nil
	}
	signed, signers := map[string]bool{}, map[string]bool{}
	for _, file := range records.Signoffs {
		if s := file.Valid(); s != nil {
			signed[s.ScopeID], signers[s.By] = true, true
		}
	}
	scopes := slices.DeleteFunc(source.ScopesOf(catalog, *config), func(scope source.Scope) bool { return !signed[scope.ID] })
	folder, err := source.Open(ctx, dir)
	if err != nil {
		return nil
	}
	known, _ := provenanceOf(ctx, folder, scopes, records.Register.Valid(), slices.Collect(maps.Keys(signers)))
	return known
}

// provenanceOf returns the provenance of some scopes, as far as it gets. Only signers are
// named among the authors.
func provenanceOf(
	ctx context.Context, f *source.Folder, wanted []source.Scope, register *rules.Register, signers []string,
) (map[string]rules.Provenance, error) {
	known := map[string]rules.Provenance{}
	var scopes []source.Scope // those that have files
	for _, scope := range wanted {
		if len(f.Files(scope)) > 0 {
			scopes = append(scopes, scope)
		} else {
			known[scope.ID] = rules.Provenance{Files: map[string]string{}}
		}
	}
	if len(scopes) == 0 || f.Head == "" {
		return known, nil
	}
	tree, err := f.Git.OnDisk(ctx, func(file string) bool {
		return !slices.ContainsFunc(scopes, func(scope source.Scope) bool { return holds(f, scope, file) })
	})
	if err != nil {
		return known, err
	}
	entries, err := f.Git.Entries(ctx, tree)
	if err != nil {
		return known, err
	}
	h, err := historyOf(ctx, f, scopes, register, signers)
	for _, scope := range scopes {
		p := rules.Provenance{Files: map[string]string{}, Whole: h != nil}
		for file, entry := range entries {
			if holds(f, scope, file) {
				p.Files[file] = entry.ID
			}
		}
		if h != nil {
			p.Revisions = h.revisions(func(file string) bool { return holds(f, scope, file) })
		}
		known[scope.ID] = p
	}
	return known, err
}

func holds(f *source.Folder, scope source.Scope, file string) bool {
	return !f.InWorkspace(file) && scope.Holds(file)
}

// A history is HEAD's first parents, oldest first. Each comes with the commits
// that it brought in, itself first.
type history struct {
	groups [][]*git.LogEntry
	signer map[string][]string // the names under which a commit's author has signed
}

// historyOf returns nil for a shallow clone.
func historyOf(ctx context.Context, f *source.Folder, scopes []source.Scope, register *rules.Register, signers []string) (*history, error) {
	if shallow, err := f.Git.Shallow(ctx); shallow {
		return nil, err
	}
	var starts []string
	for _, scope := range scopes {
		start, _ := doublestar.SplitPattern(path.Clean(scope.Glob))
		if !strings.ContainsAny(scope.Glob, `*?[{\`) {
			start = path.Clean(scope.Glob)
		} else if strings.Contains(scope.Glob, `\`) {
			start = "."
		}
		starts = append(starts, start)
	}
	commits, err := f.Git.Log(ctx, "", f.Head, starts...)
	if err != nil {
		return nil, err
	}
	return &history{grouped(commits), namesAmong(ctx, f.Git, register, signers, commits)}, nil
}

func grouped(commits []*git.LogEntry) (groups [][]*git.LogEntry) {
	left := map[string]*git.LogEntry{}
	for _, commit := range commits {
		left[commit.ID] = commit
	}
	for commit := commits[len(commits)-1]; ; commit = left[commit.Parents[0]] {
		groups = append(groups, []*git.LogEntry{commit})
		if len(commit.Parents) == 0 {
			break
		}
	}
	slices.Reverse(groups)
	for i, group := range groups {
		delete(left, group[0].ID)
		for n := 0; n < len(group); n++ {
			for _, id := range group[n].Parents {
				if parent := left[id]; parent != nil {
					delete(left, id)
					group = append(group, parent)
				}
			}
		}
		groups[i] = group
	}
	return groups
}

func (h *history) revisions(holds func(file string) bool) (revisions []rules.Revision) {
	for _, group := range h.groups {
		revision := rules.Revision{Files: map[string]string{}}
		for _, edit := range group[0].Edits {
			if holds(edit.Path) {
				revision.Files[edit.Path] = edit.New.ID
			}
		}
		if len(revision.Files) == 0 {
			continue
		}
		for _, commit := range group {
			if slices.ContainsFunc(commit.Wrote, holds) {
				for _, contact := range commit.Authors {
					revision.Authors = append(revision.Authors, h.signer[contact]...)
				}
			}
		}
		revisions = append(revisions, revision)
	}
	return revisions
}

// namesAmong returns which of some names each author of the commits has. It knows
// them through .mailmap, and by their name in reviewers.yaml where an id is not an address.
func namesAmong(ctx context.Context, repo git.Repo, register *rules.Register, names []string, commits []*git.LogEntry) map[string][]string {
	aliases, contacts := map[string][]string{}, []string{}
	for _, name := range names {
		aliases[name] = []string{name}
		for _, row := range register.Rows(name) {
			if !strings.Contains(name, "@") {
				aliases[name] = append(aliases[name], row.Name)
			}
		}
		contacts = append(contacts, aliases[name]...)
	}
	for _, commit := range commits {
		contacts = append(contacts, commit.Authors...)
	}
	people, namesOf := repo.People(ctx, contacts), map[string][]string{}
	for contact, person := range people {
		for _, name := range names {
			if slices.ContainsFunc(aliases[name], func(alias string) bool { return people[alias].Is(person) }) {
				namesOf[contact] = append(namesOf[contact], name)
			}
		}
	}
	return namesOf
}
