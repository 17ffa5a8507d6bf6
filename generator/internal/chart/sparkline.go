package chart

import (
	"slices"

	"github.com/rota/rota/generator/internal/render"
)

// Sparkline draws counts as an area with no axes, oldest first and from zero up. It returns nil for fewer than two.
func Sparkline(counts []int) render.Part {
	if len(counts) < 2 {
		return nil
	}
	most := max(slices.Max(counts), 1)
	return drawing(func(c canvas) {
		c.add(`<svg class="spark" viewBox="0 0 %d %d" preserveAspectRatio="none" role="img">`, len(counts)-1, most)
		c.add(`<title>From %d open to %d</title><path d="M0 %d`, counts[0], counts[len(counts)-1], most)
		for i, n := range counts {
			c.add(` %d %d`, i, most-n)
		}
		c.add(`V%d"/>`, most)
	})
}
