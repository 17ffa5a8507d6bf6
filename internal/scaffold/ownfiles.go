package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ownFiles returns the pieces for the files that lie in a folder itself. Their
// globs must take in tomorrow's files, yet match no subfolder, since a selector
// that matches a folder takes all of it. What no glob takes is named.
func (c cutter) ownFiles(dir *folder, room int, top bool) []piece {
	stem, ending := ownGlob(dir, top)
	globbed := map[string]int{}
	var pieces []piece
	for _, name := range sortedKeys(dir.files) {
		weight := dir.files[name]
		if stem != "" && length(stem+ending) <= room && doublestar.MatchUnvalidated(stem+ending, name) {
			globbed[name] = weight
		} else if pattern, ok := literal(name, room); ok && weight > 0 {
			pieces = append(pieces, piece{name: name, pattern: pattern, weight: weight})
		}
	}
	all := piece{pattern: stem + ending, weight: sum(globbed)}
	if all.weight == 0 {
		return pieces
	}
	if all.weight > c.most() {
		if split := c.split(globbed, stem, ending, room); len(split) > 1 {
			return append(split, pieces...)
		}
	}
	return append([]piece{all}, pieces...)
}

// ownGlob returns the widest glob that misses a folder's subfolders, as a stem
// and an ending. The stem is "" if there is none.
func ownGlob(dir *folder, top bool) (stem, ending string) {
	subfolders := sortedKeys(dir.folders)
	misses := func(glob string) bool {
		return !slices.ContainsFunc(subfolders, func(name string) bool { return doublestar.MatchUnvalidated(glob, name) })
	}
	switch {
	case len(subfolders) == 0:
		return "*", ""
	case !top && misses("*.*"): // Tools are forever adding dot folders to the top.
		return "*", ".*"
	case misses("?*.*"):
		return "?*", ".*"
	}
	extensions := map[string]bool{}
	for name, weight := range dir.files {
		extension, ok := literal(strings.TrimPrefix(path.Ext(name), "."), 12)
		if ok && extension != "" && weight > 0 && misses("?*."+extension) {
			extensions[extension] = true
		}
	}
	if len(extensions) == 0 {
		return "", ""
	}
	return "?*", "." + either(sortedKeys(extensions))
}
