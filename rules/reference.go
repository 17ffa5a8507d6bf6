package rules

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"strings"
)

// Words yields the words of a reference: each sequence of id characters, without trailing dots.
//
// Deprecated: For rota's own use.
func Words(reference string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(reference, endsWord) {
			if word := strings.TrimRight(word, "."); word != "" && !yield(word) {
				return
			}
		}
	}
}

func endsWord(r rune) bool {
	inID := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '_' || r == '-'
	return !inID
}

// Names reports whether a free-text reference names the record with this id.
func Names(reference, id string) bool {
	id = strings.TrimRight(id, ".")
	for word := range Words(reference) {
		if word == id {
			return true
		}
	}
	return false
}

// CompareIDs orders record ids so that serial numbers count up: shorter ids
// first, then bytewise.
func CompareIDs(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

// FindingID returns the short, stable id of the finding with this fingerprint.
func FindingID(fingerprint string) string {
	sum := sha256.Sum256([]byte(fingerprint))
	return string(hex.AppendEncode(append(make([]byte, 0, 14), "F-"...), sum[:6]))
}
