package page

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

var (
	lapsedTag  = tag{"lapsed", words.Lapsed}
	statusTags = map[status.State]tag{
		status.Untraced: {"unproven", words.Untraced}, status.Lapsed: lapsedTag,
		status.Overturned: overturnedTag, status.FixedUnproven: unprovenFixTag,
	}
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
	Owner     string
	Retired   bool
	FirstSeen string
}

func (s *site) addFindings() {
	p := s.page(permalink.Findings, permalink.Findings, "Findings")
	none := "No run file lists a finding."
	if len(s.h.Reviews()) == 0 {
		none = "Nobody has looked yet. Start with rota run --next."
	}
	page := findingsPage{
		Open:     partsOf(s.h.Open()),
		Findings: p.findingsTable("Findings", none, s.h.Findings()),
	}
	unlisted := 0
	for _, scope := range s.h.CatalogScopes() {
		if last := scope.Last(); last != nil && last.Run == nil {
			unlisted += scope.Open().Total()
		}
	}
	if unlisted > 0 {
		page.Unlisted = phrase.Count(unlisted, "open finding")
	}
	p.add("findings", func() (any, error) { return page, nil })

	// A fingerprint has one page, however many scopes report it.
	for _, f := range s.h.Findings() {
		if lives := s.findings[f.ID]; lives[0] == f {
			s.later(permalink.Finding(f.ID), s.mostEvents(lives), func(s *site) { s.addFinding(lives) })
		}
	}
}

func (p *page) findingsTable(title, empty string, findings []*audit.Finding) table {
	return paginate(p, listing[*audit.Finding]{
		name: "findings", title: title, empty: empty, items: findings, first: p.mostPressing,
		facets: func(f *audit.Finding) facets {
			all, last := p.scopeFacets(f.Scope), f.Last()
			all.state, all.class, all.severity, all.check = p.stateOf(f), words.Status(status.Of(p.h, f)), string(last.Details.Severity), last.Check
			return all
		},
		row: func(f *audit.Finding) any {
			row := findingRow{p.statusTag(f), p.summaryOf(f.Last()), p.scopeCell(f.Scope.ID), p.owner(f.Scope), f.Scope.Retired, words.Date(firstListed(f))}
			if p.ofScope { // On the list of all, each run would change the row.
				row.Finding.Place = p.lastSource(f)
			}
			return row
		},
	})
}

func firstListed(f *audit.Finding) time.Time { return f.Steps[0].Review.ReviewedAt.UTC() }

// The states of a finding beside the three parts of what is open.
const (
	uncountedState = "Not in the totals"
	closedState    = "Closed"
)

// findingStates are in the order in which they need a reader.
var findingStates = []string{presentTag.Text, goneTag.Text, notCheckedTag.Text, uncountedState, closedState}

func (s *site) stateOf(f *audit.Finding) string {
	switch now := status.Of(s.h, f); {
	case !now.Open():
		return closedState
	case !now.Counted() || f.Scope.Retired:
		return uncountedState
	case now.State == status.Present:
		return presentTag.Text
	case now.State == status.Gone:
		return goneTag.Text
	}
	return notCheckedTag.Text
}

// filteredFindings leads to the findings in one state.
func (p *page) filteredFindings(state, text string) link {
	return p.link(permalink.Findings, text).at("?state=" + url.QueryEscape(state))
}

// mostPressing puts the open findings first, part by part and by severity, and
// then the others, the most recently closed first.
func (s *site) mostPressing(a, b *audit.Finding) int {
	state := s.stateOf(a)
	if order := slices.Index(findingStates, state) - slices.Index(findingStates, s.stateOf(b)); order != 0 {
		return order
	} else if state == closedState {
		return b.Last().Review.ReviewedAt.UTC().Compare(a.Last().Review.ReviewedAt.UTC())
	}
	return cmp.Or(bySeverity(a.Last(), b.Last()), classRank(a.Last().Class)-classRank(b.Last().Class))
}

func (s *site) statusTag(f *audit.Finding) tag {
	now := status.Of(s.h, f)
	return cmp.Or(statusTags[now.State], classTag(now.Class))
}

type findingPage struct {
	ID, Title string
	Statuses  []findingStatus
	Facts     []fact
	Show      string // the command
	Timeline  table
}

type findingStatus struct {
	Tags  []tag
	Scope link
	Owner string
	Fixed bool
	Why   string
	Doubt doubt
	Tasks []task // that would settle it

	Quarantine *quarantine
}

func (s *site) addFinding(lives []*audit.Finding) {
	latest := slices.MaxFunc(lives, func(a, b *audit.Finding) int {
		return a.Last().Review.ReviewedAt.UTC().Compare(b.Last().Review.ReviewedAt.UTC())
	}).Last()
	f, details := latest.Finding, latest.Details
	p := s.page(permalink.Finding(f.ID), permalink.Findings, words.Title(latest))
	p.preview = func() string { return dotted(words.Status(status.Of(s.h, f)), string(details.Severity), f.Scope.ID) }
	timeline := paginate(p, listing[event]{name: "timeline", title: "Timeline", items: s.timeline(lives), row: p.eventRow, fixed: true})

	p.add("finding", func() (any, error) {
		page := findingPage{ID: f.ID, Title: p.title, Timeline: timeline, Facts: facts(
			said("Severity", string(details.Severity)), fact{"Where", s.lastSource(f), true}, code("Rule", details.Rule),
			said("Check", latest.Check), code("Fingerprint", f.Fingerprint),
		), Show: showCommand(f)}
		for _, life := range lives {
			shown := findingStatus{
				Tags: []tag{s.statusTag(life)}, Scope: p.scopeLink(life.Scope.ID), Owner: s.owner(life.Scope),
				Fixed: status.Of(s.h, life).State == status.Fixed, Why: s.why(life), Doubt: s.doubtOf(lastDoubt(life)), Tasks: s.tasksFor(life),
				Quarantine: p.quarantineOf(life.Scope),
			}
			if life.Baseline() {
				shown.Tags = append(shown.Tags, baselineTag)
			}
			page.Statuses = append(page.Statuses, shown)
		}
		return page, nil
	})
}

var whys = map[rules.Class]string{
	rules.New:             " saw it for the first time, so it is present.",
	rules.StillOpen:       " saw it again, so it is still present.",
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
	last, now := f.Last(), status.Of(s.h, f)
	switch now.State {
	case status.Untraced:
		return last.Review.RunID + " left it open, and the runs since have no record of what became of it. Nothing shows that it was fixed."
	case status.Lapsed:
		return "The decision that closed it lapsed on " + words.Date(s.h.Lapsed(f).Until.End()) + ". It is open again, and counts from the scope's next run."
	case status.Overturned:
		return last.Review.RunID + " called it fixed, but " + defectNote(s.h.Overturned(f)) + " It is open again, and counts from the scope's next run."
	case status.FixedUnproven:
		return last.Review.RunID + " lists it as fixed, but the audit lacks the records to prove that run."
	default:
		return last.Review.RunID + whys[now.Class]
	}
}
