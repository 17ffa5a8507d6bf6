// Package forge makes the addresses of commits, comparisons and lines of source
// on GitHub and GitLab.
package forge

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Repo is where a repository is browsed. The zero Repo has no addresses, and
// its methods return "".
type Repo struct {
	home   string
	routes string // what comes before blob/, commit/ and compare/
	folder string // that holds the workspace, and that findings' paths start from
}

// Parse reads a repo_url: a repository's address, or that of one of its folders
// as ".../tree/BRANCH/FOLDER". It assumes GitLab if the host name says so, the
// path is deeper than GitHub allows, or the path has GitLab's "/-".
func Parse(address string) Repo {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return Repo{}
	}
	project := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	var page []string
	dash := slices.Index(project, "-")
	switch {
	case dash >= 0:
		project, page = project[:dash], project[dash+1:]
	case len(project) > 3 && project[2] == "tree":
		project, page = project[:2], project[2:]
	}
	// A user name or a token in the address must not be published.
	home := url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(path.Join(project...), ".git")}
	repo := Repo{home: home.String(), routes: home.String() + "/"}
	if dash >= 0 || len(project) > 2 || strings.Contains(strings.ToLower(u.Host), "gitlab") {
		repo.routes += "-/"
	}
	if len(page) > 2 && page[0] == "tree" {
		repo.folder = path.Join(page[2:]...)
	}
	return repo
}

// Home returns the repository's front page.
func (r Repo) Home() string { return r.home }

// Commit returns a commit's page.
func (r Repo) Commit(commit string) string {
	if r.home == "" || commit == "" {
		return ""
	}
	return r.routes + "commit/" + commit
}

// Compare returns the page of what changed between two different commits.
func (r Repo) Compare(from, to string) string {
	if r.home == "" || from == "" || to == "" || from == to {
		return ""
	}
	return r.routes + "compare/" + from + "..." + to
}

// rendered lists the extensions of files that are shown formatted. Their lines can
// be linked to only with ?plain=1.
var rendered = strings.Fields(".md .markdown .mdx .rst .adoc .asciidoc .org .textile .rdoc .csv .tsv .ipynb .svg")

// Source returns a file's page at a commit, and at a line unless that is 0.
func (r Repo) Source(commit, file string, line int) string {
	file = path.Clean(file)
	if r.home == "" || commit == "" || file == "." || !fs.ValidPath(file) {
		return ""
	}
	address := r.routes + (&url.URL{Path: path.Join("blob", commit, r.folder, file)}).EscapedPath()
	if line <= 0 {
		return address
	}
	if slices.Contains(rendered, strings.ToLower(path.Ext(file))) {
		address += "?plain=1"
	}
	return address + "#L" + strconv.Itoa(line)
}
