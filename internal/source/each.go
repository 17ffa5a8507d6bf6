package source

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/track"
)

// mostCheckouts limits the room that temporary checkouts take on the disk.
const mostCheckouts = 8

// AtOnce returns how many versions [Past.RunAtEach] can check at the same time. Only a tool that reads
// files one by one gets several, since a compiler uses all cores by itself, and tests may share a port.
func AtOnce(c *check.Check) int {
	if !c.PerFile() || c.NeedsSetup() {
		return 1
	}
	return min(runtime.GOMAXPROCS(0), mostCheckouts)
}

// A Job is a version to check for a scope. The same call checks the peers, whose
// results are kept until they ask. Only a check that is [check.Check.PerFile] may have peers.
type Job struct {
	Version revision.Version
	Peers   []Scope
}

// RunAtEach is [Past.RunAt] for several versions at the same time, which must be no more than [AtOnce].
func (p *Past) RunAtEach(ctx context.Context, jobs []Job, c *check.Check, scope Scope, now time.Time) []check.Result {
	for len(p.spares) < len(jobs)-1 {
		p.spares = append(p.spares, p.Past())
	}
	results, workers := make([]check.Result, len(jobs)), append([]*Past{p}, p.spares...)
	var running sync.WaitGroup
	for i, job := range jobs {
		running.Go(func() { results[i] = workers[i].runShared(ctx, &p.shares, job, c, scope, now) })
	}
	running.Wait()
	return results
}

func (p *Past) runShared(ctx context.Context, kept *shares, job Job, c *check.Check, scope Scope, now time.Time) check.Result {
	version := job.Version
	if own, _ := kept.get(share{version, c.Name, scope.ID}); own != nil && len(scope.Also) == 0 {
		return *own
	}
	peers := slices.DeleteFunc(slices.Clone(job.Peers), func(peer Scope) bool {
		_, served := kept.get(share{version, c.Name, peer.ID})
		return served || peer.Glob == ""
	})
	if scope.Glob == "" || len(peers) == 0 {
		return p.RunAt(ctx, version, c, scope, now)
	}
	all := p.try(ctx, Trial{Version: version}, c, now, scope, peers...)
	// A failure, or a finding in no file, may be of any of the scopes.
	inNoFile := func(s track.Sighting) bool { return s.Path == "" }
	divisible := all.Complete() && !slices.ContainsFunc(all.Sightings, inNoFile) && !slices.ContainsFunc(all.Suppressed, inNoFile)
	for _, peer := range peers {
		var part *check.Result
		if divisible {
			part = new(partOf(all, peer))
		}
		kept.put(share{version, c.Name, peer.ID}, part)
	}
	if !divisible {
		return p.RunAt(ctx, version, c, scope, now)
	}
	return partOf(all, scope)
}

func partOf(all check.Result, scope Scope) check.Result {
	within := func(sightings []track.Sighting) (own []track.Sighting) {
		for _, s := range sightings {
			if scope.has(s.Path) {
				own = append(own, s)
			}
		}
		return own
	}
	all.Sightings, all.Suppressed = within(all.Sightings), within(all.Suppressed)
	return all
}

// shares are the results that calls for other scopes have left. A nil one says that the scope needs a call of its own.
type shares struct {
	mu      sync.Mutex
	results map[share]*check.Result
}

type share struct {
	version        revision.Version
	check, scopeID string
}

func (s *shares) get(key share) (_ *check.Result, served bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, served := s.results[key]
	return result, served
}

func (s *shares) put(key share, result *check.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.results == nil {
		s.results = map[share]*check.Result{}
	}
	s.results[key] = result
}

// DropShared frees the results of a check that were kept for a scope.
func (p *Past) DropShared(c *check.Check, scope Scope) {
	p.shares.mu.Lock()
	defer p.shares.mu.Unlock()
	maps.DeleteFunc(p.shares.results, func(key share, _ *check.Result) bool { return key.check == c.Name && key.scopeID == scope.ID })
}
