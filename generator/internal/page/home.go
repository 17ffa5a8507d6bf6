package page

import (
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules/audit"
)

// recentDays is the window of the home page's activity and of the checks page.
const recentDays = 90

type homePage struct {
	AsOf     string
	Target   string // if the site has another title
	Headline string
	Replay   string // if runs were replayed
	Start    []task // if there is no run yet

	Progress, Worst, Review answer

	History *chart.Figure // in place of FindingsOver and further up, if there is a replayed past to show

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
		a := answers()
		home := homePage{
			AsOf: words.Minute(h.AsOf()), Headline: a.headline, Replay: p.replayNotice(), Start: p.firstTasks(),
			Progress: a.progress, Worst: a.worst, Review: a.review,
			WorstFindings: worstFindings, Open: p.openParts(h.Open(), nil), Marks: p.extraCounts(),
			LastRun: p.lastRunHealth(), Checks: p.checksHealth(), Approval: p.approvalHealth(),
			Attention: p.attention(), Next: p.nextSummary(),
			CoverageOver: p.coverageOverTime(), FindingsOver: p.findingsOverTime(), Runs: runs,
		}
		if h.Replay().Runs > 0 {
			home.History, home.FindingsOver = home.FindingsOver, nil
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
	tasks := []task{
		{"Fill the log with the last year of the repository's history. This works only before any other run.", replayCommand},
		{"Or start today, and review the first scopes. The findings of a scope's first run are its baseline.", "rota run --next"},
	}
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

// notableRuns returns the last few runs. After a run of every scope most have changed nothing, and those give way to the others.
func (s *site) notableRuns() []*audit.Review {
	const most = 8
	all := s.h.Reviews()
	first := max(len(all)-max(most, len(s.h.Scopes())), 0)
	if first <= s.h.Replay().Runs { // The round that ends a replay seldom changes anything, so look further back.
		first = 0
	}
	runs := slices.Clone(all[first:])
	extra := len(runs) - most
	runs = slices.DeleteFunc(runs, func(r *audit.Review) bool {
		if extra <= 0 || r == all[len(all)-1] || r.Partial() && !r.Replayed() || s.outlines[r].counts != (changeCounts{}) {
			return false
		}
		extra--
		return true
	})
	return runs[max(len(runs)-most, 0):]
}

func (p *page) latestRuns() table {
	return paginate(p, listing[*audit.Review]{
		name: "latest", title: "Latest runs", items: p.notableRuns(), fixed: true,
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
