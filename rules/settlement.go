package rules

// A Settlement has the reasons for which rota settle, between two runs, left gone findings open.
// It closes nothing, and no figure depends on it.
type Settlement struct {
	RecordHeader
	ScopeID       string               `json:"scope_id"`
	TargetVersion string               `json:"target_version"` // of the scope's last run
	Unsettled     map[string]Unsettled `json:"unsettled"`      // by fingerprint
}

// WantID implements [Record].
func (s Settlement) WantID() string { return digestID("ST-", s) }

// Folder implements [Record].
func (Settlement) Folder() string { return "settlements" }
