package chart

import "github.com/rota/rota/internal/phrase"

// Bars is one stacked horizontal bar for each scope.
type Bars struct {
	ID, Title, Note string
	Keys            []Key
	Rows            []Bar // at most MaxScopes
}

// A Bar is one scope's parts.
type Bar struct {
	Label  string
	Total  string // written at its end
	Marked bool
	Parts  []float64 // one for each key, or none
}

// Figure draws the bars. The page supplies their table.
func (b Bars) Figure() *Figure {
	const row = 32
	longest := 1.0
	for _, bar := range b.Rows {
		sum := 0.0
		for _, part := range bar.Parts {
			sum += part
		}
		longest = max(longest, sum)
	}

	var c canvas
	c.b.Grow(320 * len(b.Rows))
	c.add(`<svg class="bars" width="100%%" height="%d" role="img" aria-label="%s">`, row*len(b.Rows), b.Title)
	for i, bar := range b.Rows {
		y, class := row*i, "plain"
		if bar.Marked {
			class = "marked"
		}
		c.add(`<text class="%s" y="%d">%s<tspan dx="8">%s</tspan></text>`, class, y+12, phrase.Clip(bar.Label, 40), bar.Total)
		x := 0.0
		for k, part := range bar.Parts {
			if width := 100 * part / longest; width > 0 {
				c.add(`<rect class="k-%s" x="%.1f%%" y="%d" width="%.1f%%" height="8"/>`, b.Keys[k].Class, x, y+17, width)
				x += width
			}
		}
	}
	return &Figure{ID: b.ID, Title: b.Title, Note: b.Note, Legend: b.Keys, SVG: c.done()}
}
