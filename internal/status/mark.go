package status

import (
	"time"

	"github.com/rota/rota/rules"
)

// A Mark says what the ledger has gained for an open finding, and its scope's next run has yet to act on.
type Mark string

// The marks. Most findings have none, which is "".
const (
	Waived    Mark = "waived"    // a decision closes it
	Verified  Mark = "verified"  // it is fixed, if the run does not see it
	Withdrawn Mark = "withdrawn" // the last run left it closed, by a decision that a person has withdrawn
)

// Mark returns the finding's mark, or "".
func (s Status) Mark() Mark {
	switch {
	case !s.Open() || len(s.history.Ledger(s.finding.Fingerprint)) == 0:
		return ""
	case s.Decision() != nil:
		return Waived
	case s.State == Lapsed && s.history.Lapsed(s.finding).Type == rules.Withdrawal:
		return Withdrawn
	case s.awaitsRun():
		return Verified
	}
	return ""
}

// awaitsRun reports whether the finding has a verified fix that settling has not doubted since.
func (s Status) awaitsRun() bool {
	_, verification := s.Fix()
	if verification == nil {
		return false
	}
	doubt, settlement := s.history.Unsettled(s.finding)
	doubtedAt := s.finding.Last().Review.ReviewedAt
	if settlement != nil {
		doubtedAt = settlement.At
	}
	return doubt == nil || verification.At.UTC().After(doubtedAt.UTC())
}

// Marks counts findings by their marks.
type Marks struct {
	Waived    int `json:"waived"`
	Verified  int `json:"verified"`
	Withdrawn int `json:"withdrawn"`
}

// Add counts a finding's mark, which may be "".
func (m *Marks) Add(mark Mark) {
	switch mark {
	case Waived:
		m.Waived++
	case Verified:
		m.Verified++
	case Withdrawn:
		m.Withdrawn++
	}
}

// Of returns the count of a mark.
func (m Marks) Of(mark Mark) int {
	return map[Mark]int{Waived: m.Waived, Verified: m.Verified, Withdrawn: m.Withdrawn}[mark]
}

// OpenSince returns when the finding was first seen, or last became open again.
func (s Status) OpenSince() time.Time { return s.history.OpenSince(s.finding) }

// Deadline returns the time from which the finding is late, if it has one.
func (s Status) Deadline() (time.Time, bool) { return s.history.Deadline(s.finding) }

// Late reports whether the finding's deadline has come.
func (s Status) Late() bool { return s.history.Late(s.finding) }
