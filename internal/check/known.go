package check

import (
	"slices"

	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/track"
)

// NoteTests returns known findings with [track.Known.TestStays] set for those of this check. A test
// that a partial report leaves out may still be there.
func (r Result) NoteTests(known []track.Known) []track.Known {
	if len(r.Tests) == 0 {
		return known
	}
	listed := make(map[string]bool, 2*len(r.Tests))
	for key := range r.Tests {
		listed[key], listed[key[:min(len(key), len(marks.Hash()))]] = true, true // Format 1 recorded no suite.
	}
	known = slices.Clone(known)
	for i, k := range known {
		if k.Marks.Test != "" && (k.Check == r.Check || k.Check == "") {
			known[i].TestStays = listed[TestKey(k.Marks)] || !r.Complete()
		}
	}
	return known
}
