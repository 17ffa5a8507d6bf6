package page

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

type findingsPage struct {
	Open     openParts
	Marked   []tagCount // only the marks that some finding has
	Unlisted string     // how many open findings no run file lists
	Findings table
}

// A findingRow is a row of a table of findings. findings.js makes the same row from the index.
type findingRow struct {
	Class     tag
	Marks     []tag
	Finding   summary
	Scope     *link
	Owners    string
	Retired   bool
	FirstSeen string
}

func (p *page) addFindings() {
	none := "No run file lists a finding."
	if len(p.h.Reviews()) == 0 {
		none = "Nothing has been reviewed yet. " + startingAdvice
	}
	page := findingsPage{
		Open: p.openParts(p.h.Open(), nil), Marked: p.extraCounts(), Findings: p.findingsTable("Findings", none, p.h.Findings()),
	}
	if unlisted := status.Unlisted(p.h); unlisted > 0 {
		page.Unlisted = phrase.Count(unlisted, "open finding")
	}
	p.addFilled("findings", page)

	p.addIndex()
	p.addFindingPages()
}

func (p *page) findingsTable(title, empty string, findings []*audit.Finding) table {
	return paginate(p, listing[*audit.Finding]{
		name: "findings", title: title, empty: empty, items: findings, compare: p.byUrgency,
		facets: p.findingFacets, newRow: inPlace(p.findingRow), index: func() *indexed { return p.indexedAs(findings) },
	})
}

func (p *page) findingRow(f *audit.Finding) findingRow {
	now := status.Of(p.h, f)
	row := findingRow{
		Class: statusTag(now), Marks: markTags(now), Finding: p.summaryOf(f.Last()), FirstSeen: words.Date(firstListed(f)),
		Scope: p.scopeCell(f.Scope.ID), Owners: strings.Join(p.ownersOf(f), ", "), Retired: f.Scope.Retired,
	}
	if p.ofScope { // The other lists are longer, and do without the bytes.
		row.Finding.Location.Href = p.lastSource(f).Href
	}
	return row
}

func (s *site) findingFacets(f *audit.Finding) facets {
	now, last := status.Of(s.h, f), f.Last()
	return facets{
		state: several(stateFilter(f, now), onlyIf(now.Open(), "open")), severity: string(last.Details.Severity),
		rule: last.Details.Rule, owner: several(s.ownersOf(f)...), scope: f.Scope.ID, check: last.Check,
		class: words.Status(now), mark: several(onlyIf(now.Late(), "late"), string(now.Mark())),
	}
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

// byUrgency puts the most urgent finding first, and of two that are equal the older.
func (s *site) byUrgency(a, b *audit.Finding) int {
	if order := cmp.Compare(s.urgency(a), s.urgency(b)); order != 0 {
		return order
	}
	return s.positions[a] - s.positions[b]
}

// urgency is lowest for the open findings, which go by severity, then state, then class.
// The closed ones follow, with the one that changed last first. It is one number, so that the index can hold it.
func (s *site) urgency(f *audit.Finding) int64 {
	now := status.Of(s.h, f)
	if !now.Open() {
		const afterAnyRun = 1 << 40 // in Unix seconds
		return afterAnyRun - f.Spans[len(f.Spans)-1].Review.ReviewedAt.UTC().Unix()
	}
	state := slices.Index(findingStates, stateFilter(f, now))
	severity := slices.Index(severities, f.Last().Details.Severity)
	if f.Scope.Retired { // No run looks at it.
		severity += len(severities)
	}
	return int64(severity*1000 + state*100 + classRank(now.Class))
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
