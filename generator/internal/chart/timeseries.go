package chart

import (
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
)

// MaxPoints is the most columns that stay apart in a time series.
const MaxPoints = 120

// A TimeSeries is stacked columns, oldest first.
type TimeSeries struct {
	ID, Title, Note string
	Axis            string // the heading of the table's first column
	Keys            []Key  // from the bottom of a column up
	Beside          int    // how many of the last keys are not stacked, but stand beside the others
	Points          []Point
	Band            Band // optional
}

// A Band sets the first points of a time series apart, with a shade behind them and its name above.
type Band struct {
	Key
	Points int
}

// label returns what the table and the tooltip call a point. They have no shade, so it names the band.
func (t TimeSeries) label(point int) string {
	if point < t.Band.Points {
		return t.Points[point].Label + ", " + strings.ToLower(t.Band.Name)
	}
	return t.Points[point].Label
}

// top returns the room above the plot, given what it needs with no band.
func (t TimeSeries) top(usual int) int {
	if t.Band.Points > 0 {
		return usual + 12
	}
	return usual
}

// A Point is the values at one time.
type Point struct {
	Label  string
	Href   string   // where a click on it leads; optional
	Values []int    // one for each key
	Rows   []string // for each key, the address of the rows that its value counts; optional
}

// column returns which of a point's columns has a key. The stack is column 0.
func (t TimeSeries) column(key int) int { return max(key+1-(len(t.Keys)-t.Beside), 0) }

// tallest returns the height of the tallest column, and at least 1.
func (t TimeSeries) tallest() int {
	most, heights := 1, make([]int, t.Beside+1)
	for _, point := range t.Points {
		clear(heights)
		for k, v := range point.Values {
			heights[t.column(k)] += v
		}
		most = max(most, slices.Max(heights))
	}
	return most
}

// Figure draws the series, or returns nil if it has no points.
func (t TimeSeries) Figure() *Figure {
	if len(t.Points) == 0 {
		return nil
	}
	numbers := &Numbers{Head: []string{t.Axis}}
	for _, key := range t.Keys {
		numbers.Head = append(numbers.Head, key.Name)
	}
	for i, point := range t.Points {
		row := NumberRow{t.label(i), point.Href, make([]Cell, len(point.Values))}
		for k, v := range point.Values {
			row.Cells[k].Text = strconv.Itoa(v)
		}
		for k, href := range point.Rows {
			row.Cells[k].Href = href
		}
		numbers.Rows = append(numbers.Rows, row)
	}
	legend := t.Keys
	if t.Band.Points > 0 {
		legend = append(slices.Clip(legend), t.Band.Key)
	}
	return &Figure{ID: t.ID, Title: t.Title, Note: t.Note, Legend: legend, SVG: drawing(t.draw), Options: t.options(), Numbers: numbers}
}

// draw has no viewBox around its text: the plot stretches to any width, and
// the labels keep their size.
func (t TimeSeries) draw(c canvas) {
	const plot = 180
	top := t.top(8)
	height := top + plot + 24
	most := t.tallest()
	step := tickStep(most)
	ceiling := (most + step - 1) / step * step

	role := "img"
	if slices.ContainsFunc(t.Points, func(p Point) bool { return p.Href != "" }) {
		role = "group" // An image may hold no link.
	}
	c.add(`<svg class="columns" width="100%%" height="%d" role="%s" aria-label="%s">`, height, role, t.Title)
	for tick := 0; tick <= ceiling; tick += step {
		y := top + plot - plot*tick/ceiling
		c.add(`<line class="grid" x1="0" x2="100%%" y1="%d" y2="%d"/><text x="-6" y="%d" text-anchor="end">%d</text>`, y, y, y+4, tick)
	}
	// The plot has room for at least twelve columns, or a few would be very wide.
	slots, pitch := max(len(t.Points), 12), 10*(t.Beside+1)
	if t.Band.Points > 0 {
		width := 100 * float64(t.Band.Points) / float64(slots)
		c.add(`<rect class="band k-%s" y="%d" width="%.2f%%" height="%d"/>`, t.Band.Class, top, width, plot)
		c.add(`<text x="%.2f%%" y="%d" text-anchor="middle">%s</text>`, width/2, top-6, t.Band.Name)
	}
	c.add(`<svg y="%d" width="100%%" height="%d" viewBox="0 0 %d %d" preserveAspectRatio="none">`, top, plot, pitch*slots, ceiling)
	for i, point := range t.Points {
		point.Label = t.label(i)
		t.drawPoint(c, point, pitch*i+t.Beside+1, ceiling)
	}
	c.add(`</svg><text y="%d">%s</text>`, height-6, t.Points[0].Label)
	if n := len(t.Points); n > 1 {
		c.add(`<text x="100%%" y="%d" text-anchor="end">%s</text>`, height-6, "to "+t.Points[n-1].Label)
	}
}

