package show

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rota/rota/internal/unscoped"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Coverage is a review of what the runs missed in a window.
type Coverage struct {
	ID     string       `json:"review_id,omitzero"` // if it was saved
	Window rules.Window `json:"window"`
	Runs   int          `json:"runs"`
	rules.Gaps
	Proposals []rules.Proposal `json:"proposals"`
	Proven    bool             `json:"proven"` // every run and catalog that it needs is on file

	// These are of the files as they are now, and no part of the record.
	UnscopedFiles *int          `json:"unscoped_files"` // nil if that is unknown
	Unscoped      unscoped.List `json:"unscoped"`
}

// CoverageOf returns a review of the history, saved or not. The files in no scope are nil if they are unknown.
func CoverageOf(h *audit.History, r *rules.CoverageReview, proven bool, files []string) Coverage {
	runs := len(audit.Ordinary(h.Within(r.Window)))
	return Coverage{r.ID, r.Window, runs, r.Gaps, r.Proposals, proven, unscoped.Count(files), unscoped.ListOf(files)}
}

// Print implements [View].
func (c Coverage) Print(p *Printer) {
	p.Heading("Review coverage from %s to %s: %s", c.Window.From, c.Window.To, Count(c.Runs, "run"))
	var missed, back []string
	for _, m := range c.OftenNotRun {
		missed = append(missed, fmt.Sprintf("%s (%d of %d)", m.Check, m.NotRun, m.Runs))
	}
	for _, r := range c.Recurring {
		back = append(back, fmt.Sprintf("%s (%s)", rules.FindingID(r.Fingerprint), Count(r.Reopened, "time")))
	}
	list := func(name Safe, items []string) { p.Row(name, cmp.Or(p.Text(strings.Join(items, ", ")), "none")) }
	list("never reviewed", c.NeverReviewed)
	list("past twice their interval", c.OverdueTwice)
	list("checks that never failed", c.NeverFailing)
	list("checks often not run", missed)
	list("findings that came back", back)
	if !c.Proven {
		p.Paragraph("Unproven: a run or a catalog of this window is missing, so these lists may be incomplete.")
	}
	if len(c.Proposals) > 0 {
		p.Heading("Proposals")
	}
	for _, proposal := range c.Proposals {
		p.list(proposal.What)
	}
	c.printUnscoped(p)
}

func (c Coverage) printUnscoped(p *Printer) {
	switch {
	case c.UnscopedFiles == nil:
		p.Paragraph("Files in no scope: unknown. That needs git, and a scope that holds some of its files.")
	case *c.UnscopedFiles == 0:
		p.Paragraph("Every file is in a scope.")
	default:
		p.Heading("%s", Safe(unscoped.Sentence(*c.UnscopedFiles)))
	}
	for _, folder := range c.Unscoped.Folders {
		p.Line("%s: %s", folder.Path+"/", Count(folder.Count, "file"))
		p.list(folder.Files...)
		if folder.More > 0 {
			p.Row(p.Sprintf("and %d more", folder.More))
		}
	}
	if leftOut := c.Unscoped.LeftOut(); leftOut != "" {
		p.Line("%s", Safe(leftOut))
	}
}
