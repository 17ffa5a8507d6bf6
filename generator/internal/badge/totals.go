package badge

import (
	"fmt"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Totals are what the badges of one project, or of several together, are made from. The zero value has none.
type Totals struct {
	scopes, fresh, urgent, neverReviewed int
	partial, unproven, quarantined       int

	open               rules.Open
	lapsed, overturned bool

	LeftOut int // how many projects failed, and so are not in the other figures
}

// Add counts a project.
func (t *Totals) Add(h *audit.History) {
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	for _, scope := range h.CatalogScopes() {
		state := h.State(scope)
		t.scopes++
		count(&t.fresh, state == rules.Fresh)
		count(&t.urgent, state == rules.Urgent)
		count(&t.neverReviewed, state == rules.NeverReviewed)
		count(&t.partial, scope.Partial())
		count(&t.unproven, isUnproven(scope))
		count(&t.quarantined, h.Quarantined(scope))
	}
	t.open = t.open.Plus(h.Open())
	if t.open.Total() == 0 { // Only then does a badge show these.
		t.lapsed = t.lapsed || len(status.In(h, status.Lapsed)) > 0
		t.overturned = t.overturned || len(status.In(h, status.Overturned)) > 0
	}
}

// Coverage is green only when every scope is fresh and none is partial or quarantined.
func (t Totals) Coverage() Badge {
	b := Badge{Label: coverageLabel, Message: fmt.Sprintf("%d/%d fresh", t.fresh, t.scopes)}
	if t.partial > 0 {
		b.Message += fmt.Sprintf(", %d partial", t.partial)
	}
	if t.unproven > 0 {
		b.Message += fmt.Sprintf(", %d unproven", t.unproven)
	}
	switch {
	case t.quarantined > 0:
		b.Message, b.Color = fmt.Sprintf("%s, %d quarantined", b.Message, t.quarantined), Red
	case t.neverReviewed == t.scopes:
		b.Color = Grey
	case t.urgent > 0:
		b.Color = Red
	case t.fresh < t.scopes:
		b.Color = Orange
	case t.partial > 0:
		b.Color = Yellow
	default:
		b.Color = Green
	}
	return t.withLeftOut(b)
}

// Findings is green only when it is proven that nothing is open, and coverage is
// green too: a scope that was never reviewed also has no findings.
func (t Totals) Findings() Badge {
	open := t.open
	b := Badge{Label: findingsLabel, Message: fmt.Sprint(open.Total()), Color: Yellow}
	switch {
	case open.Total() > 0:
		b.Message += fmt.Sprintf(": %d present, %d gone unconfirmed, %d not checked", open.Present, open.GoneUnconfirmed, open.NotChecked)
		if open.Present > 0 {
			b.Color = Orange
		}
	case t.Coverage().Color != Green:
		b.Message, b.Color = "0, review incomplete", Grey
	case t.lapsed:
		b.Message = "0, but a decision has lapsed"
	case t.overturned:
		b.Message = "0, but a fix is overturned"
	case t.unproven > 0:
		b.Message, b.Color = "0, unproven", Grey
	default:
		b.Color = Green
	}
	return t.withLeftOut(b)
}

func (t Totals) withLeftOut(b Badge) Badge {
	if t.LeftOut > 0 {
		b.Message, b.Color = b.Message+"; without "+phrase.Count(t.LeftOut, "failed project"), Red
	}
	return b
}

const (
	coverageLabel = "review coverage"
	findingsLabel = "open findings"
)

// Failed returns the badges of a project that has no figures.
func Failed() (coverage, findings Badge) {
	return Badge{coverageLabel, "build failed", Red}, Badge{findingsLabel, "build failed", Red}
}
