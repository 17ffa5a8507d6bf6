package page

import (
	"bytes"
	"errors"
	"html/template"
	"sync"

	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/templates"
)

// A frame is what surrounds a page's title and its content. Thousands of pages
// share a few, so each is rendered once. It holds no count and no time, or
// every build would change every page.
type frame struct{ head, top, bottom bytes.Buffer }

type frameKey struct {
	root, section string
	charts        bool
}

type frameData struct {
	Root, Site, RepoURL string
	Guide, Section      string
	Assets              string // leads to the folder that holds assets/
	Portfolio           link
	Nav                 []navItem
	Public, Charts      bool
}

type navItem struct {
	link
	Current bool
}

// pageMeta is what a page's <head> tells browsers and link previews.
type pageMeta struct{ Page, Site, Preview, URL, Feed string }

func (p *page) pageMeta() pageMeta {
	meta := pageMeta{Page: p.title, Site: p.siteTitle}
	if p.preview != nil {
		meta.Preview = p.preview()
	}
	if base := p.input.BaseURL; base != "" {
		meta.URL = permalink.Under(base, p.path)
	}
	if p.feed != "" {
		meta.Feed = p.href(p.feed)
	}
	return meta
}

func (p *page) newFrame() (*frame, error) {
	data := frameData{Root: p.root, Site: p.siteTitle, RepoURL: p.repo.Home(), Guide: string(p.glossary), Public: p.public}
	data.Charts, data.Nav, data.Section = p.charts && p.hasECharts, p.menu(), p.section
	data.Assets = p.assets()
	if p.input.Portfolio != "" {
		data.Portfolio = link{data.Assets + permalink.Home, p.input.Portfolio}
	}
	f := new(frame)
	return f, errors.Join(
		p.templates.Execute(&f.head, "head", data),
		p.templates.Execute(&f.top, "top", data),
		p.templates.Execute(&f.bottom, "bottom", data),
	)
}

// assets leads from the page to the folder that holds assets/. The projects of a portfolio share one.
func (p *page) assets() string { return p.root + onlyIf(p.input.Portfolio != "", "../") }

// A layout is the templates for the pages at one folder depth of the site. Each
// depth needs its own, because every link is relative. Templates may call:
//
//	include TABLE      the table, in place
//	meaning TERM       the address of a term's definition in the guide
//	term TERM [TEXT]   a link to that definition
//	explain SENTENCE   the sentence, with its terms linked
type layout struct {
	templates *render.Set
	glossary
}

// layouts are by root and guide. Sites share them, since parsing the templates would be much of a small site's build.
var layouts memo[[2]string, *layout]

func layoutOf(root, guide string) (*layout, error) {
	return layouts.get([2]string{root, guide}, func() (*layout, error) { return newLayout(root, guide) })
}

func newLayout(root, guide string) (l *layout, err error) {
	l = &layout{glossary: glossary(root + permalink.Escape(guide))}
	l.templates, err = render.Parse(templates.FS, "*.html", template.FuncMap{"meaning": l.meaning, "term": l.term, "explain": l.explain})
	return l, err
}

// A memo computes the value of each key once. It is safe for concurrent use.
type memo[K comparable, V any] struct{ made sync.Map }

func (m *memo[K, V]) get(key K, create func() (V, error)) (V, error) {
	once, known := m.made.Load(key)
	if !known {
		once, _ = m.made.LoadOrStore(key, sync.OnceValues(create))
	}
	return once.(func() (V, error))()
}
