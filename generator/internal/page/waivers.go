package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A rule with more waivers than this is more likely wrong than the code is.
const manyWaivers = 20

type waiversPage struct {
	Summary        string
	Rules, Waivers table
}

type waivedRule struct {
	Rule, Next string
	Count      int
	Tags       []tag
}

type waiverRow struct {
	Rule, Until, Reason, By, Note, Why string
	Finding, Scope                     link
	Tags                               []tag
}

func waivedRuleOf(w audit.Waiver) string { return cmp.Or(w.Finding.Last().Details.Rule, "No rule") }

// expiry sorts as text, since "Never" comes after every date.
func expiry(w audit.Waiver) string {
	if w.Decision.Until.IsZero() {
		return "Never"
	}
	return words.Date(w.Decision.Until.End())
}

func (p *page) addWaivers() {
	waivers := p.h.Waivers()
	slices.SortStableFunc(waivers, func(a, b audit.Waiver) int {
		return cmp.Or(cmp.Compare(waivedRuleOf(a), waivedRuleOf(b)), cmp.Compare(expiry(a), expiry(b)))
	})
	var byRule []waivedRule
	for i, w := range waivers {
		if i == 0 || waivedRuleOf(w) != waivedRuleOf(waivers[i-1]) {
			byRule = append(byRule, waivedRule{Rule: waivedRuleOf(w), Next: expiry(w)})
		}
		rule := &byRule[len(byRule)-1]
		rule.Count++
		if rule.Count > manyWaivers {
			rule.Tags = []tag{{"warn", "Often waived"}}
		}
	}
	slices.SortStableFunc(byRule, func(a, b waivedRule) int { return b.Count - a.Count })
	page := waiversPage{
		Summary: phrase.Count(len(waivers), "finding") + " " + phrase.Either(len(waivers), "is", "are") + " closed without a fix.",
		Rules:   plainTable(p, "waived-rules", "Rules", "No rule has a waiver.", fewRows, byRule),
		Waivers: paginate(p, listing[audit.Waiver]{
			name: "waivers", title: "Waivers", empty: "There are none.", size: fewRows, items: waivers, ordered: true, row: p.waiverRow,
			facets: func(w audit.Waiver) facets { return p.scopeFacets(w.Finding.Scope) },
		}),
	}
	limits := p.h.Config().Waivers
	if limits.MaxDays > 0 {
		page.Summary += " A new waiver may last " + phrase.Count(limits.MaxDays, "day") + " at most."
	}
	if len(limits.Never) > 0 {
		page.Summary += " Only a maintainer may close a finding of " + phrase.And(limits.Never) + ", and never as won't fix."
	}
	p.addFilled("waivers", page)
}

func (p *page) waiverRow(w audit.Waiver) any {
	row := waiverRow{
		Rule: waivedRuleOf(w), Until: expiry(w), Reason: words.Name(w.Decision.Reason), By: w.Decision.By, Why: w.Why,
		Note: phrase.Clip(w.Decision.Note, 300), Finding: p.findingLink(w.Finding.Last()), Scope: p.scopeLink(w.Finding.Scope.ID),
	}
	if w.Decision.Reason == rules.RuleRetired && w.Decision.Until.IsZero() {
		row.Until = "When a run sees it"
	}
	if w.Refusal != "" {
		row.Tags = []tag{{"warn", "Past the limits"}}
	}
	return row
}

func hasWaivers(h *audit.History) bool { return h.Config().Waivers != nil }
