package similar

import (
	"slices"
	"strings"
)

// A File is a text whose lines can be compared with those of others. Lines count from 1.
type File struct {
	lines  []string
	counts map[string]int // of each word
	blocks []int          // the number of each line's block

	// These are made when they are asked for.
	words  [][]string     // of each line, without its comment
	pieces []*Piece       // of each line
	bodies map[int]*body  // by the line that defines the function
	names  map[int]string // of the functions that lines with others nested in them define
	scored scores
}

// NewFile prepares a file's text.
func NewFile(text string) *File {
	f := &File{lines: strings.Split(text, "\n"), counts: map[string]int{}, bodies: map[int]*body{}, names: map[int]string{}}
	f.words, f.pieces = make([][]string, len(f.lines)), make([]*Piece, len(f.lines))
	block, last, gap := 0, "", false
	for _, line := range f.lines {
		for _, word := range Words(line) {
			f.counts[word]++
		}
		if isBlank(line) {
			gap = true
		} else {
			// A block ends at a blank line that comes after the end of something nested, such as a function.
			if gap && (indentOf(line) < indentOf(last) || slices.Contains([]string{"}", "};", "end"}, strings.TrimSpace(last))) {
				block++
			}
			last, gap = line, false
		}
		f.blocks = append(f.blocks, block)
	}
	return f
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// Lines returns the file's lines, which must not be changed.
func (f *File) Lines() []string { return f.lines }

// Line returns the text of a line, or "" if the file has no such line.
func (f *File) Line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return f.lines[n-1]
}

// wordsAt returns the words of a line without its comment, which must not be changed.
func (f *File) wordsAt(n int) []string {
	if n < 1 || n > len(f.lines) {
		return nil
	}
	if f.words[n-1] == nil {
		f.words[n-1] = Words(WithoutComment(f.lines[n-1]))
	}
	return f.words[n-1]
}

// SameBlock reports whether two lines are in one run of code, such as a function or a list of imports.
func (f *File) SameBlock(a, b int) bool {
	return min(a, b) >= 1 && max(a, b) <= len(f.lines) && f.blocks[a-1] == f.blocks[b-1]
}

// LastBelow returns the last of the lines that follow one and are indented further, or else that line itself.
func (f *File) LastBelow(line int) int {
	last := line
	for n := line + 1; n <= len(f.lines); n++ {
		switch text := f.Line(n); {
		case isBlank(text):
		case indentOf(text) > indentOf(f.Line(line)) || closes(text) && indentOf(text) == indentOf(f.Line(line)):
			last = n
		default:
			return last
		}
	}
	return last
}

// SameStatement reports whether two lines are near enough to be parts of one wrapped statement.
func (f *File) SameStatement(a, b int) bool {
	return max(a-b, b-a) <= len(nearWeights) && f.SameBlock(a, b)
}

// A Piece is a line with the code around it.
type Piece struct {
	Text string // of the line
	// Around are the numbers of the other lines: the nearest of its block, and those that it is nested in.
	Around []int
	// Function is the name of the function that it is in, or that it defines; "" if that is not clear.
	Function string

	file          *File
	line          int
	definedAt     int      // the line that defines its function
	words         []string // of the line
	above, below  string   // the lines next to it in its block, without indentation
	headers       []string // the lines that it is nested in, the innermost first
	outermost     string   // see [Piece.findOutermost]
	aroundWeights []float64
	wholeWords    []string // of its statement; made when asked for

	// These are set by [Piece.weigh].
	weighed    bool
	weights    weights // of its words, except the function's name
	nameWeight float64
	nameParts  []string // of its function's name
}

// The weight of a word in the line itself, in a line that it is nested in, in its function's name, and by distance.
const lineWeight, headerWeight, nameWeight = 3, 1, 1.5

var nearWeights = [...]float64{1, 0.7, 0.5}

// farthestHeader is how many lines back a line's function is looked for.
const farthestHeader = 200

// At returns the piece around a line. It is empty if the file has no such line.
func (f *File) At(line int) *Piece {
	if line < 1 || line > len(f.lines) {
		return f.newPiece(line)
	}
	if f.pieces[line-1] == nil {
		f.pieces[line-1] = f.newPiece(line)
	}
	return f.pieces[line-1]
}

