package sample

import "github.com/rota/rota/rules"

// recordTexts adds to a run's evidence the texts that differ from those on record.
func (w *Workspace) recordTexts(state *scopeState, e *rules.Evidence, report Report) {
	for _, f := range report.Seen {
		if _, seen := e.Details[f.Fingerprint]; !seen {
			continue
		}
		var before rules.Details
		if known := state.index[f.Fingerprint]; known != nil {
			before = known.Details
		}
		if f.Texts() != before.Updated(e.Details[f.Fingerprint]).Texts() {
			put(&e.FindingTexts, f.Fingerprint, f.Texts())
		}
		if text, key := w.RuleTexts[f.Rule], [2]string{f.Check, f.Rule}; text != w.recordedRules[key] {
			byRule := e.RuleTexts[f.Check]
			put(&byRule, f.Rule, text)
			put(&e.RuleTexts, f.Check, byRule)
			put(&w.recordedRules, key, text)
		}
	}
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// Settle records why rota settle leaves a gone finding of a scope open.
func (w *Workspace) Settle(scopeID, fingerprint string, why rules.Unsettled) *rules.Settlement {
	return Add(w, &rules.Settlement{
		RecordHeader: w.Header("review job"), ScopeID: scopeID, TargetVersion: w.latest[scopeID].TargetVersion,
		Unsettled: map[string]rules.Unsettled{fingerprint: why},
	})
}
