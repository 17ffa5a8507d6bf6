package chart

import (
	"strings"
	"unicode/utf8"
)

const (
	lineLength = 42 // the characters that fit across a phone
	lineHeight = 15
)

// A label is a row's name with a caption after it. SVG does not wrap text, so a long one is broken into lines.
type label struct {
	lines   []string // the last is empty if the caption needs a line of its own
	caption string
	marked  bool
}

func newLabel(name, caption string, marked bool) label {
	l := label{caption: caption, marked: marked}
	for utf8.RuneCountInString(name) > lineLength {
		line := string([]rune(name)[:lineLength])
		if i := strings.LastIndexAny(line, " /"); i > len(line)/2 {
			line = line[:i+1]
		}
		l.lines, name = append(l.lines, line), string([]rune(name)[utf8.RuneCountInString(line):])
	}
	l.lines = append(l.lines, name)
	if caption != "" && utf8.RuneCountInString(name)+1+len(caption) > lineLength {
		l.lines = append(l.lines, "")
	}
	return l
}

func (l label) height() int { return lineHeight * len(l.lines) }

// draw writes the label below y, and returns its bottom.
func (l label) draw(c canvas, y int) int {
	for i, line := range l.lines {
		if l.marked {
			c.add(`<text class="marked" y="%d">%s`, y+12, line)
		} else {
			c.add(`<text y="%d">%s`, y+12, line)
		}
		switch {
		case l.caption == "" || i+1 < len(l.lines):
		case line == "":
			c.add(`<tspan>%s</tspan>`, l.caption)
		default:
			c.add(`<tspan dx="8">%s</tspan>`, l.caption)
		}
		c.add(`</text>`)
		y += lineHeight
	}
	return y
}

// labelRows returns a label for each row, and the height of all rows if each has this much below its label.
func labelRows[Row any](rows []Row, below int, labelOf func(Row) label) (labels []label, height int) {
	labels = make([]label, len(rows))
	for i, row := range rows {
		labels[i] = labelOf(row)
		height += labels[i].height() + below
	}
	return labels, height
}
