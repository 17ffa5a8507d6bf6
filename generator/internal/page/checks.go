package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type checksPage struct {
	Summary  string
	Replayed bool // some runs are, and no count has them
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
	Tags     []tag
	BrokenIn links
	LastRan  link
	Date     string
}

type savedReviewRow struct {
	Review link
	Window string
	Gaps   number
	Tags   []tag
}

func (p *page) addChecks() {
	window := rules.LastDays(recentDays, p.h.AsOf())
	gaps := p.h.Gaps(window)
	toFix := gaps
	toFix.NeverFailing = slices.DeleteFunc(slices.Clone(gaps.NeverFailing), p.proof.Proves)
	page := checksPage{Days: recentDays, Window: windowWords(window), Review: p.gapTables(gaps, toFix.Proposals())}
	recent := audit.Ordinary(p.h.Within(window))
	if missing := len(recent) - len(runsOf(recent)); missing > 0 {
		page.Unproven = phrase.Count(missing, "run")
	}
	page.Replayed = p.h.Replay().Runs > 0
	broken := p.scopesOfBrokenChecks()
	page.Summary = p.checksSentence(len(broken))
	page.Checks = plainTable(p, "checks", "Results of each check", "", pageRows, p.checkRows(broken))
	page.Saved = paginate(p, listing[*audit.Audited[rules.CoverageReview]]{
		name: "coverage-reviews", title: "Saved coverage reviews", empty: "None has been saved.", items: p.h.CoverageReviews(),
		row: func(file *audit.Audited[rules.CoverageReview]) any {
			r := file.Record
			to := p.link(permalink.CoverageReview(r.ID), r.ID)
			gaps := number{N: len(p.gapsOf(r.Gaps))}
			if gaps.N > 0 {
				gaps.Href = to.Href + "#gaps"
			}
			return savedReviewRow{to, windowWords(r.Window), gaps, auditTags(file.Problems)}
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

// scopesOfBrokenChecks returns, by check, the catalog's scopes whose last run did not run it in full.
func (s *site) scopesOfBrokenChecks() map[string][]string {
	broken := map[string][]string{}
	for _, scope := range s.h.CatalogScopes() {
		if last := scope.Last(); last != nil {
			for _, check := range brokenChecks(last) {
				broken[check] = append(broken[check], scope.ID)
			}
		}
	}
	return broken
}

func (s *site) checksSentence(broken int) string {
	unknown := count(s.h.CatalogScopes(), func(scope *audit.Scope) bool { return scope.Last() != nil && scope.Last().Run == nil })
	switch {
	case broken > 0:
		return phrase.Count(broken, "check") + phrase.Either(broken, " is broken: it", " are broken: each") +
			" did not run in full in a scope's last run."
	case len(s.h.Reviews()) == 0:
		return "No check has run yet."
	case unknown > 0:
		return "No check is known to be broken, but the last run of " + phrase.Count(unknown, "scope") + " has no run file."
	}
	return "Every check ran in full in each scope's last run."
}

// checkRows returns the broken checks, then the others that runs list, then the catalog's other checks.
func (p *page) checkRows(broken map[string][]string) (rows []checkRow) {
	listed := map[string]bool{}
	for _, record := range rules.CheckRecords(runsOf(p.ordinary())) {
		row := checkRow{CheckRecord: record, Tags: p.provenTags(record)}
		if record.Last != nil {
			row.LastRan, row.Date = p.link(permalink.Run(record.Last.ID), record.Last.ID), words.Date(record.Last.ReviewedAt.UTC())
		}
		if scopes := broken[record.Check]; scopes != nil {
			row.Tags = slices.Insert(row.Tags, 0, tag{"fail", "Broken"})
			row.BrokenIn = firstLinks(6, scopes, func(id string) link { return link{p.scopeLink(id).Href + "#checks", id} })
		} else if record.Last != record.LastListed {
			row.Tags = append(row.Tags, tag{notRunTag.Key, "Missed its last run"})
		}
		rows = append(rows, row)
		listed[record.Check] = true
	}
	slices.SortStableFunc(rows, func(a, b checkRow) int { return len(broken[b.Check]) - len(broken[a.Check]) })
	for _, record := range rules.CheckRecords(runsOf(p.h.Reviews()[:p.h.Replay().Runs])) {
		if !listed[record.Check] {
			rows = append(rows, checkRow{CheckRecord: rules.CheckRecord{Check: record.Check}, Tags: []tag{replayedTag}})
			listed[record.Check] = true
		}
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
		add(valueTag(rules.NeverReviewed), p.scopeLink(id), "It has no entry in the log"+p.orOnlyReplayed()+".")
	}
	for _, id := range g.OverdueTwice {
		add(tag{"urgent", "Overdue twice"}, p.scopeLink(id), "It was not reviewed for over twice its interval.")
	}
	for _, m := range g.OftenNotRun {
		add(tag{"partial", "Often not run"}, link{Text: m.Check}, fmt.Sprintf("It missed %d of %d runs.", m.NotRun, m.Runs))
	}
	for _, r := range g.Recurring {
		times := phrase.Either(r.Reopened, "once", phrase.Count(r.Reopened, "time"))
		add(tag{"reopened", "Recurring"}, p.titledLink(r.Fingerprint), "It was reopened "+times+".")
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
	proposed := mapped(proposals, func(proposal rules.Proposal) proposalRow { return p.proposalRow(proposal, g.Recurring) })
	return gapTables{
		Gaps:      plainTable(p, "gaps", "Gaps", "There are none.", pageRows, p.gapsOf(g)),
		Proposals: plainTable(p, "proposals", "Proposals", "There is nothing to propose.", pageRows, proposed),
	}
}

// A proposalRow is a proposal's text, around the finding that it names, if it names one.
type proposalRow struct {
	Before  string
	Finding link
	After   string
}

// proposalRow gives a recurring finding's title in place of its fingerprint and id.
func (p *page) proposalRow(proposal rules.Proposal, recurring []rules.Recurrence) proposalRow {
	for _, r := range recurring {
		if before, after, found := strings.Cut(proposal.What, r.Fingerprint+" ("+rules.FindingID(r.Fingerprint)+")"); found {
			return proposalRow{before, p.titledLink(r.Fingerprint), after}
		}
	}
	return proposalRow{Before: proposal.What}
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
