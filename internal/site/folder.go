package site

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rota/rota/internal/manifest"
)

// The folders into which a site is built, unless the user names another.
const (
	DefaultFolder = "site"
	SpareFolder   = "rota-site" // for a project that has its own site
)

// Taken reports whether a folder is the project's own. One that rota has built into is not, nor is one that is ready for
// publishing: a checkout of another branch, or one with only CNAME and files such as .nojekyll.
func Taken(dir string) bool {
	entries, _ := os.ReadDir(dir) // If it cannot be read, the build says so.
	forRota := func(e fs.DirEntry) bool { return e.Name() == manifest.Name || e.Name() == ".git" }
	content := func(e fs.DirEntry) bool { return e.Name() != "CNAME" && !strings.HasPrefix(e.Name(), ".") }
	return !slices.ContainsFunc(entries, forRota) && slices.ContainsFunc(entries, content)
}

// chooseFolder settles where the site goes, and whether it is hidden. It returns what the user should know of that.
// A workspace whose catalog is not nested may be older than these rules, and its scripts expect what they always got.
func (o *Options) chooseFolder(nested bool) (notes []string) {
	named := o.Out != ""
	switch {
	case named:
	case !Taken(DefaultFolder):
		o.Out = DefaultFolder
	case nested:
		o.Out = SpareFolder
		notes = append(notes, fmt.Sprintf("%s holds the project's own files, so the site goes into %s", DefaultFolder, SpareFolder))
	default:
		o.Out = DefaultFolder
		const text = "%s holds other files, and the site is now among them; to keep it apart, remove what %s there lists, and use --out %s"
		notes = append(notes, fmt.Sprintf(text, DefaultFolder, manifest.Name, SpareFolder))
	}
	// A site that is public, built in CI or put in a folder of the user's choice may be on its way to a commit.
	o.hidden = !o.Public && (!named && nested || !o.CI && (!named || o.Out == SpareFolder))
	return notes
}
