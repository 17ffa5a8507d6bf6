// Package track gives a finding its identity: it hashes the lines that a check
// reported, matches them with the findings of earlier runs, and makes fingerprints
// for the new ones. It only reads files.
package track

import (
	"io"
	"os"
	"strings"

	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/rules"
)

// A Sighting is a finding as one check reported it, before it has an identity.
type Sighting struct {
	Check string `json:"check"`
	Given string `json:"given,omitzero"` // the fingerprint that a json report gave it
	rules.Details
	// Texts are apart from the details, as in evidence.
	Texts rules.FindingTexts `json:"texts,omitzero"`

	// These help to match it, and are not recorded.
	LongTitle   string   `json:"message,omitzero"`       // the whole message on one line, if the title is only the start of it
	FormerRules []string `json:"former_rules,omitempty"` // the ids that the report says its rule once had
	TestName    string   `json:"test_name,omitzero"`     // the name of its test, without the class
	TestFile    string   `json:"test_file,omitzero"`     // the file that defines its test, if that is known
}

// maxFileSize is how much of a file is read for marks. A finding after that
// point is identified by its file and rule alone.
const maxFileSize = 64 << 20

// Mark sets the marks of each sighting: a hash of its line, a hash of the two neighbouring
// lines, and one of a long message that is all there is to know it by.
// It also takes the code out of each message. It reads the files below dir as they are now.
func Mark(dir string, sightings []Sighting) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	byPath := map[string][]*Sighting{}
	for i := range sightings {
		s := &sightings[i]
		if s.LongTitle != "" && s.Line <= 1 {
			s.Marks.Message = marks.Hash(subjectOf(s.LongTitle))
		}
		if s.Line > 0 || s.Texts.Message != "" {
			byPath[s.Path] = append(byPath[s.Path], s)
		}
	}
	for path, inFile := range byPath {
		lines := strippedLines(root, path)
		for _, s := range inFile {
			if s.Texts.Message != "" {
				s.Texts.Message = withoutCode(s, lines)
			}
			if 0 < s.Line && s.Line <= len(lines) {
				s.Marks.Text, s.Marks.Around = marks.At(lines, s.Line-1)
			}
		}
	}
	return nil
}

// strippedLines returns nil for a file that cannot be read. That happens when a
// person reports on something that is not in the checkout.
func strippedLines(root *os.Root, path string) []string {
	f, err := root.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close() //nolint:errcheck // It was only read.
	content, _ := io.ReadAll(io.LimitReader(f, maxFileSize))
	return stripEach(strings.Split(string(content), "\n"))
}

func stripEach(lines []string) []string {
	for i, line := range lines {
		lines[i] = marks.StripSpace(line)
	}
	return lines
}
