package settle

import (
	"context"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
	"github.com/rota/rota/internal/track"
)

// A settler works on one [Request]. It caches what it learns, so that one run of the
// check at a commit, and one diff of that commit, are enough for all the findings.
type settler struct {
	Request
	past    *source.Past
	isTests bool // the findings are failed tests, which a change in any scope can fix

	results    map[revision.Version]*result
	histories  map[string][]git.Commit     // by the commit that they follow
	relevant   map[string]bool             // by commit; the cache of [settler.canFix]
	diffs      map[[2]string]*diff         // by the two versions compared
	inputsOnly map[string]revision.Version // by commit
	fileLines  map[[2]string][]string      // by tree and path
}

func newSettler(past *source.Past, r Request) *settler {
	isTest := func(k track.Known) bool { return k.Marks.Test != "" }
	return &settler{
		Request: r, past: past, isTests: slices.ContainsFunc(r.Known, isTest),
		results: map[revision.Version]*result{}, histories: map[string][]git.Commit{}, relevant: map[string]bool{},
		diffs: map[[2]string]*diff{}, inputsOnly: map[string]revision.Version{}, fileLines: map[[2]string][]string{},
	}
}

// A result is what the check reports at one version, matched with the known findings.
type result struct {
	check.Result
	version revision.Version
	found   map[string]*track.Sighting   // by fingerprint
	added   map[string][]*track.Sighting // by rule; the cache of [candidate.addedFindings]
}

func (r *result) has(gone Gone) bool { return r.found[gone.Fingerprint] != nil }

func (r *result) incomplete() Verdict {
	return notReproduced("At commit %.12s, %s gave no complete report: %s.", r.version.Commit(), r.Check, strings.TrimSuffix(r.Reason, "."))
}

// cached returns the value of a key, and computes it only the first time.
func cached[K comparable, V any](cache map[K]V, key K, compute func() V) V {
	if _, known := cache[key]; !known {
		cache[key] = compute()
	}
	return cache[key]
}

func (s *settler) resultAt(ctx context.Context, version revision.Version) *result {
	return cached(s.results, version, func() *result {
		s.Progress(version.Commit())
		r := &result{version: version, found: map[string]*track.Sighting{}}
		r.Result = s.past.RunAt(ctx, version, s.Check, s.Scope, s.Now)
		for i, fingerprint := range track.Match(s.Scope.ID, s.Known, r.Sightings, s.past.Differ(ctx, version)) {
			r.found[fingerprint] = &r.Sightings[i]
		}
		return r
	})
}

// reportedInAnyCommit reports whether any commit that was checked so far has the finding.
func (s *settler) reportedInAnyCommit(gone Gone) bool {
	for version, r := range s.results {
		if version.Uncommitted() == "" && r.has(gone) {
			return true
		}
	}
	return false
}

// commitsSince returns the first-parent commits after base, from HEAD backwards.
func (s *settler) commitsSince(ctx context.Context, base string) ([]git.Commit, error) {
	if commits, known := s.histories[base]; known {
		return commits, nil
	}
	commits, err := s.past.Git.FirstParents(ctx, base, s.past.Head)
	if err == nil {
		s.histories[base] = commits
	}
	return commits, err
}

// leadBackTo reports whether the oldest of the commits since base has base as its first parent.
func (s *settler) leadBackTo(base string, commits []git.Commit) bool {
	oldest := s.past.Head
	if len(commits) > 0 {
		oldest = commits[len(commits)-1].Parent
	}
	return strings.HasPrefix(oldest, base)
}

// reads reports whether a change to a file can fix one of the findings.
func (s *settler) reads(path string) bool {
	if s.Check.Preset() == "links" { // A link can point at any file, and this built-in check has no configuration file.
		return true
	}
	return s.Check.Reads(path) && (s.isTests || s.Scope.Glob == "" || s.Scope.Holds(path))
}

// lines returns a file's lines in a commit or a tree. A file that is not there is empty.
func (s *settler) lines(ctx context.Context, tree, path string) []string {
	return cached(s.fileLines, [2]string{tree, path}, func() []string {
		text, _ := s.past.Git.File(ctx, tree, path)
		return strings.Split(text, "\n")
	})
}

// canFix reports whether a commit changes a file, outside the workspace, that the check reads.
func (s *settler) canFix(ctx context.Context, commit git.Commit) bool {
	return cached(s.relevant, commit.ID, func() bool {
		// If git fails, the commit seems to change nothing, so it cannot count as a fix.
		changes, _ := s.past.Git.Changes(ctx, commit.Parent, commit.ID)
		return slices.ContainsFunc(changes, func(c git.Change) bool { return !s.past.InWorkspace(c.Path) && s.reads(c.Path) })
	})
}
