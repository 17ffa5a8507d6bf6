package track

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rota/rota/internal/advisory"
	"github.com/rota/rota/internal/similar"
	"github.com/rota/rota/rules"
)

// A Known finding is one that an earlier run listed, as it was last seen.
type Known struct {
	Fingerprint string
	Check       string // "" if any check may report it
	rules.Details
	Version string // the version in which it was seen, as a [Differ] takes it; "" if there is none

	// Absent says that a later run looked for it and did not find it. If two
	// known findings match equally well, the absent one loses.
	Absent bool
	// Closed says that it was fixed, or has a decision. It then matches only where that is sure.
	Closed bool
	// Fixed says that it is closed with no decision, so that a match reopens it.
	Fixed bool
	// CheckChanged says that its check has another version now, which may name and word it differently.
	CheckChanged bool
	// TestStays says that its test is still there, so that a test of another name or suite is not it.
	TestStays bool
	// OwnScopeHas is set for a finding of another scope. It reports whether that scope still checks a path.
	OwnScopeHas func(path string) bool
}

// A Differ returns the diff from a version to the one being matched, in at least
// the files named, or with no names in the whole repository. It returns nil if git no longer has that version.
type Differ func(version string, paths []string) *Diff

// Match pairs sightings with known findings, one to one. It returns the
// fingerprint of each sighting, or "" for one that is new.
func Match(scopeID string, known []Known, seen []Sighting, differ Differ) []string {
	m := newMatcher(known, seen)
	m.byGiven(scopeID)
	m.byTest()
	m.byPlace(differ)
	if m.ignoreRenamedRules() {
		m.byPlace(differ)
	}

	fingerprints := make([]string, len(seen))
	for i, s := range m.all {
		fingerprints[i] = s.fingerprint
	}
	return fingerprints
}

// byPlace goes from the surest signs to the weakest. Whatever the sign, [allowed] can refuse a pair.
func (m *matcher) byPlace(differ Differ) {
	m.byMessage() // This needs no diff, unless the file was renamed.
	m.followDiffs(differ)
	m.byMessage()
	m.pair(inOrder.where(kept), byUnchangedLine.and(sameTitle), byUnchangedLine.and(sameGist), byUnchangedLine)
	m.byHunk(inOrder.where(barelyEdited), byText.and(sameTitle), byText, byReplacement.and(sameTitle))
	m.bySimilarCode(lineLeaves, likeness)

	weakly := inOrder.where(unrivalled)
	m.pair(weakly.where(inChangedSetting), byUnchangedLine.and(sameTitle), byUnchangedLine)
	m.byHunk(weakly.where(editedInPlace), byReplacement.and(sameTitle), sameTitle, byReplacement, inFileWithLine)
	m.pair(weakly.where(movedAlone), byText.and(sameTitle), byText)
	m.pair(ifUnique.where(unrivalled).where(movedAlone), byText.and(inAnyFile))
	m.pair(closest(rewrittenInFunction), inFileWithLine.and(sameGist))
	m.pair(closest(movedWithFunction), byText.and(sameGist).and(inAnyFile))
	m.pair(closest(nextToEachOther).where(unrivalled), inFileWithLine.and(sameGist))
	m.byChangedMessage()
	m.bySimilarCode(lineStays, tookItsCode)
	m.pair(inOrder.where(movedAmongItsLike), byNeighbours.and(sameTitle).and(inAnyFile))

	// Where git cannot tell, the recorded marks are all that there is.
	m.pair(ifUnique.where(noDiff), byNeighbours)
	m.pair(inOrder.where(noDiff), byNeighbours.and(sameTitle), byText.and(sameTitle), byText)
	m.pair(inOrder.where(noDiff), secretInFile.and(sameLine), secretInFile)
	m.pair(ifUnique.where(mayHaveLeft), byNeighbours.and(inAnyFile))
}

// An item is a known finding or a sighting that is being matched.
type item struct {
	rules.Details
	check, kind string // findings are paired only within a check and a kind, which is normally their rule
	fingerprint string // for a sighting, "" until it is paired
	paired      bool
	unplaced    bool                   // its line does not tell it from others; see [matcher.findUnplaced]
	messages    map[[2]string]*message // by title and rule; all the items share it

	// Of a known finding:
	known *Known
	diff  *Diff       // from its version; nil if git does not have that, or was not asked
	dest  Destination // if it has a diff
	// whole returns the diff of the whole repository, which takes longer to get.
	whole func() *Diff

	given string // of a sighting: the fingerprint in the report
}

func (it *item) message() *message {
	key := [2]string{it.Title, it.Rule}
	if it.messages[key] == nil {
		it.messages[key] = readMessage(it.Title, it.Rule)
	}
	return it.messages[key]
}

// place returns where a sighting is, or where a known finding was.
func (it *item) place() Place {
	if it.known != nil {
		return Place{it.known.Path, it.Line}
	}
	return Place{it.Path, it.Line}
}

// pieces returns the code of a known finding that has a diff, and of a sighting.
func pieces(k, s *item) (old, now *similar.Piece) {
	return k.diff.Old(k.known.Path).At(k.Line), k.diff.New(s.Path).At(s.Line)
}

type matcher struct {
	known, seen []*item // those not yet paired
	all         []*item // every sighting, in the order of the input
	allKnown    []Known

	// What the pairs so far show of the fingerprints that the tool gives.
	toolAgrees, toolDisagrees bool
}

