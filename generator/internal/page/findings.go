package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

type findingsPage struct {
	Open     openParts
	Unlisted string // how many open findings no run file lists
	Findings table
}

type findingRow struct {
	Class     tag
	Finding   summary
	Scope     *link
	Owner     string
	Retired   bool
	FirstSeen string
}

func (p *page) addFindings() {
	none := "No run file lists a finding."
	if len(p.h.Reviews()) == 0 {
		none = "Nothing has been reviewed yet. Start with rota run --next."
	}
	page := findingsPage{Open: p.openParts(p.h.Open(), nil), Findings: p.findingsTable("Findings", none, p.h.Findings())}
	if unlisted := status.Unlisted(p.h); unlisted > 0 {
		page.Unlisted = phrase.Count(unlisted, "open finding")
	}
	p.addFilled("findings", page)

	p.addFindingPages()
}

func (p *page) findingsTable(title, empty string, findings []*audit.Finding) table {
	return paginate(p, listing[*audit.Finding]{
		name: "findings", title: title, empty: empty, items: findings, compare: p.byUrgency,
		facets: func(f *audit.Finding) facets {
			now := status.Of(p.h, f)
			all := p.scopeFacets(f.Scope)
			all.state, all.class = stateFilter(f, now), words.Status(now)
			all.severity, all.check = string(f.Last().Details.Severity), f.Last().Check
			return all
		},
		row: func(f *audit.Finding) any {
			row := findingRow{
				Class: statusTag(status.Of(p.h, f)), Finding: p.summaryOf(f.Last()), FirstSeen: words.Date(firstListed(f)),
				Scope: p.scopeCell(f.Scope.ID), Owner: p.owner(f.Scope), Retired: f.Scope.Retired,
			}
			if p.ofScope { // In the list of all findings, a link would change the row with every run.
				row.Finding.Location = p.lastSource(f)
			}
			return row
		},
	})
}

func firstListed(f *audit.Finding) time.Time { return f.First().Review.ReviewedAt.UTC() }

// The values of the "state" filter, besides the three kinds of open finding.
const (
	uncountedState = "Not in the totals"
	closedState    = "Closed"
)

// findingStates lists the most urgent first.
var findingStates = []string{presentTag.Text, goneTag.Text, notCheckedTag.Text, uncountedState, closedState}

// stateFilter returns a finding's value for the "state" filter.
func stateFilter(f *audit.Finding, now status.Status) string {
	switch {
	case !now.Open():
		return closedState
	case !now.Counted() || f.Scope.Retired:
		return uncountedState
	case now.State == status.Present:
		return presentTag.Text
	case now.State == status.Gone:
		return goneTag.Text
	}
	return notCheckedTag.Text
}

// byUrgency puts the open findings first, by state and then by severity. The
// closed ones follow, the most recently closed first.
func (s *site) byUrgency(a, b *audit.Finding) int {
	nowA, nowB := status.Of(s.h, a), status.Of(s.h, b)
	if stateA, stateB := stateFilter(a, nowA), stateFilter(b, nowB); stateA != stateB {
		return slices.Index(findingStates, stateA) - slices.Index(findingStates, stateB)
	}
	if !nowA.Open() {
		return byLastListed(b, a)
	}
	return cmp.Or(bySeverity(a.Last(), b.Last()), classRank(nowA.Class)-classRank(nowB.Class))
}

func byLastListed(a, b *audit.Finding) int {
	return a.Last().Review.ReviewedAt.UTC().Compare(b.Last().Review.ReviewedAt.UTC())
}

// statusColours has the states that are not coloured by their class.
var statusColours = map[status.State]string{
	status.Untraced: "unproven", status.FixedUnproven: "unproven", status.Lapsed: "lapsed", status.Overturned: "lapsed",
}

func statusTag(now status.Status) tag {
	return tag{cmp.Or(statusColours[now.State], string(now.Class)), words.Status(now)}
}

// lastingTag is a status as pages show it that must not change from run to run. New, reopened and still open are all "Present".
func lastingTag(now status.Status) tag {
	if now.State == status.Present {
		return presentTag
	}
	return statusTag(now)
}
