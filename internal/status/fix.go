package status

import (
	"cmp"

	"github.com/rota/rota/rules"
)

// StandingFix returns the fix that closed the finding or may yet close it, and its verification. Either may be nil.
// Unlike [Status.Fix], it leaves out a fix after which a run still saw the finding.
func (s Status) StandingFix() (fix, verification *rules.Line) {
	if s.Fixed() {
		lines, row := s.history.Ledger(s.finding.Fingerprint), s.finding.Last().Row
		return lines.Named(rules.Fix, row.FixRef), lines.Named(rules.Verification, row.VerificationRef)
	}
	fix, verification = s.Fix()
	if fix == nil {
		return nil, nil
	}
	recorded := cmp.Or(verification, fix).At.UTC()
	if seen := s.finding.LastSeen(); seen != nil && recorded.Before(seen.Review.ReviewedAt.UTC()) && !s.Class.Gone() {
		return nil, nil
	}
	return fix, verification
}
