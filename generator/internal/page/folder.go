package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// A folder is a folder or a file, with the open findings in it and below it.
type folder struct {
	path     string // "" for the top
	open     int
	serious  int
	worst    rules.Severity
	children []*folder // the largest first
	isFile   bool      // findings have just this path
}

// foldersOf returns the tree of the findings' paths, and its files with the largest first.
func foldersOf(open []*surveyed) (top *folder, files []*folder) {
	top = &folder{}
	byPath := map[string]*folder{}
	for _, f := range open {
		path, parent := f.Last().Details.Path, top
		if path == "" {
			continue
		}
		top.add(f)
		for end := 1; end <= len(path); end++ {
			if end < len(path) && (path[end] != '/' || path[end-1] == '/') {
				continue
			}
			node := byPath[path[:end]]
			if node == nil {
				node = &folder{path: path[:end]}
				byPath[node.path], parent.children = node, append(parent.children, node)
			}
			node.add(f)
			parent = node
		}
		if !parent.isFile {
			parent.isFile, files = true, append(files, parent)
		}
	}
	top.tidy()
	slices.SortFunc(files, largestFirst)
	return top, files
}

func (d *folder) add(f *surveyed) {
	d.open++
	if f.severity.High() {
		d.serious++
	}
	if compareSeverities(f.severity, d.worst) < 0 {
		d.worst = f.severity
	}
}

func largestFirst(a, b *folder) int { return cmp.Or(b.open-a.open, strings.Compare(a.path, b.path)) }

// tidy sorts the tree, and passes over each folder that only leads to one other.
func (d *folder) tidy() {
	for i, child := range d.children {
		for !child.isFile && len(child.children) == 1 {
			child = child.children[0]
		}
		child.tidy()
		d.children[i] = child
	}
	slices.SortFunc(d.children, largestFirst)
}

// nameIn returns the part of its path that is below another folder's.
func (d *folder) nameIn(parent *folder) string {
	name := d.path
	if parent.path != "" {
		name = d.path[len(parent.path)+1:]
	}
	if len(d.children) > 0 {
		name += "/"
	}
	return name
}

// largestPart returns at most n of the folders and files below it. Those with the
// most findings come first, and so each one's parent is there.
func (d *folder) largestPart(n int) map[*folder]bool {
	var all []*folder
	for queue := []*folder{d}; len(queue) > 0; queue = queue[1:] {
		all, queue = append(all, queue[0].children...), append(queue, queue[0].children...)
	}
	slices.SortStableFunc(all, func(a, b *folder) int { return b.open - a.open })
	part := map[*folder]bool{}
	for _, node := range all[:min(len(all), n)] {
		part[node] = true
	}
	return part
}
