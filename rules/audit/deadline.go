package audit

import (
	"maps"
	"slices"
	"time"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// OpenSince returns when a finding last became open: when a run first listed it or reopened it, or when the
// decision or the verification that had closed it stopped counting. Ages count from here, and so do
// deadlines, except that none counts from before a replay was made.
func (h *History) OpenSince(f *Finding) time.Time {
	if h.OpenAgain(f) {
		return h.closedUntil(f.lastSpan(), h.asOf)
	}
	for i, span := range slices.Backward(f.Spans[1:]) {
		before, t := f.Spans[i], span.Review.ReviewedAt.UTC()
		if span.Class.Open() && !before.Class.Open() {
			return h.closedUntil(before, t)
		}
		if span.Class == rules.Reopened {
			return t
		}
	}
	return f.Spans[0].Review.ReviewedAt.UTC()
}

// closedUntil returns when a finding that a span left closed became open again, given that it was open at t.
func (h *History) closedUntil(closed *Span, t time.Time) time.Time {
	if judgement := h.overturnedAt(&closed.Step, t); judgement != nil {
		return judgement.At.UTC()
	}
	if line := h.ledger[closed.Finding.Fingerprint].Lapsed(t); line != nil && closed.Row.DecisionRef != "" {
		return line.End()
	}
	return t
}

// Deadline returns the time from which a finding is late. It has none if it is closed, if a decision is
// about to close it, if its scope is retired, or if rota.yaml has no deadline for its present severity.
func (h *History) Deadline(f *Finding) (deadline time.Time, ok bool) {
	days, ok := h.config.Deadlines[f.Last().Details.Severity]
	if !ok || f.Scope.Retired || !f.Open() && !h.OpenAgain(f) {
		return time.Time{}, false
	}
	if decision := h.Decision(f.Fingerprint); decision != nil && !decision.Lapsed(h.asOf) {
		return time.Time{}, false
	}
	start := h.OpenSince(f)
	if known := h.knownSince(); start.Before(known) {
		start = known
	}
	return start.AddDate(0, 0, days), true
}

// Late reports whether a finding's deadline has come.
func (h *History) Late(f *Finding) bool {
	deadline, ok := h.Deadline(f)
	return ok && !h.asOf.Before(deadline)
}

// It reports a severity at a time, so that thousands of late findings give four lines at most.
var deadlineHolds = newRule("deadline-holds", Warn,
	"Applied only if rota.yaml has deadlines. No open finding is late. A late one fails check --strict, but never stops a build.",
	func(p *pass, severity rules.Severity) {
		h := p.History
		late := slices.DeleteFunc(slices.Clone(h.findings), func(f *Finding) bool {
			return f.Last().Details.Severity != severity || !h.Late(f)
		})
		if len(late) == 0 {
			return
		}
		oldest := slices.MinFunc(late, func(a, b *Finding) int { return h.OpenSince(a).Compare(h.OpenSince(b)) })
		p.report(p.at("deadlines.%s", severity), "is %s, so %s %s late; %s has been open since %s; see rota show --late --severity %s",
			phrase.Count(h.config.Deadlines[severity], "day"), phrase.Count(len(late), "finding"), phrase.Either(len(late), "is", "are"),
			oldest.ID, h.OpenSince(oldest).Format(time.DateOnly), severity)
	})

func (a *auditor) checkDeadlines() {
	for _, severity := range slices.Sorted(maps.Keys(a.History.config.Deadlines)) {
		deadlineHolds.apply(a, locationOf(a.records.Config), severity)
	}
}
