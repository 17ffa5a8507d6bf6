package page

import (
	"slices"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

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
	Tasks []task // that would close it

	Quarantine *concern
}

// addFindingPages plans one page for each fingerprint, however many scopes report it.
func (s *site) addFindingPages() {
	for _, f := range s.h.Findings() {
		if occurrences := s.findings[f.ID]; occurrences[0] == f {
			s.planLazily(permalink.Finding(f.ID), s.maxEvents(occurrences), func(s *site) { s.addFinding(occurrences) })
		}
	}
}

// addFinding plans the page of a fingerprint. It has one occurrence for each scope that reports it.
// Nothing on it names the latest run, so it stays the same for as long as the finding does.
func (s *site) addFinding(occurrences []*audit.Finding) {
	f := mostCurrent(occurrences)
	latest, details := f.Last(), f.Last().Details
	p := s.page(permalink.Finding(f.ID), permalink.Findings, words.Title(latest))
	p.preview = func() string {
		return joinDots(lastingTag(status.Of(s.h, f)).Text, string(details.Severity), f.Scope.ID)
	}
	events := s.timeline(occurrences)
	timeline := paginate(p, listing[event]{name: "timeline", title: "Timeline", items: events, newRow: inPlace(p.eventRow), fixed: true})

	p.add("finding", func() any {
		page := findingPage{ID: f.ID, Title: p.title, Timeline: timeline, Show: showCommand(f), Facts: facts(
			textFact("Severity", string(details.Severity)), fact{"Where", s.lastSource(f), true}, codeFact("Rule", details.Rule),
			textFact("Check", latest.Check), codeFact("Fingerprint", f.Fingerprint),
		)}
		for _, one := range occurrences {
			now := status.Of(s.h, one)
			shown := findingStatus{
				Tags: []tag{lastingTag(now)}, Scope: p.scopeLink(one.Scope.ID), Owner: s.owner(one.Scope), Fixed: now.State == status.Fixed,
				Why: s.why(one, now), Doubt: s.doubtOf(lastDoubt(one)), Tasks: s.tasksFor(one, now), Quarantine: p.quarantineOf(one.Scope),
			}
			if now.State == status.Present && latestChange(one, transition.keepsState).Class == rules.Reopened {
				shown.Tags = append(shown.Tags, classTag(rules.Reopened))
			}
			if t := origin(one); t.Text != "" {
				shown.Tags = append(shown.Tags, t)
			}
			page.Statuses = append(page.Statuses, shown)
		}
		return page
	})
}

// mostCurrent returns the first occurrence that runs still list, or else the one that was listed last.
func mostCurrent(occurrences []*audit.Finding) *audit.Finding {
	for _, f := range occurrences {
		if ongoing(f.Spans[len(f.Spans)-1]) {
			return f
		}
	}
	return slices.MaxFunc(occurrences, byLastListed)
}

// classReasons follow the id of the run that put a finding in its state. They are true whether or not there were runs since.
var classReasons = map[rules.Class]string{
	rules.New:            " saw it for the first time, and no run has missed it since, so it is present.",
	rules.StillOpen:      " saw it again, and no run has missed it since, so it is still present.",
	rules.Reopened:       " saw it again after a verified fix, and no run has missed it since. That fix no longer counts.",
	rules.GoneUnverified: " did not see it, nor has any run since. Nobody else had verified its fix, so it stays open.",
	rules.GoneUnexplained: " did not see it, nor has any run since, and no fix was recorded. It may be hidden, moved or " +
		"intermittent, so it stays open.",
	rules.NotChecked:    " could not look for it, nor could any run since: its check did not run, or had changed. It stays open.",
	rules.Fixed:         " did not see it, and someone other than the fixer had verified its fix.",
	rules.DecidedSeen:   " saw it, as has any run since, but a decision had closed it. It is neither open nor fixed.",
	rules.DecidedUnseen: " did not see it, and a decision had closed it. It is neither open nor fixed.",
}

// why explains a finding's status.
func (s *site) why(f *audit.Finding, now status.Status) string {
	const openAgain = " It is open again, and the totals will count it after the scope's next run."
	run, first := f.Last().Review.RunID, latestChange(f, transition.keepsState)
	switch {
	case now.State == status.Untraced:
		return run + " left it open, and later runs have no record of it. Nothing shows that it was fixed."
	case now.State == status.Lapsed:
		return "The decision that closed it lapsed on " + words.Date(s.h.Lapsed(f).Until.End()) + "." + openAgain
	case now.State == status.Overturned:
		return run + " called it fixed, but " + defectNote(s.h.Overturned(f)) + openAgain
	case now.State == status.FixedUnproven:
		return run + " lists it as fixed, but the audit is missing the records to prove that run."
	case now.Class == rules.DecidedUnseen && f.Last().Class == rules.DecidedSeen:
		return run + " saw it while a decision had closed it. Later runs missed it or could not look. It is neither open nor fixed."
	case now.State == status.Fixed:
		return codeWords[f.Last().Code] + run + classReasons[now.Class]
	case now.State == status.NotChecked && f.Last().MovedFrom() != nil:
		return run + " took it over from another scope, and did not see it. It stays open."
	case first.NewlyReported:
		return first.Review.RunID + " reported it for the first time, because its check changed. Its code did not change. It is present."
	}
	return first.Review.RunID + classReasons[first.Class]
}
