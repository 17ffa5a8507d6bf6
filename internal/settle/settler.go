package settle

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/similar"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
)

// A settler works on one [Request]. It caches what it learns, so that one run of the
// check at a commit, and one diff of that commit, are enough for all the findings.
type settler struct {
	Request
	past    *source.Past
	isTests bool // the findings are failed tests, which a change in any scope can fix
	onDisk  revision.Version

	results    map[revision.Version]*result
	trials     map[string]*check.Result // by a digest of the trial
	histories  map[string]*history      // by the commit that they follow
	changed    map[string][]string      // the paths that each commit changes
	diffs      map[[2]revision.Version]*diff
	pairings   map[pairingKey]*pairing
	plainTexts map[[2]*similar.File]*plainText
	trees      map[string]revision.Version // the cache of [settler.withFilesOf]
}

func newSettler(past *source.Past, r Request) *settler {
	s := &settler{
		Request: r, past: past,
		results: map[revision.Version]*result{}, trials: map[string]*check.Result{}, histories: map[string]*history{},
		changed: map[string][]string{}, diffs: map[[2]revision.Version]*diff{}, pairings: map[pairingKey]*pairing{},
		trees: map[string]revision.Version{}, plainTexts: map[[2]*similar.File]*plainText{},
	}
	for _, gone := range r.Gone {
		s.isTests = s.isTests || gone.Marks.Test != ""
		// The scope may have been another one, or had other files, when the finding was last seen.
		if gone.Path != "" && !s.inScope(gone.Path) && !slices.Contains(s.Scope.Also, gone.Path) {
			s.Scope.Also = append(s.Scope.Also, gone.Path)
		}
	}
	return s
}

// cached returns the value of a key, and computes it only the first time.
func cached[K comparable, V any](cache map[K]V, key K, compute func() V) V {
	if _, known := cache[key]; !known {
		cache[key] = compute()
	}
	return cache[key]
}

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
	return notReproduced("At commit %.12s, %s gave no complete report: %s.", version.Commit(), r.Check, strings.TrimSuffix(r.Reason, "."))
}

func (s *settler) resultAt(ctx context.Context, version revision.Version) *result {
	return cached(s.results, version, func() *result {
		r := &result{Result: s.run(ctx, source.Trial{Version: version}), version: version}
		r.found = sync.OnceValue(func() map[string]*sighting {
			found, all := map[string]*sighting{}, numbered(r.Sightings, false)
			for i, fingerprint := range track.Match(s.Scope.ID, r.NoteTests(s.Known), r.Sightings, s.past.Differ(ctx, version)) {
				found[fingerprint] = &all[i]
			}
			return found
		})
		return r
	})
}

func (s *settler) run(ctx context.Context, trial source.Trial) check.Result {
	s.Progress(trial.Version.Commit())
	return s.past.Try(ctx, trial, s.Check, s.Scope, s.Now)
}

// newest returns HEAD, with what is not committed in the kinds of file that have the findings.
func (s *settler) newest(ctx context.Context) revision.Version {
	if s.onDisk == "" {
		s.onDisk = revision.AtCommit(s.past.Head)
		if version, err := s.past.VersionOf(ctx, s.likeAFindingsFile); err == nil && s.Missed.Commit() == s.past.Head {
			s.onDisk = version
		}
	}
	return s.onDisk
}

func (s *settler) likeAFindingsFile(file string) bool {
	return slices.ContainsFunc(s.Gone, func(gone Gone) bool { return gone.Path != "" && path.Ext(gone.Path) == path.Ext(file) })
}

// withFilesOf returns the version base, with some files as they are in another. See [git.Repo.ReplaceFiles].
func (s *settler) withFilesOf(ctx context.Context, base, other revision.Version, files map[string]string) (revision.Version, error) {
	key := digestOf(base, other, files)
	if s.trees[key] == "" {
		tree, err := s.past.Git.ReplaceFiles(ctx, base.Tree(), other.Tree(), files)
		if err != nil {
			return "", err
		} else if tree == "" {
			return base, nil
		}
		s.trees[key] = revision.WithChanges(base.Commit(), tree)
	}
	return s.trees[key], nil
}

func (s *settler) inScope(path string) bool { return s.Scope.Glob == "" || s.Scope.Holds(path) }

// inResult reports whether a file is one of those that [settler.resultAt] checks.
func (s *settler) inResult(path string) bool {
	return path == "" || s.inScope(path) || slices.Contains(s.Scope.Also, path)
}

// reads reports whether a change to a file can fix one of the findings.
func (s *settler) reads(path string) bool {
	if s.Check.Preset() == "links" { // A link can point at any file, and this built-in check has no configuration file.
		return true
	}
	return s.Check.Reads(path) && (s.isTests || s.inResult(path))
}

// touches reports whether a commit changes a file that the check reads in the scope, or the one that is named.
func (s *settler) touches(ctx context.Context, commit git.Commit, file string) bool {
	paths := cached(s.changed, commit.ID, func() (paths []string) {
		// If git fails, the commit seems to change nothing, so it cannot count as a fix.
		changes, _ := s.past.Git.Changes(ctx, commit.Parent, commit.ID)
		for _, change := range changes {
			if !s.past.InWorkspace(change.Path) {
				paths = append(paths, change.Path)
			}
		}
		return paths
	})
	return slices.ContainsFunc(paths, s.reads) || slices.Contains(paths, file)
}
