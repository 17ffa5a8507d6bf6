package page

import (
	"errors"

	"github.com/rota/rota/generator/internal/permalink"
)

// A frame is what surrounds a page's title and its content. Thousands of pages
// share a few, so each is rendered once. It holds no count and no time, or
// every build would change every page.
type frame struct{ head, top, bottom string }

type frameKey struct {
	root, section string
	scripts       bool
}

type frameData struct {
	Root, Site, RepoURL string
	Guide               string
	Nav                 []navItem
	Scripts             bool
}

type navItem struct {
	link
	Current bool
}

var sections = []link{
	{permalink.Home, "Overview"}, {permalink.Scopes, "Scopes"}, {permalink.Runs, "Runs"},
	{permalink.Findings, "Findings"}, {permalink.Picks, "Picks"}, {permalink.Schedule, "Schedule"},
	{permalink.Checks, "Checks"}, {permalink.Audit, "Audit"}, {permalink.Pages, "Pages"},
}

func (p *page) frame() (*frame, error) {
	key := frameKey{p.root, p.section, p.charts && p.hasECharts}
	if f := p.frames[key]; f != nil {
		return f, nil
	}
	data := frameData{Root: p.root, Site: p.site.title, RepoURL: p.h.Config().RepoURL, Guide: p.href(p.guide), Scripts: key.scripts}
	for _, section := range sections {
		data.Nav = append(data.Nav, navItem{p.link(section.Href, section.Text), section.Href == p.section})
	}
	head, err1 := p.render("head", data)
	top, err2 := p.render("top", data)
	bottom, err3 := p.render("bottom", data)
	p.frames[key] = &frame{string(head), string(top), string(bottom)}
	return p.frames[key], errors.Join(err1, err2, err3)
}
