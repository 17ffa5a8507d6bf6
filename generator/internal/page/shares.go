package page

import (
	"slices"

	"github.com/rota/rota/rules"
)

// A share is a part of a group's open findings, such as those in one file.
type share struct {
	Name link
	Open number
}

// largest returns the few values of a key that most open findings have, and how many have each.
func largest[K comparable](g *group, keyOf func(*surveyed) K) (keys []K, counts map[K]int) {
	const most = 5
	counts = map[K]int{}
	for _, f := range g.open {
		key := keyOf(f)
		counts[key]++
		if counts[key] == 1 {
			keys = append(keys, key)
		}
	}
	slices.SortStableFunc(keys, func(a, b K) int { return counts[b] - counts[a] })
	return keys[:min(len(keys), most)], counts
}

func (p *page) topFiles(g *group) []share {
	paths, _ := largest(g, func(f *surveyed) string { return f.Last().Details.Path })
	return mapped(filter(paths, func(path string) bool { return path != "" }), func(path string) share {
		return share{link{Text: path}, p.countOf(g, isOpen, under(path))}
	})
}

func (p *page) topRules(g *group) []share {
	keys, counts := largest(g, func(f *surveyed) ruleKey { return ruleKeyOf(f.Last()) })
	return mapped(keys, func(key ruleKey) share {
		return share{p.linkToRule(key), p.findingsWhere(key.narrow(g.filter).and("state", "open"), counts[key])}
	})
}

// standingOf counts a group's findings by what has become of them. No count depends on today's date, except that of the late ones.
func (p *page) standingOf(g *group) []tagCount {
	counts := []tagCount{
		{tag{"present", "Open"}, p.countOf(g, isOpen)},
		{seriousTag, p.countOf(g, isOpen, isSerious)},
		{classTag(rules.Fixed), p.countOf(g, period{}.isFixed())},
	}
	return slices.Insert(counts, 2, p.marksOf(g)...)
}

var seriousTag = tag{"P0", "Serious"}
