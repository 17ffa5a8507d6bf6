package track

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/similar"
)

// A Successor is a line of the new version that an old line may have become.
type Successor struct {
	Place
	Score float64 // by [similar.Code]
}

// Alike reports whether it is similar enough to be taken for the same code.
func (s Successor) Alike() bool { return s.Score >= similar.Alike }

// How much of a diff is compared with one line: so many of the added lines that share the rarest
// words of its code, and the lines within reach of those.
const mostLines, reach = 200, 4

// mostCached limits the memory for successors. A diff that rewrites thousands of similar lines has millions.
const mostCached = 200_000

// Successors returns the lines, in any file, that a diff brings and that resemble an old line, the most alike first.
func (d *Diff) Successors(at Place) []Successor {
	if found, known := d.successors[at]; known {
		return found
	}
	old := d.Old(at.Path).At(at.Line)
	words := append(similar.Words(similar.WithoutComment(old.Text)), old.Rarest(indexedWords)...)
	slices.SortStableFunc(words, func(a, b string) int { return len(d.AddedWith(a)) - len(d.AddedWith(b)) })
	var found []Successor
	tried, left := map[Place]bool{}, mostLines
	for _, word := range words {
		lines := d.AddedWith(word)
		if len(lines) > mostLines && slices.ContainsFunc(found, Successor.Alike) {
			break // A rarer word found similar code, and the remaining words are too common to search by.
		}
		lines = lines[:min(len(lines), left)]
		left -= len(lines)
		for _, added := range lines {
			file := d.New(added.Path)
			for line := max(1, added.Line-reach); line <= added.Line+reach; line++ {
				near := Place{added.Path, line}
				if !tried[near] && old.RelatedTo(file, line) && d.Brings(near) {
					found = append(found, Successor{near, similar.Code(old, file.At(line))})
				}
				tried[near] = true
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Successor) int { return cmp.Compare(b.Score, a.Score) })
	d.cached += len(found)
	if d.cached > mostCached {
		clear(d.successors)
		d.cached = len(found)
	}
	d.successors[at] = found
	return found
}

// AddedWith returns the added lines that have a word.
func (d *Diff) AddedWith(word string) []Place {
	if d.added == nil {
		d.added = map[string][]Place{}
		for _, file := range d.Files {
			for _, hunk := range file.Hunks {
				for i, line := range hunk.Added {
					at := Place{file.New, hunk.NewLine + i}
					for _, word := range similar.Words(line) {
						if places := d.added[word]; len(places) == 0 || places[len(places)-1] != at {
							d.added[word] = append(places, at)
						}
					}
				}
			}
		}
	}
	return d.added[word]
}

// LeftBehind reports whether a line that the diff keeps has lost its code to the place of a new line. So
// a function's first line stays when its body is extracted, and a file's imports stay when it is split.
func (d *Diff) LeftBehind(at, now Place) bool {
	dest := d.Follow(at.Path, at.Line)
	old, kept, other := d.Old(at.Path).At(at.Line), d.New(dest.Path).At(dest.Line), d.New(now.Path).At(now.Line)
	switch {
	case similar.Code(old, other) < similar.Alike:
		return false
	case old.Function != "":
		return similar.Bodies(old, other) > similar.Bodies(old, kept)+margin
	}
	return marks.StripSpace(old.Text) == marks.StripSpace(other.Text) && similar.Code(old, other) > similar.Code(old, kept) &&
		d.movesOtherLines(at, now.Path)
}

// margin is how much higher a score must be to be clearly better.
const margin = 0.1

// explainedBetter reports whether the diff has a clearly better story for an old line or for a
// new one, than that the one became the other with this score.
func (d *Diff) explainedBetter(old, now Place, score float64) bool {
	return d.becameOther(old, now, score) || d.reversed().becameOther(now, old, score)
}

func (d *Diff) becameOther(old, now Place, score float64) bool {
	if score+margin >= 1 {
		return false
	}
	for _, other := range d.Successors(old) {
		if other.Score < max(similar.Alike, score+margin) {
			break
		}
		if other.Path == now.Path && (d.New(now.Path).SameStatement(other.Line, now.Line) || d.wraps(old, now.Path, other.Line, now.Line)) {
			continue
		}
		// The other line counts only if nothing explains it better in turn.
		if origins := d.reversed().Successors(other.Place); len(origins) == 0 || origins[0].Score <= other.Score+margin/10 {
			return true
		}
	}
	return false
}

// wraps reports whether a line is split into one statement that has two new lines, however far apart.
func (d *Diff) wraps(old Place, path string, a, b int) bool {
	dest := d.Follow(old.Path, old.Line)
	return dest.Path == path && dest.Hunk != nil && len(dest.Hunk.Added) > len(dest.Hunk.Removed) &&
		dest.Hunk.Adds(a) && dest.Hunk.Adds(b) && d.New(path).Joined(a, b)
}

// movesOtherLines reports whether some line besides this one is removed from its file, and added to another.
func (d *Diff) movesOtherLines(at Place, to string) bool {
	file := d.byOldPath[at.Path]
	if file == nil {
		return false
	}
	for _, hunk := range file.Hunks {
		for i, line := range hunk.Removed {
			words := similar.Words(line)
			same := func(p Place) bool {
				return p.Path == to && marks.StripSpace(d.New(to).Line(p.Line)) == marks.StripSpace(line)
			}
			if hunk.OldLine+i != at.Line && len(words) > 0 && slices.ContainsFunc(d.AddedWith(words[len(words)-1]), same) {
				return true
			}
		}
	}
	return false
}
