package similar

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// sureDefinition matches a function that has a keyword, one that is assigned to a name, and a method in JavaScript.
	sureDefinition = regexp.MustCompile(`\b(?:def|func|function|fn|fun|sub)\s+(?:\([^)]*\)\s*)?(\w+)` +
		`|(\w+)\s*[=:]\s*(?:async\s*)?(?:function\s*\(|\([^()]*\)\s*=>\s*\{$)` +
		`|^(?:async\s+)?(\w+)\([^()]*\)\s*\{$`)
	// typedDefinition matches a function in C or Java, and some statements too.
	typedDefinition = regexp.MustCompile(`^(?:[\w<>\[\],*&:]+\s+)+\*?(\w+)\(`)
)

// statements start lines that can look like the definition of a function.
var statements = []string{
	"if", "elif", "else", "for", "while", "switch", "catch", "with", "return", "raise", "throw", "await", "async", "assert", "class",
}

// functionOf returns the name of the function that a line defines, or "". Without
// a keyword, only a line that has others nested in it can be told from a call.
func functionOf(line string, hasNested bool) string {
	line = strings.TrimSpace(line[:min(len(line), maxLineLength)])
	if !strings.Contains(line, "(") && !strings.HasPrefix(line, "def ") {
		return ""
	}
	if m := sureDefinition.FindStringSubmatch(line); m != nil && !slices.Contains(statements, m[3]) {
		return m[1] + m[2] + m[3]
	}
	if !hasNested {
		return ""
	}
	if m := typedDefinition.FindStringSubmatch(line); m != nil && !slices.Contains(statements, Words(line)[0]) {
		return m[1]
	}
	return ""
}

func (f *File) functionAt(line int, hasNested bool) string {
	name, known := f.names[line]
	if known && hasNested {
		return name
	}
	name = functionOf(f.Line(line), hasNested)
	if hasNested {
		f.names[line] = name
	}
	return name
}

// Defines reports whether a line defines a function.
func Defines(line string) bool { return functionOf(line, true) != "" }

// IsDefinition reports whether the piece's line is the one that defines its function.
func (p *Piece) IsDefinition() bool { return p.Function != "" && p.line == p.definedAt }

// A body is the words of a whole function, without its name and comments. It is the same however its lines are wrapped.
type body struct {
	counts    weights
	nameParts []string
	scores    map[*body]float64 // the cache of [Bodies]
}

// longestBody is how many lines of a function are compared.
const longestBody = 400

func (p *Piece) body() *body {
	f := p.file
	if f.bodies[p.definedAt] == nil {
		b, first := &body{nameParts: namePart.FindAllString(p.Function, -1), scores: map[*body]float64{}}, p.definedAt
		for n := first; n <= min(len(f.lines), first+longestBody); n++ {
			line := f.Line(n)
			if isComment(line) {
				continue
			} else if n > first && indentOf(line) <= indentOf(f.Line(first)) && opens(line) {
				break
			}
			b.counts.add(f.wordsAt(n), 1)
		}
		b.counts = b.counts.finish(f, p.Function)
		f.bodies[first] = b
	}
	return f.bodies[p.definedAt]
}

// Bodies scores the functions that two pieces are in from 0 to 1, whatever their names. It is 0 if either is in none.
func Bodies(a, b *Piece) float64 {
	if a.Function == "" || b.Function == "" {
		return 0
	}
	x, y := a.body(), b.body()
	if _, known := x.scores[y]; !known {
		x.scores[y] = share(overlap(a.file, b.file, x.counts, y.counts))
	}
	return x.scores[y]
}

// HasOwnWord reports whether the piece's function has a word, besides its name, that is nowhere else in its file.
func (p *Piece) HasOwnWord() bool {
	return slices.ContainsFunc(p.body().counts, func(w weighted) bool { return int(w.weight) == w.inFile })
}

// uses returns how often a word is in the piece's function, or in its file if it is in none.
func (p *Piece) uses(word string) int {
	if p.Function == "" {
		return p.file.counts[word]
	}
	return int(p.body().counts.of(word))
}
