package audit

import (
	"slices"
	"sort"
	"time"

	"github.com/rota/rota/rules"
)

// A Replay is the start of a log that rota replay made afterwards, from past commits. Its
// runs say what the code had on those dates. They are not reviews that took place then.
type Replay struct {
	Runs     int       // how many of the log's first runs it has; 0 if nothing was replayed
	From, To time.Time // the dates that its first and its last run stand for
	MadeAt   time.Time // when its last run was really made
}

// Covers reports whether t is no later than the last replayed run. A ledger line of such a time was written by the replay.
func (r Replay) Covers(t time.Time) bool { return r.Runs > 0 && !t.After(r.To) }

// Replay returns the replayed period, which is zero if there is none.
func (h *History) Replay() Replay {
	n := replayedAmong(h.reviews)
	if n == 0 {
		return Replay{}
	}
	last := h.reviews[n-1]
	return Replay{Runs: n, From: h.reviews[0].ReviewedAt.UTC(), To: last.ReviewedAt.UTC(), MadeAt: last.ReplayedAt}
}

// Replayed reports whether the run was made later than its date, from a past commit.
func (r *Review) Replayed() bool { return !r.ReplayedAt.IsZero() }

// Ordinary returns the reviews that took place on their dates. They must be given in log order.
func Ordinary(reviews []*Review) []*Review { return reviews[replayedAmong(reviews):] }

// replayedAmong returns how many of the reviews are replayed. Those are the first ones.
func replayedAmong(reviews []*Review) int {
	return sort.Search(len(reviews), func(i int) bool { return !reviews[i].Replayed() })
}

// knownSince returns the earliest time at which anyone can have seen a replayed finding, or zero. The first
// ordinary run is its limit, so that a replay under a clock that was fast does not put off every deadline.
func (h *History) knownSince() time.Time {
	replay := h.Replay()
	if replay.Runs < len(h.reviews) && h.reviews[replay.Runs].ReviewedAt.UTC().Before(replay.MadeAt) {
		return h.reviews[replay.Runs].ReviewedAt.UTC()
	}
	return replay.MadeAt
}

// foldReplay marks a replayed run, and the entries just before it that have no file to say what they are.
func (h *History) foldReplay(e *entry) {
	switch {
	case e.Run == nil && e.Trigger != rules.Scheduled:
	case e.Run == nil || e.Run.ReplayedAt.IsZero():
		if h.firstOrdinary == nil {
			h.firstOrdinary = e.Review
		}
	default:
		e.ReplayedAt = e.Run.ReplayedAt.UTC()
		for _, before := range slices.Backward(h.reviews) {
			if before.Run != nil || before.Replayed() {
				break
			}
			before.ReplayedAt = e.ReplayedAt
		}
	}
}

var replayHolds = newRule("replay-holds", Block,
	`A replayed run is manual, was made no earlier than the date that it stands for, and comes before
	every run that is not replayed. So no run can be back-dated in a log that is in use.`,
	func(p *pass, e *entry) {
		made := e.Run.ReplayedAt
		if made.UTC().Before(e.Run.ReviewedAt.UTC()) {
			p.report(p.at("replayed_at"), "is %s, before the date that the run stands for, %s"+restore, made, e.Run.ReviewedAt)
		}
		if e.Run.Trigger == rules.Scheduled {
			p.report(p.at("trigger"), "is %q, but no schedule starts a replayed run"+restore, e.Run.Trigger)
		}
		if first := p.History.firstOrdinary; first != nil {
			p.report(p.at("replayed_at"), "is set, but the log already has %s, which is not replayed"+restore, first.RunID)
		}
	})

func (a *auditor) checkReplay(e *entry) {
	if e.Run != nil && !e.Run.ReplayedAt.IsZero() {
		replayHolds.apply(a, locationOf(e.file), e)
	}
}
