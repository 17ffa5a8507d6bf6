package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A survey groups all findings by rule, file and owner, for the pages that count them.
type survey struct {
	group
	rules   []*ruleGroup  // these three with the most open findings first
	owners  []*ownerGroup // without unowned
	files   []*folder     // only those with open findings
	top     *folder
	unowned group

	rulePaths  map[ruleKey]string
	ownerPaths map[string]string
}

// A surveyed finding has what the survey's pages ask of it again and again.
type surveyed struct {
	*audit.Finding
	now      status.Status
	severity rules.Severity
	milestones
}

// A group is some findings, with the filters that choose just those in the list of all findings.
type group struct {
	filter    query
	all, open []*surveyed
}

func (g *group) add(f *surveyed) {
	g.all = append(g.all, f)
	if f.now.Open() {
		g.open = append(g.open, f)
	}
}

// worst returns the highest severity of the open findings, or "".
func (g *group) worst() rules.Severity {
	if len(g.open) == 0 {
		return ""
	}
	return slices.MinFunc(g.open, func(a, b *surveyed) int { return compareSeverities(a.severity, b.severity) }).severity
}

// compareSeverities puts P0 first, and an unknown severity last.
func compareSeverities(a, b rules.Severity) int { return cmp.Compare(cmp.Or(a, "P9"), cmp.Or(b, "P9")) }

func mostOpenFirst(a, b *group) int { return cmp.Or(len(b.open)-len(a.open), len(b.all)-len(a.all)) }

type ruleKey struct{ check, rule string }

func ruleKeyOf(step *audit.Step) ruleKey { return ruleKey{step.Check, step.Details.Rule} }

// narrow adds the filters that choose the rule's findings.
func (k ruleKey) narrow(q query) query {
	return q.and("check", cmp.Or(k.check, noValue)).and("rule", cmp.Or(k.rule, noValue))
}

type ruleGroup struct {
	group
	ruleKey
}

type ownerGroup struct {
	group
	name string
}

// noValue is the value of a filter that chooses the rows which have none.
const noValue = "(none)"

func newSurvey(in Input) *survey {
	h := in.History
	s := &survey{unowned: group{filter: query{"owner": {noValue}}}}
	byRule, byOwner := map[ruleKey]*ruleGroup{}, map[string]*ownerGroup{}
	owner := func(name string) *ownerGroup {
		if byOwner[name] == nil {
			byOwner[name] = &ownerGroup{group{filter: query{"owner": {name}}}, name}
		}
		return byOwner[name]
	}
	for _, scope := range h.CatalogScopes() { // A team has its page and its feed before its first finding.
		if name := h.Config().Scopes[scope.ID].Owner; name != "" {
			owner(name)
		}
	}
	all := make([]surveyed, len(h.Findings()))
	for i, finding := range h.Findings() {
		f, key := &all[i], ruleKeyOf(finding.Last())
		now := status.Of(h, finding)
		*f = surveyed{finding, now, finding.Last().Details.Severity, milestonesOf(finding, now)}
		s.add(f)
		if byRule[key] == nil {
			byRule[key] = &ruleGroup{group{filter: key.narrow(nil)}, key}
		}
		byRule[key].add(f)
		names := in.Owners.Of(h, finding)
		if names == nil {
			s.unowned.add(f)
		}
		for _, name := range names {
			owner(name).add(f)
		}
	}
	s.rules = slices.SortedFunc(maps.Values(byRule), func(a, b *ruleGroup) int {
		return cmp.Or(mostOpenFirst(&a.group, &b.group), strings.Compare(a.rule, b.rule), strings.Compare(a.check, b.check))
	})
	s.owners = slices.SortedFunc(maps.Values(byOwner), func(a, b *ownerGroup) int {
		return cmp.Or(mostOpenFirst(&a.group, &b.group), strings.Compare(a.name, b.name))
	})
	s.top, s.files = foldersOf(s.open)
	s.namePages()
	return s
}

// namePages works out each path once, since thousands of rows may link to it.
func (s *survey) namePages() {
	s.rulePaths, s.ownerPaths = map[ruleKey]string{}, map[string]string{}
	for _, r := range s.rules {
		s.rulePaths[r.ruleKey] = permalink.Rule(r.check, r.rule)
	}
	for _, o := range s.owners {
		s.ownerPaths[o.name] = permalink.Owner(o.name)
	}
}

func findingsOf(list []*surveyed) []*audit.Finding {
	return mapped(list, func(f *surveyed) *audit.Finding { return f.Finding })
}
