package rules

// A Base names the record that a file lists its changes from.
type Base struct {
	RunID  string `json:"run_id"`
	SHA256 string `json:"sha256"` // the digest of that record as it is on file
}

// RunChanges stand in a file for the rows of a large run. They apply to the rows of the base
// once its new rows are added to still_open, and its new, reopened and fixed lists are emptied.
type RunChanges struct {
	Base Base `json:"base"`

	New             ListChanges[Row] `json:"new,omitzero"`
	StillOpen       ListChanges[Row] `json:"still_open,omitzero"`
	Fixed           ListChanges[Row] `json:"fixed,omitzero"`
	GoneUnverified  ListChanges[Row] `json:"gone_unverified,omitzero"`
	GoneUnexplained ListChanges[Row] `json:"gone_unexplained,omitzero"`
	NotChecked      ListChanges[Row] `json:"not_checked,omitzero"`
	Reopened        ListChanges[Row] `json:"reopened,omitzero"`
	DecidedSeen     ListChanges[Row] `json:"decided_seen,omitzero"`
}

// EvidenceChanges stand in a file for the lists of a large run's evidence. They apply to
// the lists of the base once what that saw for the first time is added to previous_open.
type EvidenceChanges struct {
	Base Base `json:"base"`

	SeenNow       map[string]ListChanges[string] `json:"seen_now"` // for every check that has a list
	PreviousOpen  ListChanges[OpenFinding]       `json:"previous_open,omitzero"`
	ClosedBefore  ListChanges[Closure]           `json:"closed_before,omitzero"`
	Fixes         ListChanges[FixClaim]          `json:"fixes,omitzero"`
	Verifications ListChanges[VerificationClaim] `json:"verifications,omitzero"`
	Details       MapChanges[Details]            `json:"details,omitzero"`
	Lines         map[string]int                 `json:"lines,omitempty"` // for details that differ only in their line
	Unsettled     MapChanges[Unsettled]          `json:"unsettled,omitzero"`
}

// ListChanges change a list that has one item for each fingerprint.
type ListChanges[T any] struct {
	Remove []string       `json:"remove,omitempty"` // fingerprints
	Insert []Insertion[T] `json:"insert,omitempty"`
}

// An Insertion puts items into a list, in place of any that have the same fingerprints.
type Insertion[T any] struct {
	After string `json:"after,omitzero"` // a fingerprint; "" for the start of the list
	Items []T    `json:"items"`
}

// MapChanges change a map whose keys are fingerprints.
type MapChanges[T any] struct {
	Remove []string     `json:"remove,omitempty"`
	Set    map[string]T `json:"set,omitempty"`
}

// Unresolved says why the changes in a file give no whole record.
type Unresolved struct {
	Fault
	// Missing says that a record which they rest on is missing or unusable. Otherwise they contradict their base.
	Missing bool
}
