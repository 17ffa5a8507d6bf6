package check

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/report"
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
}

// A root is a folder in which the tool runs.
type root struct {
	dir   string   // from the target's folder, or "."
	files []string // from dir
}

// in returns the target as a command that runs in one of its folders sees it. It has no files.
func (t Target) in(dir string) Target {
	if dir != "." {
		t.Dir, t.Prefix, t.Files, t.Tree = filepath.Join(t.Dir, dir), t.Prefix+dir+"/", nil, nil
	}
	return t
}

// divide sorts files into their roots.
func (r Rooting) divide(t Target, files []string) []root {
	if len(r.Roots) == 0 || len(files) == 0 {
		return []root{{".", files}}
	}
	first, second := newRootFinder(t, r.Roots), newRootFinder(t, r.FallbackRoots)
	byDir := map[string][]string{}
	for _, file := range files {
		dir := first.nearest(path.Dir(file))
		if dir == "" {
			dir = second.nearest(path.Dir(file))
		}
		switch {
		case dir != "" && dir != ".":
			byDir[dir] = append(byDir[dir], file[len(dir)+1:])
		case dir == "." || !r.NeedsRoot:
			byDir["."] = append(byDir["."], file)
		}
	}
	var roots []root
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		roots = append(roots, root{dir, byDir[dir]})
	}
	return roots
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

// rebase makes the paths in a report start at the target's folder, where they name a file from base.
func (t Target) rebase(r *report.Report, base string) {
	if base == "." {
		return
	}
	move := func(name *string) {
		if *name == "" || isAbsolute(slashed(*name)) {
			return
		}
		for _, moved := range []string{path.Join(base, *name), path.Join(base, slashed(*name))} {
			if _, err := os.Lstat(t.Path(moved)); err == nil {
				*name = moved
				return
			}
		}
	}
	moveAll := func(places []report.Place) []report.Place {
		places = slices.Clone(places) // A failed test and its attempt share them.
		for i := range places {
			move(&places[i].Path)
		}
		return places
	}
	for _, findings := range [][]report.Finding{r.Findings, r.Suppressed} {
		for i, f := range findings {
			findings[i].Places = moveAll(f.Places)
			move(&findings[i].Test.File)
		}
	}
	for i, a := range r.Attempts {
		r.Attempts[i].Places = moveAll(a.Places)
		move(&r.Attempts[i].File)
	}
}
