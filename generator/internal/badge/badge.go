// Package badge computes a history's badges, and draws each as SVG and as a
// shields.io endpoint.
package badge

import (
	"fmt"
	"strings"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A Badge is a label and a coloured message.
type Badge struct {
	Label, Message string
	Color          Color
}

// Color is one of the names that shields.io knows.
type Color string

// The colours of a badge.
const (
	Green  Color = "green"
	Yellow Color = "yellow"
	Orange Color = "orange"
	Red    Color = "red"
	Grey   Color = "lightgrey"
)

// Scope is green only when the scope is fresh, and neither partial nor quarantined.
func Scope(h *audit.History, scope *audit.Scope) Badge {
	state := h.State(scope)
	b := Badge{Label: scope.ID, Message: strings.ReplaceAll(string(state), "_", " "), Color: stateColor[state]}
	if scope.Retired {
		b.Message, b.Color = "retired", Grey
	}
	if scope.Partial() {
		b.Message += ", partial"
		if b.Color == Green {
			b.Color = Yellow
		}
	}
	if h.Quarantined(scope) {
		b.Message, b.Color = b.Message+", quarantined", Red
	}
	if isUnproven(scope) {
		b.Message += ", unproven"
	}
	if scope.Last() != nil {
		b.Message += fmt.Sprintf(", %d open", scope.Open().Total())
	}
	return b
}

// Signoff is green only while a sign-off counts for the scope's current files.
func Signoff(h *audit.History, scope *audit.Scope) Badge {
	b := Badge{Label: scope.ID + " sign-off", Message: "none", Color: Grey}
	switch state := h.SignoffState(scope); {
	case h.Quarantined(scope):
		b.Message, b.Color = "quarantined", Red
	case state == rules.Reviewed:
		b.Message, b.Color = "signed off", Green
	case state == rules.Changed:
		b.Message, b.Color = "changed since sign-off", Orange
	case state == rules.SignoffUnproven:
		b.Message = "unproven"
	}
	return b
}

func isUnproven(scope *audit.Scope) bool { return scope.Last() != nil && !scope.Last().Proven() }

var stateColor = map[rules.State]Color{rules.Fresh: Green, rules.Overdue: Orange, rules.Urgent: Red, rules.NeverReviewed: Grey}

// Features is green only when the last proof passes all current features and
// standards, and leaves no gap.
func Features(h *audit.History) Badge {
	now := h.CurrentProof()
	b := Badge{Label: "checks proven", Message: "no proof", Color: Grey}
	verdicts := map[rules.FeatureVerdict]int{}
	for _, f := range now.Features {
		verdicts[f.Verdict]++
	}
	held, missed, untried := 0, 0, 0
	for _, s := range now.Standards {
		switch status.OfControl(h, s) {
		case status.ControlHolds:
			held++
		case status.ControlFails:
			missed++
		case status.ControlUntried:
			untried++
		case status.ControlUntriable:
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
	violations := len(now.RatchetViolations(nil))
	if violations > 0 {
		b.Message += phrase.Count(violations, "baseline") + " missed, "
	}
	b.Message += phrase.Count(len(now.Gaps), "gap")
	switch {
	case verdicts[rules.Failed]+missed+violations > 0:
		b.Color = Red
	case verdicts[rules.Passed] < len(now.Features) || untried+len(now.Gaps) > 0:
		b.Color = Yellow
	default:
		b.Color = Green
	}
	return b
}
