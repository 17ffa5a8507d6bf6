package page

import (
	"fmt"
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/notrun"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules/audit"
)

// This file has what the pages say of runs that rota replay made afterwards, from past commits.

const replayCommand = "rota replay"

var replayedTag = tag{"replayed", "Replayed"}

// ordinary returns the runs that took place on their dates.
func (s *site) ordinary() []*audit.Review { return audit.Ordinary(s.h.Reviews()) }

// onlyReplayed reports whether the log has runs, and no review: the replay was interrupted, or the site is as of a date within it.
func (s *site) onlyReplayed() bool { return len(s.h.Reviews()) > 0 && len(s.ordinary()) == 0 }

// scheduleUnused reports whether the workspace began with a replay, and nobody has turned to the schedule that init wrote.
// That is a choice and not a fault, so the pages only say that reviews can be scheduled.
func (s *site) scheduleUnused() bool {
	h := s.h
	return h.Replay().Runs > 0 && h.Schedule() != nil && len(h.Approvals()) == 0 && len(h.Picks()) == 0
}

// scheduleInUse reports whether there is a schedule that the reviews are held to.
func (s *site) scheduleInUse() bool { return s.h.Schedule() != nil && !s.scheduleUnused() }

// testsLeftOut returns the test suites that a replay chose not to run.
func testsLeftOut(r *audit.Review) (checks []string) {
	if r.Run == nil || !r.Replayed() {
		return nil
	}
	for _, c := range r.Run.ChecksNotRun {
		if c.Reason == notrun.TestsLeftOut {
			checks = append(checks, c.Check)
		}
	}
	return checks
}

// shownAsPartial reports whether a run missed more than the tests that a replay left out.
func shownAsPartial(r *audit.Review) bool {
	return r.Partial() && (testsLeftOut(r) == nil || len(brokenChecks(r)) > 0)
}

// orOnlyReplayed ends a sentence which says that a scope has no run.
func (s *site) orOnlyReplayed() string {
	return onlyIf(s.h.Replay().Runs > 0, ", or only replayed ones")
}

// lastReview returns a scope's last run, or nil if it has none or that is replayed.
func lastReview(scope *audit.Scope) *audit.Review {
	if last := scope.Last(); last != nil && !last.Replayed() {
		return last
	}
	return nil
}

func replayedDates(replay audit.Replay) string {
	if from, to := words.Date(replay.From), words.Date(replay.To); from != to {
		return "from " + from + " to " + to
	}
	return "of " + words.Date(replay.To)
}

// replayNotice tells the reader of a summary where its history comes from. It is "" if nothing was replayed.
func (s *site) replayNotice() string {
	replay := s.h.Replay()
	if replay.Runs == 0 {
		return ""
	}
	notice := "The history " + replayedDates(replay) + " was replayed from past commits on " + words.Date(replay.MadeAt) +
		". No review took place on those dates."
	if s.onlyReplayed() {
		notice += " The figures end there, and are not those of today's code."
	}
	return notice
}

// replayedRunNotice is for a run's page. It is "" for an ordinary run.
func replayedRunNotice(r *audit.Review) string {
	if !r.Replayed() {
		return ""
	}
	return "No review took place on " + words.Date(r.ReviewedAt.UTC()) + ". This run was replayed from the commit of that date, on " +
		words.Minute(r.ReplayedAt) + "."
}

// runCount counts the log's runs, and the replayed ones apart.
func (s *site) runCount() string {
	count, replayed := phrase.Count(len(s.h.Reviews()), "run"), s.h.Replay().Runs
	return count + onlyIf(replayed > 0, fmt.Sprintf(" (%d replayed)", replayed))
}

// beforeReviews reports whether, at t, the log had only replayed runs.
func (s *site) beforeReviews(t time.Time) bool {
	reviews := s.ordinary()
	return s.h.Replay().Runs > 0 && (len(reviews) == 0 || reviews[0].ReviewedAt.UTC().After(t))
}

func replayedBand(points int) chart.Band {
	return chart.Band{Key: replayedTag.chartKey(), Points: points}
}

// replayLeftOut ends the note of a chart of reviews.
func (s *site) replayLeftOut() string {
	return onlyIf(s.h.Replay().Runs > 0, " It starts with the first review, after the replayed runs.")
}

// replayInTimeline says how much of an event was replayed, or returns "".
func (s *site) replayInTimeline(e event) string {
	switch {
	case e.line != nil:
		return onlyIf(s.h.Replay().Covers(e.at()), "replayed")
	case !e.spans[0].Review.Replayed():
		return ""
	case !e.ongoing && e.spans[len(e.spans)-1].End().Replayed():
		return "replayed"
	}
	return "replayed until " + words.Date(s.h.Replay().To)
}

// startingAdvice is what an empty list tells a new user.
const startingAdvice = "Start with " + replayCommand + " to fill the log from the past, or with rota run --next."
