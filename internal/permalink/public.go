package permalink

import (
	"path"
	"slices"
)

// public are the patterns of all that a public site may hold. A file that fits
// none is not written, so a new kind of file is private until it is listed.
var public = []string{
	Home, Scopes, Runs, Picks, Feed, Status, Built, Page(Guide),
	"scopes~scopes-*", "runs~runs-*", "picks~picks-*", "picks~ranking-*",
	"scopes/*", "runs/*", "picks/*", "feeds/*",
	"search/scopes-*", "search/runs-*",
	"badges/coverage.*", "badges/findings.*", "badges/scopes/*", "badges/signoffs/*",
	"assets/*", "assets/echarts/*",
}

// Public reports whether a public site may hold the file.
func Public(file string) bool {
	return slices.ContainsFunc(public, func(pattern string) bool {
		fits, _ := path.Match(pattern, file)
		return fits
	})
}
