package chart

import (
	"encoding/json"
	"fmt"
	"html/template"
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
	Points          []Point
}

// A Point is one column.
type Point struct {
	Label  string
	Values []int // one for each key
}

func (p Point) total() (sum int) {
	for _, v := range p.Values {
		sum += v
	}
	return sum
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
	for _, point := range t.Points {
		row := NumberRow{Label: point.Label}
		for _, v := range point.Values {
			row.Cells = append(row.Cells, strconv.Itoa(v))
		}
		numbers.Rows = append(numbers.Rows, row)
	}
	return &Figure{ID: t.ID, Title: t.Title, Note: t.Note, Legend: t.Keys, SVG: drawing(t.draw), Options: t.options(), Numbers: numbers}
}

// draw has no viewBox around its text: the plot stretches to any width, and
// the labels keep their size.
func (t TimeSeries) draw(c canvas) {
	const top, plot, height = 8, 180, 212
	most := 1
	for _, point := range t.Points {
		most = max(most, point.total())
	}
	step := tickStep(most)
	ceiling := (most + step - 1) / step * step

	c.add(`<svg class="columns" width="100%%" height="%d" role="img" aria-label="%s">`, height, t.Title)
	for tick := 0; tick <= ceiling; tick += step {
		y := top + plot - plot*tick/ceiling
		c.add(`<line class="grid" x1="0" x2="100%%" y1="%d" y2="%d"/><text x="-6" y="%d" text-anchor="end">%d</text>`, y, y, y+4, tick)
	}
	// The plot has room for at least twelve columns, or a few would be very wide.
	slots := max(len(t.Points), 12)
	c.add(`<svg y="%d" width="100%%" height="%d" viewBox="0 0 %d %d" preserveAspectRatio="none">`, top, plot, 10*slots, ceiling)
	for i, point := range t.Points {
		c.add(`<g><title>%s</title>`, t.describe(point))
		y := ceiling
		for k, v := range point.Values {
			y -= v
			if v > 0 {
				c.add(`<rect class="k-%s" x="%d" y="%d" width="8" height="%d"/>`, t.Keys[k].Class, 10*i+1, y, v)
			}
		}
		c.add(`</g>`)
	}
	c.add(`</svg><text y="%d">%s</text>`, height-6, t.Points[0].Label)
	if n := len(t.Points); n > 1 {
		c.add(`<text x="100%%" y="%d" text-anchor="end">%s</text>`, height-6, "to "+t.Points[n-1].Label)
	}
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
	bar := charts.NewBar()
	bar.SetGlobalOptions(
		charts.WithTooltipOpts(opts.Tooltip{Show: opts.Bool(true), Trigger: "axis"}),
		charts.WithLegendOpts(opts.Legend{Show: opts.Bool(true), Top: "0", Left: "0", Type: "scroll"}),
		charts.WithGridOpts(opts.Grid{Left: "40", Right: "8", Top: "36", Bottom: "58"}),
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
		bar.AddSeries(key.Name, data, charts.WithBarChartOpts(opts.BarChart{Stack: "all", BarCategoryGap: "20%"}))
	}
	bar.Validate()
	options, _ := json.Marshal(bar.JSON()) // Strings and whole numbers always marshal.
	return template.JS(options)            //nolint:gosec // It is JSON, with HTML's characters escaped.
}
