package rules

// FindingTexts say more of a finding than its title. Each may have several lines, and any may be missing.
// A run records them only when they change, and they then replace all the earlier ones.
type FindingTexts struct {
	Message     string `json:"message,omitzero"`     // the whole message, if the title is only its start
	Description string `json:"description,omitzero"` // a reviewer's account of the problem
	Suggestion  string `json:"suggestion,omitzero"`  // how to fix it
}

// Texts returns the message, the description and the suggestion.
func (d Details) Texts() FindingTexts { return FindingTexts{d.Message, d.Description, d.Suggestion} }

// WithTexts returns d with another message, description and suggestion.
func (d Details) WithTexts(t FindingTexts) Details {
	d.Message, d.Description, d.Suggestion = t.Message, t.Description, t.Suggestion
	return d
}

// A RuleText is what a check's report says of one of its rules. Any part may be missing.
type RuleText struct {
	Summary     string `json:"summary,omitzero"`     // one line
	Description string `json:"description,omitzero"` // plain text or Markdown, as the tool wrote it
	URL         string `json:"url,omitzero"`         // of its documentation: https or http
}
