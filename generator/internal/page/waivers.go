package page

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

const (
	manyWaivers = 20 // A rule with more is more likely wrong than the code is.
	soonDays    = 30
)

var (
	expiresSoonTag   = tag{"warn", "Expires soon"}
	pastTheLimitsTag = tag{"warn", "Past the limits"}
	fixVerifiedTag   = tag{"none", "Fix verified"}
)

// The values of the "state" filter, besides the text of fixVerifiedTag.
const unfixedState = "No verified fix"

// hasWaivers counts a decision that has ended too, so that the page stays.
func hasWaivers(h *audit.History) bool {
	return h.Config().Waivers != nil ||
		slices.ContainsFunc(h.Findings(), func(f *audit.Finding) bool { return h.Decision(f.Fingerprint) != nil })
}

type waiver struct {
	audit.Waiver
	now    status.Status
	rule   string
	hasFix bool // that is verified, and no run has seen the finding since
	soon   bool // it expires within soonDays
}

// waivers returns those in force, oldest first.
func (s *site) waivers() []waiver {
	all := mapped(s.h.Waivers(), func(w audit.Waiver) waiver {
		one := waiver{Waiver: w, now: status.Of(s.h, w.Finding), rule: w.Finding.Last().Details.Rule}
		fix, verification := one.now.Fix()
		seen := w.Finding.LastSeen()
		one.hasFix = verification != nil && (seen == nil || !seen.Review.ReviewedAt.UTC().After(fix.At.UTC()))
		one.soon = !w.Decision.Until.IsZero() && rules.Days(s.h.AsOf(), w.Decision.Until.End()) <= soonDays
		return one
	})
	slices.SortStableFunc(all, func(a, b waiver) int { return a.Decision.At.UTC().Compare(b.Decision.At.UTC()) })
	return all
}

// byExpiry puts the waiver that ends next first, and those that never end last.
func byExpiry(a, b waiver) int {
	switch untilA, untilB := a.Decision.Until, b.Decision.Until; {
	case untilA.IsZero() == untilB.IsZero():
		return untilA.End().Compare(untilB.End())
	case untilA.IsZero():
		return 1
	}
	return -1
}

func (w waiver) expiry() string {
	switch {
	case !w.Decision.Until.IsZero():
		return words.Date(w.Decision.Until.End())
	case w.Decision.Reason == rules.RuleRetired:
		return "When a run sees it"
	}
	return "Never"
}

type waiversPage struct {
	Summary        sentence
	Limits         []string
	Rules, Waivers table
}

func (p *page) addWaivers() {
	waivers := p.waivers()
	p.addFilled("waivers", waiversPage{
		Summary: p.waiversSummary(waivers), Limits: waiverLimits(p.h.Config().Waivers),
		Rules: paginate(p, listing[waivedRule]{
			name: "waived-rules", title: "Rules", size: fewRows, items: p.waivedRules(waivers), ordered: true, omitEmpty: true,
		}),
		Waivers: paginate(p, listing[waiver]{
			name: "waivers", title: "Waivers", empty: "No waiver is in force.", size: fewRows, items: waivers,
			compare: byExpiry, row: p.waiverRow, facets: p.waiverFacets,
		}),
	})
}

func (p *page) waiverFacets(w waiver) facets {
	own := p.scopeFacets(w.Finding.Scope)
	own.state, own.rule, own.mark = unfixedState, w.rule, string(w.now.Mark())
	if w.hasFix {
		own.state = fixVerifiedTag.Text
	}
	own.class = onlyIf(w.soon, expiresSoonTag.Text)
	return own
}

