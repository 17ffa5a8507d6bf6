package audit

import (
	"slices"

	"github.com/rota/rota/rules"
)

func (h *History) loadSettlements(r *rules.Records) {
	h.settlements = map[string][]*rules.Settlement{}
	for _, s := range recordsBy(r.Settlements, h.asOf) {
		for fingerprint := range s.Unsettled {
			h.settlements[fingerprint] = append(h.settlements[fingerprint], s)
		}
	}
}

// Unsettled returns the latest reason for which settling leaves a gone finding open, or nil. If rota settle has given
// that reason since the scope's last run, it returns that record too. Otherwise the reason is the last run's.
func (h *History) Unsettled(f *Finding) (*rules.Unsettled, *rules.Settlement) {
	last := f.Last()
	if !last.Class.Gone() {
		return last.Unsettled, nil
	}
	for _, s := range slices.Backward(h.settlements[f.Fingerprint]) {
		if s.ScopeID == f.Scope.ID && s.TargetVersion == last.Review.TargetVersion && !s.At.UTC().Before(last.Review.ReviewedAt.UTC()) {
			return new(s.Unsettled[f.Fingerprint]), s
		}
	}
	return last.Unsettled, nil
}
