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
	func(p *pass, file *Audited[rules.Pick]) {
		h, pick, at := p.History, file.Record, location{file: file.File}
		catalog := p.resolve(at, "catalog_ref", pick.Catalog)
		if catalog == nil {
			return
		}
		index := make(map[string]int, len(pick.Candidates))
		pressure := make(map[string]rules.Pressure, len(pick.Candidates))
		for i, c := range pick.Candidates {
			if _, repeated := index[c.ScopeID]; repeated || catalog.scopes[c.ScopeID] == nil {
				p.report(at.at("candidates[%d].scope_id", i), "is %q, which is listed twice or is not in the pinned catalog"+restore,
					c.ScopeID)
			}
			index[c.ScopeID], pressure[c.ScopeID] = i, c.Pressure()
		}

		t := pick.AsOf.UTC()
		ranking := catalog.Rank(h.latestAmong(h.entriesNamed(pick.Log, t), catalog.Catalog), pressure, t)
		for _, want := range ranking {
			if i, listed := index[want.ScopeID]; listed {
				p.sameFigures(at, i, figuresOf(pick.Candidates[i]), figuresOf(want))
			} else {
				p.report(at.at("candidates"), "is missing %q, but a pick ranks every scope"+restore, want.ScopeID)
			}
		}
		if !p.approvalsInvalid {
			picked, _ := rules.Choose(ranking, pick.ScopesPerWindow, rules.InForce(h.approvals, t), t)
			p.sameList(at.at("picked"), pick.Picked, picked)
		}
	})

// figures are what the rotation computes for a candidate, in comparable form.
type figures struct {
	lastReviewed    nullable[time.Time]
	days            nullable[int]
	overdue, urgent bool
	score           nullable[float64]
	rank            int
}

func figuresOf(c rules.Candidate) figures {
	f := figures{days: nullableOf(c.DaysSince), overdue: c.Overdue, urgent: c.Urgent, score: nullableOf(c.Score), rank: c.Rank}
	if c.LastReviewed != nil {
		f.lastReviewed = nullable[time.Time]{c.LastReviewed.UTC(), true}
	}
	return f
}

// sameFigures checks the pick's candidate at an index.
func (p *pass) sameFigures(pick location, index int, got, want figures) {
	if want.urgent && !got.score.set {
		got.score = want.score // It may be left out, because it does not rank an urgent scope.
	}
	if got == want {
		return
	}
	at := pick.at("candidates[%d]", index)
	equal(p, at.at("last_reviewed"), got.lastReviewed, want.lastReviewed)
	equal(p, at.at("days_since"), got.days, want.days)
	equal(p, at.at("overdue"), got.overdue, want.overdue)
	equal(p, at.at("urgent"), got.urgent, want.urgent)
	equal(p, at.at("score"), got.score, want.score)
	equal(p, at.at("rank"), got.rank, want.rank)
}

type nullable[T comparable] struct {
	value T
	set   bool
}

func nullableOf[T comparable](p *T) nullable[T] {
	if p == nil {
		return nullable[T]{}
	}
	return nullable[T]{*p, true}
}

func (n nullable[T]) String() string {
	if !n.set {
		return "null"
	}
	return fmt.Sprint(n.value)
}

var withinApproval = newRule("within-approval", Block,
	`A pick takes no more than scopes_per_window scopes, and only those that were approved
	at the time. Unproven if it is earlier than every approval.`,
	func(p *pass, file *Audited[rules.Pick]) {
		pick, at, t := file.Record, location{file: file.File}, file.Record.AsOf.UTC()
		if len(pick.Picked) > pick.ScopesPerWindow {
			p.report(at.at("picked"), "has %d scopes, but scopes_per_window is %d"+restore, len(pick.Picked), pick.ScopesPerWindow)
		}
		switch inForce := rules.InForce(p.History.approvals, t); {
		case p.approvalsInvalid:
			p.decide(cannotTell)
		case inForce == nil:
			p.reportAs(Unproven, at.at("as_of"), "is %s, before any approval on file; add the one that this pick had", pick.AsOf)
		default:
			for i, id := range pick.Picked {
				if !inForce.Covers(id, t) {
					p.report(at.at("picked[%d]", i), "is not covered by %s, which %s; a pick needs an approval that covers it",
						inForce.ID, whyNot(inForce, id, t))
				}
			}
		}
	})

// A turn is a log entry, with the pick that it followed if it was scheduled.
type turn struct {
	*entry
	pick      *rules.Pick
	outOfTurn bool // its scope was not picked, and did not replace one that was
}

// turns returns the turn of each log entry. The caller sets its entry.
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
	func(p *pass, t turn) {
		if t.pick == nil {
			p.decide(notApplied)
		} else if t.outOfTurn {
			p.report(p.inLog(t.entry), "is the scheduled run %s of %q, which %s did not pick; record a run out of turn as manual",
				t.RunID, t.ScopeID, t.pick.ID)
		}
	})
