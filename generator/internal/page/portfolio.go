package page

import (
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
)

// PortfolioInput is what the pages at the top of a portfolio are made from.
type PortfolioInput struct {
	Title, BaseURL string
	Public         bool
	AsOf           time.Time
	Projects       []*Project // by name
}

const portfolioSettings = "portfolio.yaml"

// A portfolio is the plan of the pages above the projects. Its site has the frame and the tables, but no history.
type portfolio struct {
	*site
	asOf     time.Time
	all      []*Project
	built    []*Project // those that did not fail
	totals   export.Portfolio
	findings []*openFinding // the worst first
	rules    []*sharedRule
	owners   []*sharedOwner
}

// AppendPortfolio adds the pages at the top of a portfolio to its other files, with the feed, status.json
// and a page in the folder of each project that failed.
func AppendPortfolio(files []publish.File, in PortfolioInput) ([]publish.File, error) {
	s := &site{
		input: Input{BaseURL: in.BaseURL}, public: in.Public, files: files, siteTitle: in.Title, guide: permalink.Guide,
		settingsFile: portfolioSettings, hasECharts: hasECharts(), frames: new(memo[frameKey, *frame]),
		feedSite: export.Site{Names: []string{"portfolio", in.Title}, BaseURL: in.BaseURL, AsOf: in.AsOf},
	}
	s.layout("") // A broken template must stop the build before any page uses it.
	if s.err != nil {
		return nil, s.err
	}
	for _, project := range in.Projects {
		project.updateState(in.AsOf)
	}
	o := &portfolio{site: s, asOf: in.AsOf, all: in.Projects, built: filter(in.Projects, func(p *Project) bool { return !p.Failed })}
	o.totals = export.PortfolioOf(mapped(o.all, func(p *Project) export.Project { return p.Project }), in.AsOf, in.Public)
	o.findings, o.rules, o.owners = findingsAcross(o.built), rulesAcross(o.built), ownersAcross(o.built)

	const always = true
	s.sections = filter([]section{
		{permalink.Home, "Projects", o.addHome, always, inMenu, ""},
		{permalink.Findings, "Findings", o.addFindings, !s.public, inMenu, ""},
		{permalink.Rules, "Rules", o.addRules, !s.public, inMenu, ""},
		{permalink.Owners, "Owners", o.addOwners, !s.public, inMenu, ""},
	}, func(s section) bool { return s.used })
	for _, section := range s.sections {
		section.plan(s.page(section.path, section.path, section.title))
	}
	guide := s.guideOf("portfolio.md", "code.md", "scopes.md", "findings.md", "closing.md", "rotation.md", "people.md")
	s.addDocuments([]*rules.Page{guide})
	o.addFailures()
	s.addFeed(export.Atom{Title: in.Title + ": review runs", Path: permalink.Feed, Page: permalink.Home}, o.latestRuns)
	s.addFile(permalink.Status, o.totals.Write)
	search := o.addSearchIndex()
	s.addData(permalink.Built, func() (any, error) {
		return buildInfo{AsOf: in.AsOf.UTC(), WindowDays: usualWindow, Search: search}, nil
	})
	return s.files, s.err
}

type failedPage struct{ Name, Why string }

// addFailures plans a page in place of each failed project's site. The log has the details, which may quote a finding or an address.
func (o *portfolio) addFailures() {
	for _, project := range o.all {
		if project.Failed {
			o.page(project.Page, permalink.Home, project.Name).addFilled("failed-project", failedPage{project.Name, project.reviews.why})
		}
	}
}

// leftOut says which projects a page's figures lack, or returns nil.
func (o *portfolio) leftOut(p *page) sentence {
	failed := filter(o.all, func(project *Project) bool { return project.Failed })
	if failed == nil {
		return nil
	}
	names := mapped(failed, func(project *Project) sentence { return say(p.fromTop(project.link())) })
	return say("These figures leave out ", number{N: len(failed)}.of("project"), " that failed: ", listOf(names), ".")
}

// fromTop turns a link from the top of the portfolio into one from this page.
func (p *page) fromTop(to link) link {
	to.Href = onlyIf(to.Href != "", p.root+to.Href)
	return to
}

// countFromTop is [page.fromTop] for a number.
func (p *page) countFromTop(n number) number { return number{n.N, p.fromTop(link{Href: n.Href}).Href} }

func (o *portfolio) latestRuns() (entries []export.Entry) {
	for _, project := range o.built {
		entries = append(entries, project.entries...)
	}
	slices.SortStableFunc(entries, func(a, b export.Entry) int { return b.At.Compare(a.At) })
	return entries
}

// addSearchIndex leaves runs and closed findings to each project's own search. With them it would be too large to load.
func (o *portfolio) addSearchIndex() []string {
	var scopes []searchHit
	var findings []*openFinding
	for _, project := range o.built {
		scopes, findings = append(scopes, project.scopes...), append(findings, project.findings...)
	}
	return slices.Concat(
		index(o.site, "projects", o.all, func(p *Project) searchHit {
			return searchHit{Path: p.Page, Title: p.Name, Detail: joinDots("Project", p.Group, p.reviews.Text)}
		}),
		index(o.site, "rules", o.rules, func(r *sharedRule) searchHit {
			return searchHit{Path: r.path(), Title: r.name, Detail: joinDots(r.kind(), r.summary(), strings.Join(r.projectNames(), ", "))}
		}),
		index(o.site, "owners", filter(o.owners, func(w *sharedOwner) bool { return w.name != "" }), func(w *sharedOwner) searchHit {
			return searchHit{Path: w.path(), Title: w.name, Detail: "Owner"}
		}),
		index(o.site, "scopes", scopes, same),
		index(o.site, "findings", findings, func(f *openFinding) searchHit {
			detail := joinDots(f.project.Name, f.tags[0].Text, string(f.Severity), f.Rule, f.Location.Text, f.ID)
			return searchHit{Path: f.Href, Title: f.Text, Detail: detail}
		}),
	)
}

func (o *portfolio) kicker() string {
	text := "As of " + words.Minute(o.asOf)
	if slices.ContainsFunc(o.built, func(p *Project) bool { return dayOf(p.AsOf.UTC()) != dayOf(o.asOf) }) {
		text += ", but each project's figures are as of its own log"
	}
	return text
}
