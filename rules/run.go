package rules

import "iter"

// A Run is one review of one scope, with its findings compared with the
// scope's previous run.
type Run struct {
	ID             string        `json:"run_id"`
	ScopeID        string        `json:"scope_id"`
	Catalog        Pin           `json:"scope_ref"`
	TargetVersion  string        `json:"target_version"`
	Trigger        Trigger       `json:"trigger"`
	ApprovalRef    string        `json:"approval_ref,omitzero"`
	RequestedBy    string        `json:"requested_by,omitzero"`
	FirstRun       bool          `json:"first_run"`
	PreviousRunRef *string       `json:"previous_run_ref"`
	ChecksRun      []CheckRun    `json:"checks_run"`
	ChecksNotRun   []CheckNotRun `json:"checks_not_run"`
	ChecksChanged  []string      `json:"checks_changed"`
	Diff           Diff          `json:"diff"`
	DecidedSeen    []Row         `json:"decided_seen"`
	Carried        int           `json:"carried"`
	ReviewedBy     string        `json:"reviewed_by"`
	ReviewedAt     Time          `json:"reviewed_at"`

	// ReplayedAt is when the run was really made, if it is of past code and ReviewedAt is the date that it stands for.
	ReplayedAt Time `json:"replayed_at,omitzero"`

	// Changes stand for Diff and DecidedSeen. Only [Records.Stored] gives a valid run that has them.
	Changes *RunChanges `json:"changes,omitzero"`
}

// Trigger says why a run happened.
type Trigger string

// The triggers of a run.
const (
	Scheduled Trigger = "schedule"
	Manual    Trigger = "manual"
)

// Result is the outcome of a check that ran.
type Result string

// The results of a check.
const (
	Pass Result = "pass"
	Fail Result = "fail"
)

// A CheckRun is a check that ran.
type CheckRun struct {
	Check        string `json:"check"`
	Result       Result `json:"result"`
	OutputSHA256 string `json:"output_sha256"`
}

// A CheckNotRun is a check that did not run, which is never a pass.
type CheckNotRun struct {
	Check  string `json:"check"`
	Reason string `json:"reason"`
}

// A Diff is a run's findings by class. The order within a list does not matter.
type Diff ByClass[[]Row]

// A Row is a finding in a run. Its class decides which fields are set.
type Row struct {
	Fingerprint     string   `json:"fingerprint"`
	FindingRef      string   `json:"finding_ref,omitzero"`      // new, still open
	FixRef          string   `json:"fix_ref,omitzero"`          // fixed, gone unverified
	VerificationRef string   `json:"verification_ref,omitzero"` // fixed
	VerifiedBy      Verifier `json:"verified_by,omitzero"`      // fixed
	Check           string   `json:"check,omitzero"`            // not checked
	ClosedRef       string   `json:"closed_ref,omitzero"`       // reopened
	DecisionRef     string   `json:"decision_ref,omitzero"`     // decided
	ProposedVerb    string   `json:"proposed_verb,omitzero"`    // gone, reopened
}

// Counts returns the length of each list.
func (d Diff) Counts() Counts {
	return Counts{
		New: len(d.New), StillOpen: len(d.StillOpen), Fixed: len(d.Fixed), Reopened: len(d.Reopened),
		GoneUnverified: len(d.GoneUnverified), GoneUnexplained: len(d.GoneUnexplained), NotChecked: len(d.NotChecked),
	}
}

// List returns the run's list for [DecidedSeen] or one of the [Classes], and
// otherwise nil.
func (r *Run) List(class Class) *[]Row {
	if class == DecidedSeen {
		return &r.DecidedSeen
	}
	return (*ByClass[[]Row])(&r.Diff).Of(class)
}

// A Listing is a row with its place in a run.
type Listing struct {
	*Row
	Class Class
	Index int // in the list of its class
}

// Rows yields every row of the run, in the order of [Classes] and then the
// decided ones.
func (r *Run) Rows() iter.Seq[Listing] {
	return func(yield func(Listing) bool) {
		classes := Classes()
		for _, class := range append(classes[:], DecidedSeen) {
			rows := *r.List(class)
			for i := range rows {
				if !yield(Listing{&rows[i], class, i}) {
					return
				}
			}
		}
	}
}

// Entry returns the log's entry for the run.
func (r *Run) Entry() Entry {
	return Entry{
		RunID: r.ID, ScopeID: r.ScopeID, ReviewedAt: r.ReviewedAt,
		TargetVersion: r.TargetVersion, Trigger: r.Trigger, Counts: r.Diff.Counts(),
	}
}

// The Log lists every run in order. Entries are only ever appended.
type Log struct {
	ID           string   `json:"log_id"`
	Catalog      Pin      `json:"catalog_ref"`
	AsOf         Time     `json:"as_of"`
	Entries      []Entry  `json:"entries"`
	Coverage     Coverage `json:"coverage"`
	OpenFindings int      `json:"open_findings"`
}

// An Entry is the log's summary of one run.
type Entry struct {
	RunID         string  `json:"run_id"`
	ScopeID       string  `json:"scope_id"`
	ReviewedAt    Time    `json:"reviewed_at"`
	TargetVersion string  `json:"target_version"`
	Trigger       Trigger `json:"trigger"`
	Counts        Counts  `json:"counts"`
}

// Latest holds each scope's last entry, by scope id. It is all that coverage
// and the rotation need of a log, and a caller can update it as the log grows.
type Latest map[string]*Entry

// LatestOf returns the last entry of each scope among entries.
func LatestOf(entries []Entry) Latest {
	latest := Latest{}
	for i := range entries {
		latest[entries[i].ScopeID] = &entries[i]
	}
	return latest
}
