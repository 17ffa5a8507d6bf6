package track

import (
	"cmp"
	"slices"
)

// A key is what two parties have in common. Its check and rule are always set,
// so nothing is matched across them.
type key struct {
	check, rule, path, text, around, title string
	line                                   int
}

func (p *party) key() key { return key{check: p.check, rule: p.Rule} }

// A likeness adds to a party's key, or says that it does not apply to the party.
type likeness func(p *party, k *key) bool

func (l likeness) and(other likeness) likeness {
	return func(p *party, k *key) bool { return l(p, k) && other(p, k) }
}

// located leaves out tests, which are known by name wherever they fail.
func located(p *party, k *key) bool {
	k.path = p.Path
	return p.Marks.Test == "" && p.Line > 0
}

var (
	byTest likeness = func(p *party, k *key) bool {
		k.text = p.Marks.Test
		return k.text != ""
	}
	byText likeness = func(p *party, k *key) bool {
		k.text = p.Marks.Text
		return located(p, k) && k.text != ""
	}
	byNeighbours = byText.and(func(p *party, k *key) bool {
		k.around = p.Marks.Around
		return true
	})
	byUnchangedLine likeness = func(p *party, k *key) bool {
		if k.line = p.Line; p.known != nil {
			k.line = cmp.Or(p.place, &Place{}).Line
		}
		return located(p, k) && k.line > 0
	}
	// byFile is for a finding with no line to go by.
	byFile likeness = func(p *party, k *key) bool {
		k.path = p.Path
		return p.Marks.Test == "" && p.Marks.Text == ""
	}

	movedWithNeighbours = byNeighbours.and(anywhere)
	// A bare line is too common a thing to bring back a finding that was absent.
	moved = byText.and(anywhere).and(func(p *party, _ *key) bool { return p.known == nil || !p.known.Absent })
)

// sameTitle only ever chooses among findings that are alike already, or that
// have nothing else to be known by.
func sameTitle(p *party, k *key) bool {
	k.title = Squeeze(p.Title)
	return true
}

func hasRule(p *party, _ *key) bool { return p.Rule != "" }

// anywhere lifts the file, unless the line is still where it was.
func anywhere(p *party, k *key) bool {
	k.path = ""
	return p.place == nil || p.place.Line == 0
}

// A choice pairs some of the parties that share a key.
type choice func(known, seen []*party)

// sure pairs only where there is no choice to make.
func sure(known, seen []*party) {
	if len(known) == 1 && len(seen) == 1 {
		join(known[0], seen[0])
	}
}

// inOrder pairs from the top of the file, with the absent findings last.
func inOrder(known, seen []*party) {
	for i := range min(len(known), len(seen)) {
		join(known[i], seen[i])
	}
}

// pair applies each likeness in turn.
func (m *matcher) pair(choose choice, likenesses ...likeness) {
	type bucket struct{ known, seen []*party }
	for _, like := range likenesses {
		buckets := make(map[key]*bucket, len(m.seen))
		for _, s := range m.seen {
			if k := s.key(); like(s, &k) {
				b := cmp.Or(buckets[k], new(bucket))
				buckets[k], b.seen = b, append(b.seen, s)
			}
		}
		if len(buckets) == 0 {
			continue
		}
		for _, known := range m.known {
			if k := known.key(); like(known, &k) && buckets[k] != nil {
				buckets[k].known = append(buckets[k].known, known)
			}
		}
		for _, b := range buckets {
			choose(b.known, b.seen)
		}
		m.sweep()
	}
}

// byHunk pairs a finding whose line changed with a sighting in the lines that
// replaced it. With sameText it takes only those that kept their text, which
// tells twins apart.
func (m *matcher) byHunk(sameText bool) {
	inFile := map[key][]*party{} // in order of line
	for _, s := range m.seen {
		if k := s.key(); located(s, &k) {
			inFile[k] = append(inFile[k], s)
		}
	}
	// Each hunk is matched by itself, and only once however many findings it held.
	type span struct {
		key
		first, lines int
	}
	hunks, order := map[span]*matcher{}, []*matcher(nil)
	for _, known := range m.known {
		k := known.key()
		if !located(known, &k) || known.place == nil || known.place.Hunk == nil {
			continue
		}
		at := span{k, known.place.Hunk.NewLine, len(known.place.Hunk.Added)}
		if hunks[at] == nil {
			hunks[at] = &matcher{seen: within(inFile[k], *known.place)}
			order = append(order, hunks[at])
		}
		hunks[at].known = append(hunks[at].known, known)
	}
	for _, hunk := range order {
		if hunk.sweep(); sameText {
			hunk.pair(inOrder, byText.and(sameTitle), byText)
		} else {
			hunk.pair(inOrder, byGuess.and(sameTitle), sameTitle, byGuess, located)
		}
	}
	m.sweep()
}

var byGuess likeness = func(p *party, k *key) bool {
	if k.line = p.Line; p.known != nil {
		k.line = p.place.Guess
	}
	return k.line > 0
}

// within returns a copy of the sightings, which are in order of line, that a place holds.
func within(seen []*party, place Place) []*party {
	first, _ := slices.BinarySearchFunc(seen, place.Hunk.NewLine, func(s *party, line int) int { return cmp.Compare(s.Line, line) })
	end := first
	for end < len(seen) && place.holds(seen[end].Line) {
		end++
	}
	return slices.Clone(seen[first:end])
}
