package settle

import (
	"context"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
)

// A result is what the check reports for the scope at one version, matched with the known findings.
type result struct {
	check.Result
	version revision.Version
	found   func() map[string]*sighting // by fingerprint
}

func (r *result) has(gone Gone) bool { return r.found()[gone.Fingerprint] != nil }

func (r *result) traceOf(gone Gone) trace {
	found := r.found()[gone.Fingerprint]
	return trace{sighting: *found, version: r.version, home: found.Path}
}

func (r *result) incomplete() Verdict { return incomplete(r.version, &r.Result) }

func incomplete(version revision.Version, r *check.Result) Verdict {
	verdict := notReproduced("At commit %.12s, %s.", version.Commit(), noReport(r))
	if r.Fault != check.CodeFault {
		return verdict.temporary()
	}
	return verdict
}

func noReport(r *check.Result) string {
	return r.Check + " gave no complete report: " + strings.TrimSuffix(r.Reason, ".")
}

// unreadable is the verdict if git fails.
func (s *settler) unreadable(err error) Verdict {
	s.metFault = true
	return notReproduced("The commits could not be read: %v.", err)
}

// using notes that the present finding's verdict rests on a result.
func (s *settler) using(r *check.Result) *check.Result {
	s.metFault = s.metFault || r.Fault == check.MachineFault
	return r
}

func (s *settler) resultAt(ctx context.Context, version revision.Version) *result {
	if s.results[version] == nil {
		s.runAt(ctx, version)
	}
	s.using(&s.results[version].Result)
	return s.results[version]
}

// runAhead prepares for a search that needs the first of some versions, and probably the next ones.
// If that first is not known yet, it checks as many as can be checked at the same time.
func (s *settler) runAhead(ctx context.Context, versions iter.Seq[revision.Version]) {
	var batch []revision.Version
	for version := range versions {
		if s.results[version] == nil {
			batch = append(batch, version)
		}
		if len(batch) == 0 || len(batch) == source.AtOnce(s.Check) {
			break
		}
	}
	s.runAt(ctx, batch...)
}

// runAt fills in the results of some versions.
func (s *settler) runAt(ctx context.Context, versions ...revision.Version) {
	if len(versions) == 0 {
		return
	}
	s.Progress(versions[0].Commit())
	jobs := make([]source.Job, len(versions))
	for i, version := range versions {
		jobs[i] = source.Job{Version: version, Peers: s.peersAt(ctx, version)}
	}
	checked := s.past.RunAtEach(ctx, jobs, s.Check, s.Scope, s.Now)
	for i, version := range versions {
		r := &result{Result: checked[i], version: version}
		r.found = sync.OnceValue(func() map[string]*sighting {
			found, all := map[string]*sighting{}, numbered(r.Sightings, false)
			for i, fingerprint := range track.Match(s.Scope.ID, r.NoteTests(s.knownAt(version)), r.Sightings, s.past.Differ(ctx, version)) {
				found[fingerprint] = &all[i]
			}
			return found
		})
		s.results[version] = r
	}
}

// knownAt returns the known findings for matching at a version. In the past they may all
// have been there, but those that are on record as fixed are absent from the newest commit.
func (s *settler) knownAt(version revision.Version) []track.Known {
	known, newest := slices.Clone(s.Known), version.Commit() == s.past.Head
	for i, k := range known {
		known[i].Absent = k.Absent && k.Fixed && newest
	}
	return known
}

// peersAt returns the peers that are likely to need a version: all for that of
// a run, and otherwise those whose files its commit changes, or the next one does.
func (s *settler) peersAt(ctx context.Context, version revision.Version) []source.Scope {
	if s.Peers == nil || !s.Check.PerFile() {
		return nil
	}
	id := version.Commit()
	if !version.Dirty() && (id == s.past.Head || slices.ContainsFunc(s.Gone, func(gone Gone) bool { return gone.Seen == version })) {
		return s.Peers()
	}
	var edited []string
	for _, h := range s.histories {
		for _, commit := range h.commits {
			if commit.ID == id || commit.Parent == id && !version.Dirty() {
				edited = append(edited, s.editsBetween(ctx, commit.Parent, commit.ID).paths...)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Peers()), func(peer source.Scope) bool {
		return !slices.ContainsFunc(edited, func(file string) bool { return peer.Holds(file) && s.Check.Reads(file) })
	})
}

func (s *settler) run(ctx context.Context, trial source.Trial) check.Result {
	s.Progress(trial.Version.Commit())
	return s.past.Try(ctx, trial, s.Check, s.Scope, s.Now)
}
