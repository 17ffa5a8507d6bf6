package track

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/phrase"
)

// A fingerprint may have 160 characters, and the scope id in it may have 80.
const maxNameLength = 60

var duplicateNumber = regexp.MustCompile(`~[0-9]+$`)

// A Namer makes the fingerprints of one scope's new findings.
type Namer struct {
	scopeID    string
	taken      map[string]bool
	duplicates map[string]int // how many more findings have had each fingerprint so far
}

// NewNamer returns a Namer that avoids the fingerprints of the known findings.
func NewNamer(scopeID string, known []Known) *Namer {
	n := &Namer{scopeID, make(map[string]bool, len(known)), map[string]int{}}
	for _, k := range known {
		n.taken[k.Fingerprint] = true
	}
	return n
}

// Fingerprint returns "SCOPE#RULE:HASH", or "SCOPE#GIVEN" if the report gave one.
// If that is taken, it adds "~2", "~3" and so on.
func (n *Namer) Fingerprint(s Sighting) string {
	first := Scoped(n.scopeID, s.Given)
	if s.Given == "" {
		what := cmp.Or(s.Marks.Test, s.Marks.Text, s.Title)
		first = n.scopeID + "#" + withHash(cmp.Or(s.Rule, s.Check), n.scopeID, s.Check, s.Rule, s.Path, what)
	}
	fingerprint := first
	for n.taken[fingerprint] {
		n.duplicates[first]++
		fingerprint = first + "~" + strconv.Itoa(n.duplicates[first]+1)
	}
	n.taken[fingerprint] = true
	return fingerprint
}

// Scoped turns a fingerprint that a report gave into the one that rota records.
func Scoped(scopeID, given string) string {
	given = strings.TrimPrefix(given, scopeID+"#")
	if phrase.Clip(given, maxNameLength) != given {
		given = withHash(given, given)
	}
	return scopeID + "#" + given
}

// withoutScope returns a fingerprint as [Scoped] would for a scope with no id. It is the
// same after a finding has moved to another scope.
func withoutScope(fingerprint string) string {
	_, name, _ := strings.Cut(fingerprint, "#")
	return "#" + name
}

// withHash returns "NAME:HASH", with the name shortened to fit maxNameLength.
func withHash(name string, hashed ...string) string {
	return phrase.Clip(name, maxNameLength-13) + ":" + marks.Hash(hashed...)[:12]
}

// Baseline returns the sightings of one version as known findings, so that
// those of another version can be matched with them.
func Baseline(scopeID string, sightings []Sighting, version string) []Known {
	namer := NewNamer(scopeID, nil)
	known := make([]Known, len(sightings))
	for i, s := range sightings {
		known[i] = Known{Fingerprint: namer.Fingerprint(s), Check: s.Check, Details: s.Details, Version: version}
	}
	return known
}
