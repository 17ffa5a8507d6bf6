package snippet

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/rules"
)

const (
	linesAround = 5 // on each side of a finding

	// Beyond these, a file is not one that people write.
	largestFile     = 1 << 20
	longestMeanLine = 300
	longestOwnLine  = 1000 // that a finding is on

	longestShown = 300 // bytes of a line
)

// A file is one version of a file, or the reason why it cannot be shown.
type file struct {
	note  Note
	text  string
	lines []string // without their "\n"

	byMark  map[string][]int // the indexes of the lines, by their hash; made when first needed
	changes map[*file][]hunk // the cache of [file.changesTo]
}

func readFile(name string, content io.Reader, err error, buffer *bytes.Buffer) *file {
	buffer.Reset()
	if err == nil {
		_, err = buffer.ReadFrom(io.LimitReader(content, largestFile+1))
	}
	text := buffer.Bytes()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &file{note: NotInGit}
	case err != nil:
		return &file{note: NoHistory}
	case len(text) > largestFile, bytes.IndexByte(text, 0) >= 0:
		return &file{note: NotSource}
	}
	f := &file{text: string(text)}
	if f.text != "" {
		f.lines = strings.Split(strings.TrimSuffix(f.text, "\n"), "\n")
	}
	if len(text) > longestMeanLine*len(f.lines) || strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), ".min") {
		return &file{note: NotSource}
	}
	return f
}

// A place is a line of a file, by its index. The zero place is unknown.
type place struct {
	*file
	i int
}

// findLines sets the lines around the finding, and returns where they are.
func (r *request) findLines(files shelf) place {
	if r.version.Commit() == "" {
		r.code.Seen = Excerpt{Note: NoCommit}
		return place{}
	}
	committed := files.get(r.version.Commit(), r.path)
	f, sure := committed, r.proven && !r.version.Dirty()
	if own := files.get(r.version.Uncommitted(), r.path); own.note != NoHistory {
		f, sure, r.uncommitted = own, r.proven, committed.note == NotInGit
	}
	i, note := r.line-1, f.note
	switch {
	case note != 0:
	case sure && i < len(f.lines) && (r.marks.Text == "" || f.hasAt(i, r.marks)):
	case sure:
		note = OtherLines
	default:
		i, note = f.find(r.marks, i), Matched
	}
	switch {
	case i < 0:
		note = OtherLines
	case note < NoHistory && len(f.lines[i]) > longestOwnLine:
		note = NotSource
	}
	r.code.Seen = Excerpt{Note: note}
	if note >= NoHistory {
		return place{}
	}
	first, last := i-linesAround, i+linesAround
	if note == Matched {
		above, below := marks.Neighbours(f.lines, i)
		first, last = max(first, above), min(last, below)
	}
	r.code.Seen.Lines = f.appendLines(make([]Line, 0, last+1-first), Kept, first, last+1, i)
	return place{f, i}
}

// hasAt reports whether a line and its neighbours are those that some marks were made from.
func (f *file) hasAt(i int, want rules.Marks) bool {
	text, around := marks.At(f.lines, i)
	return text == want.Text && around == want.Around
}

// find returns the index of the line that has the marks: the expected one, or else the only one. It returns -1 if there is none.
func (f *file) find(want rules.Marks, expected int) int {
	if expected < len(f.lines) && f.hasAt(expected, want) {
		return expected
	}
	if f.byMark == nil {
		f.byMark = make(map[string][]int, len(f.lines))
		for i, line := range f.lines {
			mark := marks.Hash(marks.StripSpace(line))
			f.byMark[mark] = append(f.byMark[mark], i)
		}
	}
	found := -1
	for _, i := range f.byMark[want.Text] {
		if !f.hasAt(i, want) {
			continue
		} else if found >= 0 {
			return -1
		}
		found = i
	}
	return found
}

// appendLines appends those of the lines from start to before end that the file has. It copies them, so that the file can be freed.
func (f *file) appendLines(lines []Line, kind Kind, start, end, flagged int) []Line {
	for i := max(start, 0); i < min(end, len(f.lines)); i++ {
		text := strings.TrimSuffix(f.lines[i], "\r")
		if i == 0 {
			text = strings.TrimPrefix(text, "\uFEFF")
		}
		n := min(len(text), longestShown)
		for n < len(text) && n > longestShown-utf8.UTFMax && !utf8.RuneStart(text[n]) {
			n--
		}
		lines = append(lines, Line{Kind: kind, Number: i + 1, Text: strings.Clone(text[:n]), Cut: n < len(text), Flagged: i == flagged})
	}
	return lines
}
