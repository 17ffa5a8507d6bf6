package track

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/marks"
)

// A key is what two items must have in common to be paired. Its check and kind
// are always set, so findings of different checks or rules are never paired.
type key struct {
	check, kind, path, text, around, title string
	line                                   int
}

func (it *item) key() key     { return key{check: it.check, kind: it.kind} }
func (it *item) fileKey() key { return key{check: it.check, kind: it.kind, path: it.Path} }

// A criterion adds some of an item's fields to its key. It returns false if it does not apply to the item.
type criterion func(it *item, k *key) bool

func (c criterion) and(other criterion) criterion {
	return func(it *item, k *key) bool { return c(it, k) && other(it, k) }
}

var (
	sameTest criterion = func(it *item, k *key) bool {
		k.text = it.Marks.Test
		return k.text != ""
	}
	inFileWithLine criterion = func(it *item, k *key) bool {
		k.path = it.Path
		return it.Line > 0
	}
	byText = inFileWithLine.and(func(it *item, k *key) bool {
		k.text = it.Marks.Text
		return k.text != ""
	})
	byNeighbours = byText.and(func(it *item, k *key) bool {
		k.around = it.Marks.Around
		return k.around != ""
	})
	byUnchangedLine = inFileWithLine.and(func(it *item, k *key) bool {
		k.line = it.Line
		if it.known != nil {
			k.line = it.dest.Line
		}
		return k.line > 0
	})
	byReplacement criterion = func(it *item, k *key) bool {
		k.line = it.Line
		if it.known != nil {
			k.line = it.dest.Replacement
		}
		return k.line > 0
	}
	secretInFile criterion = func(it *item, k *key) bool {
		k.path = it.Path
		return it.Marks.Secret
	}
)

func sameSuite(it *item, k *key) bool {
	k.around = it.Marks.Suite
	return true
}

func sameTitle(it *item, k *key) bool {
	k.title = marks.StripSpace(it.Title)
	return true
}

func sameGist(it *item, k *key) bool {
	k.title = it.message().gist
	return true
}

func sameLine(it *item, k *key) bool {
	k.line = it.Line
	return true
}

func inAnyFile(_ *item, k *key) bool {
	k.path = ""
	return true
}

// A condition is a test of a known finding and a sighting.
type condition func(k, s *item) bool

// A strategy pairs some of the items that share a key, and that meet a condition.
type strategy func(known, seen []*item, may condition)

func (pairUp strategy) where(also condition) strategy {
	return func(known, seen []*item, may condition) {
		pairUp(known, seen, func(k, s *item) bool { return also(k, s) && may(k, s) })
	}
}

// maxCandidates is how many sightings are tried for one finding, so that matching takes linear time.
const maxCandidates = 64

var (
	// ifUnique pairs only if there is exactly one item on each side.
	ifUnique strategy = func(known, seen []*item, may condition) {
		if len(known) == 1 && len(seen) == 1 && may(known[0], seen[0]) {
			link(known[0], seen[0])
		}
	}
	// inOrder pairs from the top of the file, with the absent findings last.
	inOrder strategy = func(known, seen []*item, may condition) {
		for _, k := range known {
			for len(seen) > 0 && seen[0].paired {
				seen = seen[1:]
			}
			fits := func(s *item) bool { return !s.paired && may(k, s) }
			if i := slices.IndexFunc(seen[:min(len(seen), maxCandidates)], fits); i >= 0 {
				link(k, seen[i])
			}
		}
	}
)

// A scored pair is one that may be made.
type scored struct {
	known, seen *item
	score       float64
}

// closest returns a strategy that makes the pairs with the highest scores first, and none that scores 0.
func closest(score func(k, s *item) float64) strategy {
	return func(known, seen []*item, may condition) {
		var pairs []scored
		for i, k := range known {
			first := max(0, min(i-maxCandidates/2, len(seen)-maxCandidates))
			for _, s := range seen[first:min(len(seen), first+maxCandidates)] {
				if n := score(k, s); n > 0 && may(k, s) {
					pairs = append(pairs, scored{k, s, n})
				}
			}
		}
		linkBest(pairs)
	}
}

// linkBest settles a tie in favour of a finding that is not absent, and then of one that is
// open. So a doubt never hides a problem behind a decision.
func linkBest(pairs []scored) {
	closed := func(p scored) int {
		if p.known.known.Closed {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(pairs, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), a.known.rank()-b.known.rank(), closed(a)-closed(b))
	})
	for _, p := range pairs {
		if !p.known.paired && !p.seen.paired {
			link(p.known, p.seen)
		}
	}
}

// pair applies each criterion in turn.
func (m *matcher) pair(pairUp strategy, criteria ...criterion) {
	type bucket struct{ known, seen []*item }
	for _, applies := range criteria {
		if len(m.known) == 0 || len(m.seen) == 0 {
			return
		}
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
			pairUp(b.known, b.seen, allowed)
		}
		m.dropPaired()
	}
}

// byHunk pairs a finding whose line changed with a sighting in the lines that replaced it.
func (m *matcher) byHunk(pairUp strategy, criteria ...criterion) {
	inFile := map[key][]*item{} // in order of line
	for _, s := range m.seen {
		inFile[s.fileKey()] = append(inFile[s.fileKey()], s)
	}
	// Each hunk is matched by itself, and only once however many findings it has.
	type span struct {
		key
		first, lines int
	}
	hunks := map[span]*matcher{}
	var order []*matcher
	for _, known := range m.known {
		if known.dest.Hunk == nil {
			continue
		}
		at := span{known.fileKey(), known.dest.Hunk.NewLine, len(known.dest.Hunk.Added)}
		if hunks[at] == nil {
			hunks[at] = &matcher{seen: addedBy(known.dest.Hunk, inFile[at.key])}
			order = append(order, hunks[at])
		}
		hunks[at].known = append(hunks[at].known, known)
	}
	for _, hunk := range order {
		hunk.dropPaired()
		hunk.pair(pairUp, criteria...)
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
