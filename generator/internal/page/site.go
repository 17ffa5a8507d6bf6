// Package page turns a history into HTML. Each page has a struct in which
// everything is decided, and a template that only lays it out. Planning a page
// is cheap: its struct is not filled until it is written.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/forge"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
	"github.com/rota/rota/static"
)

// A section is an entry in the navigation, with what plans its pages.
type section struct {
	path, title string
	plan        func(*site)
}

// sections are the whole site. One is private until [permalink.Public] lists it.
func (s *site) sections() []section {
	all := []section{
		{permalink.Home, "Overview", (*site).addHome},
		{permalink.Scopes, "Scopes", (*site).addScopes},
		{permalink.Runs, "Runs", (*site).addRuns},
		{permalink.Findings, "Findings", (*site).addFindings},
		{permalink.Picks, "Picks", (*site).addPicks},
		{permalink.Schedule, "Schedule", (*site).addSchedule},
		{permalink.Checks, "Checks", (*site).addChecks},
		{permalink.Standards, "Standards", where(hasStandards(s.h), (*site).addStandards)},
		{permalink.Features, "Features", where(hasFeatures(s.h), (*site).addFeatures)},
		{permalink.Changes, "Changes", where(len(s.h.Changes()) > 0, (*site).addChanges)},
		{permalink.Reviewers, "Reviewers", where(s.signs, (*site).addReviewers)},
		{permalink.Waivers, "Waivers", where(s.h.Config().Waivers != nil, (*site).addWaivers)},
		{permalink.Quality, "Quality", where(hasSamples(s.h), (*site).addQuality)},
		{permalink.Incidents, "Incidents", where(len(s.h.Incidents()) > 0, (*site).addIncidents)},
		{permalink.Audit, "Audit", (*site).addAudit},
		{permalink.Pages, "Pages", (*site).addContent},
	}
	return slices.DeleteFunc(all, func(s section) bool { return s.plan == nil })
}

// where leaves a section out of a site whose workspace has no such records.
func where(wanted bool, plan func(*site)) func(*site) {
	if !wanted {
		return nil
	}
	return plan
}

// A site is the plan of all pages.
type site struct {
	h      *audit.History
	public bool
	files  []publish.File
	err    error // of planning

	nextEntrants []entrant
	nextBlocked  rules.Refusal
	proof        *rules.Proof // today's standards and features, as last proven

	title      string
	repo       forge.Repo
	guide      string                      // the name of the page on how to read the site
	scopePaths map[string]string           // by scope id
	findings   map[string][]*audit.Finding // by id
	hasECharts bool
	signs      bool                   // people sign off its scopes
	layouts    *memo[string, *layout] // by root
	frames     *memo[frameKey, *frame]
}

// Append adds every page of the site to its other files. The pages of a public
// site link only to what [permalink.Public] allows.
func Append(files []publish.File, h *audit.History, next audit.NextPick, public bool) ([]publish.File, error) {
	_, noECharts := fs.Stat(static.FS, "assets/echarts/echarts.common.min.js")
	s := &site{
		h: h, public: public, files: files, nextEntrants: entrantsOf(next, h.Catalog()), nextBlocked: next.Blocked, proof: h.CurrentProof(),
		title: words.SiteTitle(h), repo: forge.Parse(h.Config().RepoURL), guide: guideName(h), hasECharts: noECharts == nil, signs: HasSignoffs(h),
		scopePaths: map[string]string{}, findings: map[string][]*audit.Finding{}, layouts: new(memo[string, *layout]), frames: new(memo[frameKey, *frame]),
	}
	if s.layout(""); s.err != nil {
		return nil, s.err
	}
	for _, scope := range h.Scopes() {
		s.scopePaths[scope.ID] = permalink.Scope(scope.ID)
	}
	for _, f := range h.Findings() {
		s.findings[f.ID] = append(s.findings[f.ID], f)
	}
	for _, section := range s.sections() {
		section.plan(s)
	}
	s.addBuilt(s.addSearchIndex())
	return s.files, s.err
}

// shows reports whether the site may hold a file.
func (s *site) shows(path string) bool { return !s.public || permalink.Public(path) }

func (s *site) owner(scope *audit.Scope) string { return s.h.Config().Scopes[scope.ID].Owner }

func (s *site) layout(root string) *layout {
	l, err := s.layouts.get(root, func() (*layout, error) { return newLayout(root, permalink.Page(s.guide)) })
	s.err = errors.Join(s.err, err)
	return l
}

// later puts off planning a record's page until it is written, since the plans of
// all would be much of a build's memory. That can be done only if the page is its
// one file, and so if no table of it has more than a few rows.
func (s *site) later(path string, mostRows int, plan func(*site)) {
	if mostRows > fewRows {
		plan(s)
		return
	}
	s.files = append(s.files, publish.File{Path: path, Render: func(out *bytes.Buffer) error {
		alone := *s
		alone.files = nil
		if plan(&alone); alone.err != nil || len(alone.files) != 1 {
			return errors.Join(alone.err, fmt.Errorf("its plan has %d files", len(alone.files)))
		}
		return alone.files[0].Render(out)
	}})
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
	ofScope bool          // it is one scope's, so its tables need no column for that
	charts  bool          // it has a time series
}

func (s *site) page(path, section, title string) *page {
	root := strings.Repeat("../", strings.Count(path, "/"))
	return &page{site: s, layout: s.layout(root), path: path, section: section, title: title, root: root}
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
		out.Write(frame.head.Bytes())
		if err := p.templates.Execute(out, "title", p.identity()); err != nil {
			return err
		}
		out.Write(frame.top.Bytes())
		if err := p.templates.Execute(out, name, data); err != nil {
			return err
		}
		out.Write(frame.bottom.Bytes())
		return nil
	}})
}
