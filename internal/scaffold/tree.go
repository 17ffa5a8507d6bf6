package scaffold

import (
	"maps"
	"slices"
	"strings"
)

// A folder is a node of the tree that is divided into scopes.
type folder struct {
	files   map[string]int // the bytes to read in each file directly in it, by name
	folders map[string]*folder

	size        int  // the bytes to read in it and below it
	excluded    bool // no scope may include its files
	hasExcluded bool // a folder below it is excluded
	hasOwnFile  bool // it holds a file that is not generated
}

// excludedNames are the folders that hold other people's code, a build's output,
// fixtures, which are often wrong on purpose, or another workspace.
var excludedNames = strings.Fields(`vendor _vendor vendored third_party third-party thirdparty node_modules bower_components Pods
	site-packages .venv .tox .yarn __pycache__ dist testdata fixtures __fixtures__ __snapshots__ .review`)

// excludedMarkers are the files that identify a virtual environment and a built site.
var excludedMarkers = []string{"pyvenv.cfg", siteMarker}

const siteMarker = ".rota-files"

// buildTree sorts files into folders. The workspace is a subfolder of the top, and is excluded.
func buildTree(files []File, workspace string) *folder {
	top := newFolder()
	for _, file := range files {
		// A selector treats a backslash in a path as a slash.
		names := strings.Split(strings.ReplaceAll(file.Path, `\`, "/"), "/")
		dir := top
		for _, name := range names[:len(names)-1] {
			dir = dir.sub(name)
			dir.hasOwnFile = dir.hasOwnFile || file.Kind != Generated
		}
		dir.files[names[len(names)-1]] = file.bytesToRead()
	}
	top.sub(workspace).excluded = true
	top.measure()
	return top
}

func newFolder() *folder { return &folder{files: map[string]int{}, folders: map[string]*folder{}} }

func (f *folder) sub(name string) *folder {
	if f.folders[name] == nil {
		f.folders[name] = newFolder()
	}
	return f.folders[name]
}

func (f *folder) measure() {
	f.size = sum(f.files)
	for name, sub := range f.folders {
		listed := slices.Contains(excludedNames, name) || slices.ContainsFunc(excludedMarkers, sub.has)
		sub.excluded = sub.excluded || listed || !sub.hasOwnFile
		if !sub.excluded {
			sub.measure()
		}
		f.size += sub.size
		f.hasExcluded = f.hasExcluded || sub.hasExcluded || sub.excluded
	}
}

func (f *folder) has(file string) bool {
	_, ok := f.files[file]
	return ok
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
