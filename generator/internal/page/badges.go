package page

import (
	"strings"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules/audit"
)

// A badgeRow is a badge, with the Markdown that shows it in a README.
type badgeRow struct {
	Image    link
	Markdown string
}

// badgeCard is some badges. A README is elsewhere, so they have Markdown only if the site's address is known.
type badgeCard struct {
	Badges    []badgeRow
	NoAddress bool
	Settings  string // the file that can give the address
}

var inMarkdownLink = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E")

// addBadge adds the badge at a path, which leads to a page.
func (p *page) addBadge(card *badgeCard, path, name, leadsTo string) {
	row := badgeRow{Image: p.link(path+".svg", name)}
	base := inMarkdownLink.Replace(p.input.BaseURL)
	card.NoAddress, card.Settings = base == "", p.settingsFile
	if base != "" {
		row.Markdown = "[![" + name + "](" + permalink.Under(base, path+".svg") + ")](" + permalink.Under(base, leadsTo) + ")"
	}
	card.Badges = append(card.Badges, row)
}

// siteBadges are those of all scopes together.
func (p *page) siteBadges() (card badgeCard) {
	p.addBadge(&card, permalink.CoverageBadge, "Review coverage", permalink.Scopes)
	p.addBadge(&card, permalink.FindingsBadge, "Open findings", permalink.Home)
	if !p.public && ShowsProofs(p.h) {
		proofs := permalink.Standards
		if hasFeatures(p.h) {
			proofs = permalink.Features
		}
		p.addBadge(&card, permalink.FeaturesBadge, "Checks proven", proofs)
	}
	return card
}

func (p *page) scopeBadges(scope *audit.Scope) (card badgeCard) {
	p.addBadge(&card, permalink.ScopeBadge(scope.ID), "Review status", p.scopePaths[scope.ID])
	if p.hasSignoffs {
		p.addBadge(&card, permalink.SignoffBadge(scope.ID), "Sign-off", p.scopePaths[scope.ID])
	}
	return card
}
