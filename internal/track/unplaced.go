package track

import (
	"slices"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/similar"
)

// atTop reports whether an item is at line 1, or at no line that rota could read.
func (it *item) atTop() bool {
	return (it.Line <= 1 || it.Marks.Text == "") && it.Marks.Test == "" && !it.Marks.Secret
}

// findUnplaced marks the findings that are about a whole file, a package or an image. Tools put
// those at no line, or at line 1. But a linter can mean line 1, so that takes another sign: the
// finding names a package, or its rule has several findings and all are there.
func (m *matcher) findUnplaced() {
	atTop, below := map[key]int{}, map[key]bool{}
	for _, items := range [][]*item{m.known, m.seen} {
		counts := map[key]int{}
		for _, it := range items {
			if it.atTop() {
				counts[it.key()]++
				atTop[it.key()] = max(atTop[it.key()], counts[it.key()])
			} else {
				below[it.key()] = true
			}
		}
	}
	for _, k := range m.known {
		k.unplaced = k.atTop() && (k.Marks.Text == "" || atTop[k.key()] > 1 && !below[k.key()] || NamesPackage(k.Title, k.Rule))
	}
}

var (
	unplacedInFile criterion = func(it *item, k *key) bool {
		k.path = it.Path
		return it.unplaced || it.known == nil && it.atTop()
	}
	atTopOfFile criterion = func(it *item, k *key) bool {
		k.path = it.Path
		return it.atTop()
	}
)

func withSubject(it *item, k *key) bool {
	k.title = it.message().subject
	return true
}

func withToolFingerprint(it *item, k *key) bool {
	k.text = it.Marks.Tool
	return k.text != ""
}

func hasRule(it *item, _ *key) bool { return it.Rule != "" }

// byMessage pairs unplaced findings that say the same. Where several do, the tool's
// fingerprints tell them apart, or else the versions in their messages.
func (m *matcher) byMessage() {
	waiting := len(m.seen)
	m.pair(ifUnique, unplacedInFile.and(withSubject).and(withToolFingerprint))
	m.toolAgrees = m.toolAgrees || len(m.seen) < waiting

	titles := map[key]int{}
	for _, s := range m.all {
		if s.Marks.Tool != "" {
			titles[key{check: s.check, kind: s.kind, title: s.Title}]++
		}
	}
	// A fingerprint may include a version, so one that differs counts only where nothing else can.
	toolDoesNotObject := func(k, s *item) bool {
		lookAlikes := titles[key{check: s.check, kind: s.kind, title: s.Title}] > 1
		return !m.toolAgrees || !otherToolFingerprint(k, s) || k.Title != s.Title || !k.known.Closed && !lookAlikes
	}
	known, seen := slices.Clone(m.known), slices.Clone(m.seen)
	m.pair(closest(titlesAlike).where(toolDoesNotObject), unplacedInFile.and(withSubject))
	m.toolDisagrees = m.toolDisagrees || toolFingerprintMoved(known, seen)
	if m.toolAgrees {
		// What is left, and looks alike, is what the tool has told apart.
		m.known = slices.DeleteFunc(m.known, func(k *item) bool {
			return k.unplaced && k.Marks.Tool != "" && slices.ContainsFunc(m.seen, func(s *item) bool {
				return s.fileKey() == k.fileKey() && s.Title == k.Title && !toolDoesNotObject(k, s)
			})
		})
	}
}

func otherToolFingerprint(k, s *item) bool {
	return k.Marks.Tool != "" && s.Marks.Tool != "" && k.Marks.Tool != s.Marks.Tool
}

// toolFingerprintMoved reports whether the tool gave a finding the fingerprint that another had,
// as it does if that is made from the finding's position in the report.
func toolFingerprintMoved(known, seen []*item) bool {
	had := map[string]string{}
	for _, k := range known {
		had[k.Marks.Tool] = k.fingerprint
	}
	return slices.ContainsFunc(seen, func(s *item) bool {
		return s.paired && s.Marks.Tool != "" && had[s.Marks.Tool] != "" && had[s.Marks.Tool] != s.fingerprint
	})
}

