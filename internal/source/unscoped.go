package source

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/manifest"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
)

// OfFiles reports whether the scope is a part of the repository, and not a page or a video.
func (s Scope) OfFiles() bool { return s.Kind == rules.RepoPath || s.Kind == rules.DocsPage }

// ScopesOf returns the scopes of a catalog.
func ScopesOf(catalog *rules.Catalog, config rules.Config) (scopes []Scope) {
	division := catalog.Divide(config)
	for _, scope := range catalog.Scopes {
		scopes = append(scopes, ScopeOf(scope, division))
	}
	return scopes
}

// Outside returns those of the sorted files that none of the scopes holds.
func Outside(scopes []Scope, files []string) []string {
	held := make([]bool, len(files))
	for _, scope := range scopes {
		for _, start := range startsOf(scope.Glob) {
			first, _ := slices.BinarySearch(files, start)
			for i := first; i < len(files) && strings.HasPrefix(files[i], start); i++ {
				held[i] = held[i] || scope.Holds(files[i])
			}
		}
	}
	outside := []string{}
	for i, file := range files {
		if !held[i] {
			outside = append(outside, file)
		}
	}
	return outside
}

// globStart matches the plain text at the start of a glob, and a simple {a,b} after it.
var globStart = regexp.MustCompile(`^([^*?[{\\]*)(?:\{([^[{}\\]*)\})?`)

// startsOf returns texts with one of which every match of a glob starts. Without them,
// each scope would have to be matched with each file of the repository.
func startsOf(glob string) (starts []string) {
	if glob == "" {
		return nil
	}
	parts := globStart.FindStringSubmatch(path.Clean(glob))
	for choice := range strings.SplitSeq(parts[2], ",") {
		plain := parts[1] + globStart.FindStringSubmatch(choice)[1]
		starts = append(starts, strings.TrimRight(plain, "./")) // "dir/**" also matches "dir", and "." all.
	}
	return starts
}

// A Listing is what git has, or would add, in the folder that holds a workspace.
type Listing struct {
	Prefix string // the folder, from the top of the repository

	dir   string
	paths []string // sorted; without the workspace, installed packages and built sites
}

// List lists the folder that holds the workspace dir. It returns nil if git cannot, because
// nothing else says which files belong to the project.
func List(ctx context.Context, dir string) *Listing {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil
	}
	repo := git.Above(dir)
	prefix, err := repo.Prefix(ctx)
	if err != nil {
		return nil
	}
	paths, err := repo.Paths(ctx, filepath.Base(dir))
	if err != nil {
		return nil
	}
	dir, paths = filepath.Dir(dir), slices.DeleteFunc(paths, repo.Installed(ctx, paths).Holds)
	return &Listing{prefix, dir, slices.DeleteFunc(paths, builtIn(dir, paths))}
}

// Unrelated reports whether the catalog is of files, but of none that is here. Its workspace
// then stands alone, as an example or a copy of the records does.
func (l *Listing) Unrelated(scopes []Scope) bool {
	scopes = slices.DeleteFunc(slices.Clone(scopes), func(s Scope) bool { return !s.OfFiles() })
	return len(scopes) > 0 && len(Outside(scopes, l.paths)) == len(l.paths)
}

// Unscoped returns the files that are in no scope, sorted. It returns nil if that is unknown:
// there is no listing, or the catalog is not of the files that are here.
func (l *Listing) Unscoped(scopes []Scope) []string {
	if l == nil || !slices.ContainsFunc(scopes, Scope.OfFiles) || l.Unrelated(scopes) {
		return nil
	}
	return slices.DeleteFunc(Outside(scopes, l.paths), func(file string) bool {
		info, err := os.Lstat(filepath.Join(l.dir, file))
		return err != nil || !info.Mode().IsRegular()
	})
}

// WithoutSites returns those of some paths that rota build did not write.
func (f *Folder) WithoutSites(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), builtIn(f.Dir, f.All))
}

// builtIn finds the sites among the files of dir, and returns a test of whether a build wrote a
// file. A site's folder may also hold people's files, so this goes by its manifest.
func builtIn(dir string, files []string) func(file string) bool {
	built := map[string]bool{}
	for _, file := range files {
		site, name := path.Split(file)
		// Git may ignore the manifest, and yet have the site.
		if name != manifest.Name && name != permalink.Status || built[site+manifest.Name] {
			continue
		}
		text, err := readIn(dir, site+manifest.Name)
		if err != nil {
			continue
		}
		own, _ := manifest.Parse(text) // An invalid list hides no file.
		built[site+manifest.Name] = true
		for name := range own {
			built[site+name] = true
		}
	}
	return func(file string) bool { return built[strings.TrimSuffix(file, manifest.TempSuffix)] }
}

// readIn reads a file of a folder. No link leads it outside the folder.
func readIn(dir, file string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(file)
}

// ScopeOfFiles returns a scope with only these files, of which there is at least one. A version may lack them all.
func ScopeOfFiles(scope rules.Scope, files []string) Scope {
	return Scope{Scope: scope, Glob: globSigns.ReplaceAllString(files[0], `\$0`), Also: files, Deleted: true}
}

var globSigns = regexp.MustCompile(`[*?[\]{}\\]`)
