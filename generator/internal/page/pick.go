package page

import (
	"strconv"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type picksPage struct {
	AsOf    string
	Next    nextSummary
	Ranking table
	Picks   table
}

type pickRow struct {
	Pick   link
	Date   string
	Picked links
	Tags   []tag
}

func (s *site) addPicks() {
	p := s.page(permalink.Picks, permalink.Picks, "Picks")
	ranking := p.rankingFigure(s.nextEntrants)
	picks := paginate(p, listing[*audit.Audited[rules.Pick]]{
		name: "picks", title: "Recorded picks", empty: "No pick is on record.", items: s.h.Picks(),
		row: func(file *audit.Audited[rules.Pick]) any {
			pick := file.Record
			return pickRow{p.link(permalink.Pick(pick.ID), pick.ID), words.Date(pick.AsOf.UTC()), firstLinks(6, pick.Picked, p.scopeLink), auditTags(file.Problems)}
		},
	})
	p.add("picks", func() (any, error) { return picksPage{words.Minute(s.h.AsOf()), p.nextSummary(), ranking, picks}, nil })
	for _, pick := range s.h.Picks() {
		s.later(permalink.Pick(pick.Record.ID), max(len(pick.Record.Candidates), len(pick.Problems)), func(s *site) { s.addPick(pick) })
	}
}

type pickPage struct {
	ID      string
	Tags    []tag
	Summary string
	Picked  nextSummary
	Ranking table
	Doubts  table
}

func (s *site) addPick(file *audit.Audited[rules.Pick]) {
	pick := file.Record
	p := s.page(permalink.Pick(pick.ID), permalink.Picks, "Pick "+pick.ID)
	entrants := entrantsOf(audit.NextPick{Candidates: pick.Candidates, Picked: pick.Picked}, s.h.Pinned(pick.Catalog))
	figure, doubts := p.rankingFigure(entrants), p.doubts(file.Problems)
	p.preview = func() string {
		return "At " + words.Minute(pick.AsOf.UTC()) + " the rotation took " + phrase.Count(len(pick.Picked), "scope") +
			" of " + strconv.Itoa(len(pick.Candidates)) + ", with room for " + strconv.Itoa(pick.ScopesPerWindow) + "."
	}
	p.add("pick", func() (any, error) {
		return pickPage{pick.ID, auditTags(file.Problems), p.preview(), p.summarise(entrants), figure, doubts}, nil
	})
}

// A nextSummary is the picked scopes, and why each was.
type nextSummary struct {
	Blocked string
	Scopes  []reason
	More    int
}

type reason struct {
	Scope link
	Why   string
}

func (p *page) nextSummary() nextSummary {
	summary := p.summarise(p.nextEntrants)
	if p.nextBlocked != "" {
		summary.Blocked = "Blocked (" + string(p.nextBlocked) + "). Until a person approves, this is only the top of the ranking."
	}
	return summary
}

func (p *page) summarise(entrants []entrant) (summary nextSummary) {
	const most = 10
	for _, entrant := range entrants {
		switch {
		case !entrant.picked:
		case len(summary.Scopes) == most:
			summary.More++
		default:
			summary.Scopes = append(summary.Scopes, reason{p.scopeLink(entrant.ScopeID), entrant.why()})
		}
	}
	return summary
}
