package track

import (
	"regexp"
	"slices"
	"strings"
)

// More that differs each time a check runs, on the same code.
const (
	duration  = `\b(?:\d+(?:\.\d+)? ?(?:[nuµμm]?s|m|h|secs?|(?:milli)?seconds?|minutes?))+\b`
	timestamp = `\b\d{4}[-/]\d\d[-/]\d\d[T _]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?|\b\d\d:\d\d:\d\d(?:[.,]\d+)?\b`
	uuid      = `\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b`
	port      = `(?:\blocalhost|\b\d{1,3}(?:\.\d{1,3}){3}|\]):\d+`
	process   = `(?i:\b(?:pid|goroutine|thread|seed)[ =:#-]*\d+)`
)

var incidental = regexp.MustCompile(strings.Join([]string{temporaryPath, memoryAddress, timestamp, uuid, duration, port, process}, "|"))

// SameTitle reports whether two titles differ only in timings, addresses and the like.
func SameTitle(a, b string) bool {
	if a == b {
		return true
	}
	bareA, bareB := incidental.ReplaceAllString(a, "\x00"), incidental.ReplaceAllString(b, "\x00")
	if strings.HasSuffix(a, "…") && strings.HasSuffix(b, "…") { // They were cut at different places.
		const cutWord = 40 // as long as a timestamp or a UUID
		n := min(len(bareA), len(bareB)) - cutWord
		return n > 0 && bareA[:n] == bareB[:n]
	}
	return bareA == bareB
}

// SameMessage reports whether two whole messages have the same words, in any order. Words with digits do not count.
func SameMessage(a, b string) bool { return a == b || slices.Equal(steadyWords(a), steadyWords(b)) }

func steadyWords(message string) []string {
	words := strings.Fields(incidental.ReplaceAllString(message, "0"))
	if strings.HasSuffix(message, "…") { // The last words depend on where it was cut.
		const compared = 100
		words = words[:min(len(words), compared)]
	}
	words = slices.DeleteFunc(words, func(word string) bool { return strings.ContainsAny(word, "0123456789") })
	slices.Sort(words)
	return slices.Compact(words)
}
