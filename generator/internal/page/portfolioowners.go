package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/permalink"
)

// A sharedOwner has open findings in some projects.
type sharedOwner struct {
	name                string // as the first project writes it; "" for the findings with no owner
	shares              []ownerShare
	open, serious, late int
}

// ownersAcross returns those with the most open findings first, and the findings with no owner last.
func ownersAcross(projects []*Project) []*sharedOwner {
	byKey := map[string]*sharedOwner{}
	for _, project := range projects {
		for _, share := range project.owners {
			key := owners.Key(share.name)
			w := cmp.Or(byKey[key], &sharedOwner{name: share.name})
			w.shares = append(w.shares, share)
			w.open, w.serious, w.late = w.open+share.open.N, w.serious+share.serious.N, w.late+share.late.N
			byKey[key] = w
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b *sharedOwner) int {
		return cmp.Or(trueFirst(a.name != "", b.name != ""), b.open-a.open, strings.Compare(a.name, b.name))
	})
}

func (w *sharedOwner) path() string  { return permalink.Owner(owners.Key(w.name)) }
func (w *sharedOwner) title() string { return cmp.Or(w.name, "No owner") }

func (w *sharedOwner) projects() int {
	return len(slices.Compact(mapped(w.shares, func(s ownerShare) *Project { return s.project })))
}

// An ownerCountsRow counts the open findings of an owner, in all projects or in one.
type ownerCountsRow struct {
	Name                link
	Projects            int
	Open, Serious, Late number
}

func (o *portfolio) addOwners(p *page) {
	table := paginate(p, listing[*sharedOwner]{
		name: "all-owners", title: "Owners", empty: "No run lists an open finding.", items: o.owners, ordered: true, size: fewRows,
		row: func(w *sharedOwner) any {
			return ownerCountsRow{p.link(w.path(), w.title()), w.projects(), number{N: w.open}, number{N: w.serious}, number{N: w.late}}
		},
	})
	p.addFilled("all-owners", tablePage{o.leftOut(p), table})
	for _, w := range o.owners {
		o.addOwner(w)
	}
}

type sharedOwnerPage struct {
	Name, Lead string
	tablePage
	Findings table // nil for the findings with no owner, which may be nearly all
}

func (o *portfolio) addOwner(w *sharedOwner) {
	p := o.page(w.path(), permalink.Owners, w.title())
	page := sharedOwnerPage{Name: w.title(), Lead: openIn(w.open, w.projects())}
	p.preview = func() string { return page.Lead }
	shares := slices.SortedStableFunc(slices.Values(w.shares), func(a, b ownerShare) int { return b.open.N - a.open.N })
	page.tablePage = tablePage{o.leftOut(p), paginate(p, listing[ownerShare]{
		name: "owner-shares", title: "Projects", items: shares, ordered: true, size: fewRows,
		row: func(s ownerShare) any {
			return ownerCountsRow{p.fromTop(s.project.link()), 1, p.countFromTop(s.open), p.countFromTop(s.serious), p.countFromTop(s.late)}
		},
	})}
	if w.name != "" {
		page.Findings = o.findingsTable(p, w.findings())
	}
	p.addFilled("shared-owner", page)
}

// findings returns the worst first.
func (w *sharedOwner) findings() (all []*openFinding) {
	for _, share := range w.shares {
		all = append(all, share.findings...)
	}
	slices.SortStableFunc(all, worstAndOldest)
	return all
}
