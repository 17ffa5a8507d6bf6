package review

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/rules"
)

// noScope stands for a scope's id in messages.
const noScope = "files in no scope"

// extraFiles are the changed files that a check is given besides its scopes. Both lists are sorted.
type extraFiles struct {
	now  []string // those in no scope
	then []string // at the base; these include the files of scopes without the check, from which a finding may have moved

	home source.Scope // a scope that has the check, in which its fixtures can be tried
}

// findExtraFiles returns them for each check that reads a changed file that is in no scope.
func (r *Reviewer) findExtraFiles(
	ctx context.Context, s *SelfReview, scopes []source.Scope, config rules.Config,
) (map[string]extraFiles, error) {
	changed := slices.Sorted(slices.Values(r.Repo.WithoutSites(s.Paths)))
	s.Unscoped = source.Outside(scopes, changed)
	extra := map[string]extraFiles{}
	if len(s.Unscoped) == 0 {
		return extra, nil
	}
	atBase, err := r.Repo.Git.Entries(ctx, s.Base)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, scope := range scopes {
		if scope.OfFiles() {
			names = append(names, scope.Checks...)
		}
	}
	checks, err := Checks(names, config)
	if err != nil {
		return nil, err
	}
	for _, c := range checks {
		own := withCheck(scopes, c)
		if files := r.extraFilesOf(c, own, s.Unscoped, source.Outside(own, changed), atBase); files.now != nil || files.then != nil {
			extra[c.Name] = files
		}
	}
	return extra, nil
}

// extraFilesOf chooses among the changed paths that are in no scope, and those outside the check's own scopes.
func (r *Reviewer) extraFilesOf(
	c *check.Check, own []source.Scope, unscoped, outside []string, atBase map[string]git.Entry,
) (e extraFiles) {
	var usual []string
	for _, scope := range own {
		files := r.Repo.Files(scope)
		usual = append(usual, files...)
		if slices.ContainsFunc(files, c.Takes) {
			e.home = scope
		}
	}
	reads := c.ReadsKindOf(usual)
	if !slices.ContainsFunc(unscoped, reads) {
		return e
	}
	for _, file := range outside {
		_, inNoScope := slices.BinarySearch(unscoped, file)
		_, onDisk := slices.BinarySearch(r.Repo.All, file)
		checkNow := reads(file) && inNoScope && onDisk
		if checkNow {
			e.now = append(e.now, file)
		}
		// A command that checks everything must run at the base for a new file too, since it may have failed there already.
		if reads(file) && atBase[file].Regular() || checkNow && c.ChecksEverything() {
			e.then = append(e.then, file)
		}
	}
	return e
}

func withCheck(scopes []source.Scope, c *check.Check) []source.Scope {
	return slices.DeleteFunc(slices.Clone(scopes), func(scope source.Scope) bool { return !slices.Contains(scope.Checks, c.Name) })
}

// runExtraNow runs a check on its extra files, as they are on disk.
func (r *Reviewer) runExtraNow(ctx context.Context, c *check.Check, extra extraFiles) []check.Result {
	return eachGroup(c, extra.now, func(scope source.Scope, files []string) check.Result {
		if why := r.Distrust(ctx, c, extra.home); why != "" {
			return check.Skipped(c.Name, why)
		}
		r.Progress(noScope + ": " + c.Name)
		return r.Repo.RunOn(ctx, c, scope, files, r.Store.Now())
	})
}

// runExtraAt runs a check on its extra files, as they were at the base.
func (r *Reviewer) runExtraAt(ctx context.Context, base string, c *check.Check, extra extraFiles) []check.Result {
	return eachGroup(c, extra.then, func(scope source.Scope, files []string) check.Result {
		r.Progress(noScope + ": " + c.Name + " at the base")
		return r.Repo.Try(ctx, source.Trial{Version: revision.AtCommit(base), Only: files}, c, scope, r.Store.Now())
	})
}

// eachGroup calls run once for all the files, or once for each folder if the command needs a selector.
func eachGroup(c *check.Check, files []string, run func(source.Scope, []string) check.Result) (results []check.Result) {
	groups := map[string][]string{}
	for _, file := range files {
		selector := "."
		if c.UsesSelector() {
			selector = asArgument(path.Dir(file))
		}
		groups[selector] = append(groups[selector], file)
	}
	for _, selector := range slices.Sorted(maps.Keys(groups)) {
		results = append(results, run(source.Scope{Scope: rules.Scope{Selector: selector}}, groups[selector]))
	}
	return results
}

// asArgument keeps a tool from taking a folder's name for an option.
func asArgument(dir string) string {
	if dir[0] == '-' || dir[0] == '@' {
		return "./" + dir
	}
	return dir
}
