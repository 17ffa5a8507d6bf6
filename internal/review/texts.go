package review

import (
	"slices"

	"github.com/rota/rota/internal/secret"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// addFindingTexts gives a run's evidence the texts that differ from those on record.
// A finding keeps the title and the message that it has if the new ones say the same.
func (id identifier) addFindingTexts(e *rules.Evidence, s seen) {
	earlier, secretFiles := id.earlierFindings(s), id.history.SecretFiles()
	nearSecret := func(span *audit.Span) bool { return secretFiles[span.Details.Path] != "" }
	for fingerprint, now := range s.details {
		texts, recorded := s.texts[fingerprint], rules.FindingTexts{}
		f := earlier[fingerprint]
		if secretFiles[now.Path] != "" || f != nil && slices.ContainsFunc(f.Spans, nearSecret) {
			texts, now.Title = rules.FindingTexts{}, secret.HideStrings(now.Title)
			e.Details[fingerprint] = now
		}
		if f != nil {
			worded := keepWording(f, now.WithTexts(texts))
			now, texts = worded.WithTexts(rules.FindingTexts{}), worded.Texts()
			e.Details[fingerprint], recorded = now, f.Last().Details.Updated(now).Texts()
		}
		if texts != recorded {
			e.FindingTexts[fingerprint] = texts
		}
	}
}

// earlierFindings returns the scope's findings and those that it takes over, by fingerprint.
func (id identifier) earlierFindings(s seen) map[string]*audit.Finding {
	all := make(map[string]*audit.Finding, len(id.scope.Findings()))
	for _, f := range id.scope.Findings() {
		all[f.Fingerprint] = f
	}
	for _, h := range s.handovers {
		all[h.Fingerprint] = h.Finding
	}
	return all
}

// keepWording returns a finding's details with its recorded title and message, where the new ones only vary from those.
func keepWording(f *audit.Finding, now rules.Details) rules.Details {
	was := f.Last().Details
	sameCode := was.Path == now.Path && was.Marks.Text == now.Marks.Text
	if !sameCode || was.Severity != now.Severity || was.Marks.Secret || now.Marks.Secret || f.Last().Class == rules.Fixed {
		return now
	}
	isTest := now.Marks.Test != ""
	random := isTest && rewordedInEachRun(f)
	if !random && !track.SameTitle(was.Title, now.Title) {
		return now
	}
	now.Title = was.Title
	if isTest { // Its name identifies it, and not its message.
		now.Marks.Message = was.Marks.Message
	}
	if was.Message != "" && (random || now.Message != "" && track.SameMessage(was.Message, now.Message)) {
		now.Message = was.Message
	}
	return now
}

// rewordedInEachRun reports whether a finding's last three changes of wording came in consecutive runs, with
// no change to its line. It is then taken to say something random, which no later run has to record.
func rewordedInEachRun(f *audit.Finding) bool {
	const often = 3
	times := 0
	for i := len(f.Spans) - 1; i > 0 && times < often; i-- {
		before, after := f.Spans[i-1], f.Spans[i]
		reworded := before.Details.Title != after.Details.Title || before.Details.Message != after.Details.Message
		switch {
		case before.Details.Marks.Text != after.Details.Marks.Text || before.Class == rules.Fixed || !reworded && times > 0:
			return false
		case !reworded:
		case times < often-1 && before.End() != before.Review: // That wording lasted.
			return false
		default:
			times++
		}
	}
	return times == often
}

// addRuleTexts gives a run's evidence the texts of the rules that have none on record. It replaces a text only if the check has
// changed or the rule has a new finding, because some tools word a rule differently in each scope, or in each run.
func (id identifier) addRuleTexts(e *rules.Evidence, s seen) {
	type key struct{ check, rule string }
	hasNew := map[key]bool{}
	for _, x := range s.fresh {
		hasNew[key{x.Check, x.Rule}] = true
	}
	for _, name := range e.ChecksRun {
		result := id.result(name)
		upgraded := result.Complete() && slices.Contains(e.ChecksChanged, name)
		for rule, text := range result.Rules {
			recorded := id.history.RuleText(name, rule)
			if id.history.FindsSecrets(name, rule) {
				text = rules.RuleText{URL: text.URL}
			}
			if text == recorded || recorded != (rules.RuleText{}) && !upgraded && !hasNew[key{name, rule}] {
				continue
			} else if e.RuleTexts[name] == nil {
				e.RuleTexts[name] = map[string]rules.RuleText{}
			}
			e.RuleTexts[name][rule] = text
		}
	}
}
