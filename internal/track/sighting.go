// Package track gives a finding its identity: it marks what a check reported,
// matches that against what earlier runs knew, and names what is new.
package track

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rota/rota/rules"
)

// A Sighting is a finding as one check reported it, before it has an identity.
type Sighting struct {
	Check string `json:"check"`
	Given string `json:"given,omitzero"` // the fingerprint that a json report gave it
	rules.Details
}

// largestSource is the most of a file that is read for marks. Past it a finding
// is known by its file and rule alone.
const largestSource = 64 << 20

// Mark gives the sightings the marks of their lines, as the files below dir are now.
func Mark(dir string, sightings []Sighting) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	byPath := map[string][]*Sighting{}
	for i := range sightings {
		if s := &sightings[i]; s.Path != "" && s.Line > 0 {
			byPath[s.Path] = append(byPath[s.Path], s)
		}
	}
	for path, inFile := range byPath {
		lines := squeezedLines(root, path)
		for _, s := range inFile {
			if s.Line <= len(lines) {
				s.Marks.Text, s.Marks.Around = marksAt(lines, s.Line-1)
			}
		}
	}
	return nil
}

// MarksOf returns the marks of each of some lines, as if they were a whole file.
func MarksOf(lines []string) []rules.Marks {
	squeezed, marks := make([]string, len(lines)), make([]rules.Marks, len(lines))
	for i, line := range lines {
		squeezed[i] = Squeeze(line)
	}
	for i, line := range squeezed {
		if line != "" {
			marks[i].Text, marks[i].Around = marksAt(squeezed, i)
		}
	}
	return marks
}

func marksAt(squeezed []string, i int) (text, around string) {
	return Hash(squeezed[i]), Hash(neighbour(squeezed, i, -1), neighbour(squeezed, i, +1))
}

// squeezedLines returns none for a file that cannot be read, as when a person
// reports on something that is not in the checkout.
func squeezedLines(root *os.Root, path string) []string {
	f, err := root.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close() //nolint:errcheck // It was only read.
	content, _ := io.ReadAll(io.LimitReader(f, largestSource))
	lines := strings.Split(string(content), "\n")
	for i, line := range lines {
		lines[i] = Squeeze(line)
	}
	return lines
}

func neighbour(lines []string, i, step int) string {
	for i += step; 0 <= i && i < len(lines); i += step {
		if lines[i] != "" {
			return lines[i]
		}
	}
	return ""
}

// Squeeze removes whitespace, and a byte order mark, from a line.
func Squeeze(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\uFEFF' {
			return -1
		}
		return r
	}, line)
}

// Hash returns the mark of some texts.
func Hash(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
