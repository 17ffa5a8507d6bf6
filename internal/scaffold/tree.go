package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A folder is a node of the tree that is divided into scopes.
type folder struct {
	path    string // "." for the top
	parent  *folder
	files   []File
	folders map[string]*folder

	size     int  // the bytes to read in it and below it
	foreign  bool // nobody here wrote its files, or they are wrong on purpose
	authored bool // it holds, at any depth, a file that is not generated
}

// foreignNames are the folders that hold other people's code, a build's output,
// fixtures, which are often wrong on purpose, or another workspace.
var foreignNames = strings.Fields(`vendor _vendor vendored third_party third-party thirdparty node_modules bower_components Pods
	site-packages .venv .tox .yarn __pycache__ dist testdata fixtures __fixtures__ __snapshots__ .review`)

// foreignMarkers are the files that identify a virtual environment and a built site.
var foreignMarkers = []string{"pyvenv.cfg", siteMarker}

const siteMarker = ".rota-files"

// buildTree sorts files into folders.
func buildTree(files []File) *folder {
	top := &folder{path: ".", folders: map[string]*folder{}}
	for _, file := range files {
		dir, names := top, strings.Split(file.Path, "/")
		for _, name := range names[:len(names)-1] {
			if dir.folders[name] == nil {
				dir.folders[name] = &folder{path: path.Join(dir.path, name), parent: dir, folders: map[string]*folder{}}
			}
			dir = dir.folders[name]
			dir.authored = dir.authored || file.Kind != Generated
		}
		dir.files = append(dir.files, file)
	}
	top.measure()
	return top
}

func (f *folder) measure() {
	for _, file := range f.files {
		f.size += file.bytesToRead()
	}
	for name, sub := range f.folders {
		sub.foreign = slices.Contains(foreignNames, name) || sub.hasAny(foreignMarkers...) || !sub.authored
		if !sub.foreign {
			sub.measure()
			f.size += sub.size
		}
	}
}

func (f *folder) name() string { return path.Base(f.path) }

// hasAny reports whether a file with one of the names is directly in the folder.
func (f *folder) hasAny(names ...string) bool {
	return slices.ContainsFunc(f.files, func(file File) bool { return slices.Contains(names, path.Base(file.Path)) })
}

// subfolders returns those directly in the folder, by name.
func (f *folder) subfolders() (subs []*folder) {
	for _, name := range sortedKeys(f.folders) {
		subs = append(subs, f.folders[name])
	}
	return subs
}

// walk visits the folder and those below it, by name. It visits a foreign one, but does not go into it.
func (f *folder) walk(visit func(*folder)) {
	visit(f)
	if !f.foreign {
		for _, sub := range f.subfolders() {
			sub.walk(visit)
		}
	}
}

// foreignSelectors returns selectors of the foreign folders, sorted. One that is known by its name stands for all of that name.
func (f *folder) foreignSelectors() []string {
	selectors := map[string]bool{}
	f.walk(func(dir *folder) {
		switch {
		case !dir.foreign:
		case slices.Contains(foreignNames, dir.name()):
			selectors["**/"+dir.name()] = true
		case printable(dir.path):
			selectors[escaper.Replace(dir.path)] = true
		}
	})
	return sortedKeys(selectors)
}

var escaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `\`, "/")

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
