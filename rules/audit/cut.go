package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

// cut drops all that is later than the history's time. The whole log had to be
// folded first, because every record is audited.
func (h *History) cut() {
	n := h.entriesBy(h.asOf)
	later := func(t rules.Time) bool { return t.UTC().After(h.asOf) }
	h.approvals = slices.DeleteFunc(h.approvals, func(a *rules.Approval) bool { return later(a.DecidedAt) })
	h.picks = slices.DeleteFunc(h.picks, func(p *Audited[rules.Pick]) bool { return later(p.Record.AsOf) })
	h.coverageReviews = slices.DeleteFunc(h.coverageReviews, func(r *Audited[rules.CoverageReview]) bool {
		return later(r.Record.Window.To) || h.entriesReviewed(r.Record) > n
	})
	h.proofs = slices.DeleteFunc(h.proofs, func(p *Audited[rules.Proof]) bool { return later(p.Record.At) })
	if n == len(h.reviews) {
		return
	}

	h.reviews, h.truncated = h.reviews[:n], true
	h.scopes = slices.DeleteFunc(h.scopes, func(s *Scope) bool {
		s.Reviews = slices.DeleteFunc(s.Reviews, func(r *Review) bool { return r.index >= n })
		if last := s.Last(); last != nil {
			last.Next = nil
		} else if s.Retired {
			delete(h.scopeByID, s.ID)
			return true
		}
		return false
	})
	h.findings = slices.DeleteFunc(h.findings, func(f *Finding) bool {
		f.Steps = slices.DeleteFunc(f.Steps, func(s *Step) bool { return s.Review.index >= n })
		return len(f.Steps) == 0
	})
	for _, s := range h.scopes {
		s.listed = slices.DeleteFunc(s.listed, func(f *Finding) bool { return len(f.Steps) == 0 })
	}
}
