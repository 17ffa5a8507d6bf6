package export

import (
	"maps"

	"github.com/rota/rota/internal/secret"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// secrets knows which titles rota does not show. Evidence still has those that were recorded before
// a check was marked as secret, and a tool of format 1 would show them.
type secrets struct {
	history *audit.History
	until   map[string]int  // by fingerprint: the position of the last run in which it is a secret
	near    map[string]bool // the findings that have been in a file with a secret
}

func secretsOf(h *audit.History, position map[string]int) secrets {
	s := secrets{h, map[string]int{}, map[string]bool{}}
	for _, f := range h.Findings() {
		for _, span := range f.Spans {
			if span.Details.Marks.Secret {
				s.until[f.Fingerprint] = max(s.until[f.Fingerprint], position[span.End().RunID])
			}
			if h.SecretFiles()[span.Details.Path] != "" {
				s.near[f.Fingerprint] = true
			}
		}
	}
	return s
}

// hide gives the details of the run at a position the form that they would have if it were made with
// today's settings. It returns how many titles that hid.
func (s secrets) hide(position int, e *rules.Evidence) (hidden int) {
	lines := track.Secrets{}
	for fingerprint := range s.in(position, e) {
		found := e.Details[fingerprint]
		safe := secret.Hide(found)
		if found.Marks.Secret { // The run has kept only the marks that are safe.
			safe.Marks = found.Marks
		}
		if safe != found {
			e.Details[fingerprint] = safe
			lines.Add([]track.Sighting{{Details: safe}})
			hidden++
		}
	}
	for fingerprint, found := range e.Details { // Another finding may have quoted the same line.
		other := []track.Sighting{{Details: found}}
		if s.near[fingerprint] {
			other[0].Title = secret.HideStrings(found.Title)
		}
		if lines.Hide(other) || other[0].Title != found.Title {
			hidden++
		}
		e.Details[fingerprint] = other[0].Details
	}
	return hidden
}

// hideTexts gives the evidence of the run at a position only the texts that rota shows. It reports whether it had others.
func (s secrets) hideTexts(position int, e *rules.Evidence) (hid bool) {
	if len(e.FindingTexts) == 0 && len(e.RuleTexts) == 0 {
		return false
	}
	found, files := s.in(position, e), map[string]bool{}
	for fingerprint := range found {
		files[e.Details[fingerprint].Path] = e.Details[fingerprint].Path != ""
	}
	before := len(e.FindingTexts)
	e.FindingTexts = maps.Clone(e.FindingTexts)
	maps.DeleteFunc(e.FindingTexts, func(fingerprint string, texts rules.FindingTexts) bool {
		return texts != rules.FindingTexts{} && (found[fingerprint] || s.near[fingerprint] || files[e.Details[fingerprint].Path])
	})
	hid = len(e.FindingTexts) < before

	e.RuleTexts = maps.Clone(e.RuleTexts)
	for check, byRule := range e.RuleTexts {
		e.RuleTexts[check] = maps.Clone(byRule)
		for rule, text := range byRule {
			if link := (rules.RuleText{URL: text.URL}); text != link && s.ruleFinds(check, rule) {
				e.RuleTexts[check][rule], hid = link, true
			}
		}
	}
	return hid
}

func (s secrets) ruleFinds(check, rule string) bool {
	return s.history.FindsSecrets(check, rule) || secret.Is(check, s.history.Config().Checks[check], rules.Details{Rule: rule})
}

// in returns the fingerprints of the secrets that a run has details of.
func (s secrets) in(position int, e *rules.Evidence) map[string]bool {
	found := map[string]bool{}
	for fingerprint, details := range e.Details {
		if last, known := s.until[fingerprint]; known && position <= last || details.Marks.Secret {
			found[fingerprint] = true
		}
	}
	// The history has nothing from evidence whose run is lost, or is not in the log.
	for check, fingerprints := range e.SeenNow {
		for _, fingerprint := range fingerprints {
			if details, given := e.Details[fingerprint]; given && secret.Is(check, s.history.Config().Checks[check], details) {
				found[fingerprint] = true
			}
		}
	}
	return found
}