func (t TimeSeries) drawPoint(c canvas, point Point, left, bottom int) {
	end := `</g>`
	if point.Href == "" {
		c.add(`<g>`)
	} else {
		// The table has the same link, for the keyboard.
		c.add(`<a href="%s" tabindex="-1">`, point.Href)
		end = `</a>`
	}
	c.add(`<title>%s</title>`, t.describe(point))
	y := bottom
	for k, v := range point.Values {
		if t.column(k) > 0 {
			y = bottom
		}
		y -= v
		if v > 0 {
			c.add(`<rect class="k-%s" x="%d" y="%d" width="8" height="%d"/>`, t.Keys[k].Class, left+8*t.column(k), y, v)
		}
	}
	c.add(end)
}

func (t TimeSeries) describe(point Point) string {
	parts := []string{point.Label}
	for k, v := range point.Values {
		if v > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d", t.Keys[k].Name, v))
		}
	}
	return strings.Join(parts, "\n")
}

// tickStep returns the smallest of 1, 2, 5, 10, 20... that reaches most in five steps.
func tickStep(most int) int {
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if 5*step >= most {
				return step
			}
		}
	}
}

// options marshals the chart with encoding/json, which escapes "<". The
// library's own renderers write "</script>" raw, and run some labels as code.
func (t TimeSeries) options() template.JS {
	left := max(40, 9*len(strconv.Itoa(t.tallest()))) // for the labels of the axis
	bar := charts.NewBar()
	bar.SetGlobalOptions(
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "axis"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(false)}), // The page's own legend wraps, and this one does not.
		charts.WithGridOpts(opts.Grid{Left: strconv.Itoa(left), Right: "8", Top: strconv.Itoa(t.top(12)), Bottom: "58"}),
		charts.WithDataZoomOpts(opts.DataZoom{Type: "slider"}),
		charts.WithYAxisOpts(opts.YAxis{MinInterval: 1}),
		charts.WithAnimation(false),
	)
	labels := make([]string, len(t.Points))
	for i, point := range t.Points {
		labels[i] = point.Label
	}
	bar.SetXAxis(labels)
	for k, key := range t.Keys {
		data := make([]opts.BarData, len(t.Points))
		for i, point := range t.Points {
			data[i].Value = point.Values[k]
		}
		layout := opts.BarChart{Stack: "column " + strconv.Itoa(t.column(k)), BarGap: "0%", BarCategoryGap: "20%"}
		bar.AddSeries(key.Name, data, charts.WithBarChartOpts(layout))
	}
	if t.Band.Points > 0 { // A series of its own, with no bars, so that hiding another leaves it.
		bar.AddSeries(t.Band.Name, []opts.BarData{}, charts.WithBarChartOpts(opts.BarChart{Stack: "column 0"}),
			charts.WithMarkAreaData([]opts.MarkAreaData{{Name: t.Band.Name, XAxis: 0}, {XAxis: t.Band.Points - 1}}))
	}
	bar.Validate()
	options, _ := json.Marshal(bar.JSON()) // Strings and whole numbers always marshal.
	return template.JS(options)            //nolint:gosec // It is JSON, with HTML's characters escaped.
}
