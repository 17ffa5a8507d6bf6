package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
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
	return slices.Concat(p.judgementConcerns(), p.approvalConcerns(), p.scopeConcerns(), p.findingConcerns(), p.auditConcerns())
}

// seeAlso is a link worth having only if it leads somewhere.
func seeAlso(to link) links {
	if to.Href == "" {
		return links{}
	}
	return links{Shown: []link{to}}
}

func (p *page) approvalConcerns() []concern {
	if standing := p.approvalStanding(); p.h.Schedule() != nil && standing.Tag.Key != string(rules.Approved) {
		return []concern{{standing.Tag, standing.Text, seeAlso(p.link(permalink.Schedule, "See the schedule"))}}
	}
	return nil
}

func (p *page) scopeConcerns() (concerns []concern) {
	add := func(t tag, text string, fits func(*audit.Scope) bool) {
		scopes := slices.DeleteFunc(slices.Clone(p.h.Scopes()), func(s *audit.Scope) bool { return !fits(s) })
		if len(scopes) == 0 {
			return
		}
		concerns = append(concerns, concern{
			t, phrase.Count(len(scopes), "scope") + " " + text + ":",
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

func (p *page) findingConcerns() (concerns []concern) {
	var lapsed []*audit.Step
	for _, f := range p.h.Findings() {
		if !f.Scope.Retired && status.Of(p.h, f).State == status.Lapsed {
			lapsed = append(lapsed, f.Last())
		}
	}
	if lapsed != nil {
		text := phrase.Count(len(lapsed), "finding") + " open again, the decision having lapsed:"
		concerns = append(concerns, concern{lapsedTag, text, firstLinks(linksPerConcern, lapsed, p.findingLink)})
	}
	if gone := p.h.Open().GoneUnconfirmed; gone > 0 {
		text := phrase.Count(gone, "finding") + " stopped appearing without a verified fix. Gone is not fixed, so " + phrase.Either(gone, "it stays", "they stay") + " open."
		concerns = append(concerns, concern{goneTag, text, seeAlso(p.filteredFindings(goneTag.Text, "See which"))})
	}
	return concerns
}

func (p *page) auditConcerns() (concerns []concern) {
	unproven, warnings := countProblems(p.h.Problems())
	see := seeAlso(p.link(permalink.Audit, "See the audit"))
	if unproven > 0 {
		text := fmt.Sprintf("The audit could not prove %s, for want of records.", phrase.Count(unproven, "point"))
		concerns = append(concerns, concern{unprovenTag, text, see})
	}
	if warnings > 0 {
		concerns = append(concerns, concern{valueTag(audit.Warn), "The audit gave " + phrase.Count(warnings, "warning") + ".", see})
	}
	return concerns
}
