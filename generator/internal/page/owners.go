package page

import (
	"slices"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules/audit"
)

type ownersPage struct {
	Lead   sentence
	Owners table // nil if nobody is named
}

type ownerRow struct {
	Owner                           link
	Open, Serious, Late, New, Fixed number
}

// ownerLinks lead to the pages of a finding's owners.
func (p *page) ownerLinks(f *audit.Finding) []link { return mapped(p.ownersOf(f), p.ownerLink) }

// ownerLink has no target for an owner with no page, such as that of a retired scope with no finding.
func (p *page) ownerLink(name string) link {
	if path, ok := p.survey.ownerPaths[name]; ok && !p.public {
		return link{p.root + path, name}
	}
	return link{Text: name}
}

func (p *page) addOwners() {
	owners := p.survey.owners
	if len(owners) > 0 && len(p.survey.unowned.open) > 0 {
		owners = append(slices.Clip(owners), &ownerGroup{group: p.survey.unowned})
	}
	table := paginate(p, listing[*ownerGroup]{
		name: "owners", title: "Owners", items: owners, ordered: true, size: fewRows, omitEmpty: true, row: p.ownerRow,
	})
	p.add("owners", func() any { return ownersPage{p.openLead("by who owns them"), table} })
	for _, o := range p.survey.owners {
		p.planLazily(p.survey.ownerPaths[o.name], len(o.open), func(s *site) { s.addOwner(o) })
		p.addOwnerFeed(o)
	}
}

func (p *page) ownerRow(o *ownerGroup) any {
	g, recent := &o.group, p.lastDays(recentDays)
	row := ownerRow{Owner: link{Text: "No owner"}, New: p.countOf(g, recent.isNew()), Fixed: p.countOf(g, recent.isFixed())}
	row.Open, row.Serious, row.Late = p.openOfOwner(o)
	if o.name != "" {
		row.Owner = p.ownerLink(o.name)
	}
	return row
}

// openOfOwner counts an owner's open findings, and the serious and the late among them.
func (p *page) openOfOwner(o *ownerGroup) (open, serious, late number) {
	g := &o.group
	serious, late = p.countOf(g, isOpen, isSerious), p.countOf(g, isLate)
	if o.name == "" { // It has no page of its own.
		return p.countOf(g, isOpen), serious, late
	}
	return p.openRowsOf(g, p.survey.ownerPaths[o.name]), serious, late
}

type ownerPage struct {
	Name, Feed   string
	Counts       []tagCount
	Rules, Files []share
	Findings     table
}

func (s *site) addOwner(o *ownerGroup) {
	p := s.page(s.survey.ownerPaths[o.name], permalink.Owners, o.name)
	p.feed = permalink.OwnerFeed(o.name)
	p.preview = func() string { return phrase.Count(len(o.open), "open finding") }
	findings := p.findingsTable("Open findings", "No run lists an open finding of this owner.", findingsOf(o.open))
	p.add("owner", func() any {
		return ownerPage{
			Name: o.name, Feed: p.href(p.feed), Counts: p.standingOf(&o.group),
			Rules: p.topRules(&o.group), Files: p.topFiles(&o.group), Findings: findings,
		}
	})
}
