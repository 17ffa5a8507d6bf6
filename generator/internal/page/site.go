// Package page turns a history into HTML. Each page has a struct in which
// everything is decided, and a template that only lays it out. Planning a page
// is cheap: its struct is not filled until it is written.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/forge"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
	"github.com/rota/rota/static"
)

// A site is the plan of all pages.
type site struct {
	input  Input
	h      *audit.History // on a public site, only what it may show
	public bool
	files  []publish.File
	err    error // of planning

	nextRanking []rankedScope
	nextBlocked rules.Refusal
	proof       *rules.Proof // the current standards and features, as last proven

	unscoped     []string // the files that are in no scope
	sections     []section
	siteTitle    string
	settingsFile string // the one that has its base_url
	repo         forge.Repo
	guide        string                      // the name of the page on how to read the site
	scopePaths   map[string]string           // by scope id
	findings     map[string][]*audit.Finding // by id
	survey       *survey                     // of the full history, so a public page may take only counts from it
	positions    map[*audit.Finding]int      // in the history's findings
	outlines     map[*audit.Review]*outline
	hasECharts   bool
	hasSignoffs  bool // people sign off its scopes
	feedSite     export.Site
	frames       *memo[frameKey, *frame]
}

// Append adds every page of the site to its other files. The pages of a public
// site link only to what [permalink.Public] allows.
func Append(files []publish.File, in Input) ([]publish.File, error) {
	s := plan(files, in)
	return s.files, s.err
}

func hasECharts() bool {
	_, err := fs.Stat(static.FS, "assets/echarts/echarts.common.min.js")
	return err == nil
}

func plan(files []publish.File, in Input) *site {
	h := in.History
	if in.Public {
		h = h.Public()
	}
	s := &site{
		input: in, h: h, public: in.Public, files: files, nextRanking: rankedScopes(in.Next, h.Catalog()), nextBlocked: in.Next.Blocked,
		siteTitle: words.SiteTitle(h), repo: forge.Parse(h.Config().RepoURL), guide: guideName(h), hasECharts: hasECharts(),
		proof: h.CurrentProof(), hasSignoffs: HasSignoffs(h), scopePaths: map[string]string{}, findings: map[string][]*audit.Finding{},
		frames: new(memo[frameKey, *frame]), unscoped: in.Unscoped, settingsFile: "rota.yaml",
		positions: make(map[*audit.Finding]int, len(h.Findings())),
		feedSite:  export.Site{Names: []string{h.Catalog().ID, h.Catalog().Target}, BaseURL: in.BaseURL, AsOf: h.AsOf()},
	}
	if in.Portfolio != "" {
		s.settingsFile = portfolioSettings
	}
	var preparing sync.WaitGroup
	preparing.Go(func() { s.outlines = outlineShownRuns(h, in.History) })
	preparing.Go(func() { s.survey = newSurvey(in) })
	s.layout("") // A broken template must stop the build before any page uses it.
	preparing.Wait()
	if s.err != nil {
		return s
	}
	for _, scope := range h.Scopes() {
		s.scopePaths[scope.ID] = permalink.Scope(scope.ID)
	}
	for i, f := range h.Findings() {
		s.positions[f] = i
		s.findings[f.ID] = append(s.findings[f.ID], f)
	}
	s.sections = s.listSections()
	for _, section := range s.sections {
		section.plan(s.page(section.path, section.path, section.title))
	}
	s.addScriptData()
	return s
}

// shows reports whether the site may hold a file.
func (s *site) shows(path string) bool { return !s.public || permalink.Public(path) }

func (s *site) owner(scope *audit.Scope) string { return s.h.Config().Scopes[scope.ID].Owner }

func (s *site) ownersOf(f *audit.Finding) []string { return s.input.Owners.Of(s.h, f) }

func (s *site) layout(root string) *layout {
	l, err := layoutOf(root, permalink.Page(s.guide))
	s.err = errors.Join(s.err, err)
	return l
}

func (s *site) addFile(path string, write func(*bytes.Buffer) error) {
	s.files = append(s.files, publish.File{Path: path, Render: write})
}

// planLazily delays planning a record's page until it is written, because all the
// plans together would take much of a build's memory. That works only if the page
// is a single file, so a page that may need numbered pages is planned at once.
func (s *site) planLazily(path string, maxRows int, plan func(*site)) {
	if maxRows > fewRows {
		plan(s)
		return
	}
	s.addFile(path, func(out *bytes.Buffer) error {
		alone := *s
		alone.files = nil
		plan(&alone)
		if alone.err != nil || len(alone.files) != 1 {
			return errors.Join(alone.err, fmt.Errorf("the page was planned as %d files instead of one", len(alone.files)))
		}
		return alone.files[0].Render(out)
	})
}

// A page is one HTML file being planned.
type page struct {
	*site
	*layout
	path    string
	section string // the path of its entry in the navigation
	title   string
	preview func() string // what a link to it shows below the title; optional
	feed    string        // the path of a feed of its own; optional
	root    string        // leads from the page to the top of the site
	ofScope bool          // it is a scope's page, so its tables need no scope column
	charts  bool          // it has a time series
}

func (s *site) page(path, section, title string) *page {
	root := strings.Repeat("../", strings.Count(path, "/"))
	return &page{site: s, layout: s.layout(root), path: path, section: section, title: title, root: root}
}

// addFilled plans a page whose struct is already filled.
func (p *page) addFilled(name string, data any) {
	p.add(name, func() any { return data })
}

// add plans the page: the template of that name, with the struct that fill makes.
func (p *page) add(name string, fill func() any) {
	frame, err := p.frames.get(frameKey{p.root, p.section, p.charts}, p.newFrame)
	p.err = errors.Join(p.err, err)
	p.addFile(p.path, func(out *bytes.Buffer) error {
		out.Write(frame.head.Bytes())
		if err := p.templates.Execute(out, "title", p.pageMeta()); err != nil {
			return err
		}
		out.Write(frame.top.Bytes())
		if err := p.templates.Execute(out, name, fill()); err != nil {
			return err
		}
		out.Write(frame.bottom.Bytes())
		return nil
	})
}
