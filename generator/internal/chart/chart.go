// Package chart draws numbers as inline SVG that needs no script. Colours come
// from the style sheet, by each series' key, so that charts follow the theme.
// It knows nothing of the records.
package chart

import (
	"bytes"
	"html/template"
	"strconv"
	"strings"

	"github.com/rota/rota/generator/internal/render"
)

// MaxScopes is the most scopes that a chart shows.
const MaxScopes = 100

// A Figure is a chart with its title, legend and table.
type Figure struct {
	ID, Title string
	Note      string // what it shows, and what it leaves out
	Legend    []Key
	SVG       render.Part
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
	Wide bool // it has too many columns for a phone, which shows each cell with its Column
}

// A NumberRow is a label and its figures.
type NumberRow struct {
	Label string
	Href  string // where the label leads; optional
	Cells []Cell
}

// A Cell is one figure.
type Cell struct {
	Text   string
	Href   string // of the rows that it counts; optional
	Column string // its heading, in a wide table
}

// plainRow is a row that leads nowhere.
func plainRow(label string, texts ...string) NumberRow {
	row := NumberRow{Label: label, Cells: make([]Cell, len(texts))}
	for i, text := range texts {
		row.Cells[i].Text = text
	}
	return row
}

// A canvas builds SVG. Every string that it is given to format is escaped, so
// text from the records stays text.
type canvas struct{ b *bytes.Buffer }

// drawing returns an SVG element that is drawn straight into its page. Draw writes all but the end tag.
func drawing(draw func(canvas)) render.Part {
	return func(out *bytes.Buffer) error {
		draw(canvas{out})
		out.WriteString("</svg>")
		return nil
	}
}

// add is like fmt.Fprintf with only %s, %d, %% and %.Nf for one digit N.
// It is faster, and a large site has a million such values.
func (c canvas) add(format string, args ...any) {
	for {
		text, rest, found := strings.Cut(format, "%")
		c.b.WriteString(text)
		if !found {
			return
		}
		verb := rest[0]
		format = rest[1:]
		switch verb {
		case '%':
			c.b.WriteByte('%')
			continue
		case 's':
			render.WriteText(c.b, args[0].(string))
		case 'd':
			c.b.Write(strconv.AppendInt(c.b.AvailableBuffer(), int64(args[0].(int)), 10))
		case '.':
			c.b.Write(strconv.AppendFloat(c.b.AvailableBuffer(), args[0].(float64), 'f', int(format[0]-'0'), 64))
			format = format[len("Nf"):]
		default:
			panic("chart: unsupported verb %" + string(verb))
		}
		args = args[1:]
	}
}
