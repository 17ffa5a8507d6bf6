package track

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/phrase"
)

// The format allows a fingerprint 160 characters, of which the scope may take 80.
const longestName = 60

var twinNumber = regexp.MustCompile(`~[0-9]+$`)

// A Namer makes the fingerprints of one scope's new findings.
type Namer struct {
	scopeID string
	taken   map[string]bool
	twins   map[string]int // how many have shared a fingerprint so far
}

// NewNamer returns a mint that avoids the fingerprints of the known findings.
func NewNamer(scopeID string, known []Known) *Namer {
	m := &Namer{scopeID, make(map[string]bool, len(known)), map[string]int{}}
	for _, k := range known {
		m.taken[k.Fingerprint] = true
	}
	return m
}

// Fingerprint returns "SCOPE#RULE:HASH", or "SCOPE#GIVEN". Later twins are numbered.
func (m *Namer) Fingerprint(s Sighting) string {
	first := Scoped(m.scopeID, s.Given)
	if s.Given == "" {
		what := cmp.Or(s.Marks.Test, s.Marks.Text, s.Title)
		first = m.scopeID + "#" + phrase.Clip(cmp.Or(s.Rule, s.Check), longestName-13) + ":" + Hash(m.scopeID, s.Check, s.Rule, s.Path, what)[:12]
	}
	fingerprint := first
	for m.taken[fingerprint] {
		m.twins[first]++
		fingerprint = first + "~" + strconv.Itoa(m.twins[first]+1)
	}
	m.taken[fingerprint] = true
	return fingerprint
}

// Scoped returns the fingerprint of a finding to which a report gave its own.
func Scoped(scopeID, given string) string {
	given = strings.TrimPrefix(given, scopeID+"#")
	if cut := phrase.Clip(given, longestName); cut != given {
		given = phrase.Clip(given, longestName-13) + ":" + Hash(given)[:12]
	}
	return scopeID + "#" + given
}

// Baseline returns the sightings of one version as known findings, to match
// another version's against.
func Baseline(scopeID string, sightings []Sighting, version string) []Known {
	mint, known := NewNamer(scopeID, nil), make([]Known, len(sightings))
	for i, s := range sightings {
		known[i] = Known{Fingerprint: mint.Fingerprint(s), Check: s.Check, Details: s.Details, Version: version}
	}
	return known
}
