package page

import (
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type selfReviewRow struct {
	Review           link
	Change, HandedTo string
	Findings         int
	Tags             []tag
}

// addSelfReviews plans their pages, and returns their table on p, or nil if
// there are none.
func (p *page) addSelfReviews() table {
	if len(p.h.SelfReviews()) == 0 {
		return nil
	}
	for _, review := range p.h.SelfReviews() {
		p.addSelfReview(review)
	}
	return paginate(p, listing[*audit.Audited[rules.SelfReview]]{
		name: "self-reviews", title: "Self-reviews", items: p.h.SelfReviews(),
		row: func(file *audit.Audited[rules.SelfReview]) any {
			r := file.Record
			return selfReviewRow{p.link(permalink.SelfReview(r.ID), r.ID), r.Change, r.HandedTo, len(r.OwnFindings), auditTags(file.Problems)}
		},
	})
}

type selfReviewPage struct {
	ID, Change, HandedTo string
	Tags                 []tag
	Scopes               links

	Doubts, Checks, Findings, Paths table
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
	page := selfReviewPage{
		ID: r.ID, Change: r.Change, HandedTo: r.HandedTo, Tags: auditTags(file.Problems),
		Scopes: firstLinks(pageRows, r.ScopesTouched, p.scopeLink), Doubts: p.doubts(file.Problems),
		Checks: paginate(p, listing[outcome]{
			name: "run-checks", title: "Checks", empty: "No check ran on the change.", items: checks, first: inOrder[outcome], row: asIs[outcome],
		}),
		Findings: paginate(p, listing[rules.OwnFinding]{
			name: "own-findings", title: "Findings", empty: "It records no finding.", items: r.OwnFindings, first: inOrder[rules.OwnFinding],
			row: func(f rules.OwnFinding) any { return ownFindingRow{p.fingerprintLink(f.Fingerprint), f} },
		}),
		Paths: paginate(p, listing[string]{name: "paths", title: "Changed paths", items: r.ChangedPaths, first: inOrder[string], row: asIs[string]}),
	}
	p.add("self-review", func() (any, error) { return page, nil })
}
