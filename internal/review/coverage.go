package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Coverage reviews the log from one day to another. Either may be zero: the default
// is the last 90 days. The review is proven if every run and catalog that it needs is
// on file.
func Coverage(h *audit.History, from, to rules.Time) (_ *rules.CoverageReview, proven bool, err error) {
	for _, date := range []rules.Time{from, to} {
		if !date.IsZero() && len(date.String()) != len(time.DateOnly) {
			return nil, false, fmt.Errorf("--from and --to take whole days, such as 2026-03-09, and not %s", date)
		}
	}
	window := rules.LastDays(90, cmp.Or(to.UTC(), h.AsOf()))
	window.From = cmp.Or(from, window.From)
	if window.From.UTC().After(window.To.UTC()) {
		return nil, false, fmt.Errorf("the window runs backwards, from %s to %s", window.From, window.To)
	}
	gaps, proven := h.PinnedGaps(window)
	return &rules.CoverageReview{Window: window, Gaps: gaps, Proposals: gaps.Proposals()}, proven, nil
}

// SaveCoverage records such a review, which must be proven.
func SaveCoverage(ctx context.Context, s *store.Store, from, to rules.Time) (review *rules.CoverageReview, err error) {
	err = s.Update(ctx, func(tx *store.Tx) (err error) {
		var proven bool
		review, proven, err = Coverage(tx.History, from, to)
		switch {
		case err != nil:
			return err
		case review.Window.To.UTC().After(tx.Now):
			return fmt.Errorf("--to is %s, which has not come yet, so this review cannot be saved", review.Window.To)
		case !proven:
			return errors.New("a run or a catalog of this period is missing, so the review cannot be proved; choose a later --from")
		}
		tx.AddCoverageReview(review)
		return nil
	})
	return review, err
}
