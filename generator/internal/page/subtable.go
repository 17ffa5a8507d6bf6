package page

import "slices"

// rowsIn is [page.rowsOf] for one of several tables on a page. The table's section must have the id given.
func (p *page) rowsIn(path, table, section string, q query, n int) number {
	own := query{}
	for key, values := range q {
		if path != table+".html" { // Only the filters of a page's main table have no prefix.
			key = table + "." + key
		}
		own[key] = values
	}
	rows := p.rowsOf(path, own, n)
	if rows.Href != "" {
		rows.Href += "#" + section
	}
	return rows
}

// distinct returns each value once, in order.
func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
