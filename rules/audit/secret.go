package audit

import (
	"github.com/rota/rota/internal/secret"
	"github.com/rota/rota/rules"
)

// hideSecrets takes the titles and texts of secret findings out of the history, so that nothing can show
// one that was recorded before its check was marked as secret.
func (h *History) hideSecrets(e *entry) {
	for i := range e.steps {
		step, f := &e.steps[i], e.steps[i].Finding
		if len(f.Spans) > 0 && f.lastSpan().Details == step.Details && f.lastSpan().Check == step.Check {
			continue
		}
		if marks := step.Details.Marks; marks.Text != "" && marks.Around == "" { // The run knew of a secret on another line.
			h.noteSecretFile(step)
		}
		if secret.Is(step.Check, h.config.Checks[step.Check], *step.Details) {
			h.secretRules[ruleKey{step.Check, step.Details.Rule}] = true
		} else if !step.Details.Marks.Secret {
			continue
		}
		h.noteSecretFile(step)
		marks := step.Details.Marks
		step.Details = new(secret.Hide(*step.Details))
		if marks.Secret { // The run has kept only what is safe, which may be the name of a test.
			step.Details.Marks = marks
		}
		for j := len(f.Spans) - 1; j >= 0 && !f.Spans[j].Details.Marks.Secret; j-- {
			h.noteSecretFile(&f.Spans[j].Step)
			f.Spans[j].Details = new(secret.Hide(*f.Spans[j].Details))
		}
	}
}

func (h *History) noteSecretFile(step *Step) {
	if path := step.Details.Path; path != "" && h.secretFiles[path] == "" {
		h.secretFiles[path] = step.Review.TargetVersion
	}
}

// hideTextsNearSecrets takes the texts, and the strings in the title, from every finding of a file
// that has had a secret, since they may quote any of its lines.
func (h *History) hideTextsNearSecrets() {
	if len(h.secretFiles) == 0 {
		return
	}
	for _, f := range h.findings {
		near := false
		for _, span := range f.Spans { // Texts that were recorded in such a file stay with a finding that leaves it.
			near = near || h.secretFiles[span.Details.Path] != ""
			if !near {
				continue
			}
			safe := span.Details.WithTexts(rules.FindingTexts{})
			safe.Title = secret.HideStrings(safe.Title)
			if safe != *span.Details {
				span.Details = &safe
			}
		}
	}
}

// SecretFiles returns each file in which a run found a secret, even a run after the history's time, with
// the target version of such a run. No finding that has been in one of these files has texts.
//
// Deprecated: For rota's own use.
func (h *History) SecretFiles() map[string]string { return h.secretFiles }

// FindsSecrets reports whether a check's rule has had a finding that is a secret.
//
// Deprecated: For rota's own use.
func (h *History) FindsSecrets(check, rule string) bool { return h.secretRules[ruleKey{check, rule}] }
