package page

import (
	"html/template"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/templates"
)

// A layout is the templates as the pages at one depth of the site use them, for
// every link is relative. Templates may call:
//
//	include TABLE      the table, in place
//	meaning TERM       the address of a term's definition in the guide
//	term TERM [TEXT]   a link to that definition
//	explain SENTENCE   the sentence, with its terms linked
type layout struct {
	templates *render.Set
	glossary
}

func newLayout(root, guide string) (l *layout, err error) {
	l = &layout{glossary: glossary(root + permalink.Escape(guide))}
	l.templates, err = render.Parse(templates.FS, "*.html", template.FuncMap{"meaning": l.meaning, "term": l.term, "explain": l.explain})
	return l, err
}