func (p *page) waiversSummary(all []waiver) sentence {
	where := func(q query, match func(waiver) bool) number { return p.rowsOf(p.path, q, count(all, match)) }
	unfixed := where(query{"state": {unfixedState}}, func(w waiver) bool { return !w.hasFix })
	summary := say(unfixed.of("finding"), phrase.Either(unfixed.N, " is", " are"), " closed without a fix.")
	add := func(n number, one, many string) {
		if n.N > 0 {
			summary = say(summary, " ", n, " ", phrase.Either(n.N, one, many))
		}
	}
	add(where(query{"state": {fixVerifiedTag.Text}}, func(w waiver) bool { return w.hasFix }),
		"other has a verified fix, and may no longer need its waiver.", "others have a verified fix, and may no longer need their waivers.")
	within := " within " + phrase.Count(soonDays, "day") + "."
	add(where(query{"class": {expiresSoonTag.Text}}, func(w waiver) bool { return w.soon }),
		"waiver expires"+within, "waivers expire"+within)
	add(where(query{"mark": {string(status.Waived)}}, func(w waiver) bool { return w.now.Mark() == status.Waived }),
		"was made since the last run, so the log still counts its finding as open.",
		"were made since the last run, so the log still counts their findings as open.")
	ended := filter(p.h.Findings(), func(f *audit.Finding) bool { return status.Of(p.h, f).State == status.Lapsed })
	classes := distinct(mapped(ended, func(f *audit.Finding) string { return words.Status(status.Of(p.h, f)) }))
	add(p.findingsWhere(query{"class": classes}, len(ended)),
		"finding is open again, because its waiver has ended.", "findings are open again, because their waivers have ended.")
	return summary
}

func waiverLimits(limits *rules.Waivers) (sentences []string) {
	if limits != nil && limits.MaxDays > 0 {
		sentences = append(sentences, "A new waiver may last "+phrase.Count(limits.MaxDays, "day")+" at most.")
	}
	if limits != nil && len(limits.Never) > 0 {
		sentences = append(sentences, "Only a maintainer may close a finding of "+phrase.And(limits.Never)+", and never as won't fix.")
	}
	return sentences
}

type waivedRule struct {
	Rule, Next string
	Count      number
	Tags       []tag
}

// waivedRules returns the rules that have the most waivers first.
func (p *page) waivedRules(all []waiver) (rows []waivedRule) {
	byRule := map[string][]waiver{}
	for _, w := range all {
		byRule[w.rule] = append(byRule[w.rule], w)
	}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		own := byRule[rule]
		row := waivedRule{
			Rule: cmp.Or(rule, "No rule"), Next: slices.MinFunc(own, byExpiry).expiry(),
			Count: p.rowsIn(p.path, "waivers", "waivers", query{"rule": {cmp.Or(rule, noValue)}}, len(own)),
		}
		if len(own) > manyWaivers {
			row.Tags = []tag{{"warn", "Often waived"}}
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b waivedRule) int { return b.Count.N - a.Count.N })
	return rows
}

type waiverRow struct {
	Finding, Scope, Rule        link
	Location, Until             string
	Reason, By, Date, Note, Why string
	Expiry, Now, Limits         []tag
	Command                     string
}

func (p *page) waiverRow(w waiver) any {
	last, d := w.Finding.Last(), w.Decision
	row := waiverRow{
		Finding: p.findingLink(last), Scope: p.scopeLink(w.Finding.Scope.ID), Rule: p.ruleLink(last),
		Until: w.expiry(), Reason: words.Name(d.Reason), By: d.By, Date: words.Date(d.At.UTC()), Note: phrase.Clip(d.Note, 300), Why: w.Why,
		Now: []tag{statusTag(w.now)}, Command: reopenCommand(w.Finding), Location: phrase.Location(last.Details.Path, last.Details.Line),
	}
	if w.now.Mark() == status.Waived {
		row.Now = []tag{sinceLastRun[status.Waived]}
	}
	if w.hasFix {
		row.Now = append(row.Now, fixVerifiedTag)
	}
	if w.soon {
		row.Expiry = []tag{expiresSoonTag}
	}
	if w.Refusal != "" {
		row.Limits = []tag{pastTheLimitsTag}
	}
	return row
}

func reopenCommand(f *audit.Finding) string {
	return "rota reopen " + f.ID + " --note 'It needs a fix after all.'"
}
