package chart

import (
	"slices"

	"github.com/rota/rota/generator/internal/render"
)

// Sparkline draws counts as a line the size of a word, oldest first and from zero up. It returns nil for fewer than two.
func Sparkline(counts []int) render.Part {
	if len(counts) < 2 {
		return nil
	}
	const width, height, margin = 84, 20, 2
	most := float64(max(slices.Max(counts), 1))
	return drawing(func(c canvas) {
		first, last := counts[0], counts[len(counts)-1]
		c.add(`<svg class="spark" width="%d" height="%d" role="img"><title>From %d open to %d</title><path d="M`, width, height, first, last)
		for i, n := range counts {
			c.add(` %d %.1f`, margin+(width-2*margin)*i/(len(counts)-1), height-margin-(height-2*margin)*float64(n)/most)
		}
		c.add(`"/>`)
	})
}
