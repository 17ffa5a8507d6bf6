package source

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
)

// Rewind makes an old commit the folder's newest, with nothing changed on disk. The configuration stays today's.
// From then on checks may run only in the temporary checkout, since the files on disk are not those of the commit.
func (p *Past) Rewind(ctx context.Context, commit string) error {
	entries, err := p.Git.RegularFiles(ctx, commit)
	if err != nil {
		return err
	}
	p.Head, p.Changed, p.entries = commit, nil, entries
	p.All = slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), p.InWorkspace)

	// The caches would grow with each year.
	p.forgetDiffs()
	clear(p.texts)
	p.reports.age()
	p.observed.age()
	return nil
}

// OnlyIgnored reports whether a file is on disk, although git does not list it.
func (p *Past) OnlyIgnored(file string) bool {
	_, err := os.Lstat(filepath.Join(p.Dir, file))
	return err == nil && p.entries == nil && !slices.Contains(p.All, file)
}

// RunRewound runs a check on each of some scopes at the commit given to [Past.Rewind], as a
// run would have if that commit had been on disk.
func (p *Past) RunRewound(ctx context.Context, c *check.Check, scopes []Scope, now time.Time) []check.Result {
	version := revision.AtCommit(p.Head)
	p.checkTogether(ctx, p.observed, version, c, scopes, now)
	// Today's config files are in the checkout too, but they are not code of this commit.
	files := slices.DeleteFunc(slices.Clone(p.All), c.Configures)
	checkedOut := sync.OnceValues(func() (check.Target, error) { return p.rewoundTarget(ctx, c, now) })
	results := make([]check.Result, len(scopes))
	for i, scope := range scopes {
		own := scope.filter(files)
		if result, ok := p.tryByFile(ctx, p.observed, Trial{Version: version, Only: own}, c, now); ok {
			results[i] = result
		} else if target, err := checkedOut(); err != nil {
			results[i] = check.Skipped(c.Name, err.Error())
		} else {
			target.Selector, target.Files, target.TakenOut = scope.Selector, own, scope.TakenOut
			results[i] = c.ResultOf(target, c.Run(ctx, target))
		}
	}
	return results
}

func (p *Past) rewoundTarget(ctx context.Context, c *check.Check, now time.Time) (check.Target, error) {
	tree, err := p.checkOut(ctx, revision.AtCommit(p.Head), c)
	if err != nil {
		return check.Target{}, err
	}
	target := (&Copy{p.checkout.Dir, tree, p}).Target()
	target.Cache, target.Memory, target.Now, target.MayBeEmpty = p.checkout.Cache(), new(check.Memory), now, true
	target.Replayed = true
	target.LineTimes = func(file string) []time.Time { return p.lineTimes(ctx, file) }
	return target, nil
}

// A blame is when each line of one version of a file was written.
type blame struct {
	of    git.Entry
	times []time.Time
}

// lineTimes asks git again only when the file has changed, since that takes long in an old repository.
func (p *Past) lineTimes(ctx context.Context, file string) []time.Time {
	if p.blames[file].of != p.entries[file] {
		p.blames[file] = blame{p.entries[file], p.Git.LineTimesAt(ctx, p.Head, file)}
	}
	return p.blames[file].times
}
