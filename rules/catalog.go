package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Catalog divides the reviewed project into scopes.
type Catalog struct {
	ID      string  `json:"catalog_id"`
	Target  string  `json:"target"`
	Version string  `json:"version"`
	Scopes  []Scope `json:"scopes"`
	// Nested says that a scope takes its files from the one around it. See [Division].
	Nested bool `json:"nested,omitzero"`
}

// A Scope is a part of the target that one run reviews.
type Scope struct {
	ID       string   `json:"scope_id"`
	Kind     Kind     `json:"kind"`
	Selector string   `json:"selector"`
	Checks   []string `json:"checks"`
	Interval int      `json:"max_interval_days"` // at least 1
	Churn    Churn    `json:"churn"`
}

// Kind says what a scope covers.
type Kind string

// The kinds of scope.
const (
	RepoPath     Kind = "repo_path"
	DocsPage     Kind = "docs_page"
	SitePage     Kind = "site_page"
	VideoSegment Kind = "video_segment"
)

// Churn says how change to a scope is measured.
type Churn struct {
	Measure string  `json:"measure"`
	Cap     float64 `json:"cap"` // the amount that adds a full point to the score; above 0
}

// Touched returns the ids of the scopes that contain any of the files.
func (c *Catalog) Touched(config Config, files []string) []string {
	var ids []string
	division, given := c.Divide(config), map[string]bool{}
	for _, file := range files {
		given[division.ScopeOf(file)] = true
	}
	for _, scope := range c.Scopes {
		holds := func(file string) bool { return division.Holds(scope, file) }
		if given[scope.ID] || !division.nested[scope.ID] && slices.ContainsFunc(files, holds) {
			ids = append(ids, scope.ID)
		}
	}
	return ids
}

var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// Selects reports whether a selector, which is a doublestar pattern, matches a
// file. "dir" also means "dir/**". Brackets are tried both as a character class
// and literally, for folders such as app/[id].
func Selects(selector, file string) bool {
	file, ok := cleanFile(file)
	if selector == "" || !ok {
		return false
	}
	selector = path.Clean(selector)
	matches := func(pattern string) bool {
		// The only error is a malformed pattern, which matches nothing.
		itself, _ := doublestar.Match(pattern, file)
		below, _ := doublestar.Match(path.Join(pattern, "**"), file)
		return itself || below
	}
	return matches(selector) || strings.Contains(selector, "[") && matches(literalBrackets.Replace(selector))
}

// cleanFile returns a file's path as selectors see it. It is not ok if that is outside the project.
func cleanFile(file string) (_ string, ok bool) {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	return file, file != ".." && !strings.HasPrefix(file, "../")
}
