// Package phrase builds the parts of sentences that commands and pages share: counts,
// lists, clipped text and suggestions for a mistyped name. It touches nothing.
package phrase

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Count writes a number with its noun, which takes an s in the plural.
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Either(n, noun, noun+"s") }

// Either chooses between a singular and a plural.
func Either(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Clip returns valid UTF-8 of at most n characters, ending in an ellipsis if it lost any.
func Clip(text string, n int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if utf8.RuneCountInString(text) <= n {
		return text
	}
	return string([]rune(text)[:n-1]) + "…"
}

// Location writes "path:line", or only the path if the line is not known.
func Location(path string, line int) string {
	if path == "" || line == 0 {
		return path
	}
	return path + ":" + strconv.Itoa(line)
}

// And joins phrases as in "a, b and c".
func And(phrases []string) string { return join(phrases, " and ") }

// Or joins phrases as in "a, b or c".
func Or(phrases []string) string { return join(phrases, " or ") }

func join(phrases []string, last string) string {
	if n := len(phrases); n > 1 {
		return strings.Join(phrases[:n-1], ", ") + last + phrases[n-1]
	}
	return strings.Join(phrases, "")
}

// Instead returns the end of a message about a name that is not among some:
// "did you mean" the nearest, or else a list of the first few.
func Instead(typed string, names []string) string {
	const most = 3
	typed = strings.ToLower(typed)
	distance := func(name string) int {
		name = strings.ToLower(name)
		_, bare, _ := strings.Cut(name, ":") // People leave out the "repo:".
		return min(levenshtein.ComputeDistance(typed, name), levenshtein.ComputeDistance(typed, cmp.Or(bare, name)))
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return distance(name) > min(3, len(typed)/3+1) && !strings.Contains(strings.ToLower(name), typed)
	})
	if len(near) == 0 {
		return "choose from " + Quoted(names, 4*most, ", ")
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	near = slices.DeleteFunc(slices.Clone(near), func(name string) bool { return distance(name) > distance(near[0]) })
	return "did you mean " + Quoted(near[:min(len(near), most)], most, " or ") + "?"
}

// Quoted joins the first few names in quotes, and says how many more there are.
func Quoted(names []string, most int, between string) string {
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, between)
}
