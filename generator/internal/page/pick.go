package page

import (
	"fmt"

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

func (p *page) addPicks() {
	ranking := p.rankingFigure(p.withApproval(p.nextRanking, p.h.AsOf()))
	picks := paginate(p, listing[*audit.Audited[rules.Pick]]{
		name: "picks", title: "Recorded picks", empty: "No pick has been recorded.", items: p.h.Picks(),
		row: func(file *audit.Audited[rules.Pick]) any {
			pick := file.Record
			return pickRow{
				Pick: p.link(permalink.Pick(pick.ID), pick.ID), Date: words.Date(pick.AsOf.UTC()),
				Picked: firstLinks(6, pick.Picked, p.scopeLink), Tags: auditTags(file.Problems),
			}
		},
	})
	p.add("picks", func() any { return picksPage{words.Minute(p.h.AsOf()), p.nextSummary(), ranking, picks} })
	for _, pick := range p.h.Picks() {
		maxRows := max(len(pick.Record.Candidates), len(pick.Problems))
		p.planLazily(permalink.Pick(pick.Record.ID), maxRows, func(s *site) { s.addPick(pick) })
	}
}

type pickPage struct {
	ID       string
	Tags     []tag
	Summary  string
	Picked   nextSummary
	Ranking  table
	Problems table
}

func (s *site) addPick(file *audit.Audited[rules.Pick]) {
	pick := file.Record
	p := s.page(permalink.Pick(pick.ID), permalink.Picks, "Pick "+pick.ID)
	ranked := rankedScopes(audit.NextPick{Candidates: pick.Candidates, Picked: pick.Picked}, s.h.Pinned(pick.Catalog))
	ranked = s.withApproval(ranked, pick.AsOf.UTC())
	ranking := p.rankingFigure(ranked)
	problems := p.recordProblems(file.Problems)
	p.preview = func() string {
		return fmt.Sprintf("At %s rota picked %d of %s. The limit was %d.",
			words.Minute(pick.AsOf.UTC()), len(pick.Picked), phrase.Count(len(pick.Candidates), "scope"), pick.ScopesPerWindow)
	}
	p.add("pick", func() any {
		return pickPage{pick.ID, auditTags(file.Problems), p.preview(), p.summarise(ranked), ranking, problems}
	})
}

// A nextSummary is the picked scopes, each with the reason.
type nextSummary struct {
	Blocked string
	Scopes  []reason
	More    int

	Skipped    links // those that rank above a picked one
	WhySkipped string
}

type reason struct {
	Scope link
	Why   string
}

func (p *page) nextSummary() nextSummary {
	summary := p.summarise(p.withApproval(p.nextRanking, p.h.AsOf()))
	if p.nextBlocked != "" && !p.scheduleUnused() {
		why := "no approval is in force"
		if p.nextBlocked == rules.ApprovalExpired {
			why = "the approval has expired"
		}
		summary.Blocked = "Blocked: " + why + ". Until a person approves, this is only the top of the ranking."
	}
	return summary
}

func (p *page) summarise(ranked []rankedScope) nextSummary {
	picked := filter(ranked, func(e rankedScope) bool { return e.picked })
	shown := min(len(picked), 10)
	reasons := mapped(picked[:shown], func(e rankedScope) reason { return reason{p.scopeLink(e.ScopeID), e.why()} })
	summary := nextSummary{Scopes: reasons, More: len(picked) - shown}
	skipped := filter(ranked, func(e rankedScope) bool { return e.leftOutBy != "" && shown > 0 && e.Rank < picked[len(picked)-1].Rank })
	if n := len(skipped); n > 0 {
		summary.Skipped = firstLinks(6, skipped, func(e rankedScope) link { return p.scopeLink(e.ScopeID) })
		summary.WhySkipped = fmt.Sprintf("Skipped despite a higher rank, because the approval %s leaves %s out:",
			skipped[0].leftOutBy, phrase.Either(n, "it", "them"))
	}
	return summary
}
