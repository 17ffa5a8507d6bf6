package snippet

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

const (
	linesAroundChange = 3
	mostChangedLines  = 12 // of each side of a hunk
)

// findRenamedFix is for a file that is missing on one side of the fix, and may have another name there.
func (r *request) findRenamedFix(seen place, files shelf) Excerpt {
	names := append([]string{r.path}, r.names...)
	exists := func(revision, name string) bool { return files.get(revision, name).note != NotInGit }
	old := slices.IndexFunc(names, func(name string) bool { return exists(parentOf(r.fix), name) })
	if old < 0 {
		return Excerpt{Note: Untouched}
	}
	before := files.get(parentOf(r.fix), names[old])
	for _, name := range append([]string{names[old]}, names...) {
		if exists(r.fix, name) && (name == names[old] || !exists(parentOf(r.fix), name)) {
			return r.findFix(seen, before, files.get(r.fix, name))
		}
	}
	fix := r.findFix(seen, before, new(file))
	fix.Note = cmp.Or(fix.Note, Deleted)
	return fix
}

// findFix returns the change at the finding, or else the nearest one.
func (r *request) findFix(seen place, before, after *file) Excerpt {
	if note := cmp.Or(before.note, after.note); note != 0 {
		return Excerpt{Note: note}
	} else if before.text == after.text {
		return Excerpt{Note: Untouched}
	}
	// Other commits may have come between the run and the fix.
	at, flagged := -1, true
	if seen.file != nil {
		at, flagged = follow(seen.changesTo(before), seen.i)
	} else {
		at = before.find(r.marks, r.line-1)
	}
	if at < 0 {
		return Excerpt{Note: OtherLines}
	}
	hunks := before.changesTo(after)
	if len(hunks) == 0 {
		return Excerpt{Note: Untouched}
	}
	nearest := slices.MinFunc(hunks, func(a, b hunk) int { return a.distance(at) - b.distance(at) })
	var fix Excerpt
	first, last := nearest.old-linesAroundChange, nearest.oldEnd+linesAroundChange
	if nearest.distance(at) > linesAround {
		fix.Note = Elsewhere
	} else {
		first, last = min(first, at), max(last, at+1)
	}
	fix.Lines = changeLines(before, after, hunks, first, last, at)
	if !flagged {
		for i := range fix.Lines {
			fix.Lines[i].Flagged = false
		}
	}
	return fix
}

// changeLines returns the old lines from first to before last, with the whole of each hunk that is among them.
func changeLines(before, after *file, hunks []hunk, first, last, at int) (lines []Line) {
	for _, h := range hunks {
		if h.oldEnd <= first && h.old < first || h.old >= last {
			continue
		}
		lines = before.appendLines(lines, Kept, first, h.old, at)
		// Of a long hunk, show the lines around the finding, and those in about the same place on the new side.
		offset := 0
		if h.old <= at && at < h.oldEnd {
			offset = at - h.old - mostChangedLines/2
		}
		lines = before.appendPart(lines, Removed, h.old, h.oldEnd, offset, at)
		lines = after.appendPart(lines, Added, h.new, h.newEnd, offset, -1)
		first = h.oldEnd
	}
	return before.appendLines(lines, Kept, first, last, at)
}

// appendPart appends one side of a hunk, or if that is long a part that starts near the offset.
func (f *file) appendPart(lines []Line, kind Kind, start, end, offset, flagged int) []Line {
	from := max(start, min(start+offset, end-mostChangedLines))
	to := min(from+mostChangedLines, end)
	if from > start {
		lines = append(lines, Line{Kind: Skipped, Number: from - start})
	}
	lines = f.appendLines(lines, kind, from, to, flagged)
	if to < end {
		lines = append(lines, Line{Kind: Skipped, Number: end - to})
	}
	return lines
}

// A hunk replaces the old lines from one index to before another with such new lines.
type hunk struct{ old, oldEnd, new, newEnd int }

// distance is 0 for an old line that the hunk removes, and 1 for one next to it.
func (h hunk) distance(i int) int { return max(h.old-i, i+1-h.oldEnd, 0) }

// follow returns where a line is after some hunks, and whether they keep it. If not, the index is that of what took its place.
func follow(hunks []hunk, i int) (_ int, kept bool) {
	shift := 0
	for _, h := range hunks {
		if i < h.old {
			break
		} else if i < h.oldEnd {
			return max(h.new, min(h.new+i-h.old, h.newEnd-1)), false
		}
		shift = h.newEnd - h.oldEnd
	}
	return i + shift, true
}

// changesTo returns the hunks that turn a file into another version.
func (f *file) changesTo(other *file) []hunk {
	hunks, known := f.changes[other]
	if !known {
		if f.changes == nil {
			f.changes = map[*file][]hunk{}
		}
		hunks = compare(f.lines, other.lines)
		f.changes[other] = hunks
	}
	return hunks
}

func compare(x, y []string) (hunks []hunk) {
	// Most changes are small, and the diff takes time for each line that it is given.
	same := 0
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y, same = x[1:], y[1:], same+1
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	if len(x) == 0 && len(y) == 0 {
		return nil
	} else if len(x) <= 1 && len(y) <= 1 || len(x) == 0 || len(y) == 0 {
		return []hunk{{same, same + len(x), same, same + len(y)}}
	}
	text := func(lines []string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }
	_, unified, _ := bytes.Cut(diff.Diff("a", text(x), "b", text(y)), []byte("+++ b\n"))
	var i, j int // the indexes of the next old and new line
	for line := range bytes.Lines(unified) {
		if line[0] == '@' { // "@@ -OLD,COUNT +NEW,COUNT @@"
			numbers := strings.FieldsFunc(string(line), func(r rune) bool { return r < '0' || r > '9' })
			i, _ = strconv.Atoi(numbers[0])
			j, _ = strconv.Atoi(numbers[2])
			i, j = same+i-1, same+j-1
			continue
		}
		if line[0] == ' ' {
			i, j = i+1, j+1
			continue
		}
		if n := len(hunks); n == 0 || hunks[n-1].oldEnd != i || hunks[n-1].newEnd != j {
			hunks = append(hunks, hunk{old: i, new: j})
		}
		if line[0] == '-' {
			i++
		} else {
			j++
		}
		hunks[len(hunks)-1].oldEnd, hunks[len(hunks)-1].newEnd = i, j
	}
	return hunks
}
