package page

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

type schedulePage struct {
	AsOf      string
	Tag       tag
	Status    string
	Proposal  []fact // nil without a schedule
	Approve   string // the command, if an approval is needed
	Capacity  string
	Default   int
	Intervals table
	Approvals table
}

type intervalRow struct {
	Interval string
	Scopes   int
	Needed   string
	TooShort bool
}

type approvalRow struct {
	ID, Decided, Expires string
	Tags                 []tag
	By, Plan, Allowance  string
	Changes              []string
	AllScopes            bool
	Scopes               links
}

func (p *page) addSchedule() {
	page := schedulePage{AsOf: words.Minute(p.h.AsOf()), Default: rules.DefaultScopesPerWindow}
	page.Tag, page.Status = p.approvalStatus()
	page.Approvals = paginate(p, listing[*rules.Approval]{
		name: "approvals", title: "Approvals", empty: "No approval has been recorded.", items: p.h.Approvals(), row: p.approvalRow,
	})
	if schedule := p.h.Schedule(); schedule != nil {
		page.Proposal, page.Capacity = proposalFacts(schedule), p.capacityAnswer(schedule, page.Tag)
		if page.Tag != approvedTag {
			page.Approve = approveCommand
		}
		page.Intervals = plainTable(p, "intervals", "Intervals", "", pageRows, p.intervals(schedule))
	}
	p.addFilled("schedule", page)
}

// capacity compares the reviews that are needed with those that are scheduled.
// There is advice only if the schedule cannot keep up.
func (s *site) capacity() (sentence, advice string) {
	schedule := s.h.Schedule()
	if schedule == nil {
		return "There is no schedule.", ""
	}
	c := schedule.Capacity(s.h.Catalog().Scopes)
	period := cmp.Or(map[int]string{1: "a day", 7: "a week"}[s.windowDays()], words.Every(s.windowDays()))
	sentence = fmt.Sprintf("Keeping up takes %.1f reviews %s, and %d %s scheduled.",
		c.Needed, period, c.PerWindow, phrase.Either(c.PerWindow, "is", "are"))
	switch {
	case c.KeepsUp():
		return sentence, ""
	case c.ShortIntervals == 0:
		return sentence, fmt.Sprintf("Raise scopes_per_window from %d to %.0f, shorten the cadence, or lengthen some intervals.",
			c.PerWindow, math.Ceil(c.Needed))
	}
	shortest := slices.MinFunc(s.h.Catalog().Scopes, func(a, b rules.Scope) int { return a.Interval - b.Interval })
	sentence = fmt.Sprintf("A scope is reviewed at most once %s, but %s has an interval of %s.",
		period, shortest.ID, phrase.Count(shortest.Interval, "day"))
	short := phrase.Either(c.ShortIntervals, "that interval", "the intervals of "+phrase.Count(c.ShortIntervals, "scope"))
	advice = fmt.Sprintf("Shorten the cadence to %s, or lengthen %s to %s.",
		phrase.Count(shortest.Interval, "day"), short, phrase.Count(schedule.Cadence.Days(), "day"))
	return sentence, advice
}

// capacityAnswer says whether the schedule keeps up. One that does not run never does.
func (s *site) capacityAnswer(schedule *rules.Schedule, approval tag) string {
	switch sentence, advice := s.capacity(); {
	case advice != "":
		return "No. " + sentence + " " + advice
	case schedule.Stop != nil && s.h.AsOf().After(schedule.Stop.UTC()):
		return "Not now: it stopped on " + words.Date(schedule.Stop.UTC()) + ". " + sentence
	case approval == approvalNeededTag, approval == notInUseTag:
		return "Not until it is approved. " + sentence
	default:
		return "Yes. " + sentence
	}
}

