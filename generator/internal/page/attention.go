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

// A concern is one line of the home page's "Needs attention" list.
type concern struct {
	Tag   tag
	Text  string
	Links links
}

const linksPerConcern = 5

// concerns returns the most important ones first.
func (p *page) concerns() []concern {
	inState := func(state rules.State) func(*audit.Scope) bool {
		return func(s *audit.Scope) bool { return p.h.State(s) == state }
	}
	isPartial := func(s *audit.Scope) bool { return !s.Retired && s.Partial() }
	retiredWithFindings := func(s *audit.Scope) bool { return s.Retired && s.Open().Total() > 0 }
	return slices.Concat(
		p.scopeConcern(quarantinedTag, "with an S1 incident that is not closed", p.h.Quarantined),
		p.incidentAndSamplingConcerns(),
		p.findingConcern(overturnedTag, "open again, because a person found a defect in the fix", status.Overturned),
		p.approvalConcern(),
		p.scopeConcern(valueTag(rules.Urgent), "not reviewed for over twice the interval", inState(rules.Urgent)),
		p.scopeConcern(valueTag(rules.Overdue), "past the interval", inState(rules.Overdue)),
		p.scopeConcern(valueTag(rules.NeverReviewed), "with no run", inState(rules.NeverReviewed)),
		p.scopeConcern(partialTag, "last reviewed with a check missing or incomplete", isPartial),
		p.scopeConcern(retiredTag, "removed from the catalog with open findings, which the totals leave out", retiredWithFindings),
		p.findingConcern(lapsedTag, "open again, because the decision has lapsed", status.Lapsed),
		p.goneConcern(),
		p.auditConcerns(),
	)
}

// seeAlso drops a link that has no target.
func seeAlso(to link) links {
	if to.Href == "" {
		return links{}
	}
	return links{Shown: []link{to}}
}

// scopeConcern lists the scopes that match, or returns nil if none does.
func (p *page) scopeConcern(t tag, text string, match func(*audit.Scope) bool) []concern {
	scopes := filter(p.h.Scopes(), match)
	if len(scopes) == 0 {
		return nil
	}
	to := firstLinks(linksPerConcern, scopes, func(s *audit.Scope) link { return p.scopeLink(s.ID) })
	return []concern{{t, phrase.Count(len(scopes), "scope") + " " + text + ":", to}}
}

// findingConcern lists the findings in a state, or returns nil if there are none.
func (p *page) findingConcern(t tag, text string, state status.State) []concern {
	findings := filter(p.h.Findings(), func(f *audit.Finding) bool { return !f.Scope.Retired && status.Of(p.h, f).State == state })
	if len(findings) == 0 {
		return nil
	}
	to := firstLinks(linksPerConcern, findings, func(f *audit.Finding) link { return p.findingLink(f.Last()) })
	return []concern{{t, phrase.Count(len(findings), "finding") + " " + text + ":", to}}
}

func (p *page) incidentAndSamplingConcerns() (concerns []concern) {
	now := p.h.AsOf()
	if late := count(p.h.Incidents(), func(i *audit.Incident) bool { return i.Open() && i.Late(now) }); late > 0 {
		text := phrase.Count(late, "incident") + " should have been closed by now."
		concerns = append(concerns, concern{lateTag, text, seeAlso(p.link(permalink.Incidents, "See which"))})
	}
	for _, worker := range p.h.Sampling().Report(now) {
		if p.h.Sampling().Suspended(worker.Name, now) {
			see := seeAlso(p.link(permalink.Quality, "See why"))
			concerns = append(concerns, concern{tag{"fail", "Suspended"}, worker.Name + " may not verify fixes.", see})
		}
	}
	return concerns
}

func (p *page) approvalConcern() []concern {
	if approval := p.approvalStatus(); p.h.Schedule() != nil && approval.Tag.Key != string(rules.Approved) {
		return []concern{{approval.Tag, approval.Text, seeAlso(p.link(permalink.Schedule, "See the schedule"))}}
	}
	return nil
}

func (p *page) goneConcern() []concern {
	gone := p.h.Open().GoneUnconfirmed
	if gone == 0 {
		return nil
	}
	text := fmt.Sprintf("%s stopped appearing without a verified fix. That does not prove a fix, so %s open.",
		phrase.Count(gone, "finding"), phrase.Either(gone, "it stays", "they stay"))
	return []concern{{goneTag, text, seeAlso(p.filteredFindings(goneTag.Text, "See which"))}}
}

func (p *page) auditConcerns() (concerns []concern) {
	unproven, warnings := countProblems(p.h.Problems())
	see := seeAlso(p.link(permalink.Audit, "See the audit"))
	if unproven > 0 {
		text := fmt.Sprintf("The audit could not prove %s, because records are missing.", phrase.Count(unproven, "point"))
		concerns = append(concerns, concern{unprovenTag, text, see})
	}
	if warnings > 0 {
		concerns = append(concerns, concern{valueTag(audit.Warn), "The audit gave " + phrase.Count(warnings, "warning") + ".", see})
	}
	return concerns
}
