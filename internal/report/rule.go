package report

import (
	"regexp"
	"strings"

	"github.com/rota/rota/rules"
)

// describeRule notes what a report says of a rule, unless it has said something already.
func (r *Report) describeRule(id string, text rules.RuleText) {
	if _, known := r.Rules[id]; known || id == "" || text == (rules.RuleText{}) {
		return
	}
	if r.Rules == nil {
		r.Rules = map[string]rules.RuleText{}
	}
	r.Rules[id] = text
}

var (
	placeholder = regexp.MustCompile(`\{\w*\}`)
	sentenceEnd = regexp.MustCompile(`\.\s+[A-Z]`)
)

// ruleText returns a rule's text, with nothing said twice. If the summary is missing, or
// is a message with placeholders as ruff's are, the description's first sentence stands in.
func ruleText(summary, description, url string) rules.RuleText {
	summary, description = strings.TrimSpace(summary), strings.TrimSpace(description)
	if summary == "" || placeholder.MatchString(summary) {
		if sentence := firstSentence(description); sentence != "" {
			summary = sentence
		}
	}
	// A line of the description may be the summary again, but in Markdown.
	if first, rest, _ := strings.Cut(description, "\n"); strings.ReplaceAll(first, "`", "") == strings.ReplaceAll(summary, "`", "") {
		description = strings.TrimSpace(rest)
	}
	return rules.RuleText{Summary: summary, Description: description, URL: strings.TrimSpace(url)}
}

// firstSentence returns the first of a text's first paragraph, after any Markdown headings.
func firstSentence(text string) string {
	for strings.HasPrefix(text, "#") {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimSpace(text)
	}
	text, _, _ = strings.Cut(text, "\n\n")
	text, _, _ = strings.Cut(text, "```")
	if end := sentenceEnd.FindStringIndex(text); end != nil {
		text = text[:end[0]+1]
	}
	return strings.Join(strings.Fields(text), " ")
}
