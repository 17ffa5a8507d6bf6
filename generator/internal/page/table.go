package page

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/permalink"
)

// The most rows of a table on one page. fewRows is for pages with several long
// tables, because no page may be over a megabyte.
const (
	pageRows = 500
	fewRows  = 200
)

// indexedRows is how many rows an indexed table shows on its own page, if it has numbered pages too. A browser
// must lay them out before it can answer a filter.
const indexedRows = 100

// A listing describes a table that readers can sort and filter. Its templates are
// NAME-head and NAME-row, and each writes the cells of one row.
type listing[T any] struct {
	name  string // unique on its page
	title string
	empty string // shown instead of a table with no rows
	items []T    // oldest first, so that a full numbered page never changes

	// The table's own page shows the newest rows first, unless one of these is set.
	compare func(a, b T) int
	ordered bool // the items are already in the right order

	row       func(T) any        // the data for NAME-row; by default the item itself
	newRow    func() func(T) any // in place of row; see [inPlace]
	size      int                // by default pageRows
	anchor    func(T) string     // a row's id; optional
	facets    func(T) facets     // optional
	index     func() *indexed    // for a table of findings; its rows then leave their facets to the index
	fixed     bool               // no sorting and no filters: it is an excerpt, or its order matters
	omitEmpty bool               // the table is nil if it has no rows
}

// inPlace makes all rows of a table take turns in one struct. It is for the tables
// that a site has thousands of, whose rows would be much of what a build allocates.
func inPlace[T, Row any](fill func(T) Row) func() func(T) any {
	return func() func(T) any {
		row := new(Row)
		return func(item T) any {
			*row = fill(item)
			return row
		}
	}
}

// plainTable plans a table whose items are ready for the template, and in order.
func plainTable[T any](p *page, name, title, empty string, size int, items []T) table {
	return paginate(p, listing[T]{name: name, title: title, empty: empty, size: size, items: items, ordered: true})
}

// A table writes itself where its page's template includes it.
type table = render.Part

type tableData struct {
	Name, Title string
	Head, Rows  render.Part
	Fixed       bool
	OfScope     bool // it has no scope column
	Note        string
	Pages       []link // the numbered ones
	Total       int    // of its rows, if it has such pages
	Ordered     bool   // those pages are in its own order, and not oldest first
	Keys        string // of the filters, unless the page's own rows tell
	Index       *indexed
	Addressed   bool // counts on other pages lead to its filters
}

type numberedPage struct {
	Heading        string
	Back           link
	Previous, Next link
	Table          table
}

// paginate plans a table on a page, and the numbered pages that hold all of it
// if it is too long for one. Beside each is a script with its rows, for the filters, unless the index has them.
func paginate[T any](p *page, l listing[T]) table {
	if l.omitEmpty && len(l.items) == 0 {
		return nil
	}
	l.size = cmp.Or(l.size, pageRows)
	if l.row == nil {
		l.row = func(item T) any { return item }
	}
	if l.facets == nil {
		l.facets = func(T) facets { return facets{} }
	}
	pages := pagesFor(len(l.items), l.size)
	numbered := func(n int, text string) link {
		if n < 1 || n > pages {
			return link{}
		}
		return p.link(permalink.Numbered(p.path, l.name, n), text)
	}
	for n := 1; n <= pages; n++ {
		from, to := (n-1)*l.size, min(n*l.size, len(l.items))
		heading := fmt.Sprintf("%s, page %d", l.title, n)
		path := permalink.Numbered(p.path, l.name, n)
		items := l.items[from:to]
		p.page(path, p.section, heading+" · "+p.title).add("numbered", func() any {
			rows := func(out *bytes.Buffer) error {
				return l.write(out, p, items, tableData{Fixed: true, Note: fmt.Sprintf("Rows %d to %d.", from+1, to)})
			}
			return numberedPage{heading, p.link(p.path, p.title), numbered(n-1, "Previous page"), numbered(n+1, "Next page"), rows}
		})
		if l.index == nil {
			p.addText(permalink.Rows(path), l.rows(p, items))
		}
	}

	return func(out *bytes.Buffer) error {
		if len(l.items) == 0 {
			return p.templates.Execute(out, "empty", l.empty)
		}
		data := tableData{Fixed: l.fixed, Addressed: !l.fixed && (l.index != nil || p.path == l.name+".html")}
		if l.index != nil {
			data.Index = l.index()
		}
		if pages > 0 || l.index != nil {
			data.Keys = differingKeys(l.items, l.facets)
		}
		own := l
		if pages > 0 && l.index != nil {
			own.size = indexedRows
		}
		if pages > 0 {
			data.Total, data.Ordered = len(l.items), l.ordered
			data.Note = fmt.Sprintf("Showing %d of %d rows. All rows, page by page:", own.size, len(l.items))
		}
		for n := 1; n <= pages; n++ {
			data.Pages = append(data.Pages, numbered(n, strconv.Itoa(n)))
		}
		return l.write(out, p, own.top(), data)
	}
}

// pagesFor returns how many numbered pages a table has. It has none if it fits on its own page.
func pagesFor(rows, perPage int) int {
	if rows <= perPage {
		return 0
	}
	return (rows + perPage - 1) / perPage
}

// top returns the rows that the table's own page shows.
func (l listing[T]) top() []T {
	if l.ordered {
		return l.items[:min(len(l.items), l.size)]
	}
	if l.compare == nil {
		newest := slices.Clone(l.items[max(len(l.items)-l.size, 0):])
		slices.Reverse(newest)
		return newest
	}
	// Only the best rows so far are kept, in order, so most rows of a long table take one comparison. The older row wins a tie.
	best := make([]T, 0, min(len(l.items), l.size+1))
	for _, item := range l.items {
		if len(best) == l.size && l.compare(item, best[l.size-1]) >= 0 {
			continue
		}
		i := sort.Search(len(best), func(i int) bool { return l.compare(item, best[i]) < 0 })
		best = slices.Insert(best, i, item)
		best = best[:min(len(best), l.size)]
	}
	return best
}

func (l listing[T]) write(out *bytes.Buffer, p *page, items []T, data tableData) error {
	data.Name, data.Title, data.OfScope, data.Rows = l.name, l.title, p.ofScope, l.rows(p, items)
	data.Head = func(out *bytes.Buffer) error {
		return p.templates.Execute(out, l.name+"-head", headData{ScopeColumn: !p.ofScope, Public: p.public})
	}
	return p.templates.Execute(out, "table", data)
}

func (l listing[T]) rows(p *page, items []T) render.Part {
	return func(out *bytes.Buffer) error {
		cells, row := p.templates.Template(l.name+"-row"), l.row
		if l.newRow != nil {
			row = l.newRow()
		}
		for _, item := range items {
			anchor := ""
			if l.anchor != nil {
				anchor = l.anchor(item)
			}
			var own facets
			if l.index == nil {
				own = l.facets(item)
			}
			openRow(out, anchor, own)
			if err := cells.Execute(out, row(item)); err != nil {
				return err
			}
			out.WriteString("</tr>\n")
		}
		return nil
	}
}
