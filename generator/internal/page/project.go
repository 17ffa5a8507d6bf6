package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/export"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/advisory"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Project is what a portfolio's own pages keep of one of its sites. It refers to no part of the history, so that
// only a few histories are in memory at a time. Its links lead from the top of the portfolio.
type Project struct {
	export.Project

	reviews    reviewState
	worstKey   string // the colour of its answer to "What is worst?"
	lastRun    link
	windowDays int
	incidents  int
	partial    int // of its fresh scopes

	open, fresh, late, serious number
	bySeverity                 []number // in the order of [severities]; nil on a public site
	uncounted                  int      // open findings that the log's total leaves out
	unlisted                   int      // those that only the log counts

	trend                  []int
	openOver, coverageOver daily
	replayed               bool

	entries []export.Entry // newest first
	scopes  []searchHit

	// A public site has none of these.
	findings []*openFinding
	rules    []ruleShare
	owners   []ownerShare
}

// AppendProject is [Append] for a site in a portfolio. It also returns what the portfolio's pages need of that site.
func AppendProject(files []publish.File, in Input, entry export.Project) ([]publish.File, *Project, error) {
	s := plan(files, in)
	if s.err != nil {
		return nil, nil, s.err
	}
	// This page is never written. It stands at the top of the portfolio, and makes the links from there.
	p := &page{site: s, root: entry.Name + "/"}
	project := &Project{Project: entry, windowDays: s.windowDays(), replayed: s.h.Replay().Runs > 0}
	p.describeReviews(project)
	p.countFindings(project)
	if !s.public {
		p.listFindings(project)
	}
	return s.files, project, nil
}

// A reviewState is a project's answer to "Is review keeping up?".
type reviewState struct {
	tag
	why string
}

// The states of a project, with the one to look at first at the start.
var (
	failedTag      = tag{"fail", "Failed"}
	stoppedTag     = tag{"fail", "Stopped"}
	needsActionTag = tag{"warn", "Needs action"}
	notReviewedTag = tag{"none", "Not reviewed"}
	hasGapsTag     = tag{"partial", "Has gaps"}
	upToDateTag    = tag{"pass", "Up to date"}

	projectStates = []tag{failedTag, stoppedTag, needsActionTag, notReviewedTag, hasGapsTag, upToDateTag}
)

func (p *page) describeReviews(project *Project) {
	project.fresh = p.scopesInState(rules.Fresh)
	project.partial = count(p.h.CatalogScopes(), func(s *audit.Scope) bool { return s.Partial() && p.h.State(s) == rules.Fresh })
	project.scopes = mapped(p.h.CatalogScopes(), func(scope *audit.Scope) searchHit {
		hit := p.scopeHit(scope)
		hit.Path, hit.Detail = p.root+hit.Path, joinDots(hit.Detail, project.Name)
		return hit
	})
	reviews := p.ordinary()
	project.coverageOver = p.daily(reviews, scopeStates)
	project.entries = mapped(p.runEntries(reviews), func(entry export.Entry) export.Entry {
		entry.ID, entry.Title, entry.Page = project.Name+":"+entry.ID, project.Name+", "+entry.Title, p.root+entry.Page
		return entry
	})

	project.reviews, project.worstKey = reviewState{tag: notReviewedTag}, unknown
	if len(p.h.Reviews()) == 0 {
		return
	}
	a := p.answers()
	project.worstKey = a.worst.Key
	if len(reviews) == 0 {
		return
	}
	last := reviews[len(reviews)-1]
	project.lastRun = link{p.runLink(last).Href, words.Date(last.ReviewedAt.UTC())}
	switch { // Whether its last run is too old depends on the portfolio's time, and is left to [Project.updateState].
	case p.scheduleIdle():
		project.reviews, project.Stopped = reviewState{stoppedTag, "No scheduled run for over two windows"}, true
	case a.review.Key == bad:
		project.reviews = reviewState{needsActionTag, a.review.Text.String()}
	case a.review.Key == good:
		project.reviews = reviewState{upToDateTag, onlyIf(!p.scheduleInUse(), "On request, with no schedule in use")}
	default:
		project.reviews = reviewState{hasGapsTag, a.review.Text.String()}
		if len(p.checksHealth().Links.Shown) > 0 { // The first doubt then names those checks.
			project.reviews.why = p.doubtsOfReviews(a.review)[0].String()
		}
	}
}

