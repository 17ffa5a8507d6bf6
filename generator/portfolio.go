package generator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/generator/internal/badge"
	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/page"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules/audit"
)

// PortfolioOptions adjust a [Portfolio].
type PortfolioOptions struct {
	// Title is "Portfolio" by default.
	Title string
	// BaseURL is where the portfolio is published, or "". It takes the place of each project's own.
	BaseURL string
	// Public makes all of it public, as [Options.Public] does for one site.
	Public bool
	// Snippets allows code on the pages of those projects that have "snippets: true" themselves.
	Snippets bool
}

// A Project names one site of a portfolio. Its Name is also its folder, and its Group is optional.
type Project struct{ Name, Group string }

// A Portfolio is one site over several projects, while it is being built. It keeps none of their histories.
// Nothing in its folder changes before [Portfolio.Publish]. Add and Fail may be called concurrently.
type Portfolio struct {
	options PortfolioOptions
	out     string
	stage   *publish.Stage

	mu      sync.Mutex
	members map[string]member // by name
	badges  badge.Totals
	files   int // in the projects' sites
}

type member struct {
	*page.Project
	csv   []byte
	files int
}

// NewPortfolio starts a portfolio in the folder out, once no other is being built there. The caller must Close it.
func NewPortfolio(ctx context.Context, out string, options PortfolioOptions) (*Portfolio, error) {
	options.Title = cmp.Or(strings.TrimSpace(options.Title), "Portfolio")
	stage, err := publish.NewStage(ctx, out)
	if err != nil {
		return nil, cannotWrite(out, err)
	}
	return &Portfolio{options: options, out: out, stage: stage, members: map[string]member{}}, nil
}

// Close drops whatever has not been published.
func (p *Portfolio) Close() error { return p.stage.Close() }

// Add builds a project's site. If that fails, the project is not in the portfolio.
func (p *Portfolio) Add(project Project, h *audit.History, options Options) error {
	if err := p.reserve(project.Name); err != nil {
		return err
	}
	built, err := p.build(project, h, options)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		delete(p.members, project.Name)
		return err
	}
	p.members[project.Name] = built
	p.badges.Add(h)
	p.files += built.files
	return nil
}

// build stages a project's site.
func (p *Portfolio) build(project Project, h *audit.History, options Options) (member, error) {
	options.Public = p.options.Public
	b, err := newBuild(h, options)
	if err != nil {
		return member{}, err
	}
	b.input.Portfolio, b.input.BaseURL = p.options.Title, ""
	if p.options.BaseURL != "" {
		b.input.BaseURL = permalink.Under(p.options.BaseURL, project.Name)
	}
	if p.options.Snippets {
		defer b.readCode()()
	}
	entry := project.entry()
	entry.Figures = export.FiguresOf(h, b.tallies)
	files, summary, err := page.AppendProject(b.otherFiles(), b.input, entry)
	if err != nil {
		return member{}, err
	}
	files = finish(files, options.Public)
	if err := p.stage.Add(project.Name, files); err != nil {
		return member{}, cannotWrite(p.out+"/"+project.Name, err)
	}
	built := member{Project: summary, files: len(files)}
	if !options.Public {
		built.csv = export.ProjectCSV(project.Name, h, options.Owners, p.options.BaseURL)
	}
	return built, nil
}

// Fail shows a project as failed, and leaves it out of the totals. The reason is a few words, and is published.
func (p *Portfolio) Fail(project Project, reason string) error {
	if err := p.reserve(project.Name); err != nil {
		return err
	}
	entry := project.entry()
	entry.Failed, entry.Failure = true, reason
	p.mu.Lock()
	defer p.mu.Unlock()
	p.members[project.Name] = member{Project: &page.Project{Project: entry}}
	p.badges.LeftOut++
	return nil
}

func (project Project) entry() export.Project {
	return export.Project{Name: project.Name, Group: project.Group, Page: project.Name + "/" + permalink.Home}
}

// reserve fails unless a name can have a folder of its own.
func (p *Portfolio) reserve(name string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := permalink.CheckProject(name, maps.Keys(p.members)); err != nil {
		return fmt.Errorf("the name %q %w", name, err)
	}
	p.members[name] = member{}
	return nil
}

// Publish puts the projects' sites and the pages above them in place, and removes what only an earlier build had.
// The pages are as of the latest of the projects' times. It fails if no project was added.
func (p *Portfolio) Publish() (Result, error) {
	in := page.PortfolioInput{Title: p.options.Title, BaseURL: p.options.BaseURL, Public: p.options.Public}
	var rows [][]byte
	for _, name := range slices.Sorted(maps.Keys(p.members)) {
		m := p.members[name]
		in.Projects, rows = append(in.Projects, m.Project), append(rows, m.csv)
		if !m.Failed && m.AsOf.UTC().After(in.AsOf) {
			in.AsOf = m.AsOf.UTC()
		}
	}
	if in.AsOf.IsZero() {
		return Result{}, errors.New("a portfolio needs a project that did not fail")
	}
	files, err := assets()
	if err != nil {
		return Result{}, err
	}
	files = slices.Concat(files, badgePair(p.badges.Coverage(), p.badges.Findings()))
	files = append(files, publish.File{Path: permalink.CSV, Render: func(out *bytes.Buffer) error {
		export.PortfolioCSV(out, rows)
		return nil
	}})
	if files, err = page.AppendPortfolio(files, in); err != nil {
		return Result{}, err
	}
	if files, err = p.stageFailures(files); err != nil {
		return Result{}, cannotWrite(p.out, err)
	}
	files = finish(files, p.options.Public)
	result, err := p.stage.Publish(files)
	if err != nil {
		return Result{}, cannotWrite(p.out, err)
	}
	return Result{Files: p.files + len(files), Written: result.Written, Removed: result.Removed}, nil
}

// stageFailures makes each failed project's page and badges its whole site, and returns the files that are left for the top.
func (p *Portfolio) stageFailures(files []publish.File) (top []publish.File, err error) {
	for _, file := range files {
		name, path, _ := strings.Cut(file.Path, "/")
		if _, isProject := p.members[name]; !isProject {
			top = append(top, file)
			continue
		}
		site := append(badgePair(badge.Failed()), publish.File{Path: path, Render: file.Render})
		p.files += len(site)
		err = errors.Join(err, p.stage.Add(name, site))
	}
	return top, err
}
