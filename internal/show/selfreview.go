package show

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

// A SelfReview is what a change adds.
type SelfReview struct {
	ID            string              `json:"self_review_id,omitzero"` // if it was recorded
	Change        string              `json:"change"`
	Base          string              `json:"base"`
	ChangedPaths  []string            `json:"changed_paths"`
	ScopesTouched []string            `json:"scopes_touched"`
	ChecksRun     []rules.OwnCheck    `json:"checks_run"`
	ChecksNotRun  []rules.CheckNotRun `json:"checks_not_run"`
	Added         []Finding           `json:"findings"`
	HandedTo      string              `json:"handed_to,omitzero"`
}

// SelfReviewOf returns a record, saved or not, without its findings.
func SelfReviewOf(record *rules.SelfReview, base string, paths []string) SelfReview {
	return SelfReview{
		ID: record.ID, Change: record.Change, Base: base, ChangedPaths: paths, ScopesTouched: record.ScopesTouched,
		ChecksRun: record.ChecksRun, ChecksNotRun: record.ChecksNotRun, HandedTo: record.HandedTo,
	}
}

// Add lists a finding that the change adds. Call Sort after the last.
func (s *SelfReview) Add(scopeID, fingerprint, check string, details rules.Details) {
	f := newFinding(scopeID, fingerprint, rules.New, details)
	f.Check = check
	s.Added = append(s.Added, f)
}

// Sort puts the most severe findings first.
func (s *SelfReview) Sort() { sortFindings(s.Added) }

// Print implements [View].
func (s SelfReview) Print(p *Printer) {
	switch base := Safe(s.Base[:12]); {
	case len(s.ChangedPaths) == 0:
		p.Line("Nothing has changed since commit %s.", base)
	case len(s.ScopesTouched) == 0:
		p.Line("%s changed since commit %s, in no scope, so no check ran.", Count(len(s.ChangedPaths), "file"), base)
	default:
		p.Heading("The change adds %s", Count(len(s.Added), "finding"))
		p.Line("%s changed since commit %s, in %s.", Count(len(s.ChangedPaths), "file"), base, strings.Join(s.ScopesTouched, ", "))
		p.Rows(rowsOf(p, s.Added))
		p.Rows(notRunRows(p, s.ChecksNotRun))
	}
	if s.ID != "" {
		p.Paragraph("Recorded as %s, and handed to %s. It approves nothing.", Safe(s.ID), s.HandedTo)
	}
}

// Annotate writes the review as GitHub Actions annotations: errors from the
// severity failOn up, and otherwise warnings. Paths are below the folder dir.
func (s SelfReview) Annotate(w io.Writer, dir string, failOn rules.Severity) error {
	var out strings.Builder
	for _, f := range s.Added {
		level, file := "warning", ""
		if f.Severity <= failOn {
			level = "error"
		}
		if f.Path != "" {
			file = path.Join(dir, f.Path)
		}
		out.WriteString(escape.Annotation(level, file, max(1, f.Line), fmt.Sprint(f.Severity, " ", cmp.Or(f.Rule, f.Check)), f.Title))
	}
	for _, missed := range s.ChecksNotRun {
		out.WriteString(escape.Annotation("warning", "", 0, missed.Check+" did not run", missed.Reason))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
