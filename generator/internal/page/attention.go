package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A concern is one line of what needs attention.
type concern struct {
	Tag   tag
	Text  string
	Links links
}

const linksPerConcern = 5

// concerns are in the order in which to deal with them.
func (p *page) concerns() []concern {
	return slices.DeleteFunc(slices.Concat(p.approvalConcerns(), p.scopeConcerns(), p.findingConcerns(), p.auditConcerns()),
		func(c concern) bool { return len(c.Links.Shown) == 0 })
}

func (p *page) seeAlso(path, text string) links { return links{Shown: []link{p.link(path, text)}} }

func (p *page) approvalConcerns() (concerns []concern) {
	schedule := p.h.Schedule()
	if schedule == nil {
		return nil
	}
	see := p.seeAlso(permalink.Schedule, "See the schedule")
	if standing := p.approvalStanding(); standing.Tag.Key != string(rules.Approved) {
		concerns = append(concerns, concern{standing.Tag, standing.Text, see})
	}
	if capacity := schedule.Capacity(p.h.Catalog().Scopes); !capacity.KeepsUp() {
		concerns = append(concerns, concern{tag{"overdue", "Capacity"}, capacityRemedy(capacity), see})
	}
	return concerns
}

func (p *page) scopeConcerns() (concerns []concern) {
	add := func(t tag, text string, fits func(*audit.Scope) bool) {
		scopes := slices.DeleteFunc(slices.Clone(p.h.Scopes()), func(s *audit.Scope) bool { return !fits(s) })
		concerns = append(concerns, concern{
			t, words.Count(len(scopes), "scope") + " " + text + ":",
			firstLinks(linksPerConcern, scopes, func(s *audit.Scope) link { return p.scopeLink(s.ID) }),
		})
	}
	inState := func(state rules.State) func(*audit.Scope) bool {
		return func(s *audit.Scope) bool { return p.h.State(s) == state }
	}
	add(valueTag(rules.Urgent), "waiting over twice the interval", inState(rules.Urgent))
	add(valueTag(rules.Overdue), "past the interval", inState(rules.Overdue))
	add(valueTag(rules.NeverReviewed), "with no run", inState(rules.NeverReviewed))
	add(partialTag, "last reviewed with a check missing or incomplete", func(s *audit.Scope) bool { return !s.Retired && s.Partial() })
	add(tag{"retired", "Retired"}, "out of the catalog with findings left open, which the totals omit", func(s *audit.Scope) bool {
		return s.Retired && s.Open().Total() > 0
	})
	return concerns
}

func (p *page) findingConcerns() []concern {
	var high, lapsed []*audit.Finding
	for _, f := range p.h.Findings() {
		switch last := f.Last(); {
		case f.Scope.Retired:
		case f.Open() && last.Class.Present() && last.Details.Severity.High():
			high = append(high, f)
		case p.h.Lapsed(f) != nil:
			lapsed = append(lapsed, f)
		}
	}
	slices.SortStableFunc(high, func(a, b *audit.Finding) int { return bySeverity(a.Last(), b.Last()) })
	to := func(f *audit.Finding) link {
		l, d := p.findingLink(f.Last()), f.Last().Details
		if d.Rule != "" && d.Path != "" { // shorter than a title, and tells twins apart
			l.Text = d.Rule + " in " + place(d.Path, d.Line)
		}
		return l
	}
	concerns := []concern{
		{tag{"present", "P0 and P1"}, words.Count(len(high), "serious finding") + " present:", firstLinks(linksPerConcern, high, to)},
		{lapsedTag, words.Count(len(lapsed), "finding") + " open again, the decision having lapsed:", firstLinks(linksPerConcern, lapsed, to)},
	}
	if gone := p.h.Open().GoneUnconfirmed; gone > 0 {
		text := words.Count(gone, "finding") + " stopped appearing without a verified fix. Gone is not fixed, so " + words.Either(gone, "it stays", "they stay") + " open."
		concerns = append(concerns, concern{goneTag, text, p.seeAlso(permalink.Findings, "See the findings")})
	}
	return concerns
}

func (p *page) auditConcerns() (concerns []concern) {
	unproven, warnings := countProblems(p.h.Problems())
	see := p.seeAlso(permalink.Audit, "See the audit")
	if unproven > 0 {
		text := fmt.Sprintf("The audit could not prove %s, for want of records.", words.Count(unproven, "point"))
		concerns = append(concerns, concern{unprovenTag, text, see})
	}
	if warnings > 0 {
		concerns = append(concerns, concern{valueTag(audit.Warn), "The audit gave " + words.Count(warnings, "warning") + ".", see})
	}
	return concerns
}
