package page

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules/audit"
)

// A rule with more waivers than this is more likely wrong than the code is.
const manyWaivers = 20

var (
	oftenWaivedTag = tag{"warn", "Often waived"}
	pastLimitsTag  = tag{"warn", "Past the limits"}
)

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

func ruleOf(w audit.Waiver) string { return cmp.Or(w.Finding.Last().Details.Rule, "No rule") }

// expiry sorts as text, since "Never" comes after every date.
func expiry(w audit.Waiver) string {
	if w.Decision.Until.IsZero() {
		return "Never"
	}
	return words.Date(w.Decision.Until.End())
}

func (s *site) addWaivers() {
	p := s.page(permalink.Waivers, permalink.Waivers, "Waivers")
	waivers, limits, byRule := s.h.Waivers(), s.h.Config().Waivers, map[string]*waivedRule{}
	slices.SortStableFunc(waivers, func(a, b audit.Waiver) int {
		return cmp.Or(cmp.Compare(ruleOf(a), ruleOf(b)), cmp.Compare(expiry(a), expiry(b)))
	})
	for _, w := range waivers {
		rule := cmp.Or(byRule[ruleOf(w)], &waivedRule{Rule: ruleOf(w), Next: expiry(w)})
		if rule.Count++; rule.Count > manyWaivers {
			rule.Tags = []tag{oftenWaivedTag}
		}
		byRule[rule.Rule] = rule
	}
	page := waiversPage{
		Summary: phrase.Count(len(waivers), "finding") + " " + phrase.Either(len(waivers), "is", "are") + " closed without a fix.",
		Rules: paginate(p, listing[*waivedRule]{
			name: "waived-rules", title: "Rules", empty: "No rule has a waiver.", size: fewRows, first: inOrder[*waivedRule], row: asIs[*waivedRule],
			items: slices.SortedFunc(maps.Values(byRule), func(a, b *waivedRule) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule)) }),
		}),
		Waivers: paginate(p, listing[audit.Waiver]{
			name: "waivers", title: "Waivers", empty: "None is in force.", size: fewRows, items: waivers, first: inOrder[audit.Waiver], row: p.waiverRow,
			facets: func(w audit.Waiver) facets { return p.scopeFacets(w.Finding.Scope) },
		}),
	}
	if limits.MaxDays > 0 {
		page.Summary += " A new waiver may hold for " + strconv.Itoa(limits.MaxDays) + " days at most."
	}
	if len(limits.Never) > 0 {
		page.Summary += " Only a maintainer may close a finding of " + phrase.And(limits.Never) + ", and never as won't fix."
	}
	p.add("waivers", func() (any, error) { return page, nil })
}

func (p *page) waiverRow(w audit.Waiver) any {
	row := waiverRow{
		Rule: ruleOf(w), Until: expiry(w), Reason: words.Name(w.Decision.Reason), By: w.Decision.By, Note: phrase.Clip(w.Decision.Note, 300),
		Finding: p.findingLink(w.Finding.Last()), Scope: p.scopeLink(w.Finding.Scope.ID), Why: w.Why,
	}
	if w.Refusal != "" {
		row.Tags = []tag{pastLimitsTag}
	}
	return row
}
