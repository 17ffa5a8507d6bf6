package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
)

// A criterion is a filter of the list of findings, and the same test in Go.
type criterion struct {
	key    string
	values []string
	holds  func(*surveyed) bool
}

// countOf counts a group's findings that meet all the criteria, and leads to them.
func (p *page) countOf(g *group, criteria ...criterion) number {
	q := g.filter
	for _, c := range criteria {
		q = q.and(c.key, c.values...)
	}
	return p.findingsWhere(q, count(g.all, meetsAll(criteria)))
}

func meetsAll(criteria []criterion) func(*surveyed) bool {
	return func(f *surveyed) bool {
		return !slices.ContainsFunc(criteria, func(c criterion) bool { return !c.holds(f) })
	}
}

var (
	isOpen    = criterion{"state", []string{"open"}, func(f *surveyed) bool { return f.now.Open() }}
	isLate    = criterion{"mark", []string{"late"}, func(f *surveyed) bool { return f.now.Late() }}
	isSerious = ofSeverity(rules.P0, rules.P1)

	isUncounted = criterion{"state", []string{uncountedState}, func(f *surveyed) bool {
		return stateFilter(f.Finding, f.now) == uncountedState
	}}
	isWaivedAndSeen = criterion{"class", []string{words.Class(rules.DecidedSeen)}, func(f *surveyed) bool {
		return f.now.State == status.Decided && f.now.Class == rules.DecidedSeen
	}}
)

func ofSeverity(severities ...rules.Severity) criterion {
	values := mapped(severities, func(s rules.Severity) string { return cmp.Or(string(s), noValue) })
	return criterion{"severity", values, func(f *surveyed) bool { return slices.Contains(severities, f.severity) }}
}

func inState(state status.State) criterion {
	return criterion{"class", []string{words.Status(status.Status{State: state})}, func(f *surveyed) bool { return f.now.State == state }}
}

// under chooses the findings in a file, or in a folder and below it.
func under(path string) criterion {
	return criterion{"path", []string{path}, func(f *surveyed) bool {
		rest, found := strings.CutPrefix(f.Last().Details.Path, path)
		return found && (rest == "" || rest[0] == '/')
	}}
}

func marked(mark status.Mark) criterion {
	return criterion{"mark", []string{string(mark)}, func(f *surveyed) bool { return f.now.Mark() == mark }}
}
