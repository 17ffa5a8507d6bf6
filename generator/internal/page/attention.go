package page

import (
	"fmt"
	"slices"

	"github.com/rota/rota/generator/internal/words"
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

// An attentionItem is a concern whose text may have numbers that lead to their rows.
type attentionItem struct {
	Tag   tag
	Text  sentence
	Links links
}

const linksPerConcern = 5

// attention returns the most important concerns first. A public site has the same ones, with counts in place of names.
func (p *page) attention() []attentionItem {
	inScopeState := func(states ...rules.State) func(*audit.Scope) bool {
		return func(s *audit.Scope) bool { return slices.Contains(states, p.h.State(s)) }
	}
	overdue, overdueTag := say(p.scopesInState(rules.Overdue).of("scope"), " past the interval"), valueTag(rules.Overdue)
	if urgent := p.scopesInState(rules.Urgent); urgent.N > 0 {
		overdue, overdueTag = say(overdue, ", ", urgent, " of them past twice the interval"), valueTag(rules.Urgent)
	}
	isPartial := func(s *audit.Scope) bool { return !s.Retired && s.Partial() }
	retiredWithFindings := func(s *audit.Scope) bool { return s.Retired && s.Open().Total() > 0 }
	noReview := " with no run" + p.orOnlyReplayed()
	approval, approvalText := p.approvalStatus()
	open := p.openParts(p.h.Open(), nil)
	gone, notChecked := open.Parts[1].number, open.Parts[2].number

	return slices.Concat(
		p.scopeItem(quarantinedTag, say("An S1 incident is not closed in"), p.h.Quarantined),
		p.incidentItems(),
		p.suspensionItems(),
		p.findingItem(lateFindingTag, isLate, "past the deadline"),
		p.findingItem(statusTag(status.Status{State: status.Overturned}), inState(status.Overturned),
			"open again, because a person found a defect in the fix"),
		items(concernIf(p.scheduleInUse() && approval != approvedTag, approval, approvalText,
			seeAlso(p.link(permalink.Schedule, "See the schedule")))),
		p.scopeItem(overdueTag, overdue, inScopeState(rules.Overdue, rules.Urgent)),
		p.scopeItem(valueTag(rules.NeverReviewed), say(p.scopesInState(rules.NeverReviewed).of("scope"), noReview),
			inScopeState(rules.NeverReviewed)),
		p.scopeItem(partialTag, say(p.partialScopes().of("scope"), " last reviewed with a check missing or incomplete"), isPartial),
		itemIf(notChecked, notCheckedTag,
			say(notChecked.of("finding"), " could not be looked for, because a check did not run or had changed.")),
		p.scopeItem(retiredTag, say("Removed from the catalog with open findings, which the totals leave out"), retiredWithFindings),
		items(p.unscopedConcern()),
		p.findingItem(statusTag(status.Status{State: status.Lapsed}), inState(status.Lapsed), "open again, because a decision has ended"),
		itemIf(gone, goneTag, say(gone.of("finding"), " stopped appearing without a verified fix. That does not prove a fix, so ",
			phrase.Either(gone.N, "it stays", "they stay")+" open.")),
		p.auditItems(),
	)
}

func items(concerns []concern) []attentionItem {
	return mapped(concerns, func(c concern) attentionItem { return attentionItem{c.Tag, say(c.Text), c.Links} })
}

// itemIf returns an item unless its count is zero.
func itemIf(n number, t tag, text sentence) []attentionItem {
	if n.N == 0 {
		return nil
	}
	return []attentionItem{{Tag: t, Text: text}}
}

func (p *page) auditItems() []attentionItem {
	problems := func(severity audit.Severity) number {
		n := count(p.h.Problems(), func(p audit.Problem) bool { return p.Severity == severity })
		return p.rowsIn(permalink.Audit, "problems", "problems", query{"severity": {words.Name(severity)}}, n)
	}
	unproven, warnings := problems(audit.Unproven), problems(audit.Warn)
	if warnings.N == p.harmlessWarnings() {
		warnings = number{}
	}
	return slices.Concat(
		itemIf(unproven, unprovenTag, say("The audit could not prove ", unproven.of("point"), ", because records are missing.")),
		itemIf(warnings, valueTag(audit.Warn), say("The audit gave ", warnings.of("warning"), ".")),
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

// scopeItem names the first few scopes that match, or returns nil if none does.
func (p *page) scopeItem(t tag, text sentence, match func(*audit.Scope) bool) []attentionItem {
	scopes := filter(p.h.Scopes(), match)
	if scopes == nil {
		return nil
	}
	return []attentionItem{{t, say(text, ":"), firstLinks(linksPerConcern, scopes, func(s *audit.Scope) link { return p.scopeLink(s.ID) })}}
}

// findingItem counts the findings that meet a criterion, or returns nil if none does.
func (p *page) findingItem(t tag, c criterion, text string) []attentionItem {
	n := p.countOf(&p.survey.group, c)
	return itemIf(n, t, say(n.of("finding"), phrase.Either(n.N, " is ", " are ")+text+"."))
}

func (p *page) incidentItems() []attentionItem {
	if !p.public {
		return items(p.incidentConcerns(nil))
	}
	h := p.input.History
	open := filter(h.Incidents(), (*audit.Incident).Open)
	text := phrase.Count(len(open), "incident") + phrase.Either(len(open), " is", " are") + " not closed"
	if late := count(open, func(i *audit.Incident) bool { return i.Late(h.AsOf()) }); late > 0 {
		text += fmt.Sprintf(", with %d past the deadline", late)
	}
	return items(concernIf(len(open) > 0, tag{"fail", "Incident"}, text+".", links{}))
}

func (p *page) suspensionItems() []attentionItem {
	h, suspendedTag := p.input.History, tag{"fail", "Suspended"}
	var concerns []concern
	for _, worker := range h.Sampling().Report(h.AsOf()) {
		if h.Sampling().Suspended(worker.Name, h.AsOf()) {
			why := seeAlso(p.link(permalink.Quality, "See why"))
			concerns = append(concerns, concern{suspendedTag, worker.Name + " may not verify fixes.", why})
		}
	}
	if p.public {
		concerns = concernIf(concerns != nil, suspendedTag, phrase.Count(len(concerns), "worker")+" may not verify fixes.", links{})
	}
	return items(concerns)
}
