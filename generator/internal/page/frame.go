package page

import (
	"bytes"
	"errors"

	"github.com/rota/rota/internal/permalink"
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
	Guide               string
	Nav                 []navItem
	Public, Charts      bool
}

type navItem struct {
	link
	Current bool
}

// An identity is what a page's head says of it to browsers and link previews.
type identity struct{ Page, Site, Preview, URL, Feed string }

func (p *page) identity() identity {
	id := identity{Page: p.title, Site: p.site.title}
	if p.preview != nil {
		id.Preview = p.preview()
	}
	if base := p.h.Config().BaseURL; base != "" {
		id.URL = permalink.Under(base, p.path)
	}
	if p.feed != "" {
		id.Feed = p.href(p.feed)
	}
	return id
}

func (p *page) frame() (*frame, error) {
	key := frameKey{p.root, p.section, p.charts && p.hasECharts}
	return p.frames.get(key, func() (*frame, error) { return p.newFrame(key.charts) })
}

func (p *page) newFrame(charts bool) (*frame, error) {
	data := frameData{Root: p.root, Site: p.site.title, RepoURL: p.repo.Home(), Guide: string(p.glossary), Public: p.public, Charts: charts}
	for _, section := range p.sections() {
		if p.shows(section.path) {
			data.Nav = append(data.Nav, navItem{p.link(section.path, section.title), section.path == p.section})
		}
	}
	f := new(frame)
	return f, errors.Join(p.templates.Execute(&f.head, "head", data), p.templates.Execute(&f.top, "top", data), p.templates.Execute(&f.bottom, "bottom", data))
}
