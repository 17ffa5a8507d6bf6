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

// A span is the file names that start with prefix, followed by one of the characters in next.
type span struct {
	prefix, next string
	size         int
}

// alphabets are the groups of characters that a range such as a-f may not leave.
var alphabets = []string{"0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "_", "-", "abcdefghijklmnopqrstuvwxyz"}

// splitByName divides the files that stem+suffix matches by the start of their
// names. The first piece gets every name that the others do not match.
func (d divider) splitByName(files map[string]int, stem, suffix string, maxLength int) []piece {
	// The longer the prefixes, the longer the pattern for all other names.
	for depth := 16; depth > 0; depth-- {
		spans := d.spans("", files, depth)
		rest := piece{size: sum(files)}
		for _, s := range spans {
			rest.size -= s.size
		}
		// A scope with no file cannot run, and one with few is not worth a review.
		for len(spans) > 0 {
			smallest := slices.MinFunc(spans, func(a, b span) int { return a.size - b.size })
			if rest.size > d.limit/8 && rest.size+smallest.size > d.limit {
				break
			}
			rest.size += smallest.size
			spans = slices.DeleteFunc(spans, func(s span) bool { return s == smallest })
		}
		stems := otherStems(spans)
		if stem == "*" && suffix != "" {
			stems = append(stems, "") // as in .gitignore
		}
		rest.pattern = either(stems) + suffix

		pieces := []piece{rest}
		for _, s := range spans {
			p := piece{name: s.prefix + s.next, pattern: s.prefix + s.next + "*" + suffix, size: s.size, standalone: true}
			if last := len(s.next) - 1; last > 0 {
				p.name = s.prefix + s.next[:1] + "-" + s.prefix + s.next[last:]
				p.pattern = s.prefix + "[" + class(s.next) + "]*" + suffix
			}
			pieces = append(pieces, p)
		}
		if !slices.ContainsFunc(pieces, func(p piece) bool { return length(p.pattern) > maxLength }) {
			return pieces
		}
	}
	return nil
}

// spans groups files, whose names start with prefix, by the next character. It
// uses further characters for a group that is still too large.
func (d divider) spans(prefix string, files map[string]int, depth int) (spans []span) {
	byNext := map[byte]map[string]int{}
	for name, size := range files {
		if rest := name[len(prefix):]; rest != "" && size > 0 {
			if byNext[rest[0]] == nil {
				byNext[rest[0]] = map[string]int{}
			}
			byNext[rest[0]][name] = size
		}
	}
	for _, alphabet := range alphabets {
		for alphabet != "" {
			n := 1
			size := sum(byNext[alphabet[0]])
			for ; n < len(alphabet) && size+sum(byNext[alphabet[n]]) <= d.limit; n++ {
				size += sum(byNext[alphabet[n]])
			}
			var deeper []span
			if group := byNext[alphabet[0]]; size > d.maxOwnBytes() && len(group) > 1 && depth > 1 {
				deeper = d.spans(prefix+alphabet[:1], group, depth-1)
			}
			if len(deeper) > 1 {
				spans = append(spans, deeper...)
			} else if size > 0 {
				spans = append(spans, span{prefix, alphabet[:n], size})
			}
			alphabet = alphabet[n:]
		}
	}
	return spans
}

// otherStems returns the patterns for every name that is in none of the spans.
// A glob can negate only a single character.
func otherStems(spans []span) (stems []string) {
	taken := map[string]string{} // the next characters, by prefix
	for _, s := range spans {
		taken[s.prefix] += s.next
		for i := range len(s.prefix) {
			taken[s.prefix[:i]] += s.prefix[i : i+1]
		}
	}
	for _, prefix := range sortedKeys(taken) {
		if prefix != "" {
			stems = append(stems, prefix)
		}
		stems = append(stems, prefix+"[!"+class(taken[prefix])+"]*")
	}
	return stems
}

// class writes characters of the alphabets as the inside of a glob's brackets.
func class(characters string) string {
	set := slices.Compact(slices.Sorted(slices.Values([]byte(characters))))
	var text strings.Builder
	for len(set) > 0 {
		n := 1
		for n < len(set) && set[n] == set[n-1]+1 {
			n++
		}
		if set[0] == '-' {
			text.WriteByte('\\')
		}
		text.WriteByte(set[0])
		if n > 1 {
			text.Write([]byte{'-', set[n-1]})
		}
		set = set[n:]
	}
	return text.String()
}

func sum(sizes map[string]int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}
