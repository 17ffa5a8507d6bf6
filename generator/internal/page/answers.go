package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/render"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// An answer is the reply to one of the home page's three questions. It is made from
// the full history, and on a public site has only counts.
type answer struct {
	Key     string // its colour; the text must be enough without it
	Text    sentence
	Because []sentence
	Trend   render.Part // optional
	More    link
}

// The colours of an answer.
const (
	good    = "pass"
	unknown = "none"
	doubted = "warn"
	bad     = "fail"
)

type answers struct {
	headline                string
	progress, worst, review answer
}

// answers never reassures while something serious is open, not checked, stopped or unproven.
func (p *page) answers() answers {
	if len(p.h.Reviews()) == 0 {
		because := say("The catalog has ", p.rowsOf(permalink.Scopes, nil, len(p.h.Scopes())).of("scope"), ", and the log has no run.")
		return answers{headline: "Nothing has been reviewed yet", review: answer{Because: []sentence{because}}}
	}
	review, reviews := p.reviewAnswer()
	complete := review.Key == good
	worst, findings := p.worstAnswer(review)
	a := answers{headline: findings + ". " + reviews, worst: worst, review: review}
	switch {
	case worst.Key == bad:
		a.progress = p.progressAnswer(strings.ToLower(findings[:1]) + findings[1:])
	case worst.Key != good || !complete:
		a.progress = p.progressAnswer("the picture is not complete")
	default:
		a.progress = p.progressAnswer("")
	}
	return a
}

// progressAnswer compares what came with what was fixed. Caveat is why it must not simply say yes, if there is a reason.
func (p *page) progressAnswer(caveat string) answer {
	all, recent := &p.survey.group, p.lastDays(recentDays)
	added, reopened, fixed := p.countOf(all, recent.isNew()), p.countOf(all, recent.isReopened()), p.countOf(all, recent.isFixed())
	a := answer{Trend: chart.Sparkline(p.trendOf(all)), More: p.link(permalink.Trends, "Trends")}
	a.Because = []sentence{say(fmt.Sprintf("In the last %d days: ", recentDays), flow(added, reopened, fixed))}
	var apart []sentence
	for _, other := range []struct {
		criterion
		text string
	}{
		{recent.firstListed("baseline", baselineTag), " in a baseline"},
		{recent.firstListed("newly-reported", newlyReportedTag), " newly reported"},
		{inState(status.FixedUnproven), " fixed but unproven"},
	} {
		if n := p.countOf(all, other.criterion); n.N > 0 {
			apart = append(apart, say(n, other.text))
		}
	}
	if apart != nil {
		a.Because = append(a.Because, say("Not counted: ", listOf(apart), "."))
	}

	if replay := p.h.Replay(); replay.Runs > 0 && dayOf(replay.From) < dayOf(recent.from) {
		since := period{from: replay.From}
		counts := flow(p.countOf(all, since.isNew()), p.countOf(all, since.isReopened()), p.countOf(all, since.isFixed()))
		a.Because = append(a.Because, say("Since "+words.Date(replay.From)+": ", counts))
	}

	came := added.N + reopened.N
	runs := p.h.Within(rules.LastDays(recentDays, p.h.AsOf()))
	text := ""
	switch {
	case len(runs) == 0:
		a.Key, text = unknown, "Unknown: there has been no run lately"
	case slices.ContainsFunc(runs, func(r *audit.Review) bool { return r.Run == nil }):
		a.Key, text = unknown, "Unknown: some runs have no file"
	case !slices.ContainsFunc(runs, func(r *audit.Review) bool { return !status.IsBaseline(r) }):
		a.Key, text = unknown, "Too early to say: there are only first runs"
	case came > fixed.N:
		a.Key, text = bad, "No: more appeared than were fixed"
	case came == fixed.N:
		a.Key, text = unknown, "No better and no worse"
	case caveat != "":
		a.Key, text = doubted, "More were fixed than appeared, but "+caveat
	default:
		a.Key, text = good, "Yes: more were fixed than appeared"
	}
	a.Text = say(text)
	return a
}

func flow(added, reopened, fixed number) sentence {
	return say(added, " new, ", reopened, " reopened, ", fixed, " fixed.")
}

// listOf joins sentences with commas.
func listOf(items []sentence) sentence { return joined(items, ", ") }

