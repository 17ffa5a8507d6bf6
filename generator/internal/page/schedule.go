package page

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

type schedulePage struct {
	AsOf      string
	Status    approvalStatus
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
}

type approvalRow struct {
	ID, Decided, Expires string
	Tags                 []tag
	By, Plan, Allowance  string
	Changes              []string
	AllScopes            bool
	Scopes               links
}

func (s *site) addSchedule() {
	p := s.page(permalink.Schedule, permalink.Schedule, "Schedule")
	page := schedulePage{AsOf: words.Minute(s.h.AsOf()), Status: s.approvalStatus(), Default: rules.DefaultScopesPerWindow}
	page.Approvals = paginate(p, listing[*rules.Approval]{
		name: "approvals", title: "Approvals", empty: "No approval has been recorded.", items: s.h.Approvals(), row: p.approvalRow,
	})
	if schedule := s.h.Schedule(); schedule != nil {
		capacity := schedule.Capacity(s.h.Catalog().Scopes)
		sentence := capacitySentence(capacity, schedule.Cadence.Days())
		page.Proposal = proposalFacts(schedule)
		page.Capacity = "Yes. " + sentence
		if !capacity.KeepsUp() {
			page.Capacity = "No. " + sentence + " " + capacityAdvice(capacity)
		}
		if page.Status.Tag.Key != string(rules.Approved) {
			page.Approve = approveCommand
		}
		page.Intervals = plainTable(p, "intervals", "Intervals", "", pageRows, s.intervals(schedule))
	}
	p.addFilled("schedule", page)
}

func capacityAdvice(c rules.Capacity) string {
	return fmt.Sprintf("Raise scopes_per_window from %d to %.0f, shorten the cadence, or lengthen some intervals.",
		c.PerWindow, math.Ceil(c.Needed))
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
		rows = append(rows, intervalRow{phrase.Count(interval, "day"), n, fmt.Sprintf("%.2f", needed)})
	}
	return rows
}

// An approvalStatus says whether scheduled reviews may run.
type approvalStatus struct {
	Tag  tag
	Text string
}

func (s *site) approvalStatus() approvalStatus {
	h := s.h
	a := rules.InForce(h.Approvals(), h.AsOf())
	blocked := tag{"declined", "Approval needed"}
	if a == nil {
		return approvalStatus{blocked, "Nobody has approved a schedule, so no scheduled review runs."}
	}
	expires := words.Date(a.Expires.End())
	switch outdated := a.Outdated(h.Schedule(), h.Catalog()); {
	case a.Decision == rules.Declined:
		return approvalStatus{blocked, a.ID + " declined the schedule, so no scheduled review runs."}
	case a.Refuses(h.AsOf()) == rules.ApprovalExpired:
		return approvalStatus{blocked, a.ID + " expired on " + expires + ", so no review runs until a person approves again."}
	case outdated != nil:
		text := a.ID + " approved an earlier " + strings.Join(outdated, " and ") + ". A person must approve the change."
		return approvalStatus{blocked, text}
	case a.EndsSoon(h.AsOf()):
		return approvalStatus{tag{"overdue", "Approval ending"}, a.ID + " ends on " + expires + ". A person must approve again by then."}
	}
	if n := len(s.unapproved(a)); n > 0 {
		text := fmt.Sprintf("%s is valid until %s, but leaves out %s, which rota will not pick.", a.ID, expires, phrase.Count(n, "scope"))
		return approvalStatus{tag{"partial", "Partly approved"}, text}
	}
	return approvalStatus{valueTag(rules.Approved), a.ID + " is valid until " + expires + "."}
}

// unapproved returns the catalog's scopes that an approval does not list.
func (s *site) unapproved(a *rules.Approval) []rules.Scope {
	listed := make(map[string]bool, len(a.Scopes))
	for _, id := range a.Scopes {
		listed[id] = true
	}
	return filter(s.h.Catalog().Scopes, func(scope rules.Scope) bool { return !listed[scope.ID] })
}

func (p *page) approvalRow(a *rules.Approval) any {
	row := approvalRow{
		ID: a.ID, Decided: words.Date(a.DecidedAt.UTC()), Expires: words.Date(a.Expires.End()), Tags: []tag{valueTag(a.Decision)},
		By: a.DecidedByRole, Plan: a.PlanRef, Allowance: a.Allowance, Changes: a.Changes,
		AllScopes: len(p.unapproved(a)) == 0, Scopes: firstLinks(50, a.Scopes, p.scopeLink),
	}
	if a != rules.InForce(p.h.Approvals(), p.h.AsOf()) {
		row.Tags = []tag{{"retired", words.Name(a.Decision)}, {"retired", "Replaced"}}
	} else if a.Refuses(p.h.AsOf()) == rules.ApprovalExpired {
		row.Tags = []tag{{"declined", "Expired"}}
	}
	return row
}
