package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type checksPage struct {
	Days     int
	Window   string
	Unproven string // the runs of the window that have no file
	Review   gapTables
	Checks   table
	Saved    table
}

type gapTables struct{ Gaps, Proposals table }

type checkRow struct {
	rules.CheckRecord
	Tags    []tag
	LastRan link
	Date    string
}

type savedReviewRow struct {
	Review link
	Window string
	Gaps   int
	Tags   []tag
}

func (s *site) addChecks() {
	p := s.page(permalink.Checks, permalink.Checks, "Checks")
	window := rules.LastDays(recentDays, s.h.AsOf())
	gaps := s.h.Gaps(window)
	toMend := gaps
	toMend.NeverFailing = slices.DeleteFunc(slices.Clone(gaps.NeverFailing), s.proof.Proves)
	page := checksPage{Days: recentDays, Window: windowWords(window), Review: p.gapTables(gaps, toMend.Proposals())}
	recent := s.h.Within(window)
	if missing := len(recent) - len(runsOf(recent)); missing > 0 {
		page.Unproven = phrase.Count(missing, "run")
	}
	page.Checks = paginate(p, listing[checkRow]{
		name: "checks", title: "Each check's record", items: p.checkRows(), first: inOrder[checkRow], row: asIs[checkRow],
	})
	page.Saved = paginate(p, listing[*audit.Audited[rules.CoverageReview]]{
		name: "coverage-reviews", title: "Saved coverage reviews", empty: "None is on record.", items: s.h.CoverageReviews(),
		row: func(file *audit.Audited[rules.CoverageReview]) any {
			r := file.Record
			return savedReviewRow{p.link(permalink.CoverageReview(r.ID), r.ID), windowWords(r.Window), len(p.gapsOf(r.Gaps)), auditTags(file.Problems)}
		},
	})
	p.add("checks", func() (any, error) { return page, nil })
	for _, review := range s.h.CoverageReviews() {
		s.addCoverageReview(review)
	}
}

func windowWords(w rules.Window) string { return w.From.String() + " to " + w.To.String() }

func runsOf(reviews []*audit.Review) (runs []*rules.Run) {
	for _, r := range reviews {
		if r.Run != nil {
			runs = append(runs, r.Run)
		}
	}
	return runs
}

// checkRows has the checks that runs list, then those of the catalog that none does.
func (p *page) checkRows() (rows []checkRow) {
	listed := map[string]bool{}
	for _, record := range rules.CheckRecords(runsOf(p.h.Reviews())) {
		row := checkRow{CheckRecord: record, Tags: p.provenTags(record)}
		if record.Last != nil {
			row.LastRan, row.Date = p.link(permalink.Run(record.Last.ID), record.Last.ID), words.Date(record.Last.ReviewedAt.UTC())
		}
		if record.Last != record.LastListed {
			row.Tags = append(row.Tags, tag{notRunTag.Key, "Missed its last run"})
		}
		rows, listed[record.Check] = append(rows, row), true
	}
	for _, scope := range p.h.Catalog().Scopes {
		for _, check := range scope.Checks {
			if !listed[check] {
				row := checkRow{CheckRecord: rules.CheckRecord{Check: check}, Tags: []tag{{notRunTag.Key, "In no run file"}}}
				rows, listed[check] = append(rows, row), true
			}
		}
	}
	return rows
}

// A gap is one item of a coverage review's lists.
type gap struct {
	Kind    tag
	Subject link
	Detail  string
}

func (p *page) gapsOf(g rules.Gaps) (gaps []gap) {
	for _, id := range g.NeverReviewed {
		gaps = append(gaps, gap{Kind: valueTag(rules.NeverReviewed), Subject: p.scopeLink(id), Detail: "It has no entry in the log."})
	}
	for _, id := range g.OverdueTwice {
		gaps = append(gaps, gap{Kind: tag{"urgent", "Overdue twice"}, Subject: p.scopeLink(id), Detail: "It waited over twice its interval."})
	}
	for _, m := range g.OftenNotRun {
		gaps = append(gaps, gap{Kind: tag{"partial", "Often not run"}, Subject: link{Text: m.Check}, Detail: fmt.Sprintf("It missed %d of %d runs.", m.NotRun, m.Runs)})
	}
	for _, r := range g.Recurring {
		gaps = append(gaps, gap{Kind: tag{"reopened", "Recurring"}, Subject: p.fingerprintLink(r.Fingerprint), Detail: "It was reopened " + phrase.Either(r.Reopened, "once", phrase.Count(r.Reopened, "time")) + "."})
	}
	for _, check := range g.NeverFailing {
		detail := "It ran and never failed, so it may be unable to."
		if p.proof.Proves(check) {
			detail = "It ran and never failed, but the last proof shows that it can."
		}
		gaps = append(gaps, gap{Kind: tag{"not_run", "Never failing"}, Subject: link{Text: check}, Detail: detail})
	}
	return gaps
}

func (p *page) gapTables(g rules.Gaps, proposals []rules.Proposal) gapTables {
	return gapTables{
		Gaps: paginate(p, listing[gap]{
			name: "gaps", title: "Gaps", empty: "It shows no gap.", items: p.gapsOf(g), first: inOrder[gap], row: asIs[gap],
		}),
		Proposals: paginate(p, listing[rules.Proposal]{
			name: "proposals", title: "Proposals", empty: "There is nothing to propose.",
			items: proposals, first: inOrder[rules.Proposal], row: asIs[rules.Proposal],
		}),
	}
}

type coverageReviewPage struct {
	ID, Window string
	Tags       []tag
	Review     gapTables
	Doubts     table
}

func (s *site) addCoverageReview(file *audit.Audited[rules.CoverageReview]) {
	r := file.Record
	p := s.page(permalink.CoverageReview(r.ID), permalink.Checks, "Coverage review "+r.ID)
	page := coverageReviewPage{r.ID, windowWords(r.Window), auditTags(file.Problems), p.gapTables(r.Gaps, r.Proposals), p.doubts(file.Problems)}
	p.add("coverage-review", func() (any, error) { return page, nil })
}
