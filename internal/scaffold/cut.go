package scaffold

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	sitting     = 160 << 10 // the bytes of one review: some 5,000 lines
	maxScopes   = 60        // the pack's maximum
	maxSelector = 200       // the catalog's limit, in characters
)

// A piece is a part of a folder, and at the top a scope.
type piece struct {
	name    string // from the folder; "" for the piece that has its own files
	pattern string // from the folder
	weight  int
	whole   bool // the pattern names folders only
	settled bool // it joins no other piece
}

func (p piece) selector() string {
	if p.whole {
		return p.pattern + "/**"
	}
	return p.pattern
}

// A cutter cuts folders into pieces of about limit bytes.
type cutter struct{ limit int }

// most is how large a folder's own files may be before they are divided. What
// lies together is best read together, even if that takes longer.
func (c cutter) most() int { return c.limit + c.limit/2 }

// cut divides the tree into pieces that share no file. Where one sitting each
// would make too many it makes them larger, and it returns the limit it took.
func cut(top *folder) (pieces []piece, limit int) {
	for limit = sitting; ; limit += limit / 2 {
		pieces = cutter{limit}.divide(top, maxSelector-len("/**"), true)
		if len(pieces) <= maxScopes || limit > sitting && limit/4 > top.weight {
			return pieces, limit
		}
	}
}

// divide returns the pieces of a folder, with patterns of at most room characters.
func (c cutter) divide(dir *folder, room int, top bool) []piece {
	pieces := c.ownFiles(dir, room, top)
	for _, name := range sortedKeys(dir.folders) {
		sub := dir.folders[name]
		pattern, ok := literal(name, room)
		if sub.weight == 0 || !ok {
			continue
		}
		var parts []piece
		if sub.weight > c.limit && len(sub.folders) > 0 || sub.weight > c.most() || sub.holed {
			parts = c.divide(sub, room-length(pattern)-1, false)
		}
		if len(parts) == 1 {
			parts[0].name = "" // It is all that there is of the folder.
		}
		if len(parts) == 0 && !sub.holed {
			parts = []piece{{weight: sub.weight, whole: true}}
		}
		for _, part := range parts {
			part.name, part.pattern = path.Join(name, part.name), path.Join(pattern, part.pattern)
			// People know a repository by its top folders, however small.
			known := top && c.limit == sitting && !strings.HasPrefix(name, ".")
			part.settled = known || len(parts) > 1 || part.weight > c.limit/3
			pieces = append(pieces, part)
		}
	}
	return c.gather(pieces, room)
}

// gather joins neighbours that are too small to be worth a sitting each.
func (c cutter) gather(pieces []piece, room int) (gathered []piece) {
	var group []piece
	flush := func() {
		if len(group) > 0 {
			gathered, group = append(gathered, join(group)), nil
		}
	}
	for _, p := range pieces {
		if p.settled {
			gathered = append(gathered, p)
			continue
		}
		with, limit := join(append(group, p)), c.limit
		if p.weight < c.limit/16 {
			limit *= 2 // A scrap is better off in a full scope than in its own.
		}
		if with.weight > limit || length(with.pattern) > room {
			flush()
		}
		group = append(group, p)
	}
	flush()
	slices.SortStableFunc(gathered, func(a, b piece) int { return strings.Compare(a.name, b.name) })
	return gathered
}

func join(group []piece) piece {
	joined := piece{whole: true}
	var names, patterns []string
	for _, p := range group {
		names, patterns = append(names, p.name), append(patterns, p.pattern)
		joined.weight += p.weight
		joined.whole = joined.whole && p.whole
	}
	joined.pattern = either(patterns)
	switch {
	case names[0] == "":
	case len(names) <= 3:
		joined.name = strings.Join(names, "+")
	default:
		joined.name = names[0] + ".." + names[len(names)-1]
	}
	return joined
}

func either(patterns []string) string {
	if len(patterns) == 1 {
		return patterns[0]
	}
	return "{" + strings.Join(patterns, ",") + "}"
}

var escaper = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`, `,`, `\,`)

// literal returns the pattern for exactly this name, and whether a catalog has
// the room and the characters for it.
func literal(name string, room int) (string, bool) {
	pattern := escaper.Replace(name)
	return pattern, length(pattern) <= room && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

func length(text string) int { return utf8.RuneCountInString(text) }
