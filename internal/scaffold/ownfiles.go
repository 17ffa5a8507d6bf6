package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ownFiles returns the pieces for the files directly in a folder. Their globs must
// match files that are added later, but no subfolder, because a selector that matches
// a folder includes all of it. A file that no glob matches is listed by name.
func (d divider) ownFiles(dir *folder, maxLength int, top bool) []piece {
	stem, suffix := ownGlob(dir, top)
	globbed := map[string]int{}
	var pieces []piece
	for _, name := range sortedKeys(dir.files) {
		size := dir.files[name]
		if stem != "" && length(stem+suffix) <= maxLength && doublestar.MatchUnvalidated(stem+suffix, name) {
			globbed[name] = size
		} else if pattern, ok := literal(name, maxLength); ok && size > 0 {
			pieces = append(pieces, piece{name: name, pattern: pattern, size: size})
		}
	}
	all := piece{pattern: stem + suffix, size: sum(globbed)}
	if all.size == 0 {
		return pieces
	}
	if all.size > d.maxOwnBytes() {
		if split := d.splitByName(globbed, stem, suffix, maxLength); len(split) > 1 {
			return append(split, pieces...)
		}
	}
	return append([]piece{all}, pieces...)
}

// ownGlob returns the widest glob that matches none of a folder's subfolders, as a
// stem and a suffix. The stem is "" if there is none.
func ownGlob(dir *folder, top bool) (stem, suffix string) {
	subfolders := sortedKeys(dir.folders)
	misses := func(glob string) bool {
		return !slices.ContainsFunc(subfolders, func(name string) bool { return doublestar.MatchUnvalidated(glob, name) })
	}
	switch {
	case len(subfolders) == 0:
		return "*", ""
	case !top && misses("*.*"): // Tools often add folders such as .cache to the top.
		return "*", ".*"
	case misses("?*.*"):
		return "?*", ".*"
	}
	extensions := map[string]bool{}
	for name, size := range dir.files {
		extension, ok := literal(strings.TrimPrefix(path.Ext(name), "."), 12)
		if ok && extension != "" && size > 0 && misses("?*."+extension) {
			extensions[extension] = true
		}
	}
	if len(extensions) == 0 {
		return "", ""
	}
	return "?*", "." + either(sortedKeys(extensions))
}
