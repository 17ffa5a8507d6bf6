package scaffold

import (
	"slices"
	"strings"
)

// A span stands for the names that start with prefix and then one of next.
type span struct {
	prefix, next string
	weight       int
}

// alphabets are the runs of characters within which a range reads well.
var alphabets = []string{"0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "_", "-", "abcdefghijklmnopqrstuvwxyz"}

// split divides too many files, which stem+ending matches, by the start of their
// names. The first piece takes every name that the others leave.
func (c cutter) split(files map[string]int, stem, ending string, room int) []piece {
	// The longer the prefixes, the longer the pattern for all other names.
	for depth := 16; depth > 0; depth-- {
		spans := c.spans("", files, depth)
		rest := piece{weight: sum(files)}
		for _, s := range spans {
			rest.weight -= s.weight
		}
		// A scope with no file cannot run, and one with few is not worth a sitting.
		for len(spans) > 0 {
			lightest := slices.MinFunc(spans, func(a, b span) int { return a.weight - b.weight })
			if rest.weight > c.limit/8 && rest.weight+lightest.weight > c.limit {
				break
			}
			rest.weight += lightest.weight
			spans = slices.DeleteFunc(spans, func(s span) bool { return s == lightest })
		}
		stems := otherStems(spans)
		if stem == "*" && ending != "" {
			stems = append(stems, "") // as in .gitignore
		}
		rest.pattern = either(stems) + ending

		pieces := []piece{rest}
		for _, s := range spans {
			p := piece{name: s.prefix + s.next, pattern: s.prefix + s.next + "*" + ending, weight: s.weight, settled: true}
			if last := len(s.next) - 1; last > 0 {
				p.name = s.prefix + s.next[:1] + "-" + s.prefix + s.next[last:]
				p.pattern = s.prefix + "[" + class(s.next) + "]*" + ending
			}
			pieces = append(pieces, p)
		}
		if !slices.ContainsFunc(pieces, func(p piece) bool { return length(p.pattern) > room }) {
			return pieces
		}
	}
	return nil
}

// spans groups files, whose names start with prefix, by the next character, and
// goes on to the one after where that alone leaves too many.
func (c cutter) spans(prefix string, files map[string]int, depth int) (spans []span) {
	byNext := map[byte]map[string]int{}
	for name, weight := range files {
		if rest := name[len(prefix):]; rest != "" && weight > 0 {
			if byNext[rest[0]] == nil {
				byNext[rest[0]] = map[string]int{}
			}
			byNext[rest[0]][name] = weight
		}
	}
	for _, alphabet := range alphabets {
		for alphabet != "" {
			n, weight := 1, sum(byNext[alphabet[0]])
			for ; n < len(alphabet) && weight+sum(byNext[alphabet[n]]) <= c.limit; n++ {
				weight += sum(byNext[alphabet[n]])
			}
			var deeper []span
			if group := byNext[alphabet[0]]; weight > c.most() && len(group) > 1 && depth > 1 {
				deeper = c.spans(prefix+alphabet[:1], group, depth-1)
			}
			if len(deeper) > 1 {
				spans = append(spans, deeper...)
			} else if weight > 0 {
				spans = append(spans, span{prefix, alphabet[:n], weight})
			}
			alphabet = alphabet[n:]
		}
	}
	return spans
}

// otherStems returns the patterns for every name that is in none of the spans.
// A glob cannot say "not", except of one character.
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
		if text.WriteByte(set[0]); n > 1 {
			text.Write([]byte{'-', set[n-1]})
		}
		set = set[n:]
	}
	return text.String()
}

func sum(weights map[string]int) (total int) {
	for _, weight := range weights {
		total += weight
	}
	return total
}
