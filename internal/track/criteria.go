package track

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/git"
)

// A key is what two items must have in common to be paired. Its check and rule
// are always set, so findings of different checks or rules are never paired.
type key struct {
	check, rule, path, text, around, title string
	line                                   int
}

func (it *item) key() key { return key{check: it.check, rule: it.Rule} }

// A criterion adds some of an item's fields to its key. It returns false if it does not apply to the item.
type criterion func(it *item, k *key) bool

func (c criterion) and(other criterion) criterion {
	return func(it *item, k *key) bool { return c(it, k) && other(it, k) }
}

// inFileWithLine leaves out tests, because a test is identified by its name wherever it fails.
func inFileWithLine(it *item, k *key) bool {
	k.path = it.Path
	return it.Marks.Test == "" && it.Line > 0
}

var (
	byTest criterion = func(it *item, k *key) bool {
		k.text = it.Marks.Test
		return k.text != ""
	}
	byText criterion = func(it *item, k *key) bool {
		k.text = it.Marks.Text
		return inFileWithLine(it, k) && k.text != ""
	}
	byNeighbours = byText.and(func(it *item, k *key) bool {
		k.around = it.Marks.Around
		return true
	})
	byUnchangedLine criterion = func(it *item, k *key) bool {
		k.line = it.Line
		if it.known != nil {
			k.line = cmp.Or(it.dest, &Destination{}).Line
		}
		return inFileWithLine(it, k) && k.line > 0
	}
	byReplacement criterion = func(it *item, k *key) bool {
		k.line = it.Line
		if it.known != nil {
			k.line = it.dest.Replacement
		}
		return k.line > 0
	}
	// byFileOnly is for a finding whose line is unknown.
	byFileOnly criterion = func(it *item, k *key) bool {
		k.path = it.Path
		return it.Marks.Test == "" && it.Marks.Text == ""
	}

	movedWithNeighbours = byNeighbours.and(inAnyFile)
	// The same line in another file is too weak a sign that an absent finding has come back.
	movedAlone = byText.and(inAnyFile).and(func(it *item, _ *key) bool { return it.known == nil || !it.known.Absent })
)

// sameTitle is used only to choose among findings that already match, or that
// have nothing else to identify them.
func sameTitle(it *item, k *key) bool {
	k.title = StripSpace(it.Title)
	return true
}

func hasRule(it *item, _ *key) bool { return it.Rule != "" }

// inAnyFile removes the path from the key. It does not apply if the diff shows that the line is unchanged.
func inAnyFile(it *item, k *key) bool {
	k.path = ""
	return it.dest == nil || it.dest.Line == 0
}

// A strategy pairs some of the items that share a key.
type strategy func(known, seen []*item)

// ifUnique pairs only if there is exactly one item on each side.
func ifUnique(known, seen []*item) {
	if len(known) == 1 && len(seen) == 1 {
		link(known[0], seen[0])
	}
}

// inOrder pairs from the top of the file, with the absent findings last.
func inOrder(known, seen []*item) {
	for i := range min(len(known), len(seen)) {
		link(known[i], seen[i])
	}
}

// pair applies each criterion in turn.
func (m *matcher) pair(pairUp strategy, criteria ...criterion) {
	type bucket struct{ known, seen []*item }
	for _, applies := range criteria {
		buckets := make(map[key]*bucket, len(m.seen))
		for _, s := range m.seen {
			if k := s.key(); applies(s, &k) {
				b := cmp.Or(buckets[k], new(bucket))
				b.seen = append(b.seen, s)
				buckets[k] = b
			}
		}
		if len(buckets) == 0 {
			continue
		}
		for _, known := range m.known {
			if k := known.key(); applies(known, &k) && buckets[k] != nil {
				buckets[k].known = append(buckets[k].known, known)
			}
		}
		for _, b := range buckets {
			pairUp(b.known, b.seen)
		}
		m.dropPaired()
	}
}

// byHunk pairs a finding whose line changed with a sighting in the lines that
// replaced it. With sameText it pairs only those that kept their text, which
// tells identical lines apart.
func (m *matcher) byHunk(sameText bool) {
	inFile := map[key][]*item{} // in order of line
	for _, s := range m.seen {
		if k := s.key(); inFileWithLine(s, &k) {
			inFile[k] = append(inFile[k], s)
		}
	}
	// Each hunk is matched by itself, and only once however many findings it has.
	type span struct {
		key
		first, lines int
	}
	hunks := map[span]*matcher{}
	var order []*matcher
	for _, known := range m.known {
		k := known.key()
		if !inFileWithLine(known, &k) || known.dest == nil || known.dest.Hunk == nil {
			continue
		}
		at := span{k, known.dest.Hunk.NewLine, len(known.dest.Hunk.Added)}
		if hunks[at] == nil {
			hunks[at] = &matcher{seen: addedBy(known.dest.Hunk, inFile[k])}
			order = append(order, hunks[at])
		}
		hunks[at].known = append(hunks[at].known, known)
	}
	for _, hunk := range order {
		hunk.dropPaired()
		if sameText {
			hunk.pair(inOrder, byText.and(sameTitle), byText)
		} else {
			hunk.pair(inOrder, byReplacement.and(sameTitle), sameTitle, byReplacement, inFileWithLine)
		}
	}
	m.dropPaired()
}

// addedBy returns a copy of the sightings that are on the lines that a hunk adds. They must be sorted by line.
func addedBy(hunk *git.Hunk, seen []*item) []*item {
	byLine := func(s *item, line int) int { return cmp.Compare(s.Line, line) }
	first, _ := slices.BinarySearchFunc(seen, hunk.NewLine, byLine)
	end, _ := slices.BinarySearchFunc(seen, hunk.NewLine+len(hunk.Added), byLine)
	return slices.Clone(seen[first:end])
}
