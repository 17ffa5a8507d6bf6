package audit

import (
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

var ranksRecompute = newRule("ranks-recompute", Block,
	`Repeating the rotation with the catalog, log, churn and open findings that the
	pick records gives the same ranking and the same scopes.`,
	func(p *pass, pick *rules.Pick) {
		catalog := p.resolve("catalog_ref", pick.Catalog)
		if catalog == nil {
			return
		}
		index := make(map[string]int, len(pick.Candidates))
		pressure := make(map[string]rules.Pressure, len(pick.Candidates))
		for i, c := range pick.Candidates {
			if _, repeated := index[c.ScopeID]; repeated || catalog.scopes[c.ScopeID] == nil {
				p.report(p.at("candidates[%d].scope_id", i), "is %q, which is listed twice or is not in the pinned catalog"+restore,
					c.ScopeID)
			}
			index[c.ScopeID], pressure[c.ScopeID] = i, c.Pressure()
		}

		h, t := p.History, pick.AsOf.UTC()
		ranking := catalog.Rank(h.latestAmong(h.entriesNamed(pick.Log, t), catalog.Catalog), pressure, t)
		for _, want := range ranking {
			if i, listed := index[want.ScopeID]; listed {
				p.sameFigures(i, pick.Candidates[i], want)
			} else {
				p.report(p.at("candidates"), "is missing %q, but a pick ranks every scope"+restore, want.ScopeID)
			}
		}
		if !p.approvalsInvalid {
			picked, _ := rules.Choose(ranking, pick.ScopesPerWindow, rules.InForce(h.approvals, t), t)
			p.sameList(p.at("picked"), pick.Picked, picked)
		}
	})

// sameFigures checks what the rotation computes for the pick's candidate at an index.
func (p *pass) sameFigures(index int, got, want rules.Candidate) {
	if want.Urgent && got.Score == nil {
		got.Score = want.Score // It may be left out, because it does not rank an urgent scope.
	}
	instant := func(t *rules.Time) *time.Time {
		if t == nil {
			return nil
		}
		return new(t.UTC())
	}
	sameFigure(p, index, "last_reviewed", instant(got.LastReviewed), instant(want.LastReviewed))
	sameFigure(p, index, "days_since", got.DaysSince, want.DaysSince)
	sameFigure(p, index, "overdue", &got.Overdue, &want.Overdue)
	sameFigure(p, index, "urgent", &got.Urgent, &want.Urgent)
	sameFigure(p, index, "score", got.Score, want.Score)
	sameFigure(p, index, "rank", &got.Rank, &want.Rank)
}

// sameFigure formats nothing unless the values differ, because it runs for every scope of every pick.
func sameFigure[T comparable](p *pass, index int, field string, got, want *T) {
	if (got == nil) != (want == nil) || got != nil && *got != *want {
		equal(p, p.at("candidates[%d].%s", index, field), textOrNull(got), textOrNull(want))
	}
}

func textOrNull[T any](value *T) string {
	if value == nil {
		return "null"
	}
	return fmt.Sprint(*value)
}

var withinApproval = newRule("within-approval", Block,
	`A pick takes no more than scopes_per_window scopes, and only those that were approved
	at the time. Unproven if it is earlier than every approval.`,
	func(p *pass, pick *rules.Pick) {
		t := pick.AsOf.UTC()
		if len(pick.Picked) > pick.ScopesPerWindow {
			p.report(p.at("picked"), "has %d scopes, but scopes_per_window is %d"+restore, len(pick.Picked), pick.ScopesPerWindow)
		}
		switch inForce := rules.InForce(p.History.approvals, t); {
		case p.approvalsInvalid:
			p.decide(cannotTell)
		case inForce == nil:
			p.reportAs(Unproven, p.at("as_of"), "is %s, before any approval on file; add the one that this pick had", pick.AsOf)
		default:
			for i, id := range pick.Picked {
				if !inForce.Covers(id, t) {
					p.report(p.at("picked[%d]", i), "is not covered by %s, which %s; a pick needs an approval that covers it"+orRepair,
						inForce.ID, whyNot(inForce, id, t))
				}
			}
		}
	})

// A turn is the pick that a log entry followed, if the entry was scheduled.
type turn struct {
	pick      *rules.Pick
	outOfTurn bool // its scope was not picked, and did not replace one that was
}

// turns returns the turn of each log entry.
func (a *auditor) turns() []turn {
	if a.History == nil {
		return nil
	}
	entries, upcoming := a.History.log.Entries, a.History.picks
	turns := make([]turn, len(entries))
	unused := map[*rules.Pick]int{} // how many of its scopes logged no run
	var latest *rules.Pick
	var waiting []string
	for i, entry := range entries {
		for len(upcoming) > 0 && precedes(upcoming[0].Record, i, entry) {
			latest, upcoming = upcoming[0].Record, upcoming[1:]
			waiting = slices.Clone(latest.Picked)
		}
		if latest != nil && entry.Trigger == rules.Scheduled {
			waiting = slices.DeleteFunc(waiting, func(id string) bool { return id == entry.ScopeID })
			turns[i].pick, unused[latest] = latest, len(waiting)
		}
	}
	for i, t := range turns {
		if t.pick != nil && !slices.Contains(t.pick.Picked, entries[i].ScopeID) {
			unused[t.pick]--
			turns[i].outOfTurn = unused[t.pick] < 0
		}
	}
	return turns
}

// precedes reports whether a pick came before the entry at an index. If their times
// are equal, the pick's log_ref decides.
func precedes(pick *rules.Pick, index int, entry rules.Entry) bool {
	order := pick.AsOf.UTC().Compare(entry.ReviewedAt.UTC())
	return order < 0 || order == 0 && (pick.Log.Store != rules.OwnStore || pick.Log.Version-1 <= index)
}

var runWasPicked = newRule("run-was-picked", Warn,
	`Each scheduled run is of a scope that the last pick chose. For each picked
	scope that never ran, one other scope may run instead.`,
	func(p *pass, e *entry) {
		if e.pick == nil {
			p.decide(notApplied)
		} else if e.outOfTurn {
			p.report(p.inLog(e), "is the scheduled run %s of %q, which %s did not pick; record a run out of turn as manual",
				e.RunID, e.ScopeID, e.pick.ID)
		}
	})
