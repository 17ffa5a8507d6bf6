package audit

import "github.com/rota/rota/internal/secret"

// hideSecrets takes the titles and texts of secret findings out of the history, so that nothing can show
// one that was recorded before its check was marked as secret.
func (h *History) hideSecrets(e *entry) {
	for i := range e.steps {
		step, f := &e.steps[i], e.steps[i].Finding
		if len(f.Spans) > 0 && f.lastSpan().Details == step.Details && f.lastSpan().Check == step.Check {
			continue
		}
		if secret.Is(step.Check, h.config.Checks[step.Check], *step.Details) {
			h.secretRules[ruleKey{step.Check, step.Details.Rule}] = true
		} else if !step.Details.Marks.Secret {
			continue
		}
		marks := step.Details.Marks
		step.Details = new(secret.Hide(*step.Details))
		if marks.Secret { // The run has kept only what is safe, which may be the name of a test.
			step.Details.Marks = marks
		}
		for j := len(f.Spans) - 1; j >= 0 && !f.Spans[j].Details.Marks.Secret; j-- {
			f.Spans[j].Details = new(secret.Hide(*f.Spans[j].Details))
		}
	}
}
