// Package unscoped makes a short list, by folder, of the files that are in no scope. The
// site and the coverage command both show it. It touches nothing.
package unscoped

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/phrase"
)

// The most that a [List] names.
const (
	maxFolders = 50
	maxFiles   = 250
)

// A List names the largest folders, and the first files of each.
type List struct {
	Folders     []Folder `json:"folders"`
	MoreFolders int      `json:"more_folders"` // that it leaves out
	MoreFiles   int      `json:"more_files"`   // in those folders
}

// A Folder is a group of files. No file is in two.
type Folder struct {
	Path  string   `json:"path"` // "." for the top
	Count int      `json:"count"`
	Files []string `json:"files"`      // the first of them
	More  int      `json:"more_files"` // that Files leaves out
}

// Count returns how many files there are, or nil if the files are nil, which means unknown.
func Count(files []string) *int {
	if files == nil {
		return nil
	}
	return new(len(files))
}

// ListOf groups files by folder. While there are too many folders, the deepest join their parents.
func ListOf(files []string) (list List) {
	groups, depth := map[string][]string{}, 0
	for _, file := range files {
		dir := path.Dir(file)
		groups[dir] = append(groups[dir], file)
		depth = max(depth, strings.Count(dir, "/"))
	}
	for ; len(groups) > maxFolders && depth > 0; depth-- {
		for _, dir := range slices.Collect(maps.Keys(groups)) {
			if strings.Count(dir, "/") == depth {
				groups[path.Dir(dir)] = append(groups[path.Dir(dir)], groups[dir]...)
				delete(groups, dir)
			}
		}
	}
	each := math.MaxInt
	if len(files) > maxFiles {
		each = maxFiles / min(len(groups), maxFolders)
	}
	largestFirst := func(a, b string) int { return cmp.Or(len(groups[b])-len(groups[a]), strings.Compare(a, b)) }
	for i, dir := range slices.SortedFunc(maps.Keys(groups), largestFirst) {
		group := groups[dir]
		if i >= maxFolders {
			list.MoreFolders++
			list.MoreFiles += len(group)
			continue
		}
		slices.Sort(group)
		named := min(len(group), each)
		list.Folders = append(list.Folders, Folder{dir, len(group), group[:named], len(group) - named})
	}
	return list
}

// Sentence says how many files are in no scope.
func Sentence(count int) string {
	rest := phrase.Either(count, " is in no scope, so no run checks it.", " are in no scope, so no run checks them.")
	return phrase.Count(count, "file") + rest
}

// LeftOut says which folders the list leaves out, or is "" if it has them all.
func (l List) LeftOut() string {
	if l.MoreFolders == 0 {
		return ""
	}
	return "Not listed: " + phrase.Count(l.MoreFiles, "file") + " in " + phrase.Count(l.MoreFolders, "more folder") + "."
}
