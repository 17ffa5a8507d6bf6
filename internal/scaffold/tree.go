package scaffold

import (
	"maps"
	"slices"
	"strings"
)

// A folder is a directory as the cut sees it.
type folder struct {
	files   map[string]int // the weight of each of its own, by name
	folders map[string]*folder

	weight  int  // of all below it
	foreign bool // no scope may reach into it
	holed   bool // a folder below it is foreign
	ours    bool // it holds a file that no program wrote
}

// foreignNames are the folders that hold other people's code, a build's output,
// fixtures, which are often wrong on purpose, or another workspace.
var foreignNames = strings.Fields(`vendor _vendor vendored third_party third-party thirdparty node_modules bower_components Pods
	site-packages .venv .tox .yarn __pycache__ dist testdata fixtures __fixtures__ __snapshots__ .review`)

// foreignMarks are the files by which a virtual environment and a built site are known.
var foreignMarks = []string{"pyvenv.cfg", ".rota-files"}

// plant sorts files into folders. The workspace is one of the top's, and foreign.
func plant(files []File, workspace string) *folder {
	top := newFolder()
	for _, file := range files {
		// A selector takes a backslash in a path for a slash.
		names := strings.Split(strings.ReplaceAll(file.Path, `\`, "/"), "/")
		dir := top
		for _, name := range names[:len(names)-1] {
			dir = dir.sub(name)
			dir.ours = dir.ours || file.Origin != Generated
		}
		dir.files[names[len(names)-1]] = file.weight()
	}
	top.sub(workspace).foreign = true
	top.weigh()
	return top
}

func newFolder() *folder { return &folder{files: map[string]int{}, folders: map[string]*folder{}} }

func (f *folder) sub(name string) *folder {
	if f.folders[name] == nil {
		f.folders[name] = newFolder()
	}
	return f.folders[name]
}

func (f *folder) weigh() {
	for _, weight := range f.files {
		f.weight += weight
	}
	for name, sub := range f.folders {
		sub.foreign = sub.foreign || !sub.ours || slices.Contains(foreignNames, name) || slices.ContainsFunc(foreignMarks, sub.has)
		if !sub.foreign {
			sub.weigh()
		}
		f.weight += sub.weight
		f.holed = f.holed || sub.holed || sub.foreign
	}
}

func (f *folder) has(file string) bool {
	_, ok := f.files[file]
	return ok
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
