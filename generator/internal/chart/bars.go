package chart

import (
	"fmt"
	"strconv"

	"github.com/rota/rota/internal/phrase"
)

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

	svg := drawing(func(c canvas) {
		c.add(`<svg class="bars" width="100%%" height="%d" role="img" aria-label="%s">`, row*len(b.Rows), b.Title)
		for i, bar := range b.Rows {
			y := row * i
			c.label(y+12, phrase.Clip(bar.Label, 40), bar.Total, bar.Marked)
			x := 0.0
			for k, part := range bar.Parts {
				if width := 100 * part / longest; width > 0 {
					c.add(`<rect class="k-%s" x="%.1f%%" y="%d" width="%.1f%%" height="8"/>`, b.Keys[k].Class, x, y+17, width)
					x += width
				}
			}
		}
	})
	return &Figure{ID: b.ID, Title: b.Title, Note: b.Note, Legend: b.Keys, SVG: svg}
}

// label writes a bar's name, and a caption after it.
func (c canvas) label(y int, name, caption string, marked bool) {
	format := `<text y="%d">%s<tspan dx="8">%s</tspan></text>`
	if marked {
		format = `<text class="marked" y="%d">%s<tspan dx="8">%s</tspan></text>`
	}
	c.add(format, y, name, caption)
}

// Intervals is a proportion with its interval for each row, from 0 to 100%.
type Intervals struct {
	ID, Title, Note string
	Limit           float64
	Rows            []Interval
}

// An Interval is one row.
type Interval struct {
	Label        string
	Hits, Trials int
	Low, High    float64
	Marked       bool
}

// Figure draws the intervals, or returns nil if there are none.
func (v Intervals) Figure() *Figure {
	if len(v.Rows) == 0 {
		return nil
	}
	const row = 44
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	numbers := &Numbers{Head: []string{"Worker", "Judged", "Defects", "Low", "High"}}
	for _, r := range v.Rows {
		numbers.Rows = append(numbers.Rows, plainRow(r.Label, strconv.Itoa(r.Trials), strconv.Itoa(r.Hits), percent(r.Low), percent(r.High)))
	}

	drawn := v.Rows[:min(len(v.Rows), MaxScopes)]
	svg := drawing(func(c canvas) {
		c.add(`<svg class="bars" width="100%%" height="%d" role="img" aria-label="%s">`, row*len(drawn)+14, v.Title)
		for i, r := range drawn {
			y, caption := row*i, "none judged"
			c.add(`<rect class="k-heat-0" y="%d" width="100%%" height="2"/>`, y+24)
			if r.Trials > 0 {
				caption = fmt.Sprintf("%d of %d, %s to %s", r.Hits, r.Trials, percent(r.Low), percent(r.High))
				c.add(`<rect class="k-heat-1" x="%s" y="%d" width="%s" height="10"/>`, percent(r.Low), y+20, percent(r.High-r.Low))
				share := min(float64(r.Hits)/float64(r.Trials), 0.99)
				c.add(`<rect class="k-heat-4" x="%s" y="%d" width="3" height="14"/>`, percent(share), y+18)
			}
			c.add(`<rect class="k-fail" x="%s" y="%d" width="2" height="18"/>`, percent(v.Limit), y+16)
			c.label(y+12, phrase.Clip(r.Label, 24), caption, r.Marked)
		}
		for i, anchor := range []string{"start", "middle", "middle", "middle", "end"} {
			c.add(`<text x="%d%%" y="%d" text-anchor="%s">%d%%</text>`, 25*i, row*len(drawn)+10, anchor, 25*i)
		}
	})
	legend := []Key{{"heat-1", "Wilson 95% interval"}, {"heat-4", "Share in the sample"}, {"fail", fmt.Sprintf("Limit: %g%%", 100*v.Limit)}}
	return &Figure{ID: v.ID, Title: v.Title, Note: v.Note, Legend: legend, SVG: svg, Numbers: numbers}
}
