package show

import (
	"maps"
	"slices"
	"strings"

	"github.com/rota/rota/rules"
)

// SignedOff is a sign-off, or with no id only what has changed since the last.
type SignedOff struct {
	ID      string     `json:"id,omitzero"`
	ScopeID string     `json:"scope_id"`
	Counts  bool       `json:"counts"`
	Flaw    rules.Flaw `json:"reason,omitzero"`
	Renewal *Renewal   `json:"renewal,omitzero"`

	files int
}

// SignedOffOf returns a sign-off with why it does not count, if it does not. Last is
// the one that it renews, or nil, and the patches are of the files that differ.
func SignedOffOf(now *rules.Signoff, flaw rules.Flaw, last *rules.Signoff, patches map[string]string) SignedOff {
	s := SignedOff{ID: now.ID, ScopeID: now.ScopeID, Counts: now.ID != "" && flaw == "", Flaw: flaw, files: len(now.Files)}
	if last != nil {
		s.Renewal = &Renewal{Since: last.ID}
	}
	for _, path := range slices.Sorted(maps.Keys(patches)) {
		diff := FileDiff{Path: path, Change: "modified", Patch: patches[path]}
		if last.Files[path] == "" {
			diff.Change = "added"
		} else if now.Files[path] == "" {
			diff.Change = "removed"
		}
		s.Renewal.Files = append(s.Renewal.Files, diff)
	}
	return s
}

// Print implements [View].
func (s SignedOff) Print(p *Printer) {
	if s.Renewal != nil {
		s.Renewal.print(p)
	}
	switch {
	case s.Counts:
		p.Paragraph("%s: %s is signed off, with %s, until it changes.", Safe(s.ID), s.ScopeID, Count(s.files, "file"))
	case s.ID == "":
	case s.Flaw == rules.HistoryShort:
		p.Paragraph("%s is recorded, but unproven: this clone has too little git history to tell who authored %s. "+
			"In a full clone it may count.", Safe(s.ID), s.ScopeID)
	default:
		p.Paragraph("%s is recorded, but does not count (%s): %s.", Safe(s.ID), Safe(s.Flaw), Safe(s.Flaw.Why()))
	}
}

// A Renewal is what has changed since a reviewer's last sign-off.
type Renewal struct {
	Since string     `json:"since"`
	Files []FileDiff `json:"files"`
}

// A FileDiff is how one file has changed.
type FileDiff struct {
	Path   string `json:"path"`
	Change string `json:"change"`         // added, removed or modified
	Patch  string `json:"patch,omitzero"` // none for a binary file, or if its old content is not in this clone
}

func (r *Renewal) print(p *Printer) {
	p.Line("%s changed since %s.", Count(len(r.Files), "file"), Safe(r.Since))
	for _, f := range r.Files {
		p.Paragraph("%s: %s", Safe(f.Change), f.Path)
		if f.Patch == "" {
			p.Line("Git has no lines to show of it, so read the whole file.")
		}
		for line := range strings.Lines(f.Patch) {
			p.Line("%s", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
		}
	}
}
