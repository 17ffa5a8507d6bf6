package page

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A number counts rows, and leads to them unless its Href is empty.
type number struct {
	N    int
	Href string
}

// A tagCount is a number with a coloured label.
type tagCount struct {
	tag
	number
}

// A sentence has links and numbers among its words.
type sentence []sentencePart

type sentencePart struct {
	link
	Count *number // in place of the link
}

// say joins strings, links, numbers and other sentences, with nothing between them.
func say(parts ...any) (s sentence) {
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			s = append(s, sentencePart{link: link{Text: part}})
		case link:
			s = append(s, sentencePart{link: part})
		case number:
			s = append(s, sentencePart{Count: &part})
		default:
			s = append(s, part.(sentence)...)
		}
	}
	return s
}

// of writes the number with its noun, which takes an s in the plural.
func (n number) of(noun string) sentence { return say(n, " "+phrase.Either(n.N, noun, noun+"s")) }

// String returns the sentence as plain text.
func (s sentence) String() string {
	return strings.Join(mapped(s, func(part sentencePart) string {
		if part.Count != nil {
			return strconv.Itoa(part.Count.N)
		}
		return part.Text
	}), "")
}

// A query is the filters of a table, as its page's address has them. A row must have one of the values of each key.
type query url.Values

// and returns the query with one more filter.
func (q query) and(key string, values ...string) query {
	narrower := query{}
	maps.Copy(narrower, q)
	narrower[key] = values
	return narrower
}

// rowsOf leads to the n rows of a page's main table that pass a query. Zero leads nowhere.
func (p *page) rowsOf(path string, q query, n int) number {
	if n == 0 || !p.shows(path) {
		return number{N: n}
	}
	if len(q) == 0 {
		return number{n, p.href(path)}
	}
	return number{n, p.href(path) + "?" + url.Values(q).Encode()}
}

// findingsWhere leads to the n findings that pass a query.
func (p *page) findingsWhere(q query, n int) number { return p.rowsOf(permalink.Findings, q, n) }

// The three kinds of open finding, as charts and pages name them.
var (
	presentTag    = tag{"present", "Present"}
	goneTag       = tag{"gone", "Gone, unconfirmed"}
	notCheckedTag = tag{"not_checked", "Not checked"}
)

type openParts struct {
	Total number
	Parts []tagCount
}

// openParts links the log's counts to their findings, for all the catalog's scopes or for the one that a query names.
// The counts of a retired scope, or of a run that has no file, have no such rows.
func (p *page) openParts(o rules.Open, q query) openParts {
	scopes := p.h.CatalogScopes()
	if q != nil {
		scopes = mapped(q["scope"], p.h.Scope)
	}
	unlisted := slices.ContainsFunc(scopes, func(s *audit.Scope) bool { return s.Retired || s.Open().Total() > 0 && s.Last().Run == nil })
	in := func(n int, states ...tag) number {
		if unlisted {
			return number{N: n}
		}
		return p.findingsWhere(q.and("state", mapped(states, func(t tag) string { return t.Text })...), n)
	}
	part := func(t tag, n int) tagCount { return tagCount{t, in(n, t)} }
	return openParts{
		in(o.Total(), presentTag, goneTag, notCheckedTag),
		[]tagCount{part(presentTag, o.Present), part(goneTag, o.GoneUnconfirmed), part(notCheckedTag, o.NotChecked)},
	}
}
