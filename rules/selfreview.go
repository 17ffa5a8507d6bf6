package rules

// A SelfReview is a worker's review of its own change before someone else reviews it.
type SelfReview struct {
	ID            string        `json:"self_review_id"`
	Change        string        `json:"change"`
	ChangedPaths  []string      `json:"changed_paths"`
	ScopesTouched []string      `json:"scopes_touched"`
	ChecksRun     []OwnCheck    `json:"checks_run"`
	ChecksNotRun  []CheckNotRun `json:"checks_not_run"`
	OwnFindings   []OwnFinding  `json:"own_findings"`
	HandedTo      string        `json:"handed_to"`
	SelfApproval  bool          `json:"self_approval"`
}

// An OwnCheck is a check that ran on one's own change.
type OwnCheck struct {
	Check     string `json:"check"`
	Result    Result `json:"result"`
	OutputRef string `json:"output_ref"`
}

// An OwnFinding is a problem found in one's own change, fixed or not.
type OwnFinding struct {
	Fingerprint   string `json:"fingerprint"`
	FindingRef    string `json:"finding_ref"`
	FixedInChange bool   `json:"fixed_in_change"`
}
