package audit

import (
	"slices"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

type ruleKey struct{ check, rule string }

// A recordedRuleText is a rule's text as one run recorded it.
type recordedRuleText struct {
	rules.RuleText
	by *Review
}

// RuleText returns what the reports of a check last said of a rule. It is zero if they said nothing.
// A rule that finds secrets has only its link, since some tools quote the secret in the rule's description.
func (h *History) RuleText(check, rule string) rules.RuleText {
	key := ruleKey{check, rule}
	for _, text := range slices.Backward(h.ruleTexts[key]) {
		switch {
		case text.by.index >= len(h.reviews):
		case h.secretRules[key]:
			return rules.RuleText{URL: text.URL}
		default:
			return text.RuleText
		}
	}
	return rules.RuleText{}
}

func (h *History) foldRuleTexts(e *entry) {
	for check, byRule := range e.evidence.RuleTexts {
		for rule, text := range byRule {
			key := ruleKey{check, rule}
			text.URL = escape.WebLink(text.URL)
			h.ruleTexts[key] = append(h.ruleTexts[key], recordedRuleText{text, e.Review})
		}
	}
}

// detailsAfter returns what is known of a finding once a run's evidence is added to what was known before.
func detailsAfter(before *rules.Details, evidence *rules.Evidence, fingerprint string) rules.Details {
	details := before.Updated(evidence.Details[fingerprint])
	if texts, changed := evidence.FindingTexts[fingerprint]; changed {
		return details.WithTexts(texts)
	}
	return details
}

// BroughtBy returns the commit that brought the finding, or that last brought it back. It is "" if that is not known.
func (f *Finding) BroughtBy() string {
	for _, span := range slices.Backward(f.Spans) {
		if span.Class == rules.New || span.Class == rules.Reopened {
			return span.BroughtBy()
		}
	}
	return ""
}

// BroughtBy returns the commit that brought a finding which is new or reopened in the step's run, or "".
func (s *Step) BroughtBy() string {
	if s.Class == rules.Reopened || s.Class == rules.New && !s.NewlyReported && !s.Review.Baseline() {
		return s.Review.broughtBy[s.Finding.Fingerprint]
	}
	return ""
}
