package replay

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/source"
)

// A layout knows where the files of old commits are today. The catalog names today's
// folders, so without it a project's history would begin when it last moved its code.
type layout struct {
	repo    git.Repo
	plan    *Plan
	folders map[string]bool        // those that there are today
	renames map[string][][2]string // by a date's commit, those made from there until the next date's; oldest first
}

func newLayout(repo git.Repo, plan *Plan, filesToday []string) *layout {
	l := &layout{repo: repo, plan: plan, folders: map[string]bool{}}
	for _, file := range filesToday {
		for dir := path.Dir(file); !l.folders[dir]; dir = path.Dir(dir) {
			l.folders[dir] = true
		}
	}
	return l
}

// widen gives each of the scopes that run a check the files that it has today under other names,
// if none of these scopes has them by their old names. The files are those of the commit.
func (l *layout) widen(ctx context.Context, scopes []source.Scope, c *check.Check, commit string, files []string) error {
	holder := func(file string) int {
		return slices.IndexFunc(scopes, func(s source.Scope) bool { return s.Holds(file) })
	}
	strays := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !c.Takes(file) || holder(file) >= 0 })
	if len(strays) == 0 {
		return nil
	}
	today, err := l.namesToday(ctx, commit)
	if err != nil {
		return err
	}
	heirs := map[string]int{} // by folder
	for _, file := range strays {
		if i := holder(today[file]); today[file] != "" && i >= 0 {
			scopes[i].Also, heirs[path.Dir(file)] = append(scopes[i].Also, file), i
		}
	}
	// A file that was deleted before its folder moved goes where the others went.
	for _, file := range strays {
		if i, moved := heirs[path.Dir(file)]; moved && today[file] == "" && !l.folders[path.Dir(file)] {
			scopes[i].Also = append(scopes[i].Also, file)
		}
	}
	return nil
}

// namesToday returns the last names of the files that were renamed after a date's commit.
func (l *layout) namesToday(ctx context.Context, commit string) (map[string]string, error) {
	prefix, err := l.repo.Prefix(ctx)
	if err != nil {
		return nil, err
	}
	if l.renames == nil {
		if l.renames, err = l.findRenames(ctx); err != nil {
			return nil, err
		}
	}
	last := map[string]string{} // from the top of the repository
	for _, from := range slices.Backward(l.plan.history[l.plan.position[commit]:]) {
		for _, rename := range slices.Backward(l.renames[from.ID]) {
			name, renamedAgain := last[rename[1]]
			if !renamedAgain {
				name = rename[1]
			}
			delete(last, rename[1]) // Before this, a file of that name was another one.
			last[rename[0]] = name
		}
	}
	names := map[string]string{}
	for old, name := range last {
		if strings.HasPrefix(old, prefix) && strings.HasPrefix(name, prefix) {
			names[old[len(prefix):]] = name[len(prefix):]
		}
	}
	return names, nil
}

func (l *layout) findRenames(ctx context.Context) (map[string][][2]string, error) {
	renames, later := map[string][][2]string{}, l.plan.history
	for _, date := range slices.Backward(l.plan.Dates) {
		next := l.plan.position[date.Commit] + 1
		if next == len(later) {
			continue
		}
		var ids []string
		for _, commit := range later[next:] {
			ids = append(ids, commit.ID)
		}
		found, err := l.repo.RenamesBy(ctx, ids)
		if err != nil {
			return nil, err
		}
		renames[date.Commit], later = found, later[:next]
	}
	return renames, nil
}