func (f *File) newPiece(line int) *Piece {
	p := &Piece{Text: f.Line(line), words: f.wordsAt(line), file: f, line: line}
	p.above, p.below = p.addNear(line, -1), p.addNear(line, +1)
	indent, nesting := indentOf(p.Text), []int{line}
	if closes(p.Text) {
		indent++
	}
	for n := line - 1; n >= max(1, line-farthestHeader) && indent > 0; n-- {
		if text := f.Line(n); indentOf(text) < indent && opens(text) {
			indent, p.headers = indentOf(text), append(p.headers, strings.TrimSpace(text))
			p.add(n, headerWeight)
			nesting = append(nesting, n)
		}
	}
	for i, n := range nesting {
		if name := f.functionAt(n, i > 0); name != "" {
			p.Function, p.definedAt = name, n
			break
		}
	}
	p.outermost = p.findOutermost()
	return p
}

// weigh prepares a piece for scoring. Most pieces are never scored.
func (p *Piece) weigh() {
	if p.weighed {
		return
	}
	p.weighed = true
	p.weights.add(p.words, lineWeight)
	for i, line := range p.Around {
		p.weights.add(p.file.wordsAt(line), p.aroundWeights[i])
	}
	if p.Function != "" {
		p.nameWeight, p.nameParts = p.weights.of(p.Function)+nameWeight, p.body().nameParts
	}
	p.weights = p.weights.finish(p.file, p.Function)
}

// closes reports whether a line starts with the end of a list that began above, such as that of a function's parameters.
func closes(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ")") }

// opens reports whether a line can have others nested in it.
func opens(line string) bool {
	return strings.ContainsFunc(line[:min(len(line), maxLineLength)], inWord) && !closes(line)
}

// addNear adds the nearest lines in one direction, and returns the first.
func (p *Piece) addNear(line, step int) (first string) {
	for n, added := line+step, 0; added < len(nearWeights) && p.file.SameBlock(line, n); n += step {
		if text := p.file.Line(n); !isBlank(text) {
			if added == 0 {
				first = strings.TrimSpace(text)
			}
			p.add(n, nearWeights[added])
			added++
		}
	}
	return first
}

func (p *Piece) add(line int, weight float64) {
	if !slices.Contains(p.Around, line) {
		p.Around, p.aroundWeights = append(p.Around, line), append(p.aroundWeights, weight)
	}
}

// Rarest returns up to n of the piece's words, those that are rarest in its file first.
func (p *Piece) Rarest(n int) []string {
	p.weigh()
	words := make([]string, 0, len(p.weights))
	for _, w := range p.weights {
		words = append(words, w.word)
	}
	if p.Function != "" {
		words = append(words, p.Function)
	}
	slices.Sort(words)
	slices.SortStableFunc(words, func(a, b string) int { return p.file.counts[a] - p.file.counts[b] })
	return words[:min(n, len(words))]
}

// Related reports whether the lines of two pieces have a word in common, or have no words at all.
func Related(a, b *Piece) bool { return a.RelatedTo(b.file, b.line) }

// RelatedTo is [Related] for a line whose piece may not be needed.
func (p *Piece) RelatedTo(f *File, line int) bool {
	words := f.wordsAt(line)
	if len(p.words) == 0 {
		return len(words) == 0 && strings.TrimSpace(p.Text) == strings.TrimSpace(f.Line(line))
	}
	return slices.ContainsFunc(p.words, func(word string) bool { return slices.Contains(words, word) })
}

// SameSetting reports whether two pieces are surely in the same code: in one function,
// or if that is not clear, between the same lines.
func SameSetting(a, b *Piece) bool {
	if a.Function != "" || b.Function != "" {
		return a.Function == b.Function && a.outermost == b.outermost
	}
	return a.outermost == b.outermost && (a.above == b.above || a.below == b.below)
}

// findOutermost returns the first words of the line at the margin that the piece is or is nested in, such as its class.
func (p *Piece) findOutermost() string {
	words := p.words
	if len(p.headers) > 0 {
		words = Words(p.headers[len(p.headers)-1])
	} else if p.Function == "" {
		return ""
	}
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "async" })
	return strings.Join(words[:min(len(words), 2)], " ")
}

// SamePlace reports whether two pieces may be in the same code: in functions of one name, or if that is not
// clear, they have a neighbouring line in common, or the line that they are nested in, or are both alone.
func SamePlace(a, b *Piece) bool {
	if a.Function != "" && b.Function != "" {
		return a.Function == b.Function
	}
	same := func(x, y string) bool { return x == y && len(Words(x)) > 0 }
	nestedAlike := len(a.headers) > 0 && len(b.headers) > 0 && a.headers[0] == b.headers[0]
	return same(a.above, b.above) || same(a.below, b.below) || nestedAlike || len(a.Around)+len(b.Around) == 0
}
