// Package snippet finds the code that a finding's page shows: the lines that a run saw, and the
// change that fixed them. It reads only through a [Repository].
package snippet

import (
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"
	"sync"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Repository is as package generator describes it.
type Repository interface {
	Files(names []string) iter.Seq2[io.Reader, error]
	Renames(paths, commits []string) ([][2]string, error)
	RenamesBy(commits []string) ([][2]string, error)
}

// Code is what there is to show of a finding. It is zero for one that has no line.
type Code struct{ Seen, Fix Excerpt }

// An Excerpt is some lines, with what a reader must know about them, or about why there are none.
type Excerpt struct {
	Lines []Line
	Note  Note
}

// A Line is a line of a file or of a change.
type Line struct {
	Kind    Kind
	Number  int // in the new file if it was added, else in the old one; for Skipped, how many
	Text    string
	Cut     bool // the text is only its start
	Flagged bool // the finding is on it
}

// A Kind says what a change did to a line.
type Kind uint8

// The kinds of line.
const (
	Kept Kind = iota
	Removed
	Added
	Skipped // it stands for lines that are left out
)

// A Note qualifies an excerpt.
type Note uint8

// The notes. Those from NoHistory on come without lines.
const (
	_         Note = iota
	Matched        // the run's own version is unknown, so these are only the lines of its commit that its marks confirm
	Elsewhere      // the fix changes other lines of the file, of which these are the nearest
	Deleted        // the fix removes the file

	NoHistory  // the repository lacks a commit
	NoCommit   // the run names none
	NotInGit   // the commit lacks the file
	OtherLines // the commit's file does not have the lines that the run saw
	NotSource  // the file is binary, minified or huge
	Secret     // the file has had a secret finding
	Untouched  // the fix does not change the file
)

// A request is a finding whose code is being looked for.
type request struct {
	finding *audit.Finding
	path    string // from the top of the repository
	line    int
	marks   rules.Marks
	version revision.Version // that was reviewed
	proven  bool
	fix     string // a commit, or ""

	code        Code
	names       []string // the other paths that the fix was read from
	uncommitted bool     // the lines are from a file that the commit does not have
}

// Read returns the code of each finding. The workspace is in the folder of the repository, which is nil if there is none.
func Read(h *audit.History, repo Repository, folder string) map[*audit.Finding]Code {
	requests := requestsOf(h, folder)
	secrets := secretsOf(h, folder)
	if repo != nil && len(requests) > 0 {
		readable := slices.DeleteFunc(slices.Clone(requests), func(r *request) bool { return secrets.has(r.path) })
		commits := commitsOf(readable)
		var following sync.WaitGroup
		following.Go(func() { secrets.followRenames(repo, commits) })
		readAll(repo, readable)
		following.Wait()
	}
	all := make(map[*audit.Finding]Code, len(requests))
	for _, r := range requests {
		all[r.finding] = secrets.withhold(r)
	}
	return all
}

func requestsOf(h *audit.History, folder string) (requests []*request) {
	for _, f := range h.Findings() {
		seen := f.LastSeen()
		if seen == nil || seen.Details.Path == "" || seen.Details.Line <= 0 {
			continue
		}
		r := &request{
			finding: f, path: path.Join(folder, seen.Details.Path), line: seen.Details.Line, marks: seen.Details.Marks,
			version: revision.Version(seen.Review.TargetVersion), proven: seen.Review.Proven(),
		}
		if !fs.ValidPath(r.path) {
			continue
		}
		r.code.Seen.Note = NoHistory
		if fix, _ := status.Of(h, f).StandingFix(); fix != nil {
			r.fix = revision.Version(fix.Ref).Commit()
		}
		requests = append(requests, r)
	}
	return requests
}

// commitsOf returns the commits that some requests read.
func commitsOf(requests []*request) (commits []string) {
	for _, r := range requests {
		if commit := r.version.Commit(); commit != "" {
			commits = append(commits, commit)
		}
		if r.fix != "" {
			commits = append(commits, r.fix, parentOf(r.fix))
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

func parentOf(commit string) string { return commit + "^" }
