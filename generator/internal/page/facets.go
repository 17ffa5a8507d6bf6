package page

import (
	"bytes"
	"strings"

	"github.com/rota/rota/generator/internal/render"
)

// facets are what a row can be filtered by. A table offers a menu for each one in which its rows differ.
// A row with several values of one has them joined by [several].
type facets struct {
	state, severity, rule, owner, scope, check, class, mark, reviewer, verifier, feature string
	group, project, kind                                                                 string // in a portfolio
}

// facetKeys are the facets' keys in a page's address, in the order of [facets.values]. filters.js has the same list.
var facetKeys = [...]string{
	"state", "severity", "rule", "owner", "scope", "check", "class", "mark", "reviewer", "verifier", "feature", "group", "project", "kind",
}

func (f facets) values() [len(facetKeys)]string {
	return [...]string{
		f.state, f.severity, f.rule, f.owner, f.scope, f.check, f.class, f.mark, f.reviewer, f.verifier, f.feature,
		f.group, f.project, f.kind,
	}
}

// several joins the values that are not empty. It uses ASCII's unit separator, since a name may have any other character.
func several(values ...string) (joined string) {
	for _, value := range values {
		joined += onlyIf(joined != "" && value != "", "\x1f") + value
	}
	return joined
}

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// differingKeys returns the keys of the facets in which the items differ, with spaces between them.
func differingKeys[T any](items []T, of func(T) facets) string {
	var differs [len(facetKeys)]bool
	first := of(items[0]).values()
	for _, item := range items[1:] {
		for i, value := range of(item).values() {
			differs[i] = differs[i] || value != first[i]
		}
	}
	var keys []string
	for i, key := range facetKeys {
		if differs[i] {
			keys = append(keys, key)
		}
	}
	return strings.Join(keys, " ")
}

// openRow writes a row's start tag.
func openRow(b *bytes.Buffer, anchor string, f facets) {
	attribute := func(prefix, name, value string) {
		if value != "" {
			b.WriteString(prefix)
			b.WriteString(name)
			b.WriteString(`="`)
			render.WriteText(b, value)
			b.WriteByte('"')
		}
	}
	b.WriteString("<tr")
	attribute(" ", "id", anchor)
	for i, value := range f.values() {
		attribute(" data-", facetKeys[i], value)
	}
	b.WriteByte('>')
}
