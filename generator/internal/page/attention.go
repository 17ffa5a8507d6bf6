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

// A concern is something that needs attention. The home page lists them all.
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
	late := count(p.h.Incidents(), func(i *audit.Incident) bool { return i.Open() && i.Late(p.h.AsOf()) })
	approval, approvalText := p.approvalStatus()
	gone := p.h.Open().GoneUnconfirmed
	goneText := fmt.Sprintf("%s stopped appearing without a verified fix. That does not prove a fix, so %s open.",
		phrase.Count(gone, "finding"), phrase.Either(gone, "it stays", "they stay"))
	unproven, warnings := countProblems(p.h.Problems())
	warnings -= p.harmlessWarnings()
	toAudit := seeAlso(p.link(permalink.Audit, "See the audit"))

	return slices.Concat(
		p.scopeConcern(quarantinedTag, "with an S1 incident that is not closed", p.h.Quarantined),
		concernIf(late > 0, lateTag, phrase.Count(late, "incident")+" should have been closed by now.",
			seeAlso(p.link(permalink.Incidents, "See which"))),
		p.suspensionConcerns(),
		p.findingConcern(status.Overturned, "open again, because a person found a defect in the fix"),
		concernIf(p.h.Schedule() != nil && approval != approvedTag, approval, approvalText,
			seeAlso(p.link(permalink.Schedule, "See the schedule"))),
		p.scopeConcern(valueTag(rules.Urgent), "not reviewed for over twice the interval", inState(rules.Urgent)),
		p.scopeConcern(valueTag(rules.Overdue), "past the interval", inState(rules.Overdue)),
		p.scopeConcern(valueTag(rules.NeverReviewed), "with no run", inState(rules.NeverReviewed)),
		p.scopeConcern(partialTag, "last reviewed with a check missing or incomplete", isPartial),
		p.scopeConcern(retiredTag, "removed from the catalog with open findings, which the totals leave out", retiredWithFindings),
		p.unscopedConcern(),
		p.findingConcern(status.Lapsed, "open again, because the decision has lapsed"),
		concernIf(gone > 0, goneTag, goneText, seeAlso(link{p.findingsWhere(query{"state": {goneTag.Text}}, gone).Href, "See which"})),
		concernIf(unproven > 0, unprovenTag,
			"The audit could not prove "+phrase.Count(unproven, "point")+", because records are missing.", toAudit),
		concernIf(warnings > 0, valueTag(audit.Warn), "The audit gave "+phrase.Count(warnings, "warning")+".", toAudit),
	)
}

// harmlessWarnings counts those which only say that a scope with nothing open, such as a renamed one, is retired.
func (s *site) harmlessWarnings() (n int) {
	for _, scope := range s.h.Scopes() {
		if scope.Retired && scope.Open().Total() == 0 {
			n += count(scope.Reviews[0].Problems, func(p audit.Problem) bool { return p.Rule == "scope-known" })
		}
	}
	return n
}

// seeAlso drops a link that has no target.
func seeAlso(to link) links {
	if to.Href == "" {
		return links{}
	}
	return links{Shown: []link{to}}
}

// concernIf returns the concern if it applies, and else nil.
func concernIf(applies bool, t tag, text string, to links) []concern {
	if !applies {
		return nil
	}
	return []concern{{t, text, to}}
}

// scopeConcern lists the scopes that match, or returns nil if none does.
func (p *page) scopeConcern(t tag, text string, match func(*audit.Scope) bool) []concern {
	scopes := filter(p.h.Scopes(), match)
	to := firstLinks(linksPerConcern, scopes, func(s *audit.Scope) link { return p.scopeLink(s.ID) })
	return concernIf(len(scopes) > 0, t, phrase.Count(len(scopes), "scope")+" "+text+":", to)
}

// findingConcern lists the findings in a state, or returns nil if there are none.
func (p *page) findingConcern(state status.State, text string) []concern {
	findings := status.In(p.h, state)
	to := firstLinks(linksPerConcern, findings, func(f *audit.Finding) link { return p.findingLink(f.Last()) })
	return concernIf(len(findings) > 0, statusTag(status.Status{State: state}), phrase.Count(len(findings), "finding")+" "+text+":", to)
}

func (p *page) suspensionConcerns() (concerns []concern) {
	for _, worker := range p.h.Sampling().Report(p.h.AsOf()) {
		if p.h.Sampling().Suspended(worker.Name, p.h.AsOf()) {
			see := seeAlso(p.link(permalink.Quality, "See why"))
			concerns = append(concerns, concern{tag{"fail", "Suspended"}, worker.Name + " may not verify fixes.", see})
		}
	}
	return concerns
}
