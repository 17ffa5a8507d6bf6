package audit

import (
	"fmt"
	"slices"

	"github.com/rota/rota/rules"
)

var countsRecompute = newRule("counts-recompute", Block,
	"Repeating a coverage review of the same window gives the same lists. Unproven if a run in that window has no file.",
	func(p *pass, review *rules.CoverageReview) {
		h, window := p.History, review.Window
		if window.From.UTC().After(window.To.UTC()) {
			p.report(p.at("window"), "runs backwards, from %s to %s; swap its ends", window.From, window.To)
			return
		}
		n := h.entriesReviewed(review)
		for _, r := range Ordinary(h.within(window, n)) {
			if r.invalid {
				p.decide(cannotTell)
				return
			} else if r.Run == nil {
				p.reportAs(Unproven, p.at("window"), "includes %s, which has no run file to recompute the lists from", r.RunID)
				return
			}
		}

		catalog := &pinned{Catalog: h.catalog}
		if pin := h.catalogAfter(n); pin != (rules.Pin{}) {
			catalog = p.resolve("window", pin)
		}
		if catalog == nil {
			return
		}
		// Before the first run nothing says which catalog was reviewed, so any saved one may match.
		for _, version := range h.pins {
			if n == 0 && sameSet(review.NeverReviewed, version.Coverage(nil, window.To.End()).NeverReviewed) {
				catalog = version
			}
		}

		got, want := review.Gaps, h.gaps(catalog.Catalog, window, n)
		same := func(field string, got, want []string) { p.sameList(p.at("%s", field), sorted(got), sorted(want)) }
		missed := func(m rules.MissedCheck) string { return fmt.Sprintf("%s: %d of %d", m.Check, m.NotRun, m.Runs) }
		back := func(r rules.Recurrence) string { return fmt.Sprintf("%s: %d", r.Fingerprint, r.Reopened) }
		same("never_reviewed", got.NeverReviewed, want.NeverReviewed)
		same("overdue_twice", got.OverdueTwice, want.OverdueTwice)
		same("checks_never_failing", got.NeverFailing, want.NeverFailing)
		same("checks_often_not_run", mapped(got.OftenNotRun, missed), mapped(want.OftenNotRun, missed))
		same("recurring", mapped(got.Recurring, back), mapped(want.Recurring, back))
	})

// catalogAfter returns the pin of the catalog in use after the first n entries. It is zero if there is no log.
func (h *History) catalogAfter(n int) rules.Pin {
	if n > 0 && h.reviews[n-1].Run != nil {
		return h.reviews[n-1].Run.Catalog
	}
	return h.log.Catalog
}

// PinnedGaps is the coverage review of a window with the catalog of that time, as the
// audit recomputes it. It is proven only if that catalog and all the window's runs have files.
func (h *History) PinnedGaps(window rules.Window) (gaps rules.Gaps, proven bool) {
	n, catalog := h.entriesBy(window.To.End()), h.catalog
	if n > 0 {
		catalog = h.Pinned(h.catalogAfter(n))
		if catalog == nil {
			return h.Gaps(window), false
		}
	}
	hasNoFile := func(r *Review) bool { return r.Run == nil }
	return h.gaps(catalog, window, n), !slices.ContainsFunc(Ordinary(h.within(window, n)), hasNoFile)
}

// entriesReviewed returns how many entries a coverage review is based on.
func (h *History) entriesReviewed(review *rules.CoverageReview) int {
	end := review.Window.To.End()
	return min(h.entriesNamed(review.Log, end), h.entriesBy(end))
}

// Gaps is the coverage review of a window, with the current catalog. It counts checks
// and findings only in the runs that have a file, and leaves out the replayed runs.
func (h *History) Gaps(window rules.Window) rules.Gaps {
	return h.gaps(h.catalog, window, h.entriesBy(window.To.End()))
}

// Within returns the reviews of a window, in log order.
func (h *History) Within(window rules.Window) []*Review {
	return h.within(window, h.entriesBy(window.To.End()))
}

func (h *History) within(window rules.Window, n int) []*Review {
	return h.reviews[min(h.entriesBy(window.From.UTC().Add(-1)), n):n]
}

// gaps reviews a window using the first n entries. It does not scan the entries before the window.
func (h *History) gaps(catalog *rules.Catalog, window rules.Window, n int) rules.Gaps {
	reviews := Ordinary(h.within(window, n))
	var entries []rules.Entry
	for _, last := range h.latestOrdinary(n-len(reviews), catalog) {
		entries = append(entries, *last)
	}
	var runs []*rules.Run
	for _, review := range reviews {
		entries = append(entries, *review.Entry)
		if review.Run != nil {
			runs = append(runs, review.Run)
		}
	}
	return catalog.Gaps(window, entries, runs)
}
