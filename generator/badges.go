package generator

import (
	"github.com/rota/rota/generator/internal/badge"
	"github.com/rota/rota/generator/internal/page"
	"github.com/rota/rota/generator/internal/publish"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules/audit"
)

func badges(h *audit.History) []publish.File {
	var totals badge.Totals
	totals.Add(h)
	files := badgePair(totals.Coverage(), totals.Findings())
	if page.ShowsProofs(h) {
		files = appendBadge(files, permalink.FeaturesBadge, badge.Features(h))
	}
	signs := page.HasSignoffs(h)
	for _, scope := range h.Scopes() {
		files = appendBadge(files, permalink.ScopeBadge(scope.ID), badge.Scope(h, scope))
		if signs {
			files = appendBadge(files, permalink.SignoffBadge(scope.ID), badge.Signoff(h, scope))
		}
	}
	return files
}

// badgePair returns the files of the two badges that every site has.
func badgePair(coverage, findings badge.Badge) []publish.File {
	return appendBadge(appendBadge(nil, permalink.CoverageBadge, coverage), permalink.FindingsBadge, findings)
}

func appendBadge(files []publish.File, path string, b badge.Badge) []publish.File {
	return append(files, publish.File{Path: path + ".svg", Render: b.SVG}, publish.File{Path: path + ".json", Render: b.JSON})
}
