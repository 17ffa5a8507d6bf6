package chart

import (
	"fmt"
	"sort"
	"strconv"
)

// A HeatMap shades a count for each scope and week.
type HeatMap struct {
	ID, Title, Note string
	Unit            string // follows a count
	Weeks           []string
	Rows            []HeatRow // at most MaxScopes
}

// A HeatRow is one scope's weeks.
type HeatRow struct {
	Label  string
	Counts map[int]int // by index into Weeks; absent for a week with no run
}

// The lowest count of each shade. They are fixed, so that a shade means the
// same on every site and in every build.
var shades = []int{0, 1, 3, 10, 30}

func shadeOf(count int) int { return sort.SearchInts(shades, count+1) - 1 }

// Figure draws the map. Each row has its label above it, and stretches to any width.
func (m HeatMap) Figure() *Figure {
	const cell, below, head = 16, 17, 20
	f := &Figure{ID: m.ID, Title: m.Title, Note: m.Note, Numbers: &Numbers{Head: append([]string{"Scope"}, m.Weeks...), Wide: true}}
	f.Legend = []Key{{"heat-none", "No run"}}
	for i, least := range shades {
		name := strconv.Itoa(least)
		if i+1 == len(shades) {
			name += " or more"
		} else if most := shades[i+1] - 1; most > least {
			name += "–" + strconv.Itoa(most)
		}
		f.Legend = append(f.Legend, Key{"heat-" + strconv.Itoa(i), name})
	}
	for _, scope := range m.Rows {
		numbers := NumberRow{Label: scope.Label, Cells: make([]Cell, len(m.Weeks))}
		for week := range m.Weeks {
			if count, ran := scope.Counts[week]; ran {
				numbers.Cells[week] = Cell{Text: strconv.Itoa(count), Column: m.Weeks[week]}
			}
		}
		f.Numbers.Rows = append(f.Numbers.Rows, numbers)
	}

	f.SVG = drawing(func(c canvas) {
		labels, height := labelRows(m.Rows, below, func(row HeatRow) label { return newLabel(row.Label, "", false) })
		c.add(`<svg class="heat" width="100%%" height="%d" role="img" aria-label="%s">`, head+height, m.Title)
		// A row has room for at least twelve weeks, or a few blocks would be very wide.
		slots := max(len(m.Weeks), 12)
		for week := 0; week == 0 || week < len(m.Weeks) && 4*(slots-week) >= slots; week += (slots + 3) / 4 {
			c.add(`<text class="axis" x="%.1f%%" y="11">%s</text>`, 100*float64(week)/float64(slots), m.Weeks[week])
		}
		y := head
		for i, scope := range m.Rows {
			y = labels[i].draw(c, y)
			c.add(`<svg y="%d" width="100%%" height="12" viewBox="0 0 %d 14" preserveAspectRatio="none">`, y+2, cell*slots)
			c.add(`<line class="weeks" x2="%d" y1="7" y2="7"/>`, cell*len(m.Weeks))
			for week := range m.Weeks {
				if count, ran := scope.Counts[week]; ran {
					c.add(`<rect class="k-heat-%d" x="%d" width="14" height="14"><title>%s</title></rect>`,
						shadeOf(count), cell*week, fmt.Sprintf("%s: %d %s", m.Weeks[week], count, m.Unit))
				}
			}
			c.add(`</svg>`)
			y += below
		}
	})
	return f
}
