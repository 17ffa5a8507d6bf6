package similar

import (
	"slices"
	"strings"
)

// weights say how much each word of some code counts. Once finished they are sorted, with each word once.
type weights []weighted

type weighted struct {
	word   string
	weight float64
	inFile int // how often its file has the word
}

func (w *weights) add(words []string, weight float64) {
	for _, word := range words {
		*w = append(*w, weighted{word: word, weight: weight})
	}
}

// of returns the weight of a word.
func (w weights) of(word string) (sum float64) {
	for _, x := range w {
		if x.word == word {
			sum += x.weight
		}
	}
	return sum
}

// finish returns the sum for each word of a file but one.
func (w weights) finish(f *File, except string) weights {
	slices.SortStableFunc(w, func(a, b weighted) int { return strings.Compare(a.word, b.word) })
	sums := w[:0]
	for _, x := range w {
		if last := len(sums) - 1; last >= 0 && sums[last].word == x.word {
			sums[last].weight += x.weight
		} else if x.word != except {
			sums = append(sums, weighted{x.word, x.weight, f.counts[x.word]})
		}
	}
	return slices.Clone(sums)
}

// overlap returns the weight of the words that two texts in some files share, and that of all their words.
func overlap(fileA, fileB *File, a, b weights) (shared, all float64) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].word < b[0].word:
			all += a[0].weight / float64(max(a[0].inFile, fileB.counts[a[0].word], 1))
			a = a[1:]
		case len(a) == 0 || a[0].word != b[0].word:
			all += b[0].weight / float64(max(b[0].inFile, fileA.counts[b[0].word], 1))
			b = b[1:]
		default:
			count := float64(max(a[0].inFile, b[0].inFile, 1))
			shared += 2 * min(a[0].weight, b[0].weight) / count
			all += (a[0].weight + b[0].weight) / count
			a, b = a[1:], b[1:]
		}
	}
	return shared, all
}
