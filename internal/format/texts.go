package format

// The most characters that a text of a finding or of a rule may have. rota cuts a longer one before it records it.
const (
	LongestText        = 4000 // a finding's message, description or suggestion
	LongestSummary     = 300
	LongestDescription = 8000 // of a rule
	LongestLink        = 2000
)

var (
	findingTexts = optional("finding_texts", keyed(openObject(
		optional("message", text(LongestText), "The whole message, if the title is only its start."),
		optional("description", text(LongestText), "A reviewer's account of the problem."),
		optional("suggestion", text(LongestText), "How to fix it."),
	)), "By fingerprint, for the findings whose texts are new or have changed.")
	ruleTexts = optional("rule_texts", keyed(keyed(openObject(
		optional("summary", text(LongestSummary), ""),
		optional("description", text(LongestDescription), "Plain text or Markdown."),
		optional("url", webAddress.upTo(LongestLink), "Where the rule is documented."),
	))), "By check and then by rule, for the rules whose texts are new or have changed.")
	broughtBy = optional("brought_by", keyed(matching(`^[0-9a-f]{7,64}$`, "a commit's id, in lowercase hex digits")),
		"The commit that brought each new or reopened finding, where that is known. By fingerprint.")
)
