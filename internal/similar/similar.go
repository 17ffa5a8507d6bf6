// Package similar says how alike two pieces of code are, in any language. It compares
// words, and a word counts for more the rarer it is in its file, so that a function's
// own names outweigh the keywords that all code shares. It touches nothing.
package similar

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Alike is the score of [Code] from which two pieces are taken for the same code. A function
// with a variable renamed scores about 0.8, and two that only call the same thing about 0.3.
const Alike = 0.5

// Code scores two pieces of code from 0, for no word in common, to 1.
func Code(a, b *Piece) float64 {
	count := func(word string) float64 { return float64(max(a.file.counts[word], b.file.counts[word], 1)) }
	var shared, all float64
	for word, weight := range a.weights {
		shared += 2 * min(weight, b.weights[word]) / count(word)
		all += weight / count(word)
	}
	for word, weight := range b.weights {
		all += weight / count(word)
	}
	nameA, nameB := a.nameWeight/count(a.Function), b.nameWeight/count(b.Function)
	if all+nameA+nameB == 0 {
		return 0
	}
	score := (shared + 2*min(nameA, nameB)*names(a.Function, b.Function)) / (all + nameA + nameB)
	// In a file of tests that differ little, the names are all that is rare. A new name must not hide the same body.
	if min(len(a.weights), len(b.weights)) >= enoughWords {
		score = max(score, shared/all-renamed)
	}
	return score
}

// A body with enough words is the same code under another name, less the cost of being renamed.
const enoughWords, renamed = 6, 0.3

var namePart = regexp.MustCompile(`\p{Lu}+\p{Ll}*|[^\p{Lu}_]+`)

// names scores two names from 0 to 1, by their parts: test_url_port is much like test_parse_port.
func names(a, b string) float64 {
	if a == b {
		return 1
	}
	partsA, partsB := namePart.FindAllString(a, -1), namePart.FindAllString(b, -1)
	share := 2 * float64(inCommon(partsA, partsB)) / float64(max(len(partsA)+len(partsB), 1))
	return share * share
}

// Lines scores two lines from 0 to 1, by the share of their words that both have.
func Lines(a, b string) float64 {
	wordsA, wordsB := Words(WithoutComment(a)), Words(WithoutComment(b))
	if len(wordsA)+len(wordsB) == 0 {
		return 1
	}
	return 2 * float64(inCommon(wordsA, wordsB)) / float64(len(wordsA)+len(wordsB))
}

// Within returns the share of a line's words that another line has.
func Within(line, other string) float64 {
	words := Words(WithoutComment(line))
	return float64(inCommon(words, Words(other))) / float64(max(len(words), 1))
}

func inCommon(a, b []string) (n int) {
	b = slices.Clone(b)
	for _, word := range a {
		if i := slices.Index(b, word); i >= 0 {
			b[i] = ""
			n++
		}
	}
	return n
}

// maxLineLength is how much of a line is compared. Only generated code has longer ones.
const maxLineLength = 1000

// Words returns the names and numbers in a line.
func Words(line string) []string {
	return strings.FieldsFunc(line[:min(len(line), maxLineLength)], func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

var commentStart = regexp.MustCompile(`\s(#|//|/\*|<!--|--\s)`)

// WithoutComment returns a line without a comment at its end. A line that is only a comment stays whole.
func WithoutComment(line string) string {
	if !strings.ContainsAny(line, "#/-") {
		return line
	}
	indent := indentOf(line)
	if at := commentStart.FindStringIndex(line[indent:]); at != nil {
		return line[:indent+at[0]]
	}
	return line
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
