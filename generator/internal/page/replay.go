package page

import (
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/generator/internal/chart"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// This file has what the pages say of runs that rota replay made afterwards, from past commits.

const replayCommand = "rota replay"

var replayedTag = tag{"replayed", "Replayed"}

// ordinary returns the runs that took place on their dates.
func (s *site) ordinary() []*audit.Review { return audit.Ordinary(s.h.Reviews()) }

// onlyReplayed reports whether the log has runs, and no review: the replay was interrupted, or the site is as of a date within it.
func (s *site) onlyReplayed() bool { return len(s.h.Reviews()) > 0 && len(s.ordinary()) == 0 }

// awaitsFirstApproval reports whether the site is as a replay leaves it: every scope was reviewed lately and in full, and
// all that is missing is a person's first decision on the schedule. That says nothing against what the reviews found.
func (s *site) awaitsFirstApproval() bool {
	h := s.h
	doubtful := func(scope *audit.Scope) bool {
		return h.State(scope) != rules.Fresh || scope.Partial() || h.Quarantined(scope) || !scope.Last().Proven()
	}
	return h.Replay().Runs > 0 && h.Schedule() != nil && len(h.Approvals()) == 0 &&
		!slices.ContainsFunc(h.CatalogScopes(), doubtful) && h.Open().NotChecked == 0 && !s.jobStopped()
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
