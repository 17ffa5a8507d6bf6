package page

import (
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type selfReviewRow struct {
	Review           link
	Change, HandedTo string
	Findings         number
	Tags             []tag
}

// addSelfReviews plans their pages, and returns their table on p, or nil if there are none.
func (p *page) addSelfReviews() table {
	for _, review := range p.h.SelfReviews() {
		p.addSelfReview(review)
	}
	return paginate(p, listing[*audit.Audited[rules.SelfReview]]{
		name: "self-reviews", title: "Self-reviews", items: p.h.SelfReviews(), omitEmpty: true,
		row: func(file *audit.Audited[rules.SelfReview]) any {
			r := file.Record
			to := p.link(permalink.SelfReview(r.ID), r.ID)
			findings := number{N: len(r.OwnFindings)}
			if findings.N > 0 && to.Href != "" {
				findings.Href = to.Href + "#findings"
			}
			return selfReviewRow{to, r.Change, r.HandedTo, findings, auditTags(file.Problems)}
		},
	})
}

type selfReviewPage struct {
	ID, Change, HandedTo string
	Tags                 []tag
	Scopes               links

	Problems, Checks, Findings, Paths table
}

type ownFindingRow struct {
	Finding link
	rules.OwnFinding
}

func (s *site) addSelfReview(file *audit.Audited[rules.SelfReview]) {
	r := file.Record
	p := s.page(permalink.SelfReview(r.ID), permalink.Runs, "Self-review "+r.ID)
	var checks []outcome
	for _, c := range r.ChecksNotRun {
		checks = append(checks, outcome{Check: c.Check, Result: notRunTag, Note: c.Reason})
	}
	for _, c := range r.ChecksRun {
		checks = append(checks, outcome{Check: c.Check, Result: valueTag(c.Result), Output: c.OutputRef})
	}
	p.addFilled("self-review", selfReviewPage{
		ID: r.ID, Change: r.Change, HandedTo: r.HandedTo, Tags: auditTags(file.Problems),
		Scopes: firstLinks(pageRows, r.ScopesTouched, p.scopeLink), Problems: p.recordProblems(file.Problems),
		Checks: plainTable(p, "run-checks", "Checks", "No check ran on the change.", pageRows, checks),
		Findings: paginate(p, listing[rules.OwnFinding]{
			name: "own-findings", title: "Findings", empty: "It records no finding.", items: r.OwnFindings, ordered: true,
			row: func(f rules.OwnFinding) any { return ownFindingRow{p.titledLink(f.Fingerprint), f} },
		}),
		Paths: plainTable(p, "paths", "Changed paths", "", pageRows, r.ChangedPaths),
	})
}
