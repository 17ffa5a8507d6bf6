// Package marks makes the hashes by which the records know a line of code without holding it. It touches nothing.
package marks

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
)

// At returns the hash of a line, and that of its [Neighbours]. Both ignore whitespace.
func At(lines []string, i int) (text, around string) {
	stripped := func(i int) string {
		if i < 0 || i >= len(lines) {
			return ""
		}
		return StripSpace(lines[i])
	}
	above, below := Neighbours(lines, i)
	return Hash(stripped(i)), Hash(stripped(above), stripped(below))
}

// Neighbours returns the indexes of the nearest lines that are not blank. If a side has none, its index is out of range.
func Neighbours(lines []string, i int) (above, below int) {
	above, below = i-1, i+1
	for above >= 0 && blank(lines[above]) {
		above--
	}
	for below < len(lines) && blank(lines[below]) {
		below++
	}
	return above, below
}

func blank(line string) bool { return strings.TrimLeftFunc(line, ignored) == "" }

func ignored(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// StripSpace removes whitespace, and a byte order mark, from a line.
func StripSpace(line string) string {
	return strings.Map(func(r rune) rune {
		if ignored(r) {
			return -1
		}
		return r
	}, line)
}

// Hash returns a short hash of some texts.
func Hash(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
