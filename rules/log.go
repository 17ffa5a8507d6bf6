package rules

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
// and the rotation need of a log, and a caller can keep it up as the log grows.
type Latest map[string]*Entry

// LatestOf returns the last entry of each scope among entries.
func LatestOf(entries []Entry) Latest {
	latest := Latest{}
	for i := range entries {
		latest[entries[i].ScopeID] = &entries[i]
	}
	return latest
}
