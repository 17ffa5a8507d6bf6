package check

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/rules"
)

// paragraphs is [collector.flatten] for a text that keeps its lines, and it cuts the text to a number of characters.
func (col *collector) paragraphs(text string, longest int) string {
	if text == "" {
		return ""
	}
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\t' }
	var lines []string
	for line := range strings.Lines(strings.ToValidUTF8(col.normalize(text), "\uFFFD")) {
		lines = append(lines, strings.TrimRightFunc(strings.Join(strings.FieldsFunc(line, isControl), " "), unicode.IsSpace))
	}
	return phrase.Clip(strings.Trim(strings.Join(lines, "\n"), "\n"), longest)
}

// textsOf returns what a report says of a finding, besides its title. The message may still have code in it.
func (col *collector) textsOf(f report.Finding, titleIsCut bool) (texts rules.FindingTexts) {
	// What a built-in check says is a line of the source.
	if (titleIsCut || f.Message != "") && col.check.builtin == nil {
		texts.Message = col.paragraphs(cmp.Or(f.Message, f.Title), format.LongestText)
	}
	texts.Description = col.paragraphs(f.Description, format.LongestText)
	texts.Suggestion = col.paragraphs(f.Suggestion, format.LongestText)
	return texts
}

// addRuleTexts keeps what a report says of its rules, unless an earlier one has said it.
func (col *collector) addRuleTexts(r report.Report) {
	for id, text := range r.Rules {
		rule := col.oneLine(id)
		col.ruleTexts[rule] = cmp.Or(col.ruleTexts[rule], text)
	}
}

// textsOfRules returns the texts of the rules that some findings have, from the reports or else from the preset.
// Of a rule that found a secret it gives only the link, since some tools quote the secret in the rule's description.
func (col *collector) textsOfRules(findings []Finding) (texts map[string]rules.RuleText) {
	preset, done := PresetNamed(col.check.Preset()), map[string]bool{"": true}
	for _, f := range findings {
		if done[f.Rule] {
			continue
		}
		done[f.Rule] = true
		given := cmp.Or(col.ruleTexts[f.Rule], preset.Rules[f.Rule])
		var text rules.RuleText
		if link := cmp.Or(escape.WebLink(given.URL), preset.linkTo(f.Rule)); len(link) <= format.LongestLink {
			text.URL = link
		}
		if !col.secretRules[f.Rule] {
			text.Summary = phrase.Clip(col.flatten(given.Summary), format.LongestSummary)
			text.Description = col.paragraphs(given.Description, format.LongestDescription)
		}
		if text == (rules.RuleText{}) {
			continue
		} else if texts == nil {
			texts = map[string]rules.RuleText{}
		}
		texts[f.Rule] = text
	}
	return texts
}

// linkTo returns where the tool documents a rule, or "". A rule's name is what follows the last dot of its id.
func (p Preset) linkTo(rule string) string {
	name := url.PathEscape(afterLastDot(rule))
	return strings.NewReplacer("{rule}", name, "{lowercase_rule}", strings.ToLower(name)).Replace(p.RuleURL)
}
