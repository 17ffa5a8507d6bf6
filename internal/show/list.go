package show

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Findings is a list of findings, scope by scope.
type Findings struct {
	Findings []Finding `json:"findings"`
	// Unlisted counts the open findings of scopes whose last run has no file to name them.
	Unlisted int `json:"unlisted,omitzero"`
	// Logged is how many findings are open as of each scope's last run. It is nil if the list is filtered.
	Logged *int `json:"open_findings,omitzero"`
	Tally

	GroupBy Grouping `json:"group_by,omitzero"`
	Groups  []*Group `json:"groups,omitzero"` // the largest first
}

// FindingsOf lists findings, which come scope by scope.
func FindingsOf(h *audit.History, findings []*audit.Finding, byFile owners.ByFile) Findings {
	var list Findings
	for _, f := range findings {
		list.Findings = append(list.Findings, findingOf(h, f, byFile))
	}
	list.eachScope(sortFindings)
	list.Tally = tallyOf(list.Findings)
	return list
}

func (list Findings) eachScope(do func([]Finding)) {
	for rest := list.Findings; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(f Finding) bool { return f.ScopeID != rest[0].ScopeID })
		if n < 0 {
			n = len(rest)
		}
		do(rest[:n])
		rest = rest[n:]
	}
}

// Print implements [View].
func (list Findings) Print(p *Printer) {
	section := func(name string, findings []Finding) {
		p.Heading("%s: %s%s", name, Count(len(findings), "finding"), tallyOf(findings).suffix())
		p.findings(findings)
	}
	if list.GroupBy == "" {
		list.eachScope(func(findings []Finding) { section(findings[0].ScopeID, findings) })
	}
	for _, g := range list.Groups {
		section(g.title(), g.findings)
	}
	if len(list.Groups) > 1 {
		list.printGroups(p)
	}
	if list.Logged != nil && list.Tally != (Tally{}) {
		p.Paragraph("The log counts %d open%s.", *list.Logged, list.suffix())
	}
	if list.Unlisted > 0 {
		p.Paragraph("%s cannot be listed, since the runs that left them open have no file.", Count(list.Unlisted, "open finding"))
	} else if len(list.Findings) == 0 {
		p.Line("No findings.")
	}
}

// printGroups gives a line to each group. It comes last, so that a long list leaves it on the screen.
func (list Findings) printGroups(p *Printer) {
	p.Heading("By %s", Safe(list.GroupBy))
	for _, g := range list.Groups {
		var parts []string
		for _, severity := range []rules.Severity{rules.P0, rules.P1, rules.P2, rules.P3} {
			if n := g.Severities[severity]; n > 0 {
				parts = append(parts, fmt.Sprint(n, " ", severity))
			}
		}
		p.Row(Safe(strconv.Itoa(g.Count)), p.Text(g.title()), Safe(strings.Join(append(parts, g.parts()...), ", ")))
	}
}

// A Tally counts the findings of a list that are late, and those that are marked.
type Tally struct {
	Late  int          `json:"late_findings"`
	Marks status.Marks `json:"since_last_run"`
}

func tallyOf(findings []Finding) (t Tally) {
	for _, f := range findings {
		t.Marks.Add(f.Mark)
		if f.Late {
			t.Late++
		}
	}
	return t
}

func (t Tally) parts() (parts []string) {
	var marks []string
	for _, mark := range []status.Mark{status.Waived, status.Verified, status.Withdrawn} {
		if n := t.Marks.Of(mark); n > 0 {
			marks = append(marks, fmt.Sprint(n, " ", markWords[mark]))
		}
	}
	if t.Late > 0 {
		parts = append(parts, fmt.Sprint(t.Late, " late"))
	}
	if marks != nil {
		parts = append(parts, phrase.And(marks)+" since the last run")
	}
	return parts
}

// suffix returns the counts as they follow another, or "" if all are 0.
func (t Tally) suffix() (text Safe) {
	for _, part := range t.parts() {
		text += Safe("; " + part)
	}
	return text
}

// A Grouping is what findings are grouped by.
type Grouping string

// The groupings. With none, a list goes by scope.
const (
	ByRule  Grouping = "rule"
	ByPath  Grouping = "path"
	ByOwner Grouping = "owner"
)

// A Group is the findings of one rule, file or owner. A finding with several owners is in the group of each.
type Group struct {
	groupKey
	Count      int                    `json:"count"`
	Severities map[rules.Severity]int `json:"severities"`
	Tally
	IDs []string `json:"findings"`

	findings []Finding
}

type groupKey struct {
	Name  string `json:"name"`           // or [status.None]
	Check string `json:"check,omitzero"` // of a rule, since two tools may use one name
}

func (k groupKey) title() string {
	if k.Check == "" {
		return k.Name
	}
	return k.Name + " from " + k.Check
}

func (by Grouping) keysOf(f Finding) (keys []groupKey) {
	switch {
	case by == ByRule:
		return []groupKey{{cmp.Or(f.Rule, status.None), f.Check}}
	case by == ByPath:
		return []groupKey{{Name: cmp.Or(f.Path, status.None)}}
	case f.Owners == nil:
		return []groupKey{{Name: status.None}}
	}
	for _, name := range f.Owners {
		keys = append(keys, groupKey{Name: name})
	}
	return keys
}

// Grouped returns the list with its groups, unless by is "".
func (list Findings) Grouped(by Grouping) Findings {
	if by == "" {
		return list
	}
	members := map[groupKey][]Finding{}
	for _, f := range list.Findings {
		for _, key := range by.keysOf(f) {
			members[key] = append(members[key], f)
		}
	}
	list.GroupBy, list.Groups = by, []*Group{}
	for key, findings := range members {
		list.Groups = append(list.Groups, newGroup(key, findings))
	}
	slices.SortFunc(list.Groups, func(a, b *Group) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Check, b.Check))
	})
	return list
}

func newGroup(key groupKey, findings []Finding) *Group {
	sortFindings(findings)
	g := &Group{groupKey: key, Count: len(findings), Severities: map[rules.Severity]int{}, Tally: tallyOf(findings), findings: findings}
	for _, f := range findings {
		g.IDs = append(g.IDs, f.ID)
		g.Severities[cmp.Or(f.Severity, status.None)]++
	}
	return g
}
