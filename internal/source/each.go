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

// RunAtEach is [Past.RunAt] for several versions at the same time, which must be no more than [AtOnce].
// The same calls check the peers too, and keep their results until they ask. Only a [check.Check.PerFile] may have peers.
func (p *Past) RunAtEach(
	ctx context.Context, versions []revision.Version, c *check.Check, scope Scope, peers []Scope, now time.Time,
) []check.Result {
	p.shares.keepOnly(c, append(slices.Clip(peers), scope))
	for len(p.spares) < len(versions)-1 {
		p.spares = append(p.spares, p.Past())
	}
	results, workers := make([]check.Result, len(versions)), append([]*Past{p}, p.spares...)
	var running sync.WaitGroup
	for i, version := range versions {
		running.Go(func() { results[i] = workers[i].runShared(ctx, &p.shares, version, c, scope, peers, now) })
	}
	running.Wait()
	return results
}

func (p *Past) runShared(
	ctx context.Context, kept *shares, version revision.Version, c *check.Check, scope Scope, peers []Scope, now time.Time,
) check.Result {
	own, served := kept.get(share{version, c.Name, scope.ID})
	if own != nil && len(scope.Also) == 0 {
		return *own
	}
	peers = slices.DeleteFunc(slices.Clone(peers), func(peer Scope) bool { return peer.Glob == "" })
	if served || scope.Glob == "" || len(peers) == 0 {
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

// keepOnly drops a check's results for the scopes that are done.
func (s *shares) keepOnly(c *check.Check, scopes []Scope) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.results, func(key share, _ *check.Result) bool {
		return key.check == c.Name && !slices.ContainsFunc(scopes, func(scope Scope) bool { return scope.ID == key.scopeID })
	})
}
