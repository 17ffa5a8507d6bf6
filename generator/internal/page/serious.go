package page

import (
	"slices"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// serious is the P0 and P1 findings that are present: the gravest, then the oldest.
type serious struct {
	Table   table // nil on a public site
	More    link
	Unrated string // the present findings with no severity, which may be serious too
}

type seriousRow struct {
	Finding    summary
	Scope      link
	Owner, Age string
}

func (p *page) serious() (s serious) {
	if p.public {
		return s
	}
	const most = 5
	var high []*audit.Finding
	unrated := p.h.Open().Present
	for _, f := range p.h.Findings() {
		if severity := f.Last().Details.Severity; p.stateOf(f) == presentTag.Text && severity != "" {
			unrated--
			if severity.High() {
				high = append(high, f)
			}
		}
	}
	slices.SortStableFunc(high, func(a, b *audit.Finding) int { return bySeverity(a.Last(), b.Last()) })
	if len(high) > most {
		s.More = p.filteredFindings(presentTag.Text, "See all "+phrase.Count(len(high), "serious finding"))
	}
	empty := "None is present."
	if unrated > 0 {
		empty, s.Unrated = "None is known.", phrase.Count(unrated, "present finding")
	}
	s.Table = paginate(p, listing[*audit.Finding]{
		name: "serious", title: "P0 and P1 findings", empty: empty, items: high[:min(len(high), most)], first: inOrder[*audit.Finding], fixed: true,
		row: func(f *audit.Finding) any {
			row := seriousRow{p.summaryOf(f.Last()), p.scopeLink(f.Scope.ID), p.owner(f.Scope), phrase.Count(rules.Days(firstListed(f), p.h.AsOf()), "day")}
			row.Finding.Place = p.lastSource(f)
			return row
		},
	})
	return s
}
