package page

import (
	"cmp"
	"slices"

	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	lapsedTag   = tag{"lapsed", "Decision lapsed"}
	untracedTag = tag{"unproven", "Untraced"}
)

type findingsPage struct {
	Open     openParts
	Unlisted string // of the open findings that no run file lists
	Findings table
}

type findingRow struct {
	Class     tag
	Finding   summary
	Scope     *link
	Retired   bool
	FirstSeen string
}

func (s *site) addFindings() {
	p := s.page(permalink.Findings, permalink.Findings, "Findings")
	page := findingsPage{
		Open:     partsOf(s.h.Open()),
		Findings: p.findingsTable("Findings", "No run file lists a finding.", s.h.Findings()),
	}
	unlisted := 0
	for _, scope := range s.h.CatalogScopes() {
		if last := scope.Last(); last != nil && last.Run == nil {
			unlisted += scope.Open().Total()
		}
	}
	if unlisted > 0 {
		page.Unlisted = words.Count(unlisted, "open finding")
	}
	p.add("findings", func() (any, error) { return page, nil })

	// A fingerprint has one page, however many scopes report it.
	for _, f := range s.h.Findings() {
		if lives := s.findings[f.ID]; lives[0] == f {
			s.addFinding(lives)
		}
	}
}

func (p *page) findingsTable(title, empty string, findings []*audit.Finding) table {
	return paginate(p, listing[*audit.Finding]{
		name: "findings", title: title, empty: empty, items: findings, first: p.mostPressing,
		row: func(f *audit.Finding) any {
			return findingRow{p.statusTag(f), p.summaryOf(f.Last()), p.scopeCell(f.Scope.ID), f.Scope.Retired, words.Date(f.Steps[0].Review.ReviewedAt.UTC())}
		},
	})
}

// mostPressing puts the open findings first, part by part and by severity, and
// then the others, the most recently closed first.
func (s *site) mostPressing(a, b *audit.Finding) int {
	const closed = 4
	part := func(f *audit.Finding) int {
		switch class := f.Last().Class; {
		case f.Untraced(), s.h.Lapsed(f) != nil, f.Scope.Retired && class.Open():
			return 3
		case class.Present():
			return 0
		case class.Gone():
			return 1
		case class.Open():
			return 2
		}
		return closed
	}
	if order := part(a) - part(b); order != 0 {
		return order
	} else if part(a) == closed {
		return b.Last().Review.ReviewedAt.UTC().Compare(a.Last().Review.ReviewedAt.UTC())
	}
	return cmp.Or(bySeverity(a.Last(), b.Last()), classRank(a.Last().Class)-classRank(b.Last().Class))
}

func (s *site) statusTag(f *audit.Finding) tag {
	switch {
	case f.Untraced():
		return untracedTag
	case s.h.Lapsed(f) != nil:
		return lapsedTag
	}
	return provenTag(f.Last().Class, f.Last().Review)
}

type findingPage struct {
	ID, Title string
	Statuses  []findingStatus
	Facts     []fact
	Timeline  table
}

type findingStatus struct {
	Tags  []tag
	Scope link
	Why   string
}

func (s *site) addFinding(lives []*audit.Finding) {
	latest := slices.MaxFunc(lives, func(a, b *audit.Finding) int {
		return a.Last().Review.ReviewedAt.UTC().Compare(b.Last().Review.ReviewedAt.UTC())
	}).Last()
	f, details := latest.Finding, latest.Details
	p := s.page(permalink.Finding(f.ID), permalink.Findings, cmp.Or(details.Title, f.Fingerprint))
	timeline := paginate(p, listing[event]{name: "timeline", title: "Timeline", items: s.timeline(lives), pieces: p.eventRow})

	p.add("finding", func() (any, error) {
		page := findingPage{ID: f.ID, Title: p.title, Timeline: timeline, Facts: facts(
			said("Severity", string(details.Severity)), code("Where", place(details.Path, details.Line)), code("Rule", details.Rule),
			said("Check", latest.Check), code("Fingerprint", f.Fingerprint),
		)}
		for _, life := range lives {
			status := findingStatus{Tags: []tag{s.statusTag(life)}, Scope: p.scopeLink(life.Scope.ID), Why: s.why(life)}
			if life.Baseline() {
				status.Tags = append(status.Tags, baselineTag)
			}
			page.Statuses = append(page.Statuses, status)
		}
		return page, nil
	})
}

var whys = map[rules.Class]string{
	rules.New:             " saw it for the first time. It is open.",
	rules.StillOpen:       " saw it again. It is open.",
	rules.Reopened:        " saw it again after a verified fix. That fix counts no more, and it is open.",
	rules.GoneUnverified:  " did not see it, and had a fix that nobody else had verified. It stays open until a run has that verification.",
	rules.GoneUnexplained: " did not see it, and had no fix to explain why. It may be hidden, moved or intermittent, so it stays open.",
	rules.NotChecked:      " could not look for it: its check did not run, or had changed. It stays open.",
	rules.Fixed:           " did not see it, and had a fix that someone other than the fixer verified.",
	rules.DecidedSeen:     " saw it, but a decision had closed it. It is neither open nor fixed.",
	rules.DecidedUnseen:   " did not see it, and a decision had closed it. It is neither open nor fixed.",
}

// why puts a finding's status in plain words.
func (s *site) why(f *audit.Finding) string {
	last := f.Last()
	switch lapsed := s.h.Lapsed(f); {
	case f.Untraced():
		return last.Review.RunID + " left it open, and the runs since have no record of what became of it. Nothing shows that it was fixed."
	case lapsed != nil:
		return "The decision that closed it lapsed on " + words.Date(lapsed.Until.End()) + ". It is open again, and counts from the scope's next run."
	case last.Class == rules.Fixed && !last.Review.Proven():
		return last.Review.RunID + " lists it as fixed, but the audit lacks the records to prove that run."
	}
	return last.Review.RunID + whys[last.Class]
}
