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

func (p *page) addChecks() {
	window := rules.LastDays(recentDays, p.h.AsOf())
	gaps := p.h.Gaps(window)
	toFix := gaps
	toFix.NeverFailing = slices.DeleteFunc(slices.Clone(gaps.NeverFailing), p.proof.Proves)
	page := checksPage{Days: recentDays, Window: windowWords(window), Review: p.gapTables(gaps, toFix.Proposals())}
	recent := p.h.Within(window)
	if missing := len(recent) - len(runsOf(recent)); missing > 0 {
		page.Unproven = phrase.Count(missing, "run")
	}
	page.Checks = plainTable(p, "checks", "Results of each check", "", pageRows, p.checkRows())
	page.Saved = paginate(p, listing[*audit.Audited[rules.CoverageReview]]{
		name: "coverage-reviews", title: "Saved coverage reviews", empty: "None has been saved.", items: p.h.CoverageReviews(),
		row: func(file *audit.Audited[rules.CoverageReview]) any {
			r := file.Record
			to := p.link(permalink.CoverageReview(r.ID), r.ID)
			return savedReviewRow{to, windowWords(r.Window), len(p.gapsOf(r.Gaps)), auditTags(file.Problems)}
		},
	})
	p.addFilled("checks", page)
	for _, review := range p.h.CoverageReviews() {
		p.addCoverageReview(review)
	}
}

func windowWords(w rules.Window) string { return w.From.String() + " to " + w.To.String() }

func runsOf(reviews []*audit.Review) []*rules.Run {
	runs := mapped(reviews, func(r *audit.Review) *rules.Run { return r.Run })
	return filter(runs, func(run *rules.Run) bool { return run != nil })
}

// checkRows returns the checks that runs list, then the catalog's other checks.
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
		rows = append(rows, row)
		listed[record.Check] = true
	}
	for _, scope := range p.h.Catalog().Scopes {
		for _, check := range scope.Checks {
			if !listed[check] {
				rows = append(rows, checkRow{CheckRecord: rules.CheckRecord{Check: check}, Tags: []tag{{notRunTag.Key, "In no run file"}}})
				listed[check] = true
			}
		}
	}
	return rows
}

// A gapRow is a gap that a coverage review or a proof found.
type gapRow struct {
	Kind    tag
	Subject link
	Detail  string
}

func (p *page) gapsOf(g rules.Gaps) (gaps []gapRow) {
	add := func(kind tag, subject link, detail string) { gaps = append(gaps, gapRow{kind, subject, detail}) }
	for _, id := range g.NeverReviewed {
		add(valueTag(rules.NeverReviewed), p.scopeLink(id), "It has no entry in the log.")
	}
	for _, id := range g.OverdueTwice {
		add(tag{"urgent", "Overdue twice"}, p.scopeLink(id), "It was not reviewed for over twice its interval.")
	}
	for _, m := range g.OftenNotRun {
		add(tag{"partial", "Often not run"}, link{Text: m.Check}, fmt.Sprintf("It missed %d of %d runs.", m.NotRun, m.Runs))
	}
	for _, r := range g.Recurring {
		times := phrase.Either(r.Reopened, "once", phrase.Count(r.Reopened, "time"))
		add(tag{"reopened", "Recurring"}, p.fingerprintLink(r.Fingerprint), "It was reopened "+times+".")
	}
	for _, check := range g.NeverFailing {
		detail := "It ran and never failed. Maybe it cannot fail."
		if p.proof.Proves(check) {
			detail = "It ran and never failed, but the last proof shows that it can."
		}
		add(tag{"not_run", "Never failing"}, link{Text: check}, detail)
	}
	return gaps
}

func (p *page) gapTables(g rules.Gaps, proposals []rules.Proposal) gapTables {
	return gapTables{
		Gaps:      plainTable(p, "gaps", "Gaps", "There are none.", pageRows, p.gapsOf(g)),
		Proposals: plainTable(p, "proposals", "Proposals", "There is nothing to propose.", pageRows, proposals),
	}
}

type coverageReviewPage struct {
	ID, Window string
	Tags       []tag
	Review     gapTables
	Problems   table
}

func (s *site) addCoverageReview(file *audit.Audited[rules.CoverageReview]) {
	r := file.Record
	p := s.page(permalink.CoverageReview(r.ID), permalink.Checks, "Coverage review "+r.ID)
	p.addFilled("coverage-review", coverageReviewPage{
		r.ID, windowWords(r.Window), auditTags(file.Problems), p.gapTables(r.Gaps, r.Proposals), p.recordProblems(file.Problems),
	})
}
