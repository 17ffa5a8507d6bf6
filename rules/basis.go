package rules

// A Basis is what a doubt rests on, so that a later run need not work it out again. It speaks of the commit
// of the run whose evidence has it. It holds nothing made from the content of the files under review.
type Basis struct {
	// Inputs is a digest of the check, the scopes that run it, the version last seen and the verified fix.
	// It is "report" if the doubt is what the check itself said in the run.
	Inputs string `json:"inputs"`
	// Files says where a change may end the doubt: "none", "file" (only at Path), "scope" or "repository".
	// If it is empty, the doubt may end without any change.
	Files string `json:"files,omitzero"`
	Path  string `json:"path,omitzero"` // where the problem was last found

	// History is "missing" if the clone did not have the version last seen, and "unmerged" if only another branch did.
	History string `json:"history,omitzero"`
	Passed  bool   `json:"passed,omitzero"` // its test passed in the run

	// The rest say how far the search has come.
	Reported string `json:"reported,omitzero"` // the last first-parent commit at which the check reports it, or "none"
	Line     int    `json:"line,omitzero"`     // of Path
	Home     string `json:"home,omitzero"`     // a path at which the check would report it, if that is not Path
	Version  string `json:"version,omitzero"`  // that has it at Line, if that is not the run's commit
}
