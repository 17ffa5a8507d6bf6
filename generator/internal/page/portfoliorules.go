package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/advisory"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// A sharedRule is a rule or an advisory that some projects have open. It goes by its id alone, since each project names its own checks.
type sharedRule struct {
	name     string
	shares   []ruleShare
	projects []*Project
	open     int
	worst    rules.Severity
}

// rulesAcross returns those in the most projects first.
func rulesAcross(projects []*Project) []*sharedRule {
	byName := map[string]*sharedRule{}
	for _, project := range projects {
		for _, share := range project.rules {
			r := cmp.Or(byName[share.name], &sharedRule{name: share.name})
			r.shares, r.open = append(r.shares, share), r.open+share.open.N
			if !slices.Contains(r.projects, project) {
				r.projects = append(r.projects, project)
			}
			if compareSeverities(share.worst, r.worst) < 0 {
				r.worst = share.worst
			}
			byName[share.name] = r
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *sharedRule) int {
		return cmp.Or(len(b.projects)-len(a.projects), b.open-a.open, strings.Compare(a.name, b.name))
	})
}

func (r *sharedRule) path() string { return permalink.SharedRule(r.name) }

func (r *sharedRule) projectNames() []string {
	return mapped(r.projects, func(p *Project) string { return p.Name })
}

func (r *sharedRule) kind() string {
	if slices.Contains(advisory.In(r.name), r.name) {
		return "Advisory"
	}
	return "Rule"
}

func (r *sharedRule) summary() string {
	return cmp.Or(mapped(r.shares, func(s ruleShare) string { return s.summary })...)
}

// A tablePage is a page of a portfolio with one main table.
type tablePage struct {
	LeftOut sentence
	Table   table
}

func openIn(findings, projects int) string {
	return phrase.Count(findings, "open finding") + " in " + phrase.Count(projects, "project")
}

type sharedRuleRow struct {
	Rule           link
	Summary        string
	Severity       rules.Severity
	Projects, Open int
	Names          links
}

func (o *portfolio) addRules(p *page) {
	table := paginate(p, listing[*sharedRule]{
		name: "all-rules", title: "Rules and advisories", empty: "No run lists an open finding.", items: o.rules, ordered: true,
		size: fewRows,
		facets: func(r *sharedRule) facets {
			return facets{severity: string(r.worst), kind: r.kind(), project: several(r.projectNames()...)}
		},
		row: func(r *sharedRule) any {
			names := firstLinks(3, r.projects, (*Project).link)
			return sharedRuleRow{p.link(r.path(), r.name), r.summary(), r.worst, len(r.projects), r.open, names}
		},
	})
	p.addFilled("all-rules", tablePage{o.leftOut(p), table})
	for _, r := range o.rules {
		o.addRule(r)
	}
}

type sharedRulePage struct {
	Kind, Name, Summary, Lead string
	tablePage
}

type ruleShareRow struct {
	Project, Rule link
	Check         string
	Severity      rules.Severity
	Open          number
}

func (o *portfolio) addRule(r *sharedRule) {
	p := o.page(r.path(), permalink.Rules, r.name)
	lead := openIn(r.open, len(r.projects))
	p.preview = func() string { return lead }
	table := paginate(p, listing[ruleShare]{
		name: "rule-shares", title: "Projects", items: r.shares, ordered: true,
		facets: func(s ruleShare) facets { return facets{group: s.project.Group} },
		row: func(s ruleShare) any {
			return ruleShareRow{p.fromTop(s.project.link()), p.fromTop(s.rule), s.check, s.worst, p.countFromTop(s.open)}
		},
	})
	p.addFilled("shared-rule", sharedRulePage{r.kind(), r.name, r.summary(), lead, tablePage{o.leftOut(p), table}})
}
