package show

import (
	"strings"
	"testing"
)

type viewFunc func(*Printer)

func (f viewFunc) Print(p *Printer) { f(p) }

func TestATableEndsAtTheNextLineOrAtTheEnd(t *testing.T) {
	view := viewFunc(func(p *Printer) {
		p.Heading("First")
		p.Row("a", "1")
		p.Row("longer", "2")
		p.endTable()
		p.Row("b", "3")
		p.Heading("Second")
		p.list("a user's *text*")
	})
	for format, want := range map[Format]string{
		Text:     "First\n  a       1\n  longer  2\n  b  3\n\nSecond\n  a user's *text*\n",
		Markdown: "### First\n\n- a · 1\n- longer · 2\n\n- b · 3\n\n### Second\n\n- `a user's *text*`\n",
	} {
		var got strings.Builder
		if err := Write(&got, format, view); err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", format, got.String(), err, want)
		}
	}
}
