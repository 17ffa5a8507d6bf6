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
	// Absent says that a later run looked for it and missed it. Such a finding
	// comes second wherever there is a choice.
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
	m.pair(sure, byTest)
	m.pair(sure, byNeighbours)
	// A line with no twin needs no diff, so most runs never ask git.
	m.pair(sure, byText)

	m.follow(differ)
	m.pair(sure, byNeighbours)
	m.pair(inOrder, byUnchangedLine.and(sameTitle), byUnchangedLine)
	m.byHunk(true)
	m.pair(inOrder, byText.and(sameTitle), byText)
	m.byHunk(false)
	m.pair(inOrder, byTest.and(sameTitle), byTest, byFile.and(sameTitle))
	m.pair(sure, byFile.and(hasRule), movedWithNeighbours, moved)

	fingerprints := make([]string, len(seen))
	for _, s := range m.all {
		fingerprints[s.index] = s.fingerprint
	}
	return fingerprints
}

// A party is a known finding or a sighting that is being matched.
type party struct {
	rules.Details
	check       string
	fingerprint string // of a sighting, "" until it is matched
	paired      bool

	known *Known // nil for a sighting
	place *Place // of a known finding, once a diff has told
	given string // these two of a sighting
	index int
}

type matcher struct {
	known, seen []*party // those not yet paired
	all         []*party // every sighting
}

func newMatcher(known []Known, seen []Sighting) *matcher {
	m := new(matcher)
	for i, s := range seen {
		m.all = append(m.all, &party{Details: s.Details, check: s.Check, given: s.Given, index: i})
	}
	adopter := map[string]string{} // the first check to report each rule
	for _, s := range slices.Backward(seen) {
		adopter[s.Rule] = s.Check
	}
	for i, k := range known {
		m.known = append(m.known, &party{Details: k.Details, check: cmp.Or(k.Check, adopter[k.Rule]), fingerprint: k.Fingerprint, known: &known[i]})
	}
	m.seen = slices.Clone(m.all)
	slices.SortStableFunc(m.seen, func(a, b *party) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(m.known, func(a, b *party) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Line, b.Line)) })
	return m
}

func (p *party) rank() int {
	if p.known.Absent {
		return 1
	}
	return 0
}

func join(known, seen *party) {
	known.paired, seen.paired, seen.fingerprint = true, true, known.fingerprint
}

// sweep drops the parties that have been paired.
func (m *matcher) sweep() {
	paired := func(p *party) bool { return p.paired }
	m.known, m.seen = slices.DeleteFunc(m.known, paired), slices.DeleteFunc(m.seen, paired)
}

// byGiven pairs the sightings that a report gave a fingerprint or an id. One
// whose fingerprint is unknown is new, since the report says that it is.
func (m *matcher) byGiven(scopeID string) {
	var named map[string][]*party
	for _, s := range m.seen {
		if s.given == "" {
			continue
		}
		if named == nil {
			named = map[string][]*party{}
			for _, k := range m.known {
				first := twinNumber.ReplaceAllString(k.fingerprint, "") // Twins were given the same.
				for _, name := range []string{k.fingerprint, rules.FindingID(k.fingerprint), first} {
					named[name] = append(named[name], k)
				}
			}
		}
		s.paired = true
		for _, k := range slices.Concat(named[s.given], named[Scoped(scopeID, s.given)]) {
			if !k.paired {
				join(k, s)
				break
			}
		}
	}
	m.sweep()
}

// follow asks git where the known findings went that could still be paired.
func (m *matcher) follow(differ Differ) {
	waiting := map[key][]string{} // the files of the sightings of each rule
	for _, s := range m.seen {
		if s.Path != "" {
			waiting[s.key()] = append(waiting[s.key()], s.Path)
		}
	}
	byVersion := map[string][]*party{}
	for _, k := range m.known {
		if k.known.Version != "" && k.Path != "" && waiting[k.key()] != nil {
			byVersion[k.known.Version] = append(byVersion[k.known.Version], k)
		}
	}
	for version, parties := range byVersion {
		var paths []string
		listed := map[key]bool{}
		for _, k := range parties {
			if paths = append(paths, k.Path); !listed[k.key()] {
				paths, listed[k.key()] = append(paths, waiting[k.key()]...), true
			}
		}
		slices.Sort(paths)
		edits := differ(version, slices.Compact(paths))
		if edits == nil {
			continue
		}
		for _, k := range parties {
			k.place = new(edits.Follow(k.Path, k.Line))
			k.Path = cmp.Or(k.place.Path, k.Path)
		}
	}
}
