package page

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/permalink"
)

// The most rows that a table has on one page, and that each has where a page holds
// several long ones. No page may pass a megabyte.
const (
	pageRows = 500
	fewRows  = 200
)

// A listing describes a table. Its templates are NAME-head and, for row, NAME-row,
// and each makes the cells of one row. Readers can sort and filter it.
type listing[T any] struct {
	name  string // no other table of its page has it
	title string
	empty string // said in place of a table with no rows
	items []T    // oldest first, so that a full numbered page never changes
	// first orders the rows on the table's own page. If nil, the newest come first.
	first func(a, b T) int
	row   func(T) any

	size   int            // pageRows, unless it is fewer
	anchor func(T) string // a row's id; optional
	facets func(T) facets // optional
	fixed  bool           // it is an excerpt, or its order is its meaning: no sorting, and no filters
}

// inOrder is the order of a table that is already as its reader wants it.
func inOrder[T any](T, T) int { return 0 }

// A table writes itself where its page's template includes it.
type table = render.Part

type headData struct{ ScopeColumn bool }

type tableData struct {
	Name, Title string
	Head, Rows  render.Part
	Fixed       bool
	Note        string
	Pages       []link // the numbered ones
	Choices     string // of the filters, if there are such pages
}

type numberedPage struct {
	Heading        string
	Back           link
	Previous, Next link
	Table          table
}

// paginate plans a table on a page, and the numbered pages that hold all of it
// if it is too long for one. Beside each is a script with its rows, for the filters.
func paginate[T any](p *page, l listing[T]) table {
	l.size = cmp.Or(l.size, pageRows)
	pages := 0
	if len(l.items) > l.size {
		pages = (len(l.items) + l.size - 1) / l.size
	}
	numbered := func(n int, text string) link {
		if n < 1 || n > pages {
			return link{}
		}
		return p.link(permalink.Numbered(p.path, l.name, n), text)
	}
	for n := 1; n <= pages; n++ {
		from, to := (n-1)*l.size, min(n*l.size, len(l.items))
		heading := fmt.Sprintf("%s, page %d", l.title, n)
		path, items := permalink.Numbered(p.path, l.name, n), l.items[from:to]
		p.page(path, p.section, heading+" · "+p.title).add("numbered", func() (any, error) {
			rows := func(out *bytes.Buffer) error {
				return l.write(out, p, items, tableData{Fixed: true, Note: fmt.Sprintf("Rows %d to %d.", from+1, to)})
			}
			return numberedPage{heading, p.link(p.path, p.title), numbered(n-1, "Previous page"), numbered(n+1, "Next page"), rows}, nil
		})
		p.addData(permalink.Rows(path), func() (any, error) { return l.rows(p, items).HTML() })
	}

	return func(out *bytes.Buffer) (err error) {
		if len(l.items) == 0 {
			return p.templates.Execute(out, "empty", l.empty)
		}
		data := tableData{Fixed: l.fixed}
		if pages > 0 {
			data.Note = fmt.Sprintf("%d of %d rows. All of them, from the first:", l.size, len(l.items))
			if data.Choices, err = choices(l.items, l.facetsOf); err != nil {
				return err
			}
		}
		for n := 1; n <= pages; n++ {
			data.Pages = append(data.Pages, numbered(n, strconv.Itoa(n)))
		}
		return l.write(out, p, l.top(), data)
	}
}

func (l listing[T]) top() []T {
	if l.first == nil {
		newest := slices.Clone(l.items[max(len(l.items)-l.size, 0):])
		slices.Reverse(newest)
		return newest
	}
	// Sorting indexes moves less, and lets the older row win a tie.
	order := make([]int, len(l.items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(l.first(l.items[i], l.items[j]), i-j) })
	top := make([]T, min(len(order), l.size))
	for i := range top {
		top[i] = l.items[order[i]]
	}
	return top
}

func (l listing[T]) write(out *bytes.Buffer, p *page, items []T, data tableData) error {
	data.Name, data.Title, data.Rows = l.name, l.title, l.rows(p, items)
	data.Head = func(out *bytes.Buffer) error {
		return p.templates.Execute(out, l.name+"-head", headData{ScopeColumn: !p.ofScope})
	}
	return p.templates.Execute(out, "table", data)
}

func (l listing[T]) rows(p *page, items []T) render.Part {
	row := l.name + "-row"
	return func(out *bytes.Buffer) error {
		for _, item := range items {
			anchor := ""
			if l.anchor != nil {
				anchor = l.anchor(item)
			}
			openRow(out, anchor, l.facetsOf(item))
			if err := p.templates.Execute(out, row, l.row(item)); err != nil {
				return err
			}
			out.WriteString("</tr>\n")
		}
		return nil
	}
}

func (l listing[T]) facetsOf(item T) facets {
	if l.facets == nil {
		return facets{}
	}
	return l.facets(item)
}

// asIs is the row of a listing whose items are already what the template wants.
func asIs[T any](item T) any { return item }
