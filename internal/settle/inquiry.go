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
	"github.com/rota/rota/rules"
)

// An inquiry remembers what it learns of a case, so that one run of the check
// at a commit, and one diff of it, serve all the findings.
type inquiry struct {
	Case
	past  *source.Past
	tests bool // the findings are failed tests, which code anywhere can mend

	reports   map[revision.Version]*report
	histories map[string][]git.Commit // by the commit that they follow
	paths     map[string][]string     // that each commit changed
	changes   map[[2]string]*change
	grafts    map[string]revision.Version // by commit
	texts     map[[2]string][]string      // the lines of a file in a tree
}

func newInquiry(past *source.Past, c Case) *inquiry {
	return &inquiry{
		Case: c, past: past, tests: slices.ContainsFunc(c.Known, func(k track.Known) bool { return k.Marks.Test != "" }),
		reports: map[revision.Version]*report{}, histories: map[string][]git.Commit{}, paths: map[string][]string{}, changes: map[[2]string]*change{},
		grafts: map[string]revision.Version{}, texts: map[[2]string][]string{},
	}
}

// A report is the check's look at one version, matched with the known findings.
type report struct {
	check.Result
	version revision.Version
	found   map[string]*track.Sighting   // by fingerprint
	added   map[string][]*track.Sighting // by rule: those that its parent lacks; nil until asked
}

func (r *report) has(gone Gone) bool { return r.found[gone.Fingerprint] != nil }

func (r *report) incomplete() Verdict {
	return doubt(rules.NotReproduced, "", "At commit %.12s, %s gave no complete report: %s.", r.version.Commit(), r.Check, strings.TrimSuffix(r.Reason, "."))
}

func (in *inquiry) at(ctx context.Context, version revision.Version) *report {
	if r := in.reports[version]; r != nil {
		return r
	}
	in.Progress(version.Commit())
	r := &report{Result: in.past.RunAt(ctx, version, in.Check, in.Scope, in.Now), version: version, found: map[string]*track.Sighting{}}
	for i, fingerprint := range track.Match(in.Scope.ID, in.Known, r.Sightings, in.past.Differ(ctx, version)) {
		r.found[fingerprint] = &r.Sightings[i]
	}
	in.reports[version] = r
	return r
}

// everReported reports whether any commit looked at so far has the finding.
func (in *inquiry) everReported(gone Gone) bool {
	for version, r := range in.reports {
		if version.Uncommitted() == "" && r.has(gone) {
			return true
		}
	}
	return false
}

// since returns the first-parent commits from HEAD back to one.
func (in *inquiry) since(ctx context.Context, commit string) (commits []git.Commit, err error) {
	commits, known := in.histories[commit]
	if !known {
		if commits, err = in.past.Repo.FirstParents(ctx, commit, in.past.Head); err == nil {
			in.histories[commit] = commits
		}
	}
	return commits, err
}

// descends reports whether the commits since base lead straight back to it.
func (in *inquiry) descends(base string, commits []git.Commit) bool {
	oldest := in.past.Head
	if len(commits) > 0 {
		oldest = commits[len(commits)-1].Parent
	}
	return strings.HasPrefix(oldest, base)
}

// reads reports whether a change to a file can mend one of the findings.
func (in *inquiry) reads(path string) bool {
	if in.Check.Preset() == "links" { // Any file can be the end of a link, and it has no config to be one.
		return true
	}
	return in.Check.Reads(path) && (in.tests || in.Scope.Glob == "" || in.Scope.Holds(path))
}

// lines returns a file's lines in a commit or a tree, or none if it is not there.
func (in *inquiry) lines(ctx context.Context, tree, path string) []string {
	lines, known := in.texts[[2]string{tree, path}]
	if !known {
		if text, err := in.past.Repo.File(ctx, tree, path); err == nil {
			lines = strings.Split(text, "\n")
		}
		in.texts[[2]string{tree, path}] = lines
	}
	return lines
}

// changedOnDisk reports whether an uncommitted change can explain a difference from HEAD.
func (in *inquiry) changedOnDisk() bool { return slices.ContainsFunc(in.past.Changed(), in.reads) }

// changedBy returns the files that a commit changed, the workspace's aside.
func (in *inquiry) changedBy(ctx context.Context, commit git.Commit) []string {
	paths, known := in.paths[commit.ID]
	if !known {
		// If git fails, the commit seems to change nothing, and so fixes nothing.
		changes, _ := in.past.Repo.Changes(ctx, commit.Parent, commit.ID)
		for _, change := range changes {
			if !in.past.InWorkspace(change.Path) {
				paths = append(paths, change.Path)
			}
		}
		in.paths[commit.ID] = paths
	}
	return paths
}

// concerns reports whether a commit changed anything that the check reads.
func (in *inquiry) concerns(ctx context.Context, commit git.Commit) bool {
	return slices.ContainsFunc(in.changedBy(ctx, commit), in.reads)
}