// titlesAlike scores by how far two titles agree, so that version 3.1 goes with 3.2 and not with 4.0.
func titlesAlike(k, s *item) float64 {
	n := 0
	for n < min(len(k.Title), len(s.Title)) && k.Title[n] == s.Title[n] {
		n++
	}
	if k.Marks.Message == s.Marks.Message {
		n += len(k.Title)
	}
	return float64(1 + n)
}

// byChangedMessage pairs the findings at the top of a file whose message, first line or file has changed.
func (m *matcher) byChangedMessage() {
	if !m.toolDisagrees {
		m.pair(ignoringMessage, unplacedInFile.and(withToolFingerprint))
	}
	open := func(k, _ *item) bool { return !k.known.Closed }
	m.pair(closest(titlesAlike).where(open), atTopOfFile.and(withSubject))
	m.pair(ifUnique, unplacedInFile.and(sameGist), unplacedInFile.and(hasRule))
	m.pair(ifUnique.where(packageMoved), unplacedInFile.and(withSubject).and(inAnyFile))
}

// ignoringMessage is the strategy for the tool's own fingerprints, which outlast a new message.
func ignoringMessage(known, seen []*item, _ condition) {
	ifUnique(known, seen, func(k, s *item) bool {
		sure := !k.known.Closed || k.diff != nil && !aboutOtherLines(k, s)
		return sure && !k.staysInOwnScope(s) && !otherAdvisory(k.message(), s.message())
	})
}

// packageMoved is for a package that left one manifest as it came into another.
func packageMoved(k, s *item) bool {
	if k.diff == nil || k.Path == "" || !NamesPackage(k.Title, k.Rule) {
		return false
	}
	return changes(k) && k.diff.Adds(s.Path, 0) && (!k.known.Closed || k.dest.Path == "")
}

// sameSubject reports whether two messages say the same, as far as a finding needs.
func sameSubject(k, s *item) bool {
	longAndOther := k.Marks.Message != "" && s.Marks.Message != "" && k.Marks.Message != s.Marks.Message
	return (k.Title == s.Title || k.message().subject == s.message().subject) && (!longAndOther || !k.known.Closed)
}

// reworded reports whether a new message may be about the same problem.
func reworded(k, s *item) bool {
	switch {
	case k.Rule == "exit": // Its message is whatever the command last printed.
		return true
	case k.known.Closed:
		return k.known.CheckChanged && !k.known.Absent && k.diff != nil && !aboutOtherLines(k, s)
	case k.known.Absent:
		return k.message().gist == s.message().gist
	case k.diff == nil || k.message().gist == s.message().gist || !aboutOtherLines(k, s):
		return true
	case k.dest.Hunk == nil:
		return false
	}
	old, now := pieces(k, s) // A name on the line itself was changed.
	return similar.Lines(old.Text, now.Text) >= surelyAlike
}

// aboutOtherLines reports whether two messages differ in a name that the diff removes or adds,
// as when one package has gone and another has come.
func aboutOtherLines(k, s *item) bool {
	gone, come := namesOnlyIn(k.Title, s.Title), namesOnlyIn(s.Title, k.Title)
	var removed, added []string
	for _, file := range filesOf(k) {
		for _, hunk := range file.Hunks {
			removed, added = append(removed, hunk.Removed...), append(added, hunk.Added...)
		}
	}
	return mentions(removed, gone) || mentions(added, come)
}

func mentions(lines, names []string) bool {
	named := func(word string) bool { return slices.Contains(names, word) }
	return len(names) > 0 && slices.ContainsFunc(lines, func(line string) bool { return slices.ContainsFunc(similar.Words(line), named) })
}

// filesOf returns the diff of a finding's file, or of all files if it has none.
func filesOf(k *item) []git.FileDiff {
	if k.known.Path == "" {
		return k.diff.Files
	} else if file := k.diff.byOldPath[k.known.Path]; file != nil {
		return []git.FileDiff{*file}
	}
	return nil
}

// changes reports whether the diff changes the content of a finding's file, or of any if it has none.
func changes(k *item) bool {
	return slices.ContainsFunc(filesOf(k), func(file git.FileDiff) bool { return file.Binary || len(file.Hunks) > 0 })
}
