package rules

import (
	"math/big"
	"strconv"
	"strings"
	"time"
)

// DefaultScopesPerWindow is the size of a pick when there is no schedule.
const DefaultScopesPerWindow = 3

// NotActivated is the only activation that a schedule may have.
const NotActivated = "not_activated"

// A Schedule proposes how often to review, and how much each time. Only an
// [Approval] lets anything run on it.
type Schedule struct {
	ID              string    `json:"schedule_id"`
	Catalog         Pin       `json:"catalog_ref"`
	Activation      string    `json:"activation"`
	ActivationPath  string    `json:"activation_path"`
	Cadence         Cadence   `json:"cadence"`
	ScopesPerWindow int       `json:"scopes_per_window"`
	PerWindow       Allowance `json:"per_window"`
	Enqueues        []string  `json:"enqueues"`
	Start           *Time     `json:"start"`
	Stop            *Time     `json:"stop"`
	ApprovalNeeded  bool      `json:"approval_needed"`
	MissedWindows   string    `json:"missed_windows"`
	EnqueueIdentity string    `json:"enqueue_identity"`
}

// Cadence is the length of a window and the time of day at which it opens.
type Cadence struct {
	Every string `json:"every"`  // ISO 8601 days or weeks, such as P3D or P1W
	AtUTC string `json:"at_utc"` // such as 06:00
}

// Allowance is the budget of one window.
type Allowance struct {
	MaxRuntimeSeconds int  `json:"max_runtime_seconds"`
	MaxModelCalls     *int `json:"max_model_calls"`
	MaxOutstanding    int  `json:"max_outstanding"`
}

// Days returns the length of a window, or 0 if Every is malformed.
func (c Cadence) Days() int {
	n, _ := strconv.Atoi(strings.Trim(c.Every, "PDW"))
	if strings.HasSuffix(c.Every, "W") {
		return 7 * n
	}
	return n
}

// Window returns when the window that contains t opened, and when the next does.
// Windows are counted from the first Monday of 1970. Before the schedule's start
// and after its stop none is open.
func (s *Schedule) Window(t time.Time) (opened, next time.Time, open bool) {
	origin, err := time.Parse("2006-01-02 15:04", "1970-01-05 "+s.Cadence.AtUTC)
	length := int64(s.Cadence.Days()) * 24 * 60 * 60
	if err != nil || length <= 0 {
		return opened, next, false
	}
	into := ((t.Unix()-origin.Unix())%length + length) % length
	opened, next = time.Unix(t.Unix()-into, 0).UTC(), time.Unix(t.Unix()-into+length, 0).UTC()
	return opened, next, (s.Start == nil || !t.Before(s.Start.UTC())) && (s.Stop == nil || !t.After(s.Stop.UTC()))
}

// Capacity compares the reviews that each window needs with those that are scheduled.
type Capacity struct {
	Needed    float64 `json:"needed_per_window"` // to one decimal place
	PerWindow int     `json:"per_window"`
	// ShortIntervals counts the scopes whose interval is shorter than a window. A window
	// reviews a scope once at most, so they become overdue however much room it has.
	ShortIntervals int `json:"short_intervals"`
}

// Capacity sums cadence ÷ interval over the scopes.
func (s *Schedule) Capacity(scopes []Scope) Capacity {
	needed, short := new(big.Rat), 0
	for _, scope := range scopes {
		needed.Add(needed, big.NewRat(int64(s.Cadence.Days()), int64(scope.Interval)))
		if scope.Interval < s.Cadence.Days() {
			short++
		}
	}
	return Capacity{Needed: roundHalfUp(needed, 1), PerWindow: s.ScopesPerWindow, ShortIntervals: short}
}

// KeepsUp reports whether a window has room for the scopes that come due, and opens before any is overdue.
func (c Capacity) KeepsUp() bool { return c.Needed <= float64(c.PerWindow) && c.ShortIntervals == 0 }