func joined(items []sentence, separator string) (list sentence) {
	for i, item := range items {
		if i > 0 {
			list = say(list, separator)
		}
		list = say(list, item)
	}
	return list
}

// worstAnswer also returns its gist, for the page's heading. It is good only if the answer about the reviews is.
func (p *page) worstAnswer(review answer) (a answer, gist string) {
	all := &p.survey.group
	serious, late, unrated := p.countOf(all, isOpen, isSerious), p.countOf(all, isLate), p.countOf(all, isOpen, ofSeverity(""))
	unproven := p.countOf(all, inState(status.FixedUnproven), isSerious)
	incidents := count(p.input.History.Incidents(), (*audit.Incident).Open)
	are := func(n int) string { return phrase.Either(n, " is", " are") }
	doubts := p.doubtsOfReviews(review)
	if unrated.N > 0 {
		doubts = append(doubts, say(unrated.of("open finding"), phrase.Either(unrated.N, " has", " have")+" no severity"))
	}
	if unproven.N+status.Unlisted(p.input.History) > 0 {
		doubts = append(doubts, say(p.link(permalink.Audit, "some records are missing")))
	}
	switch {
	case serious.N > 0:
		a.Key, a.Text = bad, say(serious.of("serious finding"), are(serious.N)+" open")
		gist = phrase.Either(serious.N, "A serious finding is open", "Serious findings are open")
	case incidents > 0:
		gist = phrase.Either(incidents, "An incident is open", "Incidents are open")
		a.Key, a.Text = bad, say(p.link(permalink.Incidents, gist))
	case late.N > 0:
		a.Key, a.Text = bad, say(late.of("finding"), are(late.N)+" past the deadline")
		gist = phrase.Either(late.N, "A finding is late", "Findings are late")
	case doubts != nil:
		a.Key, a.Text, gist = unknown, say("Nothing serious is known, but it cannot be ruled out"), "Serious findings cannot be ruled out"
		a.Because = []sentence{say("That is because ", joined(doubts, ", and "), ".")}
	default:
		a.Key, a.Text, gist = good, say("Nothing serious is open"), "Nothing serious is open"
	}

	var parts []sentence
	add := func(n number, text string) {
		if n.N > 0 {
			parts = append(parts, say(n, text))
		}
	}
	if !p.public { // The picks make public how many are serious, and no more than that.
		for _, severity := range severities[:len(severities)-1] {
			add(p.countOf(all, isOpen, ofSeverity(severity)), " at "+string(severity))
		}
	}
	add(unrated, " with no severity")
	if parts != nil {
		a.Because = append(a.Because, say("Open: ", listOf(parts), ".", p.unlistedNote()))
	} else if note := p.unlistedNote(); note != nil {
		a.Because = append(a.Because, say("No run lists an open finding.", note))
	}
	if late.N > 0 {
		a.Because = append(a.Because, say(late, are(late.N)+" late."))
	}
	if unproven.N > 0 {
		a.Because = append(a.Because, say(unproven.of("serious finding"), are(unproven.N)+" fixed but unproven."))
	}
	a.Because = slices.Concat(a.Because, p.seriousWaivers(), p.mostFindings())
	return a, gist
}

// doubtsOfReviews says, in clauses, why the reviews may have missed something. It is nil if their answer is good.
func (p *page) doubtsOfReviews(review answer) (doubts []sentence) {
	if review.Key == good {
		return nil
	}
	if broken := p.checksHealth().Links; len(broken.Shown) > 0 {
		checks := listOf(mapped(broken.Shown, func(check link) sentence { return say(check) }))
		more := onlyIf(broken.More > 0, fmt.Sprintf(" and %d more", broken.More))
		doubts = append(doubts, say(checks, more+" did not run in full"))
	}
	if n := p.openParts(p.h.Open(), nil).Parts[2].number; n.N > 0 {
		doubts = append(doubts, say(n.of("finding"), " could not be looked for"))
	}
	if doubts == nil || review.Key != doubted {
		doubts = append(doubts, say(link{review.More.Href, lowerFirst(review.Text.String())}))
	}
	return doubts
}

// seriousWaivers counts the serious findings that are still in the code, and that a decision has closed or is about to.
func (p *page) seriousWaivers() (notes []sentence) {
	all := &p.survey.group
	if n := p.countOf(all, isSerious, marked(status.Waived)); n.N > 0 {
		notes = append(notes, say(n, " of the serious ones", phrase.Either(n.N, " was", " were")+" waived since the last run."))
	}
	if n := p.countOf(all, isSerious, isWaivedAndSeen); n.N > 0 {
		notes = append(notes, say(n.of("serious finding"), phrase.Either(n.N, " is", " are")+" waived, and still in the code."))
	}
	return notes
}

