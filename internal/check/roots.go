package check

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rooting says in which folders a tool runs, in a repository of several modules or packages.
// An item is a glob of a file's name, which "#" may narrow to files that have a section.
type Rooting struct {
	// Roots mark the folders. A file is checked in the nearest one that holds it.
	Roots []string `json:"roots"`
	// FallbackRoots mark the folders for the files that are in none of those.
	FallbackRoots []string `json:"fallback_roots"`
	// NeedsRoot leaves out a file that is in no such folder. Otherwise it is checked in the target's.
	NeedsRoot bool `json:"needs_root"`

	// Packages says that the tool belongs to a Node.js project. A root inside another must then be a package
	// that the project checks by itself, and a temporary checkout gets today's node_modules.
	Packages bool `json:"packages"`
	// Project is the file of a TypeScript project. The tool runs once for each value of {project}.
	Project string `json:"project"`
	// Whole replaces {files} where the tool would not choose among the files as it does when it searches by
	// itself: in a fallback root, and for files below one of Roots that does not make a root.
	Whole []string `json:"whole"`
	// FallbackEnv are more environment variables in a fallback root.
	FallbackEnv []string `json:"fallback_env"`
}

// A root is a folder in which the tool runs.
type root struct {
	dir   string   // from the target's folder, or "."
	files []string // from dir
}

// in returns the target as a command that runs in one of its folders sees it. It has no files.
func (t Target) in(dir string) Target {
	if dir != "." {
		t.Dir, t.Files, t.Tree = t.Path(dir), nil, nil
		t.Prefix = strings.TrimPrefix(path.Join(t.Prefix, dir)+"/", "./")
	}
	return t
}

// roots sorts the files that a check takes into the folders where its tool runs.
func (c *Check) roots(t Target, files []string) []root {
	switch {
	case c.fixed && len(files) > 0:
		return sortIntoRoots(files, func(string) string { return c.dir })
	case c.fixed || len(files) == 0:
		return []root{{dir: c.dir}}
	case c.rooting.Packages:
		return c.dividePackages(t, files)
	}
	return c.rooting.divide(t, files)
}

func (r Rooting) divide(t Target, files []string) []root {
	if len(r.Roots) == 0 {
		return []root{{".", files}}
	}
	first, second := newRootFinder(t, r.Roots), newRootFinder(t, r.FallbackRoots)
	otherwise := "."
	if r.NeedsRoot {
		otherwise = ""
	}
	return sortIntoRoots(files, func(dir string) string { return cmp.Or(first.nearest(dir), second.nearest(dir), otherwise) })
}

// sortIntoRoots groups files by the root of their folder, and leaves out those for which that is "".
func sortIntoRoots(files []string, rootOf func(dir string) string) (roots []root) {
	byDir := map[string][]string{}
	for _, file := range files {
		if dir := rootOf(path.Dir(file)); dir != "" {
			byDir[dir] = append(byDir[dir], strings.TrimPrefix(file, dir+"/"))
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		roots = append(roots, root{dir, byDir[dir]})
	}
	return roots
}

// inRoot returns the check as it runs in a root, and whether it then reads all of it in place of the files.
func (c *Check) inRoot(t Target, r root) (_ *Check, whole bool) {
	if c.rooting.Whole == nil {
		return c, false
	}
	marks := newRootFinder(t, c.rooting.Roots)
	own := marks.nearest(r.dir)
	fallback := own == "" && newRootFinder(t, c.rooting.FallbackRoots).nearest(r.dir) != ""
	belowAnother := func(file string) bool { return marks.nearest(path.Join(r.dir, path.Dir(file))) != own }
	if !fallback && !slices.ContainsFunc(r.files, belowAnother) {
		return c, false
	}
	changed := *c
	at := slices.Index(c.entry.Run, filesArg)
	changed.entry.Run = slices.Concat(c.entry.Run[:at], c.rooting.Whole, c.entry.Run[at+1:])
	if fallback {
		changed.entry.Env = slices.Concat(c.rooting.FallbackEnv, c.entry.Env)
	}
	return &changed, true
}

// A rootFinder finds the folders that have one of some files.
type rootFinder struct {
	Target
	items []string
	known map[string]string
}

func newRootFinder(t Target, items []string) rootFinder {
	return rootFinder{t, items, map[string]string{}}
}

// nearest returns the root that holds a folder, or "". For one above the target's folder it returns ".".
func (f rootFinder) nearest(dir string) string {
	found, ok := f.known[dir]
	switch {
	case ok:
	case f.marked(dir):
		found = dir
	case dir != ".":
		found = f.nearest(path.Dir(dir))
	case slices.ContainsFunc(f.above(), f.marked):
		found = "."
	}
	f.known[dir] = found
	return found
}

// above returns the repository's folders above the target's, nearest first: "..", "../.." and so on.
func (t Target) above() (dirs []string) {
	for level := range strings.Count(t.Prefix, "/") {
		dirs = append(dirs, path.Clean(strings.Repeat("../", level+1)))
	}
	return dirs
}

func (f rootFinder) marked(dir string) bool {
	for _, item := range f.items {
		glob, name, _ := strings.Cut(item, "#")
		found, _ := doublestar.Glob(os.DirFS(f.Path(dir)), glob, doublestar.WithFilesOnly()) // A test validates the glob.
		for _, file := range found {
			file = path.Join(dir, file)
			if (contains(f.Tree, file) || !filepath.IsLocal(file)) && hasSection(f.Path(file), name) {
				return true
			}
		}
	}
	return false
}

func hasSection(file, name string) bool {
	if name == "" {
		return true
	}
	text, err := readFile(file)
	_, ok := section(file, text, name)
	return err == nil && ok
}
