package page

import (
	"cmp"
	"strings"
	"sync"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// recentDays is the window of the home page's activity and of the checks page.
const recentDays = 90

type homePage struct {
	AsOf     string
	Target   string // if the site has another title
	Headline string
	Start    []task // if there is no run yet

	Progress, Worst, Review answer

	WorstFindings table // nil on a public site
	Open          openParts
	Marks         []tagCount

	LastRun, Checks, Approval healthLine

	Attention    []attentionItem
	Next         nextSummary
	CoverageOver *chart.Figure
	FindingsOver *chart.Figure
	Runs         table
}

func (p *page) addHome() {
	p.charts = true
	h, runs, worstFindings := p.h, p.latestRuns(), p.worstFindings()
	answers := sync.OnceValue(p.answers)
	p.preview = func() string { return answers().headline + ". " + answers().review.Because[0].String() }
	p.add("home", func() any {
		states, findings := p.overTime()
		a := answers()
		home := homePage{
			AsOf: words.Minute(h.AsOf()), Headline: a.headline, Start: p.firstTasks(),
			Progress: a.progress, Worst: a.worst, Review: a.review,
			WorstFindings: worstFindings, Open: p.openParts(h.Open(), nil), Marks: p.marksOf(&p.survey.group),
			LastRun: p.lastRunHealth(), Checks: p.checksHealth(), Approval: p.approvalHealth(),
			Attention: p.attention(), Next: p.nextSummary(),
			CoverageOver: states.Figure(), FindingsOver: findings.Figure(), Runs: runs,
		}
		if p.siteTitle != h.Catalog().Target {
			home.Target = h.Catalog().Target
		}
		return home
	})
}

// firstTasks tells a new user what to do while the log is empty.
func (s *site) firstTasks() []task {
	if len(s.h.Reviews()) > 0 {
		return nil
	}
	tasks := []task{{"Review the first scopes. The findings of a scope's first run are its baseline.", "rota run --next"}}
	if s.h.Schedule() != nil && s.nextBlocked != "" {
		tasks = append(tasks, task{"Have a person approve the schedule, so that reviews may run unattended.", approveCommand})
	}
	return append(tasks, task{"Commit the records, and build this site again.", "rota build"})
}

type latestRow struct {
	Run, Scope link
	Tags       []tag
	Date       string
	Changes    sentence
}

func (p *page) latestRuns() table {
	const most = 8
	reviews := p.h.Reviews()
	return paginate(p, listing[*audit.Review]{
		name: "latest", title: "Latest runs", items: reviews[max(len(reviews)-most, 0):], fixed: true,
		row: func(r *audit.Review) any {
			o, run := p.outlines[r], p.runLink(r)
			var changes []sentence
			for k := range numKinds {
				if word, _ := k.namedIn(o); o.counts[k] > 0 {
					changes = append(changes, say(o.changesAt(run.Href, k), " "+strings.ToLower(word)))
				}
			}
			if changes == nil {
				changes = append(changes, say(p.headline(r)))
			}
			return latestRow{run, p.scopeLink(r.ScopeID), runTags(r), words.Date(r.ReviewedAt.UTC()), listOf(changes)}
		},
	})
}

type worstRow struct {
	Finding summary
	Tags    []tag
	Owners  links
	Age     string
}

// worstFindings lists the few open findings to look at first: by severity, then the late ones, those that are present, and the oldest.
func (p *page) worstFindings() table {
	if p.public {
		return nil
	}
	const most = 5
	worst := listing[*surveyed]{items: p.survey.open, size: most, compare: func(a, b *surveyed) int {
		if order := compareSeverities(a.severity, b.severity); order != 0 {
			return order
		}
		return cmp.Or(
			trueFirst(a.now.Mark() != status.Waived, b.now.Mark() != status.Waived), trueFirst(a.now.Late(), b.now.Late()),
			trueFirst(a.now.State == status.Present, b.now.State == status.Present), a.now.OpenSince().Compare(b.now.OpenSince()),
		)
	}}.top()
	return paginate(p, listing[*surveyed]{
		name: "worst", title: "The worst open findings", empty: "No run lists an open finding.", items: worst, ordered: true, fixed: true,
		row: p.worstRow,
	})
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (p *page) worstRow(f *surveyed) any {
	row := worstRow{
		Finding: p.summaryOf(f.Last()), Tags: append([]tag{lastingTag(f.now)}, markTags(f.now)...),
		Owners: firstLinks(2, p.ownersOf(f.Finding), p.ownerLink), Age: phrase.Count(rules.Days(f.now.OpenSince(), p.h.AsOf()), "day"),
	}
	row.Finding.Location = p.lastSource(f.Finding)
	return row
}
