package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
)

// Rewind makes an old commit the folder's newest, with nothing changed on disk. The configuration stays today's.
// From then on checks may run only in the temporary checkout, since the files on disk are not those of the commit.
func (p *Past) Rewind(ctx context.Context, commit string) error {
	entries, err := p.Git.Entries(ctx, commit)
	if err != nil {
		return err
	}
	p.Head, p.All, p.Changed, p.entries = commit, nil, nil, entries
	for file, entry := range entries {
		if entry.Regular() && !p.InWorkspace(file) {
			p.All = append(p.All, file)
		}
	}
	slices.Sort(p.All)
	clear(p.diffs) // They would pile up over the years.
	clear(p.texts)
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
	if len(scopes) == 0 {
		return nil
	}
	tree, err := p.checkOut(ctx, revision.AtCommit(p.Head), c)
	if err != nil {
		return slices.Repeat([]check.Result{check.Skipped(c.Name, err.Error())}, len(scopes))
	}
	target := (&Copy{p.checkout.Dir, tree, p}).Target()
	target.Cache, target.Now, target.MayBeEmpty = p.checkout.Cache(), now, true
	target.Memory = new(check.Memory)
	target.LineTimes = func(file string) []time.Time { return p.lineTimes(ctx, file) }
	// Today's config files are in the checkout too, but they are not code of this commit.
	files := slices.DeleteFunc(slices.Clone(p.All), c.Configures)
	results := make([]check.Result, len(scopes))
	for i, scope := range scopes {
		target.Selector, target.Files, target.TakenOut = scope.Selector, scope.filter(files), scope.TakenOut
		results[i] = c.ResultOf(target, c.Run(ctx, target))
	}
	return results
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
