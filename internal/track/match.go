package track

import (
	"cmp"
	"slices"

	"github.com/rota/rota/rules"
)

// A Known finding is one that an earlier run listed, as it was last seen.
type Known struct {
	Fingerprint string
	Check       string // "" if any check may report it
	rules.Details
	Version string // the commit or tree in which it was seen; "" if there is none
	// Absent says that a later run looked for it and did not find it. If two
	// known findings match equally well, the absent one loses.
	Absent bool
}

// A Differ returns the edits from a version to the one being matched, in at least
// the files named. It returns nil if git no longer has that version.
type Differ func(version string, paths []string) Edits

// Match pairs sightings with known findings, one to one. It returns the
// fingerprint of each sighting, or "" for one that is new.
func Match(scopeID string, known []Known, seen []Sighting, differ Differ) []string {
	m := newMatcher(known, seen)
	m.byGiven(scopeID)
	m.pair(ifUnique, byTest)
	m.pair(ifUnique, byNeighbours)
	// A line with unique text needs no diff, so most runs never call git.
	m.pair(ifUnique, byText)

	m.followDiffs(differ)
	m.pair(ifUnique, byNeighbours)
	m.pair(inOrder, byUnchangedLine.and(sameTitle), byUnchangedLine)
	m.byHunk(true)
	m.pair(inOrder, byText.and(sameTitle), byText)
	m.byHunk(false)
	m.pair(inOrder, byTest.and(sameTitle), byTest, byFileOnly.and(sameTitle))
	m.pair(ifUnique, byFileOnly.and(hasRule), movedWithNeighbours, movedAlone)

	fingerprints := make([]string, len(seen))
	for i, s := range m.all {
		fingerprints[i] = s.fingerprint
	}
	return fingerprints
}

// An item is a known finding or a sighting that is being matched.
type item struct {
	rules.Details
	check       string
	fingerprint string // for a sighting, "" until it is paired
	paired      bool

	known *Known       // nil for a sighting
	dest  *Destination // of a known finding; nil without a diff
	given string       // of a sighting: the fingerprint in the report
}

type matcher struct {
	known, seen []*item // those not yet paired
	all         []*item // every sighting, in the order of the input
}

func newMatcher(known []Known, seen []Sighting) *matcher {
	m := new(matcher)
	for _, s := range seen {
		m.all = append(m.all, &item{Details: s.Details, check: s.Check, given: s.Given})
	}
	checkOf := map[string]string{} // the first check to report each rule
	for _, s := range slices.Backward(seen) {
		checkOf[s.Rule] = s.Check
	}
	for i, k := range known {
		check := cmp.Or(k.Check, checkOf[k.Rule])
		m.known = append(m.known, &item{Details: k.Details, check: check, fingerprint: k.Fingerprint, known: &known[i]})
	}
	m.seen = slices.Clone(m.all)
	slices.SortStableFunc(m.seen, func(a, b *item) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(m.known, func(a, b *item) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Line, b.Line)) })
	return m
}

// rank sorts absent findings last.
func (it *item) rank() int {
	if it.known.Absent {
		return 1
	}
	return 0
}

func link(known, seen *item) {
	known.paired, seen.paired = true, true
	seen.fingerprint = known.fingerprint
}

func (m *matcher) dropPaired() {
	paired := func(it *item) bool { return it.paired }
	m.known, m.seen = slices.DeleteFunc(m.known, paired), slices.DeleteFunc(m.seen, paired)
}

// byGiven pairs the sightings that a report gave a fingerprint or an id. If that
// is unknown, the sighting is a new finding, and no other criterion is tried.
func (m *matcher) byGiven(scopeID string) {
	var named map[string][]*item
	for _, s := range m.seen {
		if s.given == "" {
			continue
		}
		if named == nil {
			named = map[string][]*item{}
			for _, k := range m.known {
				first := duplicateNumber.ReplaceAllString(k.fingerprint, "") // The report gives duplicates the same fingerprint.
				for _, name := range []string{k.fingerprint, rules.FindingID(k.fingerprint), first} {
					named[name] = append(named[name], k)
				}
			}
		}
		s.paired = true
		for _, k := range slices.Concat(named[s.given], named[Scoped(scopeID, s.given)]) {
			if !k.paired {
				link(k, s)
				break
			}
		}
	}
	m.dropPaired()
}

// followDiffs asks git where the lines of known findings are now, for those that could still be paired.
func (m *matcher) followDiffs(differ Differ) {
	waiting := map[key][]string{} // the files of the sightings of each rule
	for _, s := range m.seen {
		if s.Path != "" {
			waiting[s.key()] = append(waiting[s.key()], s.Path)
		}
	}
	byVersion := map[string][]*item{}
	for _, k := range m.known {
		if k.known.Version != "" && k.Path != "" && waiting[k.key()] != nil {
			byVersion[k.known.Version] = append(byVersion[k.known.Version], k)
		}
	}
	for version, items := range byVersion {
		var paths []string
		listed := map[key]bool{}
		for _, k := range items {
			paths = append(paths, k.Path)
			if !listed[k.key()] {
				listed[k.key()] = true
				paths = append(paths, waiting[k.key()]...)
			}
		}
		slices.Sort(paths)
		edits := differ(version, slices.Compact(paths))
		if edits == nil {
			continue
		}
		for _, k := range items {
			k.dest = new(edits.Follow(k.Path, k.Line))
			k.Path = cmp.Or(k.dest.Path, k.Path)
		}
	}
}