func newMatcher(known []Known, seen []Sighting) *matcher {
	m, messages := &matcher{allKnown: known}, map[[2]string]*message{}
	checkOf := map[string]string{} // the first check to report each rule
	renamed := map[string]string{} // today's id of each rule that a report says had another
	for _, s := range seen {
		m.all = append(m.all, &item{Details: s.Details, check: s.Check, kind: s.Rule, given: s.Given, messages: messages})
		checkOf[s.Rule] = cmp.Or(checkOf[s.Rule], s.Check)
	}
	renamedBy := map[key][]string{} // A rule that was split has several.
	for _, s := range seen {
		for _, former := range s.FormerRules {
			if at := (key{kind: former, path: s.Path}); checkOf[former] == "" && !slices.Contains(renamedBy[at], s.Rule) {
				renamed[former], renamedBy[at] = cmp.Or(renamed[former], s.Rule), append(renamedBy[at], s.Rule)
			}
		}
	}
	for i, k := range known {
		rule := cmp.Or(renamed[k.Rule], k.Rule)
		if inFile := renamedBy[key{kind: k.Rule, path: k.Path}]; len(inFile) == 1 {
			rule = inFile[0]
		}
		m.known = append(m.known, &item{
			Details: k.Details, check: cmp.Or(k.Check, checkOf[rule]), kind: rule, fingerprint: k.Fingerprint,
			known: &known[i], messages: messages,
		})
	}
	hideStringsAlike(slices.Concat(m.known, m.all))
	m.seen = slices.Clone(m.all)
	slices.SortStableFunc(m.seen, func(a, b *item) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(m.known, func(a, b *item) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Line, b.Line)) })
	m.findUnplaced()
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
			named = m.knownByName()
		}
		s.paired = true
		for _, k := range slices.Concat(named[s.given], named[Scoped(scopeID, s.given)], named[Scoped("", s.given)]) {
			if !k.paired && !k.staysInOwnScope(s) {
				link(k, s)
				break
			}
		}
	}
	m.dropPaired()
}

// knownByName indexes the known findings by each name that a report may give them.
func (m *matcher) knownByName() map[string][]*item {
	named := map[string][]*item{}
	for _, k := range m.known {
		first := duplicateNumber.ReplaceAllString(k.fingerprint, "") // The report gives duplicates the same fingerprint.
		for _, name := range []string{k.fingerprint, rules.FindingID(k.fingerprint), first, withoutScope(first)} {
			named[name] = append(named[name], k)
		}
	}
	return named
}

// byTest pairs failed tests by their names. One that is no longer there may have been
// renamed or moved, and is looked for by its code.
func (m *matcher) byTest() {
	m.pair(inOrder, sameTest.and(sameSuite).and(sameTitle), sameTest.and(sameSuite))
	// Format 1 recorded no suite.
	anySuite := func(k, _ *item) bool { return k.Marks.Suite == "" || !k.known.TestStays && !k.known.Closed }
	m.pair(inOrder.where(anySuite), sameTest.and(sameTitle), sameTest)
	m.known = slices.DeleteFunc(m.known, func(k *item) bool { return k.known.TestStays })
}

// ignoreRenamedRules prepares for a rule that an upgrade renamed without saying so. It keeps the findings
// of rules that are no longer reported and the sightings of new rules, and takes a message for a rule.
func (m *matcher) ignoreRenamedRules() (anyLeft bool) {
	before, now := map[string]bool{}, map[string]bool{}
	for _, k := range m.allKnown {
		before[k.Rule] = before[k.Rule] || !k.Absent
	}
	for _, s := range m.all {
		now[s.Rule] = true
	}
	m.known = slices.DeleteFunc(m.known, func(k *item) bool { return !k.known.CheckChanged || now[k.Rule] || k.Marks.Secret })
	m.seen = slices.DeleteFunc(m.seen, func(s *item) bool { return before[s.Rule] })
	if len(m.known) == 0 || len(m.seen) == 0 {
		return false
	}
	for _, it := range slices.Concat(m.known, m.seen) {
		it.kind = it.message().gist
		if advisory.In(it.Rule) != nil { // Two advisories are two problems, however alike they read.
			it.kind = it.Rule
		}
		if it.known != nil {
			it.check, it.Path, it.diff, it.dest = cmp.Or(it.check, m.seen[0].check), it.known.Path, nil, Destination{}
		}
	}
	return true
}

// followDiffs asks git where the lines of known findings are now, for those that could still be paired.
func (m *matcher) followDiffs(differ Differ) {
	waiting, inFile := map[key][]string{}, map[key]bool{} // the files of the sightings of each kind
	for _, s := range m.seen {
		waiting[s.key()], inFile[s.fileKey()] = append(waiting[s.key()], s.Path), true
	}
	byVersion := map[string][]*item{}
	for _, k := range m.known {
		// There may be very many findings that were closed long ago, each at another version.
		// But one that another scope has missed keeps its decision when it turns up here.
		over := k.known.Absent && k.known.Closed && !inFile[k.fileKey()] && (k.known.Fixed || k.known.OwnScopeHas == nil)
		if k.known.Version != "" && waiting[k.key()] != nil && !over {
			byVersion[k.known.Version] = append(byVersion[k.known.Version], k)
		}
	}
	for version, items := range byVersion {
		var paths []string
		listed := map[key]bool{}
		for _, k := range items {
			paths = append(paths, cmp.Or(k.Path, "."))
			if !listed[k.key()] {
				listed[k.key()] = true
				paths = append(paths, waiting[k.key()]...)
			}
		}
		slices.Sort(paths)
		diff := differ(version, slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" }))
		if diff == nil {
			continue
		}
		whole := sync.OnceValue(func() *Diff { return cmp.Or(differ(version, nil), diff) })
		for _, k := range items {
			k.diff, k.whole, k.dest = diff, whole, diff.Follow(k.Path, k.Line)
			k.Path = cmp.Or(k.dest.Path, k.Path)
		}
	}
}
