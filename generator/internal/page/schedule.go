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
	Standing  approvalStanding
	Proposal  []fact // nil without a schedule
	Approve   string // the command, if it is called for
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
	page := schedulePage{AsOf: words.Minute(s.h.AsOf()), Standing: s.approvalStanding(), Default: rules.DefaultScopesPerWindow}
	page.Approvals = paginate(p, listing[*rules.Approval]{
		name: "approvals", title: "Approvals", empty: "No approval is on record.", items: s.h.Approvals(), row: p.approvalRow,
	})
	if schedule := s.h.Schedule(); schedule != nil {
		capacity := schedule.Capacity(s.h.Catalog().Scopes)
		page.Proposal, page.Capacity = proposalFacts(schedule), "Yes. "+capacitySentence(capacity)
		if !capacity.KeepsUp() {
			page.Capacity = "No. " + capacitySentence(capacity) + " " + capacityRemedy(capacity)
		}
		if page.Standing.Tag.Key != string(rules.Approved) {
			page.Approve = approveCommand
		}
		page.Intervals = paginate(p, listing[intervalRow]{
			name: "intervals", title: "Intervals", items: s.intervals(schedule), first: inOrder[intervalRow], row: asIs[intervalRow],
		})
	}
	p.add("schedule", func() (any, error) { return page, nil })
}

func capacityRemedy(c rules.Capacity) string {
	return fmt.Sprintf("Raise scopes_per_window from %d to %.0f, shorten the cadence, or lengthen some intervals.", c.PerWindow, math.Ceil(c.Needed))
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
		said("Schedule", s.ID), said("A window opens", words.Every(s.Cadence.Days())+" at "+s.Cadence.AtUTC+" UTC"),
		said("Scopes a window", strconv.Itoa(s.ScopesPerWindow)), said("Allowance", allowance),
		said("Start", when(s.Start)), said("Stop", when(s.Stop)),
		said("Missed windows", s.MissedWindows), said("Run by", s.ActivationPath),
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

// An approvalStanding says whether scheduled reviews may run.
type approvalStanding struct {
	Tag  tag
	Text string
}

func (s *site) approvalStanding() approvalStanding {
	h := s.h
	a := rules.InForce(h.Approvals(), h.AsOf())
	blocked := tag{"declined", "Approval needed"}
	if a == nil {
		return approvalStanding{blocked, "Nobody has approved a schedule, so no review runs on one."}
	}
	expires := words.Date(a.Expires.End())
	switch outdated := a.Outdated(h.Schedule(), h.Catalog()); {
	case a.Decision == rules.Declined:
		return approvalStanding{blocked, a.ID + " declined the schedule, so no review runs on it."}
	case a.Refuses(h.AsOf()) == rules.ApprovalExpired:
		return approvalStanding{blocked, a.ID + " expired on " + expires + ", so no review runs until a person approves again."}
	case outdated != nil:
		return approvalStanding{blocked, a.ID + " approved an earlier " + strings.Join(outdated, " and ") + ". A person must approve the change."}
	case a.EndsSoon(h.AsOf()):
		return approvalStanding{tag{"overdue", "Approval ending"}, a.ID + " ends on " + expires + ". A person must approve again by then."}
	}
	if n := len(s.unapproved(a)); n > 0 {
		text := fmt.Sprintf("%s is in force until %s, but leaves out %s, which no window will pick.", a.ID, expires, phrase.Count(n, "scope"))
		return approvalStanding{tag{"partial", "Partly approved"}, text}
	}
	return approvalStanding{valueTag(rules.Approved), a.ID + " is in force until " + expires + "."}
}

// unapproved returns the catalog's scopes that an approval does not list.
func (s *site) unapproved(a *rules.Approval) []rules.Scope {
	listed := make(map[string]bool, len(a.Scopes))
	for _, id := range a.Scopes {
		listed[id] = true
	}
	return slices.DeleteFunc(slices.Clone(s.h.Catalog().Scopes), func(scope rules.Scope) bool { return listed[scope.ID] })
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
