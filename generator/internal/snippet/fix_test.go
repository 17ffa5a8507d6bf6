package snippet

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHunksTurnOneFileIntoTheOtherAndKeptLinesAreFollowed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	// Some of these look like a part of a diff.
	words := []string{"", "}", "@@ -1,2 +3,4 @@", "+++ b", "-a", "+b", `\ No newline`, "c\r", "d", "e", "f", "g", "h", "i", "j", "k"}
	lines := func(most int) (all []string) {
		for range random.IntN(most) {
			all = append(all, words[random.IntN(len(words))])
		}
		return all
	}
	for range 2000 {
		old := lines(30)
		edited := slices.Clone(old)
		for range random.IntN(4) {
			i := random.IntN(len(edited) + 1)
			edited = slices.Replace(edited, i, min(i+random.IntN(3), len(edited)), lines(3)...)
		}
		hunks := compare(old, edited)
		patched := slices.Clone(old)
		for _, h := range slices.Backward(hunks) {
			patched = slices.Replace(patched, h.old, h.oldEnd, edited[h.new:h.newEnd]...)
		}
		if !slices.Equal(patched, edited) {
			t.Fatalf("%v turn %q into %q, want %q", hunks, old, patched, edited)
		}
		for i, line := range old {
			if j, kept := follow(hunks, i); kept && edited[j] != line {
				t.Fatalf("%v take line %d of %q to %d of %q", hunks, i, old, j, edited)
			}
		}
	}
}
