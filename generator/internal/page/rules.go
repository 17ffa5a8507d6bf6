package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/markdown"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type rulesPage struct {
	Lead  sentence
	Rules table
}

type ruleGroupRow struct {
	Rule           link
	Check, Summary string
	Severity       rules.Severity
	Open           number
	New, Fixed     number
	Trend          render.Part
}

// name is the rule's id. Findings that name no rule go by their check.
func (k ruleKey) name() string { return cmp.Or(k.rule, k.check, "No rule or check") }

// ruleLink leads to the page of a step's rule. It has no target if no finding has that rule any longer.
func (p *page) ruleLink(step *audit.Step) link { return p.linkToRule(ruleKeyOf(step)) }

func (p *page) linkToRule(key ruleKey) link {
	if path, ok := p.survey.rulePaths[key]; ok {
		return link{p.root + path, key.name()}
	}
	return link{Text: key.name()}
}

// openRowsOf counts a group's open findings, and leads to the page that lists just those.
func (p *page) openRowsOf(g *group, path string) number {
	n := p.rowsOf(path, nil, len(g.open))
	if n.Href != "" {
		n.Href += "#findings"
	}
	return n
}

func (p *page) addRules() {
	recent := p.lastDays(recentDays)
	table := paginate(p, listing[*ruleGroup]{
		name: "rule-list", title: "Rules", empty: "No run has listed a finding.", items: p.survey.rules, ordered: true, size: fewRows,
		facets: func(r *ruleGroup) facets { return facets{check: r.check, severity: string(r.worst())} },
		row: func(r *ruleGroup) any {
			return ruleGroupRow{
				Rule: p.linkToRule(r.ruleKey), Check: r.check, Summary: p.ruleSummary(r), Severity: r.worst(),
				Open: p.openRowsOf(&r.group, p.survey.rulePaths[r.ruleKey]), Trend: chart.Sparkline(p.trendOf(&r.group)),
				New: p.countOf(&r.group, recent.isNew()), Fixed: p.countOf(&r.group, recent.isFixed()),
			}
		},
	})
	p.add("rules", func() any { return rulesPage{p.openLead("by the rule that reports them"), table} })
	for _, r := range p.survey.rules {
		p.planLazily(p.survey.rulePaths[r.ruleKey], len(r.open), func(s *site) { s.addRule(r) })
	}
}

// ruleSummary is what the report says of a rule, or else the title of one of its findings.
func (s *site) ruleSummary(r *ruleGroup) string {
	return phrase.Clip(cmp.Or(s.h.RuleText(r.check, r.rule).Summary, "Such as: "+words.Title(r.all[0].Last())), 200)
}

// openLead is the first sentence of a page that divides up the open findings.
func (p *page) openLead(how string) sentence {
	all := &p.survey.group
	if len(all.open) == 0 {
		return say("No run lists an open finding.", p.unlistedNote())
	}
	lead := say(p.countOf(all, isOpen).of("open finding"), ", "+how+".")
	if n := p.countOf(all, isUncounted); n.N > 0 {
		lead = say(lead, " The log's total leaves out ", n, " of them.")
	}
	return say(lead, p.unlistedNote())
}

// unlistedNote warns that the lists lack some findings which the log counts.
func (p *page) unlistedNote() sentence {
	if status.Unlisted(p.input.History) == 0 {
		return nil
	}
	return say(" The log counts more, but the ", p.link(permalink.Audit, "run files that list them are missing"), ".")
}

// trendOf counts a group's open findings at the end of each of the last 13 weeks, and before the first.
func (s *site) trendOf(g *group) []int {
	const weeks = recentDays/7 + 1
	counts := make([]int, weeks, weeks+1)
	start := s.h.AsOf().AddDate(0, 0, -7*weeks)
	for _, f := range g.all {
		next := 0 // the first span that is later than the sample
		for week := range weeks {
			t := start.Add(time.Duration(week) * 7 * 24 * time.Hour)
			for next < len(f.Spans) && !f.Spans[next].Review.ReviewedAt.UTC().After(t) {
				next++
			}
			if next > 0 && f.Spans[next-1].Class.Open() {
				counts[week]++
			}
		}
	}
	// Nothing is known of the weeks before the first run.
	known := 0
	if reviews := s.h.Reviews(); len(reviews) > 0 {
		known = min(max((rules.Days(start, reviews[0].ReviewedAt.UTC())+7)/7, 0), weeks)
	}
	return append(counts[known:], len(g.open))
}

type rulePage struct {
	Name, Check  string
	Summary, URL string
	Description  render.Part // nil if it has none
	FindsSecrets bool        // so that no description is kept
	Counts       []tagCount
	Files        []share
	Findings     table
}

func (s *site) addRule(r *ruleGroup) {
	p := s.page(s.survey.rulePaths[r.ruleKey], permalink.Rules, r.name())
	p.preview = func() string { return s.ruleSummary(r) }
	findings := p.findingsTable("Open findings", "Nothing is open.", findingsOf(r.open))
	p.add("rule", func() any {
		text := s.h.RuleText(r.check, r.rule)
		page := rulePage{
			Name: r.name(), Check: r.check, Summary: text.Summary, URL: text.URL,
			Counts: p.standingOf(&r.group), Files: p.topFiles(&r.group), Findings: findings,
			FindsSecrets: !slices.ContainsFunc(r.all, func(f *surveyed) bool { return !f.Last().Details.Marks.Secret }),
		}
		if strings.Contains(text.Description, text.Summary) {
			page.Summary = ""
		}
		if text.Description != "" {
			page.Description = func(out *bytes.Buffer) error { return markdown.WriteDescription(out, text.Description) }
		}
		return page
	})
}
