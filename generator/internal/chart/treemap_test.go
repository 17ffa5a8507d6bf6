package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestATreemapsPartsFillItInProportionAndDoNotOverlap(t *testing.T) {
	const slack = 1e-6
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		whole, sizes, total := box{5, 7, 10 + 1000*random.Float64(), 10 + 400*random.Float64()}, make([]float64, 1+random.IntN(40)), 0.0
		for i := range sizes {
			sizes[i] = float64(1 + random.IntN(1<<random.IntN(12)))
			total += sizes[i]
		}
		slices.Sort(sizes)
		slices.Reverse(sizes)
		parts := squarify(sizes, whole)
		shared := func(a, b box) float64 {
			return max(min(a.x+a.width, b.x+b.width)-max(a.x, b.x), 0) * max(min(a.y+a.height, b.y+b.height)-max(a.y, b.y), 0)
		}
		for i, size := range sizes {
			if got, want := shared(parts[i], whole), size/total*whole.width*whole.height; math.Abs(got-want) > slack {
				t.Fatalf("%v in %v: part %d has the area %v, want %v", sizes, whole, i, got, want)
			}
			if slices.ContainsFunc(parts[:i], func(other box) bool { return shared(parts[i], other) > slack }) {
				t.Fatalf("%v in %v: part %d overlaps another", sizes, whole, i)
			}
		}
	}
	if got := squarify([]float64{1, 1, 1, 1}, box{0, 0, 2, 2}); got[3] != (box{1, 1, 1, 1}) {
		t.Errorf("four equal parts of a square are %v, and not squares", got)
	}
}
