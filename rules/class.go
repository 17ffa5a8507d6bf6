package rules

// Class is the result of one run for one finding. A run's diff lists its findings by class.
type Class string

// The seven classes of a diff, and two for findings that a decision closed.
const (
	New             Class = "new"
	Reopened        Class = "reopened"
	StillOpen       Class = "still_open"
	GoneUnverified  Class = "gone_unverified"
	GoneUnexplained Class = "gone_unexplained"
	NotChecked      Class = "not_checked"
	Fixed           Class = "fixed"

	DecidedSeen   Class = "decided_seen"
	DecidedUnseen Class = "decided_unseen" // in the evidence only: a run does not list it
)

// Classes returns the classes of a diff, the most important first.
func Classes() [7]Class {
	return [...]Class{New, Reopened, StillOpen, GoneUnverified, GoneUnexplained, NotChecked, Fixed}
}

// Present reports whether the finding is open and the run saw it.
func (c Class) Present() bool { return c == New || c == Reopened || c == StillOpen }

// Gone reports whether the finding's check ran and no longer reports it, with no verified fix.
func (c Class) Gone() bool { return c == GoneUnverified || c == GoneUnexplained }

// Open reports whether the finding is open after the run.
func (c Class) Open() bool { return c.Present() || c.Gone() || c == NotChecked }

// FollowUp returns the pack's name for the next action on a finding of this class, or "".
func (c Class) FollowUp() string { return followUps[c] }

var followUps = map[Class]string{
	New:             "findings-to-fixes.record-finding",
	Reopened:        "findings-to-fixes.triage",
	StillOpen:       "findings-to-fixes.propose-fix",
	GoneUnverified:  "findings-to-fixes.verify-fix",
	GoneUnexplained: "findings-to-fixes.reproduce",
}

// ByClass holds one value for each class of a diff.
type ByClass[T any] struct {
	New             T `json:"new"`
	StillOpen       T `json:"still_open"`
	Fixed           T `json:"fixed"`
	GoneUnverified  T `json:"gone_unverified"`
	GoneUnexplained T `json:"gone_unexplained"`
	NotChecked      T `json:"not_checked"`
	Reopened        T `json:"reopened"`
}

// Of returns the field of a class, or nil if a diff has no such class.
func (b *ByClass[T]) Of(class Class) *T {
	switch class {
	case New:
		return &b.New
	case StillOpen:
		return &b.StillOpen
	case Fixed:
		return &b.Fixed
	case GoneUnverified:
		return &b.GoneUnverified
	case GoneUnexplained:
		return &b.GoneUnexplained
	case NotChecked:
		return &b.NotChecked
	case Reopened:
		return &b.Reopened
	default:
		return nil
	}
}

// Counts is the number of findings in each class of a diff.
type Counts ByClass[int]

// Of returns the count of one of the [Classes].
func (c Counts) Of(class Class) int { return *(*ByClass[int])(&c).Of(class) }

// Carried returns how many findings come from earlier runs.
func (c Counts) Carried() int { return c.Open().Total() + c.Fixed - c.New }

// Open returns the findings that stay open, which is all but the fixed.
func (c Counts) Open() Open {
	return Open{
		Present:         c.New + c.StillOpen + c.Reopened,
		GoneUnconfirmed: c.GoneUnverified + c.GoneUnexplained,
		NotChecked:      c.NotChecked,
	}
}

// Open counts open findings in their three parts.
type Open struct {
	Present         int `json:"present"`
	GoneUnconfirmed int `json:"gone_unconfirmed"`
	NotChecked      int `json:"not_checked"`
}

// Total returns the sum of the parts.
func (o Open) Total() int { return o.Present + o.GoneUnconfirmed + o.NotChecked }

// Plus returns the sum of two counts, part by part.
func (o Open) Plus(p Open) Open {
	return Open{o.Present + p.Present, o.GoneUnconfirmed + p.GoneUnconfirmed, o.NotChecked + p.NotChecked}
}
