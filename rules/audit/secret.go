package audit

import "github.com/rota/rota/internal/secret"

// hideSecrets takes the titles of secret findings out of the history, so that nothing can show
// one that was recorded before its check was marked as secret.
func (h *History) hideSecrets(e *entry) {
	for i := range e.Steps {
		step, steps := &e.Steps[i], e.Steps[i].Finding.Steps
		if n := len(steps); n > 1 && steps[n-2].Details == step.Details && steps[n-2].Check == step.Check {
			continue
		}
		if !step.Details.Marks.Secret && !secret.Is(step.Check, h.config.Checks[step.Check], *step.Details) {
			continue
		}
		marks := step.Details.Marks
		step.Details = new(secret.Hide(*step.Details))
		if marks.Secret { // The run has kept only what is safe, which may be the name of a test.
			step.Details.Marks = marks
		}
		for j := len(steps) - 2; j >= 0 && !steps[j].Details.Marks.Secret; j-- {
			steps[j].Details = new(secret.Hide(*steps[j].Details))
		}
	}
}
