// Package permalink names the files of a site. People link to these paths, so
// they never change.
package permalink

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// The pages and files that every site has.
const (
	Home     = "index.html"
	Scopes   = "scopes.html"
	Runs     = "runs.html"
	Findings = "findings.html"
	Picks    = "picks.html"
	Schedule = "schedule.html"
	Checks   = "checks.html"
	Audit    = "audit.html"
	Pages    = "pages.html"
	Rules    = "rules.html"
	Files    = "files.html"
	Owners   = "owners.html"
	Trends   = "trends.html"
	More     = "more.html"
	Feed     = "feed.xml"
	Status   = "status.json"
	CSV      = "findings.csv"
	SARIF    = "findings.sarif"
	Built    = "built.js" // what scripts need to know of the build
	Script   = "assets/rota.js"
	Style    = "assets/site.css"

	// A badge's path takes the extension .svg or .json.
	CoverageBadge = "badges/coverage"
	FindingsBadge = "badges/findings"
)

// The pages and the badge that a site has only if its workspace has such records.
const (
	Standards     = "standards.html"
	Features      = "features.html"
	Changes       = "changes.html"
	Reviewers     = "reviewers.html"
	Waivers       = "waivers.html"
	Quality       = "quality.html"
	Incidents     = "incidents.html"
	Unscoped      = "unscoped.html"
	FeaturesBadge = "badges/features"
)

// Guide is the name of the page on how to read the site.
const Guide = "how-to-read"

// Scope returns the page of a scope.
func Scope(id string) string { return "scopes/" + slug(id) + ".html" }

// ScopeBadge returns a scope's badge, without its extension.
func ScopeBadge(id string) string { return "badges/scopes/" + slug(id) }

// ScopeFeed returns the feed of a scope's runs.
func ScopeFeed(id string) string { return "feeds/" + slug(id) + ".xml" }

// Rule returns the page of a check's rule. The rule is "" for the findings that name none.
func Rule(check, rule string) string { return "rules/" + shortSlug(check+"\n"+rule) + ".html" }

// Owner returns the page of an owner.
func Owner(name string) string { return "owners/" + shortSlug(name) + ".html" }

// OwnerFeed returns the feed of an owner's findings. It is not under feeds/, which is public.
func OwnerFeed(name string) string { return "owners/" + shortSlug(name) + ".xml" }

// Run returns the page of a run. Like the other record ids, its id is a safe
// file name by its schema.
func Run(id string) string { return "runs/" + id + ".html" }

// Finding returns the page of a finding.
func Finding(id string) string { return "findings/" + id + ".html" }

// Pick returns the page of a pick.
func Pick(id string) string { return "picks/" + id + ".html" }

// SelfReview returns the page of a self-review.
func SelfReview(id string) string { return "self-reviews/" + id + ".html" }

// CoverageReview returns the page of a coverage review.
func CoverageReview(id string) string { return "coverage-reviews/" + id + ".html" }

// Page returns the page of a Markdown file, named as below content/.
func Page(name string) string { return "pages/" + name + ".html" }

// Numbered returns the nth page of a long table, next to the page that the table
// belongs to. No id can clash with it, because no id has a tilde.
func Numbered(page, table string, n int) string {
	return fmt.Sprintf("%s~%s-%d.html", strings.TrimSuffix(page, ".html"), table, n)
}

// Rows returns the script that holds the rows of a numbered page.
func Rows(numbered string) string { return strings.TrimSuffix(numbered, ".html") + ".js" }

// CarriedRows returns how the paths start of the scripts with the rows that a scope's runs carried.
func CarriedRows(scopeID string) string { return "carried/" + slug(scopeID) + "-" }

// CarriedPart returns the nth of those scripts.
func CarriedPart(scopeID string, n int) string {
	return fmt.Sprintf("%s%d.js", CarriedRows(scopeID), n)
}

// Search returns the nth part of the search index of a kind of record.
func Search(kind string, n int) string { return fmt.Sprintf("search/%s-%d.js", kind, n) }

// Under returns the address of a file in a site published at base, or its
// relative address if base is "".
func Under(base, path string) string {
	if base == "" {
		return Escape(path)
	}
	return strings.TrimSuffix(base, "/") + "/" + Escape(path)
}

// Escape returns a path as the relative URL that leads to it.
func Escape(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// slug is the id's lowercase ASCII words and six hex digits of its SHA-256.
func slug(id string) string {
	words := strings.FieldsFunc(id, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	sum := sha256.Sum256([]byte(id))
	return strings.ToLower(strings.Join(append(words, fmt.Sprintf("%x", sum[:3])), "-"))
}

// shortSlug is the end of a slug, for text that may be too long for a file's name.
func shortSlug(text string) string {
	const most = 100
	whole := slug(text)
	return strings.TrimPrefix(whole[max(len(whole)-most, 0):], "-")
}

// Change returns the page of a change.
func Change(id string) string { return "changes/" + id + ".html" }

// Checklist returns the page of a checklist.
func Checklist(name string) string { return "checklists/" + slug(name) + ".html" }

// SignoffBadge returns the badge of a scope's sign-off, without its extension.
func SignoffBadge(id string) string { return "badges/signoffs/" + slug(id) }

// public has the patterns of all files that a public site may hold. A file that
// matches none is not written, so a new kind of file is private until it is listed.
var public = []string{
	Home, Scopes, Runs, Picks, Feed, Status, Built, Page(Guide),
	"scopes~scopes-*", "runs~runs-*", "picks~picks-*", "picks~ranking-*",
	"scopes/*", "runs/*", "picks/*", "feeds/*",
	"search/scopes-*", "search/runs-*",
	"index~projects-*", "search/projects-*",
	"badges/coverage.*", "badges/findings.*", "badges/scopes/*", "badges/signoffs/*",
	"assets/*", "assets/echarts/*",
}

// Public reports whether a public site may hold the file.
func Public(file string) bool {
	return slices.ContainsFunc(public, func(pattern string) bool {
		matches, _ := path.Match(pattern, file)
		return matches
	})
}
