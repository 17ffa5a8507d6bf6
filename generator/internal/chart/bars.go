package chart

import (
	"fmt"
	"strconv"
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

func (r Interval) label() label {
	if r.Trials == 0 {
		return newLabel(r.Label, "none judged", r.Marked)
	}
	return newLabel(r.Label, fmt.Sprintf("%d of %d wrong", r.Hits, r.Trials), r.Marked)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// Figure draws the intervals, or returns nil if there are none.
func (v Intervals) Figure() *Figure {
	if len(v.Rows) == 0 {
		return nil
	}
	const below = 29
	numbers := &Numbers{Head: []string{"Worker", "Judged", "Defects", "Low", "High"}}
	for _, r := range v.Rows {
		numbers.Rows = append(numbers.Rows, plainRow(r.Label, strconv.Itoa(r.Trials), strconv.Itoa(r.Hits), percent(r.Low), percent(r.High)))
	}

	drawn := v.Rows[:min(len(v.Rows), MaxScopes)]
	svg := drawing(func(c canvas) {
		labels, height := labelRows(drawn, below, Interval.label)
		c.add(`<svg class="bars" width="100%%" height="%d" role="img" aria-label="%s">`, height+14, v.Title)
		y := 0
		for i, r := range drawn {
			y = labels[i].draw(c, y)
			c.add(`<rect class="k-heat-0" y="%d" width="100%%" height="2"/>`, y+9)
			if r.Trials > 0 {
				c.add(`<rect class="k-heat-1" x="%s" y="%d" width="%s" height="10"/>`, percent(r.Low), y+5, percent(r.High-r.Low))
				share := min(float64(r.Hits)/float64(r.Trials), 0.99)
				c.add(`<rect class="k-heat-4" x="%s" y="%d" width="3" height="14"/>`, percent(share), y+3)
			}
			c.add(`<rect class="k-fail" x="%s" y="%d" width="2" height="18"/>`, percent(v.Limit), y+1)
			y += below
		}
		for i, anchor := range []string{"start", "middle", "middle", "middle", "end"} {
			c.add(`<text x="%d%%" y="%d" text-anchor="%s">%d%%</text>`, 25*i, height+10, anchor, 25*i)
		}
	})
	legend := []Key{{"heat-1", "Wilson 95% interval"}, {"heat-4", "Share in the sample"}, {"fail", fmt.Sprintf("Limit: %g%%", 100*v.Limit)}}
	return &Figure{ID: v.ID, Title: v.Title, Note: v.Note, Legend: legend, SVG: svg, Numbers: numbers}
}
