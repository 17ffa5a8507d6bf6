package track

import (
	"slices"

	"github.com/rota/rota/internal/secret"
	"github.com/rota/rota/rules"
)

// Secrets are the lines on which checks have found secrets, by path.
type Secrets map[string][]int

// Add notes the secrets among some sightings.
func (secrets Secrets) Add(sightings []Sighting) {
	for _, s := range sightings {
		if s.Marks.Secret && s.Path != "" {
			secrets[s.Path] = append(secrets[s.Path], s.Line)
		}
	}
}

// AddRecorded notes the secret for which [Secrets.Hide] has taken something from a finding, if there was one.
func (secrets Secrets) AddRecorded(d rules.Details) {
	switch {
	case d.Path == "":
	case d.Marks.Secret:
		secrets[d.Path] = append(secrets[d.Path], d.Line)
	case d.Marks.Text != "" && d.Marks.Around == "" && secrets[d.Path] == nil: // It is on some other line.
		secrets[d.Path] = []int{}
	}
}

// Hide takes from other findings what would give a secret away: the message and the marks of one on
// the same line, and the texts, the quoted strings and the hash of the neighbouring lines of any in the same file.
// It reports whether there was one on the same line.
func (secrets Secrets) Hide(sightings []Sighting) (sameLine bool) {
	for i, s := range sightings {
		if secrets[s.Path] != nil || secrets[s.TestFile] != nil {
			sightings[i].Texts, sightings[i].Title, sightings[i].LongTitle = rules.FindingTexts{}, secret.HideStrings(s.Title), ""
		}
		switch lines := secrets[s.Path]; {
		case lines == nil || s.Marks.Secret:
		case slices.Contains(lines, s.Line):
			hidden := Sighting{Check: s.Check, Details: secret.Hide(s.Details), FormerRules: s.FormerRules}
			hidden.Marks.Test, hidden.Marks.Suite = s.Marks.Test, s.Marks.Suite
			sightings[i], sameLine = hidden, true
		default:
			sightings[i].Marks.Around = ""
		}
	}
	return sameLine
}

// hideStringsAlike hides the strings in all the titles of a file if one has them hidden, so that they can be compared.
func hideStringsAlike(items []*item) {
	files := map[string]bool{}
	for _, it := range items {
		if it.Path != "" && secret.HasHiddenString(it.Title) {
			files[it.Path] = true
		}
	}
	for _, it := range items {
		if files[it.Path] {
			it.Title = secret.HideStrings(it.Title)
		}
	}
}
