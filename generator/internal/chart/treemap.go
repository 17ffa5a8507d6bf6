package chart

import (
	"math"
	"strconv"
)

// A Treemap is blocks within blocks, each with an area in proportion to its size.
type Treemap struct {
	ID, Title, Note string
	Keys            []Key
	Blocks          []Block
}

// A Block is a part of a treemap.
type Block struct {
	Name, Detail string // on it, and for the pointer
	Href         string // optional
	Class        string
	Size         int     // over 0
	Blocks       []Block // inside it, the largest first
}

// A box is a part of the drawing. Its units are the pixels of a wide screen.
type box struct{ x, y, width, height float64 }

const mapWidth, mapHeight, headingHeight = 1100, 420, 18

// Figure draws the map. The page supplies its table.
func (t Treemap) Figure() *Figure {
	svg := drawing(func(c canvas) {
		// Keyboards and screen readers use the table, so the map's links are for the pointer alone.
		c.add(`<svg class="treemap" width="100%%" height="%d" aria-hidden="true">`, mapHeight)
		c.blocks(t.Blocks, box{0, 0, mapWidth, mapHeight})
	})
	return &Figure{ID: t.ID, Title: t.Title, Note: t.Note, Legend: t.Keys, SVG: svg}
}

func (c canvas) blocks(blocks []Block, within box) {
	sizes := make([]float64, len(blocks))
	for i, b := range blocks {
		sizes[i] = float64(b.Size)
	}
	for i, place := range squarify(sizes, within) {
		b := blocks[i]
		if len(b.Blocks) == 0 || place.width < 60 || place.height < 3*headingHeight {
			c.block(b, "k-"+b.Class, place)
			continue
		}
		c.block(b, "folder", place)
		c.blocks(b.Blocks, box{place.x + 2, place.y + headingHeight, place.width - 4, place.height - headingHeight - 2})
	}
}

// block is an SVG of its own, which cuts off a name that is too long. Its width is a percentage, so that the map fits any screen.
func (c canvas) block(b Block, class string, place box) {
	if b.Href != "" {
		c.add(`<a href="%s" tabindex="-1">`, b.Href)
		defer c.add(`</a>`)
	}
	c.add(`<svg class="%s" x="%.2f%%" y="%.1f" width="%.2f%%" height="%.1f"><title>%s: %d</title><rect width="100%%" height="100%%"/>`,
		class, 100*place.x/mapWidth, place.y, 100*place.width/mapWidth, place.height, b.Detail, b.Size)
	if place.width >= 40 && place.height >= headingHeight {
		c.add(`<text x="4" y="13">%s</text>`, b.Name)
	}
	// A number that was cut off would read as another, so there must be room for it on a phone too.
	if class != "folder" && place.height >= 2*headingHeight && place.width >= float64(25*(1+len(strconv.Itoa(b.Size)))) {
		c.add(`<text x="4" y="28">%d</text>`, b.Size)
	}
	c.add(`</svg>`)
}

// squarify divides a box among sizes, keeping each part near to a square. It follows "Squarified Treemaps" by Bruls, Huizing
// and van Wijk: fill a strip along the shorter side for as long as that improves its worst shape.
func squarify(sizes []float64, free box) (parts []box) {
	left := 0.0
	for _, size := range sizes {
		left += size
	}
	for len(sizes) > 0 {
		side, scale := min(free.width, free.height), free.width*free.height/left
		n, sum := 0, 0.0
		smallest, largest, best := math.Inf(1), 0.0, math.Inf(1)
		for ; n < len(sizes); n++ {
			smallest, largest = min(smallest, sizes[n]), max(largest, sizes[n])
			thickness := (sum + sizes[n]) * scale / side
			square := thickness * thickness / scale
			worst := max(largest/square, square/smallest)
			if worst > best {
				break
			}
			best, sum = worst, sum+sizes[n]
		}
		thickness, along := sum*scale/side, 0.0
		upright := free.width >= free.height
		for _, size := range sizes[:n] {
			length := side * size / sum
			part := box{free.x + along, free.y, length, thickness}
			if upright {
				part = box{free.x, free.y + along, thickness, length}
			}
			parts, along = append(parts, part), along+length
		}
		if upright {
			free.x, free.width = free.x+thickness, free.width-thickness
		} else {
			free.y, free.height = free.y+thickness, free.height-thickness
		}
		sizes, left = sizes[n:], left-sum
	}
	return parts
}