// updateState marks a project that failed, or whose last run is too old at the portfolio's time. That may be later than its own.
func (project *Project) updateState(t time.Time) {
	switch {
	case project.Failed:
		project.reviews = reviewState{failedTag, words.Name(project.Failure)}
	case project.LastRunAt != nil && rules.Days(project.LastRunAt.UTC(), t) > 2*project.windowDays:
		project.reviews, project.Stopped = reviewState{stoppedTag, "No run for over two windows"}, true
	}
}

func (p *page) countFindings(project *Project) {
	all := &p.survey.group
	project.open, project.serious = p.openParts(p.h.Open(), nil).Total, p.countOf(all, isOpen, isSerious)
	project.late = p.countOf(all, isLate)
	project.uncounted, project.unlisted = p.countOf(all, isUncounted).N, status.Unlisted(p.input.History)
	project.incidents = count(p.input.History.Incidents(), (*audit.Incident).Open)
	project.trend, project.openOver = p.trendOf(all), p.daily(p.h.Reviews(), openFindings)
	if !p.public {
		project.bySeverity = mapped(severities, func(s rules.Severity) number { return p.countOf(all, isOpen, ofSeverity(s)) })
	}
}

// An openFinding is a row of a portfolio's lists.
type openFinding struct {
	project *Project
	summary
	tags         []tag
	since        time.Time
	waived, late bool
	state        string // for the filter
}

// A ruleShare is a project's open findings of one rule, or those among them that name one advisory.
type ruleShare struct {
	project       *Project
	name, summary string
	rule          link
	check         string
	worst         rules.Severity
	open          number
}

// An ownerShare is an owner's open findings in one project.
type ownerShare struct {
	project             *Project
	name                string // "" for those with no owner
	open, serious, late number
	findings            []*openFinding
}

func (p *page) listFindings(project *Project) {
	rows := make(map[*surveyed]*openFinding, len(p.survey.open))
	project.findings = mapped(p.survey.open, func(f *surveyed) *openFinding {
		rows[f] = &openFinding{
			project: project, summary: p.summaryOf(f.Last()), tags: append([]tag{lastingTag(f.now)}, markTags(f.now)...),
			since: f.now.OpenSince(), waived: f.now.Mark() == status.Waived, late: f.now.Late(), state: stateFilter(f.Finding, f.now),
		}
		return rows[f]
	})
	rowOf := func(f *surveyed) *openFinding { return rows[f] }
	for _, r := range p.survey.rules {
		project.rules = append(project.rules, p.sharesOf(r, project)...)
	}
	for _, o := range append(slices.Clip(p.survey.owners), &ownerGroup{group: p.survey.unowned}) {
		if len(o.open) > 0 {
			open, serious, late := p.openOfOwner(o)
			project.owners = append(project.owners, ownerShare{project, o.name, open, serious, late, mapped(o.open, rowOf)})
		}
	}
}

// sharesOf returns the share of a rule that has open findings. Scanners know one advisory by different ids, and give
// the others in a finding's title, so each of those has a share too.
func (p *page) sharesOf(r *ruleGroup, project *Project) (shares []ruleShare) {
	if len(r.open) == 0 {
		return nil
	}
	own := ruleShare{
		project: project, name: r.name(), summary: p.ruleSummary(r), rule: p.linkToRule(r.ruleKey), check: r.check,
		worst: r.worst(), open: p.openRowsOf(&r.group, p.survey.rulePaths[r.ruleKey]),
	}
	shares = append(shares, own)
	naming := map[string]*group{}
	for _, f := range r.open {
		for _, id := range distinct(advisory.In(f.Last().Details.Rule + " " + p.findingLink(f.Last()).Text)) {
			naming[id] = cmp.Or(naming[id], new(group))
			naming[id].add(f)
		}
	}
	delete(naming, own.name)
	for id, g := range naming {
		share := own
		share.name, share.worst = id, g.worst()
		if len(g.open) < len(r.open) {
			share.summary, share.open = "", p.findingsWhere(r.filter.and("state", "open").and("q", id), len(g.open))
		}
		shares = append(shares, share)
	}
	return shares
}

func (project *Project) link() link { return link{project.Name + "/" + permalink.Home, project.Name} }
