package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// equal reports a value that differs from the recomputed one.
func equal[T comparable](p *pass, at location, got, want T) {
	if got != want {
		p.report(at, "is %v, but recomputes as %v"+restore, got, want)
	}
}

func (p *pass) sameList(at location, got, want []string) {
	if !slices.Equal(got, want) {
		p.report(at, "is %s, but recomputes as %s"+restore, quoted(got), quoted(want))
	}
}

func sameSet(a, b []string) bool { return slices.Equal(a, b) || slices.Equal(sorted(a), sorted(b)) }

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }

func mapped[T any](list []T, text func(T) string) []string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = text(item)
	}
	return texts
}

// quoted formats a list for a message, and shortens it if it is long.
func quoted(list []string) string {
	const most = 12
	shown := mapped(list[:min(len(list), most)], func(s string) string { return fmt.Sprintf("%q", s) })
	if len(list) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(list)-most))
	}
	return "[" + strings.Join(shown, ", ") + "]"
}

// resolve returns the catalog that a record pins, or says that the rule is unproven.
func (p *pass) resolve(record location, field string, pin rules.Pin) *pinned {
	catalog := p.History.pins[pin.SHA256]
	if catalog == nil {
		p.reportAs(Unproven, record.at("%s", field), "pins a catalog that is not on file; save that version as pins/%s.json", pin.SHA256)
	}
	return catalog
}
