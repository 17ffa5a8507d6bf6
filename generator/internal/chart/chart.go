// Package chart draws numbers as inline SVG that needs no script. Colours come
// from the style sheet, by each series' key, so that charts follow the theme.
// It knows nothing of the records.
package chart

import (
	"fmt"
	"html/template"
	"strings"
)

// MaxScopes is the most scopes that a chart shows.
const MaxScopes = 100

// A Figure is a chart with its title, legend and table.
type Figure struct {
	ID, Title string
	Note      string // what it shows, and what it leaves out
	Legend    []Key
	SVG       template.HTML
	Options   template.JS // for ECharts, as JSON; only for a time series
	Numbers   *Numbers    // nil where the page has its own table beside it
}

// A Key names a series.
type Key struct {
	Class string // in the style sheet, without its "k-"
	Name  string
}

// Numbers is a chart as a table.
type Numbers struct {
	Head []string
	Rows []NumberRow
}

// A NumberRow is a label and its figures.
type NumberRow struct {
	Label string
	Cells []string
}

// A canvas builds SVG. Every string that it is given to format is escaped, so
// text from the records stays text.
type canvas struct{ b strings.Builder }

func (c *canvas) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			if escaped := template.HTMLEscapeString(text); escaped != text {
				args[i] = escaped
			}
		}
	}
	fmt.Fprintf(&c.b, format, args...)
}

func (c *canvas) done() template.HTML {
	c.b.WriteString("</svg>")
	return template.HTML(c.b.String()) //nolint:gosec // add escaped all text.
}
