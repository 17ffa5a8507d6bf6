// Package page turns a history into HTML. Each page has a struct in which
// everything is decided, and a template that only lays it out. Planning a page
// is cheap: its struct is not filled until it is written.
package page

import (
	"bytes"
	"errors"
	"html/template"
	"io/fs"
	"strings"
	"sync"

	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
	"github.com/rota/rota/static"
	"github.com/rota/rota/templates"
)

// A site is the plan of all pages.
type site struct {
	h         *audit.History
	templates *template.Template
	files     []publish.File
	err       error // of planning

	nextEntrants []entrant
	nextBlocked  rules.Refusal

	title      string
	guide      string                      // the path of the page on how to read the site
	scopePaths map[string]string           // by scope id
	findings   map[string][]*audit.Finding // by id
	hasECharts bool
	frames     map[frameKey]*frame
	pieces     pieces
}

// Append adds every page of the site to its other files.
func Append(files []publish.File, h *audit.History, next audit.NextPick) ([]publish.File, error) {
	_, noECharts := fs.Stat(static.FS, "assets/echarts/echarts.common.min.js")
	s := &site{
		h: h, files: files, nextEntrants: entrantsOf(next, h.Catalog()), nextBlocked: next.Blocked,
		title: words.SiteTitle(h), scopePaths: map[string]string{}, hasECharts: noECharts == nil,
		findings: map[string][]*audit.Finding{}, frames: map[frameKey]*frame{},
	}
	if s.templates, s.err = template.New("").Funcs(template.FuncMap{"once": s.once}).ParseFS(templates.FS, "*.html"); s.err != nil {
		return nil, s.err
	}
	for _, scope := range h.Scopes() {
		s.scopePaths[scope.ID] = permalink.Scope(scope.ID)
	}
	for _, f := range h.Findings() {
		s.findings[f.ID] = append(s.findings[f.ID], f)
	}
	s.addContent() // first, for every page links to the guide
	s.addHome()
	s.addScopes()
	s.addRuns()
	s.addFindings()
	s.addPicks()
	s.addSchedule()
	s.addChecks()
	s.addAudit()
	return s.files, s.err
}

// A page is one HTML file being planned.
type page struct {
	*site
	path    string
	section string // the path of its entry in the navigation
	title   string
	root    string // leads from the page to the top of the site
	ofScope bool   // it is one scope's, so its tables need no column for that
	charts  bool   // it has a time series
}

func (s *site) page(path, section, title string) *page {
	return &page{site: s, path: path, section: section, title: title, root: strings.Repeat("../", strings.Count(path, "/"))}
}

// add plans the page: the template of that name, with the struct that fill makes.
func (p *page) add(name string, fill func() (any, error)) {
	frame, err := p.frame()
	p.err = errors.Join(p.err, err)
	p.files = append(p.files, publish.File{Path: p.path, Render: func(out *bytes.Buffer) error {
		data, err := fill()
		if err != nil {
			return err
		}
		out.WriteString(frame.head)
		if err := p.templates.ExecuteTemplate(out, "title", titleOf{p.title, p.site.title}); err != nil {
			return err
		}
		out.WriteString(frame.top)
		if err := p.templates.ExecuteTemplate(out, name, data); err != nil {
			return err
		}
		out.WriteString(frame.bottom)
		return nil
	}})
}

type titleOf struct{ Page, Site string }

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// fragment renders part of a page.
func (s *site) fragment(write func(*bytes.Buffer) error) (template.HTML, error) {
	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	b.Reset()
	err := write(b)
	return template.HTML(b.String()), err //nolint:gosec // Only templates write to it.
}

func (s *site) render(name string, data any) (template.HTML, error) {
	return s.fragment(func(b *bytes.Buffer) error { return s.templates.ExecuteTemplate(b, name, data) })
}
