package chart

import (
	"math"
	"strconv"
	"strings"
)

// Readings are one measurement over time, against the bounds that applied each time.
type Readings struct {
	ID, Title, Note    string
	Met, Missed, Bound Key
	Points             []Reading // oldest first, and at least one
}

// A Reading is one measurement.
type Reading struct {
	Label  string
	Value  float64
	Bounds []float64
	Met    bool
}

// Figure draws each reading as a mark, and each bound as a dash across its column.
func (r Readings) Figure() *Figure {
	const top, plot, height = 8.0, 180.0, 212
	low, high := 0.0, 0.0
	for _, p := range r.Points {
		for _, v := range append([]float64{p.Value}, p.Bounds...) {
			low, high = min(low, v), max(high, v)
		}
	}
	ticks := ticksAround(low, high)
	low, high = ticks[0], ticks[len(ticks)-1]
	y := func(v float64) float64 { return top + (high/2-v/2)/(high/2-low/2)*plot } // Halves cannot overflow.

	svg := drawing(func(c canvas) {
		c.add(`<svg class="columns" width="100%%" height="%d" role="img" aria-label="%s">`, height, r.Title)
		for _, tick := range ticks {
			c.add(`<line class="grid" x1="0" x2="100%%" y1="%.1f" y2="%.1f"/>`, y(tick), y(tick))
			c.add(`<text x="-6" y="%.1f" text-anchor="end">%s</text>`, y(tick)+4, short(tick))
		}
		slot := 100 / float64(len(r.Points))
		for i, p := range r.Points {
			key, left := r.result(p), slot*float64(i)
			c.add(`<g><title>%s</title>`, p.Label+"\n"+key.Name+": "+exact(p.Value))
			for _, bound := range p.Bounds {
				c.add(`<rect class="k-%s" x="%.2f%%" y="%.1f" width="%.2f%%" height="2"/>`, r.Bound.Class, left, y(bound)-1, slot)
			}
			c.add(`<rect class="k-%s" x="%.2f%%" y="%.1f" width="8" height="8" rx="4" transform="translate(-4 -4)"/></g>`,
				key.Class, left+slot/2, y(p.Value))
		}
		c.add(`<text y="%d">%s</text>`, height-6, r.Points[0].Label)
		if n := len(r.Points); n > 1 {
			c.add(`<text x="100%%" y="%d" text-anchor="end">%s</text>`, height-6, "to "+r.Points[n-1].Label)
		}
	})
	return &Figure{ID: r.ID, Title: r.Title, Note: r.Note, Legend: []Key{r.Met, r.Missed, r.Bound}, SVG: svg, Numbers: r.numbers()}
}

func (r Readings) result(p Reading) Key {
	if p.Met {
		return r.Met
	}
	return r.Missed
}

func (r Readings) numbers() *Numbers {
	numbers := &Numbers{Head: []string{"Proof", "Measured", r.Bound.Name, "Result"}}
	for _, p := range r.Points {
		var bounds []string
		for _, bound := range p.Bounds {
			bounds = append(bounds, exact(bound))
		}
		numbers.Rows = append(numbers.Rows, plainRow(p.Label, exact(p.Value), strings.Join(bounds, " to "), r.result(p).Name))
	}
	return numbers
}

// ticksAround returns at least two round numbers that reach from low to high.
func ticksAround(low, high float64) (ticks []float64) {
	fifth := high/5 - low/5
	if fifth < 1e-300 {
		return []float64{0, 1}
	}
	unit := math.Pow(10, math.Floor(math.Log10(fifth)))
	step := unit * float64(tickStep(5*int(math.Ceil(fifth/unit))))
	for n := math.Floor(low / step); n <= math.Ceil(high/step); n++ {
		ticks = append(ticks, max(-math.MaxFloat64, min(n*step, math.MaxFloat64)))
	}
	return ticks
}

func exact(v float64) string { return strconv.FormatFloat(v, 'g', 15, 64) }

// short fits a tick into the margin.
func short(v float64) string {
	for i, suffix := range []string{"", "k", "M", "G", "T"} {
		if scaled := v / math.Pow(1000, float64(i)); math.Abs(scaled) < 1000 {
			return strconv.FormatFloat(scaled, 'g', 3, 64) + suffix
		}
	}
	return strconv.FormatFloat(v, 'g', 2, 64)
}