// mostFindings names the rule and the file that have the most open findings.
func (p *page) mostFindings() (most []sentence) {
	if p.public || len(p.survey.open) == 0 {
		return nil
	}
	r := p.survey.rules[0]
	rows := p.openRowsOf(&r.group, p.survey.rulePaths[r.ruleKey])
	most = append(most, say("Most common rule: ", p.linkToRule(r.ruleKey), ", with ", rows, "."))
	if files := p.survey.files; len(files) > 0 {
		file := link{p.href(permalink.Files) + "#files", files[0].path}
		most = append(most, say("Most affected file: ", file, ", with ", p.openIn(files[0]), "."))
	}
	return most
}

// reviewAnswer also returns its gist, for the page's heading.
func (p *page) reviewAnswer() (a answer, gist string) {
	h, coverage := p.h, p.h.Coverage()
	states := mapped([]rules.State{rules.Fresh, rules.Overdue, rules.Urgent, rules.NeverReviewed}, words.Name)
	states = append(states, freshButPartialTag.Text)
	fresh, total := p.scopesInState(rules.Fresh), p.rowsOf(permalink.Scopes, query{"state": states}, coverage.Total)
	a.Because = []sentence{say("Review coverage: ", fresh, " of ", total.of("scope"), phrase.Either(fresh.N, " is", " are")+" fresh.")}
	capacity, advice := p.capacity()
	if p.scheduleUnused() {
		a.Because = append(a.Because, say("Reviews run on request, and ", p.link(permalink.Schedule, "can be scheduled"), "."))
	} else {
		a.Because = append(a.Because, say(strings.TrimSpace(capacity+" "+advice)))
	}

	if p.onlyReplayed() {
		gist = "Nothing has been reviewed yet"
		a.Because = append(a.Because, say("Every run is replayed. If the replay was interrupted, "+replayCommand+" goes on with it."))
		a.Key, a.Text, a.More = unknown, say(gist), p.link(permalink.Scopes, "Scopes")
		return a, gist
	} else if p.h.Replay().Runs > 0 {
		began := words.Date(p.ordinary()[0].ReviewedAt.UTC())
		a.Because = append(a.Because, say("Reviews began on "+began+". The replayed runs do not count."))
	}

	anyScope := func(is func(*audit.Scope) bool) bool { return slices.ContainsFunc(h.CatalogScopes(), is) }
	approval, _ := p.approvalStatus()
	scheduled, allWell := p.scheduleInUse(), "Reviews are keeping up"
	a.Key, gist = doubted, "Reviews are on time, but "
	if p.h.Replay().Runs > 0 && len(p.h.Approvals()) == 0 { // Beside a year of history, "on time" would claim too much.
		gist, allWell = "Reviews are up to date, but ", "Reviews are up to date"
	}
	switch {
	case p.jobStopped():
		a.Key, gist = bad, "Reviews have stopped"
	case coverage.Fresh < coverage.Total:
		a.Key, gist = bad, "Reviews are behind"
	case anyScope(h.Quarantined):
		a.Key, gist = bad, gist+"a scope is quarantined"
	case scheduled && approval.Key == "declined":
		a.Key, gist = bad, gist+"the schedule will not run until a person approves"
	case scheduled && h.Schedule().Stop != nil && !h.AsOf().Before(h.Schedule().Stop.UTC()):
		a.Key, gist = bad, gist+"the schedule has ended"
	case p.scheduleIdle():
		a.Key, gist = bad, gist+"the schedule is not running"
		a.Because = append(a.Because, say("It is approved, but has started no run for over two windows. Check its CI job."))
	case scheduled && (advice != "" || approval.Key == partialTag.Key):
		gist += "will fall behind"
	case anyScope((*audit.Scope).Partial), h.Open().NotChecked > 0:
		gist += "not complete"
	case anyScope(func(s *audit.Scope) bool { return !s.Last().Proven() || s.Last().Run == nil }):
		gist += "unproven"
	default:
		a.Key, gist = good, allWell
	}
	a.Text, a.More = say(gist), p.link(permalink.Scopes, "Scopes")
	return a, gist
}
