// Package revision reads and writes the text that says exactly what was reviewed
// or fixed. It touches nothing.
package revision

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Version is a run's target_version, or a fix's ref: "commit ID", followed by
// " + TREE" if something was not committed. Any other text names no commit.
type Version string

// AtCommit returns the version of a commit.
func AtCommit(id string) Version { return Version("commit " + id) }

// WithChanges returns the version of a tree that was made from a commit's, or if the
// tree is "", of the commit.
func WithChanges(commit, tree string) Version {
	if tree == "" {
		return AtCommit(commit)
	}
	return AtCommit(commit) + Version(" + "+tree[:16])
}

// split uses no regular expression, because most pages of a site call it.
func (v Version) split() (commit, rest string) {
	text, ok := strings.CutPrefix(string(v), "commit ")
	rest = strings.TrimLeft(text, "0123456789abcdef")
	commit = text[:len(text)-len(rest)]
	next, _ := utf8.DecodeRuneInString(rest)
	if !ok || len(commit) < 7 || len(commit) > 64 || next == '_' || unicode.IsLetter(next) {
		return "", ""
	}
	return commit, rest
}

// Commit returns the id of the version's commit, or "" if it has none.
func (v Version) Commit() string {
	commit, _ := v.split()
	return commit
}

// Dirty reports whether the version has changes on top of its commit.
func (v Version) Dirty() bool {
	_, rest := v.split()
	return strings.HasPrefix(rest, " + ")
}

var plusTree = regexp.MustCompile(`^ \+ [0-9a-f]{16}$`)

// Uncommitted returns the id of the tree that holds those changes, or "". Only the
// clone that made it has that tree, and only until git prunes it.
func (v Version) Uncommitted() string {
	if _, rest := v.split(); plusTree.MatchString(rest) {
		return rest[len(" + "):]
	}
	return ""
}

// Tree returns what git knows the version's files by, or "".
func (v Version) Tree() string { return cmp.Or(v.Uncommitted(), v.Commit()) }

// Key returns its tree, or if git does not know it, a text that only an equal version has.
func (v Version) Key() string { return cmp.Or(v.Tree(), string(v)) }
