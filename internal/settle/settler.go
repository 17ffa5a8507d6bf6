package settle

import (
	"context"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/source"
)

// A settler works on one [Request]. It caches what it learns, so that one run of the
// check at a commit, and one diff of that commit, are enough for all the findings.
type settler struct {
	Request
	past    *source.Past
	isTests bool // the findings are failed tests, which a change in any scope can fix
	// metFault says that work on the present finding has met a temporary fault, such as a time-out.
	metFault  bool
	isShallow *bool // nil until git is asked

	results    map[revision.Version]*result
	trials     map[string]*check.Result // by a digest of the trial
	histories  map[string]*history      // by the commit that they follow
	changed    map[[2]string]edits      // between two commits
	ancestors  map[string]bool          // whether HEAD contains a commit
	diffs      map[[2]revision.Version]*diff
	pairings   map[pairingKey]*pairing
	plainTexts map[plainTextKey]*plainText
	read       map[string]bool             // the cache of [settler.checkReads]
	trees      map[string]revision.Version // the cache of [settler.withFilesOf] and [settler.withChangesLike]
}

func newSettler(past *source.Past, r Request) *settler {
	s := &settler{
		Request: r, past: past,
		results: map[revision.Version]*result{}, trials: map[string]*check.Result{}, histories: map[string]*history{},
		changed: map[[2]string]edits{}, ancestors: map[string]bool{}, read: map[string]bool{},
		diffs: map[[2]revision.Version]*diff{}, pairings: map[pairingKey]*pairing{},
		trees: map[string]revision.Version{}, plainTexts: map[plainTextKey]*plainText{},
	}
	if r.Peers != nil {
		s.Peers = sync.OnceValue(r.Peers)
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

// newest returns HEAD, with what is not committed in the kinds of file that have the findings.
func (s *settler) newest(ctx context.Context) revision.Version {
	if version, err := s.withChangesLike(ctx); err == nil {
		return version
	}
	return revision.AtCommit(s.past.Head)
}

// withChangesLike returns HEAD, with what is not committed in files of the same kind as these, or as a finding's.
func (s *settler) withChangesLike(ctx context.Context, files ...string) (_ revision.Version, err error) {
	var kinds []string
	for _, file := range files {
		kinds = append(kinds, path.Ext(file))
	}
	key := digestOf(kinds)
	if s.trees[key] == "" {
		wanted := func(file string) bool { return slices.Contains(kinds, path.Ext(file)) || s.likeAFindingsFile(file) }
		s.trees[key], err = s.past.VersionOf(ctx, wanted)
	}
	return s.trees[key], err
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
			s.metFault = true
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
	return s.checkReads(path) && (s.isTests || s.inResult(path))
}

// checkReads is [check.Check.Reads], which each finding asks of each file in a diff.
func (s *settler) checkReads(path string) bool {
	return cached(s.read, path, func() bool { return s.Check.Reads(path) })
}

// touches reports whether a commit changes a file that the check reads in the scope, or the one that is named.
func (s *settler) touches(ctx context.Context, commit git.Commit, file string) bool {
	// If git fails, the commit seems to change nothing, so it cannot count as a fix.
	changed := s.editsBetween(ctx, commit.Parent, commit.ID)
	s.metFault = s.metFault || changed.err != nil && commit.Parent != ""
	return slices.ContainsFunc(changed.paths, func(path string) bool { return path == file || filepath.IsLocal(path) && s.reads(path) })
}

// edits are the paths that differ between two commits.
type edits struct {
	paths []string
	err   error
}

func (s *settler) editsBetween(ctx context.Context, from, to string) edits {
	return cached(s.changed, [2]string{from, to}, func() edits {
		paths, err := s.past.Edited(ctx, from, to)
		return edits{paths, err}
	})
}

// touching returns a version for each of some commits that [settler.touches] accepts.
func (s *settler) touching(ctx context.Context, commits []git.Commit, file string, id func(git.Commit) string) iter.Seq[revision.Version] {
	return func(yield func(revision.Version) bool) {
		for _, commit := range commits {
			if s.touches(ctx, commit, file) && !yield(revision.AtCommit(id(commit))) {
				return
			}
		}
	}
}