func proposalFacts(s *rules.Schedule) []fact {
	when := func(t *rules.Time) string {
		if t == nil {
			return ""
		}
		return words.Minute(t.UTC())
	}
	allowance := phrase.Count(s.PerWindow.MaxRuntimeSeconds, "second")
	if calls := s.PerWindow.MaxModelCalls; calls != nil {
		allowance += " and " + phrase.Count(*calls, "model call")
	}
	return facts(
		textFact("Schedule", s.ID), textFact("A window opens", words.Every(s.Cadence.Days())+" at "+s.Cadence.AtUTC+" UTC"),
		textFact("Scopes per window", strconv.Itoa(s.ScopesPerWindow)), textFact("Allowance per window", allowance),
		textFact("Start", when(s.Start)), textFact("Stop", when(s.Stop)),
		textFact("Missed windows", s.MissedWindows), textFact("Run by", s.ActivationPath),
	)
}

func (s *site) intervals(schedule *rules.Schedule) (rows []intervalRow) {
	byInterval := map[int]int{}
	for _, scope := range s.h.Catalog().Scopes {
		byInterval[scope.Interval]++
	}
	for _, interval := range slices.Sorted(maps.Keys(byInterval)) {
		n := byInterval[interval]
		needed := float64(n*schedule.Cadence.Days()) / float64(interval)
		rows = append(rows, intervalRow{phrase.Count(interval, "day"), n, fmt.Sprintf("%.2f", needed), interval < schedule.Cadence.Days()})
	}
	return rows
}

var (
	approvedTag       = valueTag(rules.Approved)
	approvalNeededTag = tag{"declined", "Approval needed"}
	notInUseTag       = tag{"retired", "Not in use"}
)

// approvalStatus says whether scheduled reviews may run, as a tag and as a sentence.
func (s *site) approvalStatus() (tag, string) {
	h := s.h
	a := rules.InForce(h.Approvals(), h.AsOf())
	if s.scheduleUnused() {
		return notInUseTag, "Reviews run only on request. To have them run on this schedule, a person approves it."
	} else if a == nil {
		return approvalNeededTag, "Nobody has approved a schedule, so no scheduled review runs."
	}
	expires := words.Date(a.Expires.End())
	switch outdated := a.Outdated(h.Schedule(), h.Catalog()); {
	case a.Decision == rules.Declined:
		return approvalNeededTag, a.ID + " declined the schedule, so no scheduled review runs."
	case a.Refuses(h.AsOf()) == rules.ApprovalExpired:
		return approvalNeededTag, a.ID + " expired on " + expires + ", so no review runs until a person approves again."
	case outdated != nil:
		return approvalNeededTag, a.ID + " approved an earlier " + strings.Join(outdated, " and ") + ". A person must approve the change."
	case a.EndsSoon(h.AsOf()):
		return tag{"overdue", "Approval ending"}, a.ID + " ends on " + expires + ". A person must approve again by then."
	}
	if n := s.unapproved(a); n > 0 {
		text := fmt.Sprintf("%s is valid until %s, but leaves out %s, which rota will not pick.", a.ID, expires, phrase.Count(n, "scope"))
		return tag{"partial", "Partly approved"}, text
	}
	return approvedTag, a.ID + " is valid until " + expires + "."
}

// unapproved counts the catalog's scopes that an approval does not list.
func (s *site) unapproved(a *rules.Approval) int {
	listed := listedBy(a)
	return count(s.h.Catalog().Scopes, func(scope rules.Scope) bool { return !listed[scope.ID] })
}

func listedBy(a *rules.Approval) map[string]bool {
	listed := make(map[string]bool, len(a.Scopes))
	for _, id := range a.Scopes {
		listed[id] = true
	}
	return listed
}

func (p *page) approvalRow(a *rules.Approval) any {
	row := approvalRow{
		ID: a.ID, Decided: words.Date(a.DecidedAt.UTC()), Expires: words.Date(a.Expires.End()), Tags: []tag{valueTag(a.Decision)},
		By: a.DecidedByRole, Plan: a.PlanRef, Allowance: a.Allowance, Changes: a.Changes,
		AllScopes: p.unapproved(a) == 0, Scopes: firstLinks(50, a.Scopes, p.scopeLink),
	}
	if a != rules.InForce(p.h.Approvals(), p.h.AsOf()) {
		row.Tags = []tag{{"retired", words.Name(a.Decision)}, {"retired", "Replaced"}}
	} else if a.Refuses(p.h.AsOf()) == rules.ApprovalExpired {
		row.Tags = []tag{{"declined", "Expired"}}
	}
	return row
}
