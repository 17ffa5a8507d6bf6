package similar

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// longestWrap is over how many lines before and after a piece's its statement is followed.
const longestWrap = 30

// statement returns the piece's line, joined with those over which its statement is wrapped.
func (p *Piece) statement() string {
	f := p.file
	first, text := p.line, f.code(p.line)
	for ; first > p.line-longestWrap && f.goesOn(first-1); first-- {
		text = f.code(first-1) + " " + text
	}
	for last := p.line; last < p.line+longestWrap && f.goesOn(last); last++ {
		text += " " + f.code(last+1)
	}
	return text
}

func (f *File) code(n int) string { return strings.TrimSpace(WithoutComment(f.Line(n))) }

// goesOn reports whether a line is wrapped within brackets, after a comma or by a backslash.
func (f *File) goesOn(n int) bool {
	line, next := f.code(n), f.code(n+1)
	return line != "" && next != "" && (strings.ContainsAny(line[len(line)-1:], `([,\`) || strings.ContainsAny(next[:1], ")]"))
}

var (
	startsWithOperator = regexp.MustCompile(`^([|&+?.]|[-*/%:<>=!]=?\s|(and|or)\s)`)
	endsWithOperator   = regexp.MustCompile(`([|&+.]|\s[-*/%?]|\s(and|or))$`)
)

// Joined reports whether all the lines from one to another are one wrapped statement. It may be wrapped at operators too.
func (f *File) Joined(a, b int) bool {
	for n := min(a, b); n < max(a, b); n++ {
		atOperator := endsWithOperator.MatchString(f.code(n)) || startsWithOperator.MatchString(f.code(n+1))
		if n-min(a, b) >= longestWrap || !f.goesOn(n) && !atOperator {
			return false
		}
	}
	return true
}

// linesAgree reports whether most of one piece's line is in the other's statement.
func linesAgree(a, b *Piece) bool {
	const most = 0.6
	return Related(a, b) && (within(a.words, b.statementWords()) >= most || within(b.words, a.statementWords()) >= most)
}

func (p *Piece) statementWords() []string {
	if p.wholeWords == nil {
		p.wholeWords = Words(p.statement())
	}
	return p.wholeWords
}

// Edited reports whether two pieces have one statement. It may be wrapped in another way, have
// its variables renamed and its result used differently, and have a little added, removed or changed.
func Edited(a, b *Piece) bool {
	wholeA, wholeB := a.statement(), b.statement()
	if slices.Equal(Words(wholeA), Words(wholeB)) {
		return true
	}
	// Two long statements are not compared, since one line of them can change completely and leave them alike.
	for _, texts := range [][2]string{{a.Text, b.Text}, {wholeA, b.Text}, {a.Text, wholeB}} {
		if littleChanged(a, b, namesIn(texts[0]), namesIn(texts[1])) {
			return true
		}
	}
	return false
}

var target = regexp.MustCompile(`^\s*(?:return\s|[\w\s.,]+:?=\s)`)

// namesIn returns the words of a statement, without numbers and without the name that gets its result.
func namesIn(text string) []string {
	words := Words(target.ReplaceAllString(WithoutComment(text), ""))
	return slices.DeleteFunc(words, func(word string) bool { return unicode.IsDigit(rune(word[0])) })
}

// The share of their words that two statements must have in common, if words are only added or removed, and if some are replaced.
const keptIfAdded, keptIfReplaced = 0.6, 0.75

func littleChanged(a, b *Piece, wordsA, wordsB []string) bool {
	same := inCommon(wordsA, wordsB) + min(renamed(a, b, wordsA), renamed(b, a, wordsB))
	needed := keptIfReplaced
	if same == min(len(wordsA), len(wordsB)) {
		needed = keptIfAdded
	}
	return float64(2*same) >= needed*float64(len(wordsA)+len(wordsB))
}

// renamed counts the words that one piece's function has on other lines too, and the other piece's does not have at all.
func renamed(in, other *Piece, words []string) (n int) {
	for _, word := range words {
		if in.uses(word) > 1 && other.uses(word) == 0 {
			n++
		}
	}
	return n
}
