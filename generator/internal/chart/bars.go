package chart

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
	const below = 17
	longest := 1.0
	for _, bar := range b.Rows {
		sum := 0.0
		for _, part := range bar.Parts {
			sum += part
		}
		longest = max(longest, sum)
	}

	svg := drawing(func(c canvas) {
		labels, height := labelRows(b.Rows, below, func(bar Bar) label { return newLabel(bar.Label, bar.Total, bar.Marked) })
		c.add(`<svg class="bars" width="100%%" height="%d" role="img" aria-label="%s">`, height, b.Title)
		y := 0
		for i, bar := range b.Rows {
			y = labels[i].draw(c, y)
			x := 0.0
			for k, part := range bar.Parts {
				if width := 100 * part / longest; width > 0 {
					c.add(`<rect class="k-%s" x="%.1f%%" y="%d" width="%.1f%%" height="8"/>`, b.Keys[k].Class, x, y+2, width)
					x += width
				}
			}
			y += below
		}
	})
	return &Figure{ID: b.ID, Title: b.Title, Note: b.Note, Legend: b.Keys, SVG: svg}
}
