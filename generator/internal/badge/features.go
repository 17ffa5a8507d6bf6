package badge

import (
	"fmt"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Features is green only when the last proof leaves nothing to doubt about
// today's features and standards.
func Features(h *audit.History) Badge {
	now, b := h.CurrentProof(), Badge{Label: "checks proven", Message: "no proof", Color: Grey}
	verdicts := map[rules.FeatureVerdict]int{}
	for _, f := range now.Features {
		verdicts[f.Verdict]++
	}
	held, missed, untried := 0, 0, 0
	for _, s := range now.Standards {
		switch was := h.LastProof().Standard(s.ID); {
		case s.Holds():
			held++
		case len(s.Trials) > 0:
			missed++
		case s.Check != "" && (was == nil || was.Check != s.Check):
			untried++
		}
	}
	if h.LastProof() == nil || len(now.Features)+held+missed == 0 {
		return b
	}
	b.Message = ""
	if n := len(now.Features); n > 0 {
		b.Message += fmt.Sprintf("%d/%d features, ", verdicts[rules.Passed], n)
	}
	if n := held + missed + untried; n > 0 {
		b.Message += fmt.Sprintf("%d/%d standards, ", held, n)
	}
	slips := len(now.RatchetViolations(nil))
	if slips > 0 {
		b.Message += phrase.Count(slips, "baseline") + " missed, "
	}
	b.Message += phrase.Count(len(now.Gaps), "gap")
	switch {
	case verdicts[rules.Failed]+missed+slips > 0:
		b.Color = Red
	case verdicts[rules.Passed] < len(now.Features) || untried+len(now.Gaps) > 0:
		b.Color = Yellow
	default:
		b.Color = Green
	}
	return b
}
