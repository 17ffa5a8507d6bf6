// Package similar says how alike two pieces of code are, in any language. It compares
// words, and a word counts for more the rarer it is in its file, so that a function's
// own names outweigh the keywords that all code shares. It touches nothing.
package similar

import (
	"math"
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
	known := &a.file.scored
	if known.piece != a {
		known.piece, known.against = a, map[*Piece]float64{}
	}
	score, ok := known.against[b]
	if !ok {
		score = code(a, b)
		known.against[b] = score
	}
	return score
}

// scores are those of the piece that [Code] last had from a file. Settling asks the same of several diffs in a row.
type scores struct {
	piece   *Piece
	against map[*Piece]float64
}

func code(a, b *Piece) float64 {
	a.weigh()
	b.weigh()
	near := nearby(a, b)
	// Wrapping a signature, or adding a comment, changes all the nearby lines of a function that is still the same.
	whole := Bodies(a, b)
	if whole == 0 {
		return near
	}
	sameName := names(a, b)
	whole += sameName*(1-whole)*nameShare - (1-sameName)*newNameCost
	switch {
	case a.IsDefinition() && b.IsDefinition(): // That line stands for its function, and may have little but its name.
		return max(whole, near)
	case linesAgree(a, b):
		return max((3*whole+near)/4, near)
	}
	return near
}

// A function's name makes up for this share of what differs in its body. Another name costs this much of a score.
const nameShare, newNameCost = 0.3, 0.3

// enoughWords is how many words nearby lines must have, to be known by them under another name.
const enoughWords = 6

// nearby scores two lines with the lines around them.
func nearby(a, b *Piece) float64 {
	shared, all := overlap(a.file, b.file, a.weights, b.weights)
	nameA, nameB := a.nameWeight*rarity(a.file, b.file, a.Function), b.nameWeight*rarity(a.file, b.file, b.Function)
	score := share(shared+2*min(nameA, nameB)*names(a, b), all+nameA+nameB)
	// In a file of tests that differ little, the names are all that is rare. A new name must not hide the same body.
	if min(len(a.weights), len(b.weights)) >= enoughWords {
		score = max(score, share(shared, all)-newNameCost)
	}
	return score
}

func rarity(a, b *File, word string) float64 {
	return 1 / float64(max(a.counts[word], b.counts[word], 1))
}

// share is rounded, because equal sums can differ in their last digits, and that would decide ties.
func share(part, all float64) float64 {
	if all == 0 {
		return 0
	}
	return math.Round(part/all*1e9) / 1e9
}

var namePart = regexp.MustCompile(`\p{Lu}+\p{Ll}*|[^\p{Lu}_]+`)

// names scores the names of two pieces' functions from 0 to 1, by their parts: test_url_port is much like test_parse_port.
func names(a, b *Piece) float64 {
	if a.Function == b.Function {
		return 1
	}
	same := 2 * float64(inCommon(a.nameParts, b.nameParts)) / float64(max(len(a.nameParts)+len(b.nameParts), 1))
	return same * same
}

// Lines scores two lines from 0 to 1, by the share of their words that both have.
func Lines(a, b string) float64 {
	return sharedWords(Words(WithoutComment(a)), Words(WithoutComment(b)))
}

// LinesOf is [Lines] for the lines of two pieces.
func LinesOf(a, b *Piece) float64 { return sharedWords(a.words, b.words) }

func sharedWords(wordsA, wordsB []string) float64 {
	if len(wordsA)+len(wordsB) == 0 {
		return 1
	}
	return 2 * float64(inCommon(wordsA, wordsB)) / float64(len(wordsA)+len(wordsB))
}

// Within returns the share of a line's words that another line has.
func Within(line, other string) float64 { return within(Words(WithoutComment(line)), Words(other)) }

func within(words, others []string) float64 {
	return float64(inCommon(words, others)) / float64(max(len(words), 1))
}

func inCommon(a, b []string) (n int) {
	b = append(make([]string, 0, 32), b...) // Most copies then need no memory from the heap.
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
	return strings.FieldsFunc(line[:min(len(line), maxLineLength)], func(r rune) bool { return !inWord(r) })
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

var commentStart = regexp.MustCompile(`\s(#|//|/\*|<!--|--\s)`)

// WithoutComment returns a line without a comment at its end. A line that is only a comment stays whole.
func WithoutComment(line string) string {
	if !strings.ContainsAny(line, "#/") && !strings.Contains(line, "--") {
		return line
	}
	indent := indentOf(line)
	if at := commentStart.FindStringIndex(line[indent:]); at != nil {
		return line[:indent+at[0]]
	}
	return line
}

// isComment reports whether a line is only a comment.
func isComment(line string) bool {
	line = strings.TrimSpace(line)
	if line == "" || !strings.ContainsAny(line[:1], "#/<-") {
		return false
	}
	at := commentStart.FindStringIndex(" " + line)
	return at != nil && at[0] == 0
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
